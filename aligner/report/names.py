"""The names of a report's files and columns."""

import re
from collections.abc import Sequence
from itertools import takewhile
from zlib import crc32


def file_name(name: str) -> str:
    """`NAME.html`, unless that is the index or no name for a file."""
    safe = re.sub(r'[\\/:*?"<>|\x00-\x1f]|^\.|^index$', "_", name, flags=re.IGNORECASE)
    safe = safe.encode()[:200].decode(errors="ignore")
    return f"{name}.html" if safe == name else f"{safe}-{crc32(name.encode()):08x}.html"


def short_names(names: Sequence[str]) -> list[str]:
    """Without the folder that all share, which would leave no room in a column's head."""
    levels = zip(*(name.split("/")[:-1] for name in names), strict=False)
    depth = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    return [name.split("/", depth)[-1] for name in names]
