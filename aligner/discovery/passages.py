"""Join what documents of different works share into passages, each with all its occurrences."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa

from aligner.core.document import Document
from aligner.core.encodings import Array
from aligner.core.groups import Groups
from aligner.discovery.formulas import without_formulas
from aligner.discovery.index import Index
from aligner.discovery.names import lasting_names
from aligner.store.staleness import digest_of
from aligner.tables.rows import Row, to_table
from aligner.tables.schema import FINDINGS, SIDES


class Span(NamedTuple):
    """Rows of the index, and so sentences of one document."""

    first: int
    last: int

    @property
    def size(self) -> int:
        return self.last - self.first + 1


class Run(NamedTuple):
    key: tuple[str, int]
    source: Span
    target: Span


class Reuse(NamedTuple):
    table: pa.Table
    passages: int
    formulas: int


def find_reuse(
    matches: pl.DataFrame,
    cells: pl.DataFrame,
    formulas: Array,
    works: Mapping[str, str],
    index: Index,
    before: pl.DataFrame,
) -> Reuse:
    """`before` is the last run's table, whose passages keep their ids."""
    work = np.unique([works[name] for name in index.names], return_inverse=True)[1]
    cells = cells.with_columns(work=work[cells["other"]])
    cells = cells.filter(cells["work"] != work[cells["own"]])
    runs = cells.n_unique(["comparison", "run"])
    cells = without_formulas(cells, formulas, index)
    kept, matches = _runs(cells), matches.join(cells, "link", how="semi")

    occurrences = _occurrences(span for run in kept for span in (run.source, run.target))
    joined: Groups[Span] = Groups()
    for run in kept:
        joined.join((occurrences[run.source], occurrences[run.target]))
    passages = sorted(map(sorted, joined))
    places = {one: (n, place) for n, own in enumerate(passages) for place, one in enumerate(own)}
    numbered = [
        (*run.key, *places[occurrences[run.source]], places[occurrences[run.target]][1])
        for run in kept
    ]
    columns = {"comparison": pl.String, "run": pl.Int32, "passage": pl.Int64}
    columns |= {f"{side}_occurrence": pl.Int32 for side in SIDES}
    links = matches.join(pl.DataFrame(numbered, columns, orient="row"), ["comparison", "run"])
    order = "passage", "source_occurrence", "target_occurrence"
    rows = links.sort(*order, *(pl.col(side).list.first() for side in SIDES)).to_dicts()
    _quote(rows, index)
    _name(rows, before)
    return Reuse(to_table(rows, FINDINGS["reuse"]), len(passages), runs - len(kept))


def _runs(cells: pl.DataFrame) -> list[Run]:
    ends = (
        end(pl.col("row").filter(pl.col("side") == side)).alias(f"{side} {end.__name__}")
        for side in SIDES
        for end in (pl.Expr.min, pl.Expr.max)
    )
    rows = cells.group_by("comparison", "run").agg(ends).iter_rows()
    return sorted(Run(row[:2], Span(*row[2:4]), Span(*row[4:])) for row in rows)


def _occurrences(spans: Iterable[Span]) -> dict[Span, Span]:
    """Spans that share half of the longer one are one occurrence, for which the first stands.

    So a sentence quoted from a reused chapter is a passage of its own.
    """
    groups: Groups[Span] = Groups()
    ordered = sorted(set(spans))
    reaching: list[Span] = []
    for span in ordered:
        reaching = [other for other in reaching if other.last >= span.first]
        common = ((other, min(other.last, span.last) - span.first + 1) for other in reaching)
        groups.join([span, *(o for o, size in common if 2 * size >= max(o.size, span.size))])
        reaching.append(span)
    return {span: first for group in groups for first in [min(group)] for span in group}


def _quote(rows: Sequence[Row], index: Index) -> None:
    for side in SIDES:
        starts = (index.starts[index.numbers[row[f"{side}_document"]]] for row in rows)
        places = [start + n for start, row in zip(starts, rows, strict=True) for n in row[side]]
        found = index.table.select(["text", "ref"]).take(np.array(places, np.int64))
        sentences = zip(found["text"].to_pylist(), found["ref"].to_pylist(), strict=True)
        for row in rows:
            texts, refs = zip(*(next(sentences) for _ in row[side]), strict=True)
            spaced = (text + Document.space_after(text) for text in texts[:-1])
            row[f"{side}_text"], row[f"{side}_ref"] = "".join([*spaced, texts[-1]]), refs[0]


def _name(rows: Sequence[Row], before: pl.DataFrame) -> None:
    """A passage takes the id of the earlier one with which it has the most sentences in common."""
    earlier = defaultdict(set)
    for side in SIDES:
        for key, *sentence in before.select("passage", f"{side}_document", f"{side}_text").rows():
            earlier[tuple(sentence)].add(key)
    claims = Counter(
        (key, row["passage"])
        for row in rows
        for side in SIDES
        for key in sorted(earlier.get((row[f"{side}_document"], row[f"{side}_text"]), ()))
    )
    openings = {row["passage"]: row for row in reversed(rows)}
    ids = lasting_names(claims, {n: _offers(openings[n]) for n in sorted(openings)})
    for row in rows:
        row["passage"] = ids[row["passage"]]


def _offers(opening: Row) -> Iterator[str]:
    return (
        digest_of([opening["source_document"], opening["source_text"], n])[:10] for n in count()
    )
