"""Read reference links in whichever format they are."""

import gzip
import io
import zlib

from aligner.core.alignment import Link
from aligner.core.document import Document
from aligner.core.errors import InputError
from aligner.evaluation.beads import as_beads, read_beads
from aligner.text.decode import decode_text

MOST_BYTES = 100 * 2**20


def read_gold(data: bytes, name: str, source: Document, target: Document) -> list[Link]:
    """Beads, XCES or InterText, also compressed as OPUS gives them, as sentence indices."""
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MOST_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{name} is a damaged gzip file ({error}). Copy it again.") from None
    if len(data) > MOST_BYTES:
        raise InputError(f"{name} is over {MOST_BYTES >> 20} MiB. Keep only this pair's links.")
    text = decode_text(data, name)
    if text.lstrip().startswith("<"):
        from aligner.evaluation.link_groups import read_link_group

        links = read_link_group(text, name, source, target)
    else:
        links = read_beads(text, name, source, target)
    if not (beads := as_beads(links)):
        raise InputError(f"{name} holds no links. Fill it, or leave the pair without gold.")
    return beads
