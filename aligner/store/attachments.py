"""Notice when corrections or gold come off their pair. They are an editor's work."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from aligner.core.locations import folder_of, inside, name_of, suffix_of
from aligner.corpus.listing import Listing
from aligner.corpus.products import has_ledger
from aligner.export.folder import place_digest
from aligner.store.previous import Previous

_KINDS = ("gold", "corrections")


class Attachments(NamedTuple):
    """The fields of the record by these names, and the errors of pairs that must wait."""

    attached: dict[str, dict[str, str]]
    detached: dict[str, str]
    dismissed: list[str]
    held_back: dict[str, str]


def follow_attachments(
    previous: Previous, listing: Listing, hidden: Collection[str], allow_loss: bool
) -> Attachments:
    """What a pair once had is missed by every run, until it is back or its loss is allowed.

    `hidden` are the pairs that a broken file keeps out of the listing.
    """

    def name(location: str) -> str:
        return inside(listing.root, location) or name_of(location)

    attached = {} if allow_loss else _attached_before(previous)
    detached, held_back = {}, {}
    for pair in listing.pairs:
        has = {kind: name(file) for kind in _KINDS if (file := getattr(pair, kind))}
        had = attached.get(pair.id, {})
        for kind in had.keys() - has.keys() if pair.id not in hidden else ():
            detached[had[kind]] = message = (
                f"The pair {pair.id} had {had[kind]}, which is gone. Put it back, or run with "
                "--allow-loss to go on without it."
            )
            # Aligning it now would take the corrected links off the tables and the site.
            if kind == "corrections":
                held_back[pair.id] = message
        if has:
            attached[pair.id] = had | has

    strays = {name(file): key for file, key in listing.strays.items() if key not in hidden}
    known = strays if allow_loss else previous.run.dismissed if previous.run else ()
    dismissed = sorted(strays.keys() & known)
    for file in sorted(strays.keys() - dismissed):
        detached[file] = (
            f"{file} is not applied: no pair has the id {strays[file]!r}. Rename it after its "
            "pair, or run with --allow-loss to pass over it from now on."
        )
    return Attachments(attached, detached, dismissed, held_back)


def _attached_before(previous: Previous) -> dict[str, dict[str, str]]:
    if previous.run and previous.run.attached is not None:
        return dict(previous.run.attached)
    # The first release recorded no names.
    attached: dict[str, dict[str, str]] = {}
    for key, row in previous.rows.items():
        if row["gold_links"]:
            attached.setdefault(key, {})["gold"] = f"gold for {key}"
        if row["corrections"]:
            attached.setdefault(key, {})["corrections"] = f"{key}.corrections.json"
    return attached


def exported_inputs(listing: Listing) -> Iterator[str]:
    """The `place_digest` of each input that a report or an export might take for its own."""
    # Gold may be an export from before there were ledgers, which the next one would take over.
    found = {pair.gold for pair in listing.pairs if pair.gold and suffix_of(pair.gold) != ".gold"}
    sides = (side for pair in listing.pairs for side in (pair.source, pair.target))
    folders = {folder for side in sides for folder in side.folders}
    if shared := {folder for folder in folders if has_ledger(folder, listing.tree)}:
        inputs = (file for pair in listing.pairs for file in pair.inputs)
        found.update(file for file in inputs if folder_of(file) in shared)
    if listing.table and listing.location != listing.root:
        found.add(listing.location)
    return map(place_digest, found)
