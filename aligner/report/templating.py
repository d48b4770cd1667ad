"""The templates, and the style and script files that they include."""

from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from aligner.core.locations import without_folders
from aligner.report.chapters import numbered_chapters
from aligner.tables.related import notes_on

STATIC = Path(__file__).parent / "static"


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    # Corrections keep the order of their keys, so that a saved file differs only where it changed.
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False}
    environment.globals["static"] = lambda name: Markup((STATIC / name).read_text("utf-8"))
    environment.globals["notes"] = notes_on
    environment.globals["numbered_chapters"] = numbered_chapters
    environment.filters["number"] = "{:,}".format
    environment.filters["percent"] = _percent
    environment.filters["without_folders"] = without_folders
    return environment


def _percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"
