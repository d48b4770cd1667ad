"""From a corpus to its works and shared passages."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping

import numpy as np
import polars as pl
import pyarrow as pa

from aligner.core.encodings import Array
from aligner.core.errors import UsageError
from aligner.core.groups import Groups
from aligner.core.natural import natural
from aligner.corpus.listing import Listing
from aligner.corpus.members import Member, member_name
from aligner.discovery.evidence import Evidence, Workers
from aligner.discovery.index import Index
from aligner.discovery.manifest import write_manifest
from aligner.discovery.overlaps import Overlap, linked_sentences, overlaps_of
from aligner.discovery.passages import find_reuse
from aligner.discovery.works import find_works, name_works
from aligner.settings.recipe import Recipe
from aligner.store.output import Store
from aligner.store.parts import draft_of
from aligner.store.previous import Previous
from aligner.store.record import Found, Part
from aligner.store.staleness import digest_of
from aligner.store.update import Update
from aligner.tables.rows import Row, to_table
from aligner.tables.schema import FINDINGS, SIDES

log = logging.getLogger(__name__)

# A document lies inside another that has this share of it.
_INSIDE = 0.5
_NAMED = 10


def check_recipe(recipe: Recipe) -> None:
    if recipe.decoding.decoder != "fitted":
        raise UsageError(
            "--pairing discover and --reuse need the fitted decoder, which can tell that texts are "
            "unrelated. Use the default scorer and decoder, then run the manifest with any other."
        )


def discover(
    listing: Listing, reuse: bool, update: Update, workers: Callable[[], Workers]
) -> Listing:
    """Adds the findings to the update. Returns the corpus with its pairs, checked."""
    store, previous, recipe = update.store, update.previous, update.recipe
    members, evidence = listing.members(), Evidence(store, previous, recipe, workers)
    if len(members) < 2:
        listing.required()
    groups = _listed_works(listing, members)
    index = evidence.index(members, listing)
    candidates = evidence.candidates(index)
    matches = evidence.matches(set(_couples(candidates, groups, index)), index)
    matches = matches.with_row_index("link")
    formulas = _formulas(candidates, index)
    cells = linked_sentences(matches, index)
    overlaps = overlaps_of(matches, cells, formulas, index)
    if listing.to_discover:
        earlier = previous.fingerprints.keys()
        groups, couples = find_works(overlaps, earlier, set(listing.strays.values()))
        before = dict(previous.table("documents").select("document", "work").iter_rows())
        own = {groups.of(name)[0]: groups.of(name) for name, *_ in members}
        works = name_works(own.values(), before)
        listing = listing.paired((works[a], a, b) for a, b in couples)
    else:
        works = {name: str(work) for name, _, work in members}

    def together(one: Overlap) -> bool:
        return groups.of(one.source) is groups.of(one.target)

    documents = list(_document_rows(listing, works, index, evidence.failed))
    tables = {
        "documents": to_table(documents, FINDINGS["documents"]),
        "overlaps": to_table([(*one[:5], together(one)) for one in overlaps], FINDINGS["overlaps"]),
    }
    passages = left_out = None
    if reuse:
        leaders = {name: groups.of(name)[0] for name in index.names}
        tables["reuse"], passages, left_out = find_reuse(
            matches, cells, formulas, leaders, index, previous.table("reuse")
        )
    alone = [member for member in members if len(groups.of(member.name)) == 1]
    if listing.to_discover:
        _warn_of_strange((member.name for member in alone), index)
    update.discovered = [*evidence.parts, _stored(tables, store, previous)]
    update.check(listing)
    lone = (member.version for member in alone)
    update.found = Found(
        documents=len(members),
        works=sum(len(group) > 1 for group in groups),
        alone=len(alone),
        inside=_inside(one for one in overlaps if not together(one)),
        passages=passages,
        formulas=left_out,
        failed=evidence.failed,
        manifest=write_manifest(store, listing, lone) if listing.to_discover else None,
    )
    return listing


def _listed_works(listing: Listing, members: Iterable[Member]) -> Groups[str]:
    """A text that a manifest lists under two works makes them one."""
    groups: Groups[str] = Groups()
    firsts = {work: name for name, _, work in members if work is not None}
    for pair in listing.pairs:
        sides = (side for side in (pair.source, pair.target) if side.name)
        if names := [member_name(pair.work, side, listing.root) for side in sides]:
            groups.join([*names, firsts.get(pair.work, names[0])])
    return groups


def _couples(
    candidates: pl.DataFrame, groups: Groups[str], index: Index
) -> Iterator[tuple[str, str]]:
    for name, partners in candidates.select("document", "partners").iter_rows():
        for other in partners:
            if other in index.numbers and groups.of(name) is not groups.of(other):
                yield (name, other) if index.numbers[name] < index.numbers[other] else (other, name)


def _formulas(candidates: pl.DataFrame, index: Index) -> Array:
    """As rows of the index."""
    own = candidates.select("document", "formulas").iter_rows()
    rows = [index.starts[index.numbers[name]] + n for name, numbers in own for n in numbers]
    return np.array(rows, np.int64)


def _document_rows(
    listing: Listing, works: Mapping[str, str], index: Index, errors: Mapping[str, str]
) -> Iterator[Row]:
    pairs = defaultdict(list)
    for pair in listing.pairs:
        for side in SIDES:
            version = getattr(pair, side)
            name = (
                version.name
                if listing.to_discover
                else member_name(pair.work, version, listing.root)
            )
            pairs[name, side].append(pair.id)
    for name in (*index.names, *sorted(works.keys() - index.numbers.keys(), key=natural)):
        row = index.about.get(name, {"document": name, "sentences": 0, "characters": 0})
        row = row | {f"{side}_of": pairs[name, side] for side in SIDES}
        yield row | {"work": works[name], "error": errors.get(name)}


def _inside(overlaps: Iterable[Overlap]) -> dict[str, list[str]]:
    holders = defaultdict(list)
    for source, target, _, ours, theirs, *_ in overlaps:
        if max(ours, theirs) >= _INSIDE and max(ours, theirs) > 2 * min(ours, theirs):
            holders[source if ours > theirs else target].append(target if ours > theirs else source)
    return dict(holders)


def _warn_of_strange(alone: Iterable[str], index: Index) -> None:
    if strange := [name for name in alone if index.is_strange(name)]:
        more = f" and {len(strange) - _NAMED:,} more" if len(strange) > _NAMED else ""
        log.warning(
            "The encoder seems to lack the language of %s%s, so no translation could be sought. "
            "If the corpus has one, add the pair to the manifest and run that.",
            ", ".join(strange[:_NAMED]),
            more,
        )


def _stored(tables: Mapping[str, pa.Table], store: Store, previous: Previous) -> Part:
    """The last run's part, if nothing has changed."""
    _, contents = draft_of(Part(), tables)
    wanted = {"corpus": digest_of(contents)}
    part = Part(key="corpus", fingerprints=dict(wanted))
    return (previous.reuse(wanted, "corpus") or [store.write_part(part, contents)])[0]
