"""A corpus as single documents, for discovery."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import NamedTuple

from aligner.core.document import Pair, Version
from aligner.core.locations import as_text, inside, split_selector
from aligner.corpus.folder import member_names
from aligner.corpus.table import Row, faulty
from aligner.corpus.table_pairs import fit_id, repeated
from aligner.corpus.tree import Entry, Tree
from aligner.corpus.versions import files_below


class Member(NamedTuple):
    # Its path below the corpus, or its row's id.
    name: str
    version: Version
    # None if it is to be found.
    work: str | None = None


def members_in_folder(root: str, tree: Tree) -> Iterator[Member]:
    """Every text at any depth; a `teiCorpus` has several."""
    for location in files_below(Entry("", root, is_folder=True), tree):
        members = member_names(location, root) or []
        selectors = [f"#member={member}" for member in members] if len(members) > 1 else [""]
        for address in (location + selector for selector in selectors):
            name = _path(address, root)
            yield Member(name, Version(name, (address,)))


def members_in_table(rows: Iterable[Row]) -> Iterator[Member]:
    named: defaultdict[str, list[Row]] = defaultdict(list)
    for row in rows:
        named[row.place if row.fault else _row_name(row.work, row.versions[0])].append(row)
    for name, own in named.items():
        fault = repeated(f"id {name!r}", [r.place for r in own]) if own[1:] else own[0].fault
        yield Member(name, faulty(name, fault) if fault else replace(own[0].versions[0], name=name))


def members_of_pairs(
    pairs: Sequence[Pair], alone: Iterable[tuple[str, Version]], root: str
) -> list[Member]:
    """Each text once, in the first work that lists it."""
    members: dict[str, Member] = {}
    sides = ((pair.work, side) for pair in pairs for side in (pair.source, pair.target))
    # A version without a name stands for a row that could not be read.
    for work, version in (one for one in (*sides, *alone) if one[1].name):
        name = member_name(work, version, root)
        members.setdefault(name, Member(name, replace(version, mends=()), work))
    return list(members.values())


def member_name(work: str, version: Version, root: str) -> str:
    """One file by its path; else as a manifest gives it, or as a version of its work."""
    locations = [split_selector(file)[0] for file in version.files]
    if len(locations) == 1 and inside(root, locations[0]):
        return _path(version.files[0], root)
    return version.name if locations and "/" in version.name else _row_name(work, version)


def _row_name(work: str, version: Version) -> str:
    """A row without an id is known by its text."""
    digest = version.cell.digest[:12] if version.cell else ""
    return "/".join(filter(None, (work, version.name))) or digest or "row"


def _path(address: str, root: str) -> str:
    location = split_selector(address)[0]
    return f"{inside(root, location)}{as_text(address[len(location) :])}"


def plain_name(name: str) -> str:
    """One that no spreadsheet takes for a formula, and no manifest for a comment."""
    return re.sub(r"^[-=+@#\s]", "_", name)


def discovered_id(source: str, target: str) -> str:
    """It depends on these two names alone, and no other two give it."""
    joined = f"{source}--{target}"
    key = fit_id(plain_name(joined))
    if key == joined and len(re.findall("(?=--)", key)) == 1:
        return key
    digest = sha256(f"{source}\0{target}".encode()).hexdigest()[:6]
    return fit_id(f"{key}-{digest}")
