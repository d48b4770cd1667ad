"""The list that a command keeps, in a folder of the user's, of the files that it wrote there."""

import hashlib
from typing import Literal, get_args

import msgspec

from aligner.core import files
from aligner.core.errors import UsageError
from aligner.core.locations import join

Command = Literal["report", "export", "compare"]
LEDGERS: dict[Command, str] = {command: f".aligner-{command}.json" for command in get_args(Command)}
# The first release listed a report's files here, by name alone.
FIRST_LEDGER = "assets/files.json"
_DIGITS = 24

# By path: the digests that the file may have. It has two while it is being replaced.
Ledger = dict[str, list[str]]


def content_digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:_DIGITS]


def file_digest(location: str) -> str:
    """`content_digest` for a file of any size."""
    digest = hashlib.sha256()
    for piece in files.read_pieces(location):
        digest.update(piece)
    return digest.hexdigest()[:_DIGITS]


def read_ledger(folder: str, command: Command) -> Ledger:
    location = join(folder, LEDGERS[command])
    try:
        return msgspec.json.decode(files.read_file(location), type=Ledger)
    except (FileNotFoundError, NotADirectoryError):
        return _first_ledger(folder) if command == "report" else {}
    except (OSError, msgspec.DecodeError) as error:
        raise UsageError(
            f"{location} cannot be read ({error}). Delete it and the files of that {command}."
        ) from None


def _first_ledger(folder: str) -> Ledger:
    """Of the listed files, those that are still assets or pages of a report."""
    try:
        listing = files.read_file(join(folder, FIRST_LEDGER))
        names = msgspec.json.decode(listing, type=set[str])
    except (OSError, msgspec.DecodeError):
        return {}
    ledger = {}
    for name in files.list_files(folder).keys() & names:
        data = files.read_file(join(folder, name))
        if name.startswith("assets/") or b'<meta name="generator" content="aligner">' in data:
            ledger[name] = [content_digest(data)]
    return ledger | {FIRST_LEDGER: [content_digest(listing)]} if "index.html" in ledger else {}
