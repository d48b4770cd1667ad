"""Whether files are the parts of one text, or texts of their own."""

import os
import re
from collections.abc import Sequence

from aligner.core.document import Version
from aligner.core.errors import InputError, UsageError
from aligner.core.locations import bare, name_of, split_selector
from aligner.settings.sections import Reading
from aligner.text.bundle import gather
from aligner.text.documents import read_document
from aligner.text.language import primary_language

_DIVISION = re.compile(
    r"(?:^|[\W_])(?:ch|chap|chapter|chapitre|kap|kapitel|cap|cap[ií]tulo|capitolo|hoofdstuk|глава"
    r"|part|partie|parte|teil|book|buch|livre|libro|vol|volume|band|tome|act|akt|acte|canto"
    r"|section|page|seite)[\W_]*(\d+)",
    re.IGNORECASE,
)


def are_chapters(names: Sequence[str]) -> bool:
    """Two or more are named like `chapter1` and `chapter2`, and no number comes twice."""
    numbers = [int(found[1]) for found in map(_DIVISION.search, names) if found]
    return len(numbers) == len(set(numbers)) > 1 and 2 * len(numbers) > len(names)


def check_one_text(folder: Version, reading: Reading) -> None:
    """Refuse a folder that is a collection, since joining its documents would mix them up."""
    if len(folder.files) < 2:
        return
    locations = [split_selector(file)[0] for file in folder.files]
    shared = len(os.path.commonpath([bare(one) for one in folder.folders]))
    paths = [os.path.normpath(bare(location))[shared:] for location in locations]
    if 2 * sum(bool(re.search(r"\d", os.path.splitext(path)[0])) for path in paths) <= len(paths):
        reason = "their names give no order"
    elif not folder.language and len(languages := _languages(folder, reading)) > 1:
        reason = ", ".join(f"{name} is in {language}" for language, name in languages.items())
    else:
        return
    raise UsageError(
        f"The {len(paths)} files of {folder.name} do not look like one text: {reason}. To align "
        "each with its counterpart, list the pairs in a manifest for `aligner run`. If they are "
        "one text, name them in order, as in 'a.txt|b.txt'."
    )


def _languages(folder: Version, reading: Reading) -> dict[str, str]:
    """The first file in each language."""
    found: dict[str, str] = {}
    for file in folder.files:
        try:
            document = read_document(gather(Version(folder.name, (file,))), reading)
        except InputError:
            # Reading the whole reports it, if it matters there.
            continue
        if language := primary_language(document.language):
            found.setdefault(language, name_of(file))
    return found
