"""An alignment as a small table, for notebooks."""

from aligner.core.alignment import Alignment
from aligner.report.templating import render

_MOST_LINKS = 100


def notebook_table(alignment: Alignment) -> str:
    return render("notebook.html", alignment=alignment, shown=alignment.links[:_MOST_LINKS])
