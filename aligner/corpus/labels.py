"""What two texts are called outside any corpus, so that `align` and `run` find the same files."""

import os
from typing import NamedTuple

from aligner.core.document import Version
from aligner.core.locations import as_text, folder_of, name_of, split_selector
from aligner.corpus.pairing import pair_id


class Label(NamedTuple):
    # Of the version's folder or first file: without its suffix, and whole.
    stem: str
    name: str
    # The folder in which that stands.
    home: str | None


def label_of(version: Version) -> Label:
    if not version.files:
        return Label(version.name, version.name, None)
    location, selection = split_selector(version.files[0])
    written = split_selector(version.name.partition("|")[0].strip())[0]
    wanted = os.path.basename(written.replace("\\", "/").rstrip("/"))
    name, home = as_text(name_of(location)), folder_of(location)
    stem, folder = os.path.splitext(name)[0], home
    while wanted not in (stem, name) and (above := folder_of(folder)) != folder:
        if as_text(name_of(folder)) == wanted:
            stem, name, home = wanted, wanted, above
        folder = above
    chosen = "".join(f".{value}" for value in selection.values())
    return Label(stem + chosen, name + chosen, home)


def plain_id(source: Version, target: Version) -> str:
    """The shortest names that tell the two apart."""
    ours, theirs = label_of(source), label_of(target)
    if ours.stem != theirs.stem or ours == theirs:
        return pair_id(ours.stem, theirs.stem)
    if ours.name != theirs.name:
        return pair_id(ours.name, theirs.name)
    return pair_id(*(f"{as_text(name_of(one.home or ''))}.{one.stem}" for one in (ours, theirs)))
