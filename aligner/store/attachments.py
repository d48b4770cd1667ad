"""Notice when corrections or gold come off their pair. They are an editor's work."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from aligner.core.document import Pair
from aligner.core.errors import InputError
from aligner.core.locations import folder_of, inside, name_of, suffix_of
from aligner.corpus.listing import Listing
from aligner.corpus.products import has_ledger
from aligner.corrections.file import read_log
from aligner.corrections.log import borrowed
from aligner.export.folder import place_digest
from aligner.store.previous import Previous

# By file: the ids of the decisions in it.
_Decisions = dict[str, list[str]]


class Attachments(NamedTuple):
    """The fields of the record by these names, and the errors of pairs that must wait."""

    attached: dict[str, dict[str, str]]
    detached: dict[str, str]
    dismissed: list[str]
    held_back: dict[str, str]
    decisions: dict[str, _Decisions]


def follow_attachments(
    previous: Previous, listing: Listing, hidden: Collection[str], allow_loss: bool
) -> Attachments:
    """What a pair once had is missed by every run, until it is back or its loss is allowed.

    `hidden` are the pairs that a broken file keeps out of the listing.
    """

    def name(location: str) -> str:
        return inside(listing.root, location) or name_of(location)

    attached = {} if allow_loss else _attached_before(previous)
    decisions = dict(previous.run.decisions) if previous.run and not allow_loss else {}
    detached, held_back = {}, {}
    for pair in (pair for pair in listing.pairs if pair.id not in hidden):
        files = {"gold": pair.gold, "corrections": next(iter(pair.corrections), None)}
        has = {kind: name(file) for kind, file in files.items() if file}
        had = attached.get(pair.id, {})
        gone = {
            had[kind]: (kind, f"{had[kind]}, which is gone") for kind in had.keys() - has.keys()
        }
        if has:
            attached[pair.id] = had | has
        # A file that cannot be read fails its pair later.
        with suppress(InputError):
            present = _decisions(pair, name)
            lost = _lost(decisions.pop(pair.id, {}), present)
            for file, ids in lost.items():
                what = f"{file} with decisions that no file has now ({len(ids):,})"
                gone.setdefault(file, ("corrections", what))
            if present or lost:
                decisions[pair.id] = {
                    file: present.get(file, []) + lost.get(file, []) for file in present | lost
                }
        for file, (kind, what) in gone.items():
            detached[file] = (
                f"The pair {pair.id} had {what}. Put it back, or run with --allow-loss to go on "
                "without it."
            )
            # Aligning it now would take the corrected links off the tables and the site.
            if kind == "corrections":
                held_back[pair.id] = detached[file]

    strays = {name(file): key for file, key in listing.strays.items() if key not in hidden}
    known = strays if allow_loss else previous.run.dismissed if previous.run else ()
    dismissed = sorted(strays.keys() & known)
    for file in sorted(strays.keys() - dismissed):
        detached[file] = (
            f"{file} is not applied: no pair has the id {strays[file]!r}. Rename it after its "
            "pair, or run with --allow-loss to pass over it from now on."
        )
    return Attachments(attached, detached, dismissed, held_back, decisions)


def _decisions(pair: Pair, name: Callable[[str], str]) -> _Decisions:
    present = {
        name(file): [one.id for one in read_log([file]).corrections] for file in pair.corrections
    }
    for one in borrowed(pair):
        present.setdefault(f"the corrections of {one.pair}", []).append(one.id)
    return present


def _lost(before: _Decisions, present: _Decisions) -> _Decisions:
    """They may move between files. From one of format 1 they are withdrawn by deleting them."""
    kept = {key for ids in present.values() for key in ids}
    return {
        file: lost
        for file, ids in before.items()
        if (lost := [key for key in ids if key not in kept])
        and not (file in present and file.endswith(".json"))
    }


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
