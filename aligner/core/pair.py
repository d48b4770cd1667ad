"""What a corpus lists: pairs of versions, not yet read. Locations are absolute paths or URIs."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Version:
    name: str
    files: tuple[str, ...]
    language: str | None = None


@dataclass(frozen=True)
class Pair:
    id: str
    work: str
    source: Version
    target: Version
    gold: str | None = None
    corrections: str | None = None
