"""The names of a report's files."""

import re
from zlib import crc32


def file_name(name: str) -> str:
    """`NAME.html`, unless that is the index or no name for a file."""
    safe = re.sub(r'[\\/:*?"<>|\x00-\x1f]|^\.|^index$', "_", name, flags=re.IGNORECASE)
    safe = safe.encode()[:200].decode(errors="ignore")
    return f"{name}.html" if safe == name else f"{safe}-{crc32(name.encode()):08x}.html"
