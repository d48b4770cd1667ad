"""Whether files are the parts of one text, or texts of their own."""

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from statistics import median_low

from aligner.core.document import Document, Version
from aligner.core.errors import InputError, UsageError
from aligner.core.locations import bare, name_of, split_selector
from aligner.settings.sections import Reading
from aligner.text.bundle import gather
from aligner.text.documents import read_document
from aligner.text.fold import fold
from aligner.text.language import primary_language

_DIVISION = re.compile(
    r"(?:^|[\W_])(?:ch|chap|chapter|chapitre|kap|kapitel|cap|cap[ií]tulo|capitolo|hoofdstuk|глава"
    r"|part|partie|parte|teil|book|buch|livre|libro|vol|volume|band|tome|act|akt|acte|canto"
    r"|section|page|seite)[\W_]*(\d+)",
    re.IGNORECASE,
)
_YEARS = range(1400, 2100)
# A file is a version of an earlier one that has this share of its runs of so many words.
_SHARED, _RUN = 0.3, 5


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
    stems = [os.path.splitext(path)[0] for path in paths]
    reason: str | None = "their names give no order, as 1, 2, 3 would"
    if are_chapters(stems) or _are_counted(stems):
        documents = _documents(folder, reading)
        reason = _two_languages(documents, folder) or _two_versions(documents)
    if reason is None:
        return
    raise UsageError(
        f"The {len(paths)} files of {folder.name} do not look like one text: {reason}. To align "
        "each with its counterpart, list the pairs in a manifest for `aligner run`. If they are "
        "one text, name them in order, as in 'a.txt|b.txt'."
    )


def _are_counted(stems: Sequence[str]) -> bool:
    """Most have a number that counts on, by ones or tens. Years and shelf marks do not."""
    numbered = [own for stem in stems if (own := list(map(int, re.findall(r"\d{1,9}", stem))))]
    if 2 * len(numbered) <= len(stems):
        return False
    for place in range(min(map(len, numbered))):
        counts = sorted({own[place] for own in numbered})
        unit = 1 if any(count % 10 for count in counts) else 10
        steps = [after - before for before, after in pairwise(counts)]
        if steps and median_low(steps) == unit and counts[0] not in _YEARS:
            return True
    return False


def _documents(folder: Version, reading: Reading) -> dict[str, Document]:
    documents = {}
    for file in folder.files:
        # Reading the whole reports a fault, if it matters there.
        with suppress(InputError):
            documents[file] = read_document(gather(Version(folder.name, (file,))), reading)
    return documents


def _two_languages(documents: Mapping[str, Document], folder: Version) -> str | None:
    firsts: dict[str, str] = {}
    for file, document in documents.items():
        if language := primary_language(document.language):
            firsts.setdefault(language, name_of(file))
    if folder.language or len(firsts) < 2:
        return None
    return ", ".join(f"{name} is in {language}" for language, name in firsts.items())


def _two_versions(documents: Mapping[str, Document]) -> str | None:
    first_in: dict[int, str] = {}
    for file, document in documents.items():
        words = re.findall(r"\w+", fold(document.text).casefold())
        runs = {hash(tuple(words[at : at + _RUN])) for at in range(len(words) - _RUN + 1)}
        earlier = Counter(first_in[run] for run in runs if run in first_in)
        for other, count in earlier.most_common(1):
            if count > _SHARED * len(runs):
                return f"{name_of(file)} repeats much of {name_of(other)}"
        first_in |= dict.fromkeys(runs, file)
    return None
