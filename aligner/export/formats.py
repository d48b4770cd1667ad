"""The formats, by name. A writer is imported only when it is used."""

import importlib
from collections.abc import Collection
from typing import NamedTuple

from aligner.core.errors import UsageError
from aligner.export.selection import Selection


class Format(NamedTuple):
    extension: str
    # The module here, and its function from a Selection to the files' contents by name.
    module: str
    function: str


ANCHORS = "tei-anchors"

FORMATS: dict[str, Format] = {
    "beads": Format(".beads", "lines", "write_beads"),
    "tsv": Format(".tsv", "records", "write_tsv"),
    "jsonl": Format(".jsonl", "records", "write_jsonl"),
    "xlsx": Format(".xlsx", "workbook", "write_xlsx"),
    "tmx": Format(".tmx", "tmx", "write_tmx"),
    "tei": Format(".tei.xml", "tei", "write_tei"),
    ANCHORS: Format(".links.xml", "tei_anchors", "write_tei_anchors"),
    "xces": Format(".xces.xml", "link_groups", "write_xces"),
    "intertext": Format(".intertext.xml", "link_groups", "write_intertext"),
    "parallel": Format(".parallel.txt", "lines", "write_parallel"),
    "pharaoh": Format(".pharaoh.txt", "pharaoh", "write_pharaoh"),
}

# Those that can hold a whole corpus, and the rules of cleaning that can be lifted.
WHOLE_FORMATS = ("tmx", "parquet", "parallel")
RULES = ("paratext", "wordless", "untranslated", "numbers", "duplicates")


def check_request(
    name: str, min_confidence: float, one_file: bool = False, keep: Collection[str] = ()
) -> None:
    if name not in (offered := WHOLE_FORMATS if one_file else FORMATS):
        kind = " for one file" if one_file else ""
        raise UsageError(f"There is no format {name!r}{kind}. Choose from {', '.join(offered)}.")
    if keep and not one_file:
        raise UsageError("A file a pair is not cleaned. Add --one-file, or leave out --keep.")
    if not set(keep) <= set(RULES):
        raise UsageError(f"Keep takes a list of {', '.join(RULES)}, not {keep!r}.")
    if not 0 <= min_confidence <= 1:
        raise UsageError(f"The minimum confidence is from 0 to 1, not {min_confidence}.")


def render(name: str, selection: Selection) -> dict[str, bytes]:
    """The contents of the selection's file, and of any that belong beside it, by name."""
    _, module, function = FORMATS[name]
    return getattr(importlib.import_module(f"{__package__}.{module}"), function)(selection)
