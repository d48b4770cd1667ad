"""An evaluation as text."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import polars as pl
from rich.cells import cell_len

from aligner.api.results import Evaluation
from aligner.evaluation.accuracy import Accuracy
from aligner.evaluation.counts import MEASURES
from aligner.evaluation.statistics import Statistics
from aligner.export.selection import plain
from aligner.tables import DOUBTFUL
from aligner.tables.kinds import KINDS_OF_CHANGE
from aligner.tables.sections import SHARES

# Of a longer list, the rest is in --json.
_SHOWN = 20
_NAME_WIDTH = 40


def print_evaluation(evaluation: Evaluation) -> None:
    sections = [
        _corpus(evaluation),
        _pairs(evaluation.statistics),
        _chapters(evaluation.statistics),
    ]
    if evaluation.gold:
        sections.append(_accuracy("Against gold", evaluation.gold))
    if evaluation.confirmed:
        title = "Against confirmed links, of the aligner without them"
        sections.append(_accuracy(title, evaluation.confirmed))
    sections += [_changes(evaluation), _problems(evaluation.statistics), _detached(evaluation)]
    sections.append(iter(evaluation.run.uncollated.values()))
    print("\n\n".join(filter(None, ("\n".join(map(plain, lines)) for lines in sections))))


def _corpus(evaluation: Evaluation) -> Iterator[str]:
    run, corpus = evaluation.run, evaluation.statistics.corpus
    yield f"Run of {run.finished:%Y-%m-%d %H:%M %Z}, {run.signature}"
    kept = f" ({len(run.outdated):,} counted with their last good result)" if run.outdated else ""
    yield f"  Pairs      {run.pairs - len(run.failed):,} aligned, {len(run.failed):,} failed{kept}"
    if found := run.found:
        passages = "" if found.passages is None else f", {found.passages:,} shared passages"
        yield f"  Documents  {found.documents:,}: {found.alone:,} alone{passages}"
        yield from (
            f"    {name} failed: {error}" for name, error in islice(found.failed.items(), _SHOWN)
        )
    if not corpus["pairs"]:
        return
    for side in ("source", "target"):
        sentences, unmatched = corpus[f"{side}_sentences"], corpus[f"{side}_unmatched"]
        paratext = corpus[f"{side}_paratext"]
        apart = f" (not counting {paratext:,} of contents, indexes and boilerplate)" * bool(
            paratext
        )
        yield f"  {side.title()}     {sentences:,} sentences, {unmatched:.1%} unmatched{apart}"
    yield (
        f"  Links      {corpus['links']:,}: {corpus['moved']:,} moved, "
        f"{corpus['corrected']:,} corrected, {corpus['doubtful']:,} doubtful (below {DOUBTFUL})"
    )
    yield "  Kinds      " + _first([f"{kind} ({n:,})" for kind, n in corpus["kinds"].items()], 8)
    held = [(kind, corpus[kind]) for kind in ("rewritten", *KINDS_OF_CHANGE) if corpus[kind]]
    if held:
        yield "  Changes    " + ", ".join(f"{kind.replace('_', ' ')} ({n:,})" for kind, n in held)
    yield f"  Scores     mean {corpus['mean_score']:.3f}"
    tenths = [f"{n / 10}+" for n in range(10)]
    yield from table(["  from", *tenths], [["  links", *corpus["score_histogram"]]])


def _pairs(statistics: Statistics) -> Iterator[str]:
    few = len(statistics.pairs) <= _SHOWN
    pairs = statistics.pairs.sort(-pl.col("concern"), "pair") if few else statistics.needs_a_look
    if pairs.is_empty():
        return
    yield "Pairs, first those that most need a look" if few else "Pairs that most need a look"
    shares = ["source_unmatched", "target_unmatched", "doubtful_share"]
    yield from table(
        ["pair", "links", "1:1", "moved", "cut", "added", "doubtful", "mean score"],
        (
            [
                *(row[name] for name in ("pair", "links", "one_to_one", "moved")),
                *(f"{row[name]:.1%}" for name in shares),
                f"{row['mean_score']:.3f}",
            ]
            for row in pairs.iter_rows(named=True)
        ),
    )


def _chapters(statistics: Statistics) -> Iterator[str]:
    if statistics.chapters.is_empty():
        return
    yield "Chapters in which the most sentences changed"
    yield from table(
        ["pair: chapters", "fate", *SHARES],
        (
            [
                f"{row['pair']}: {_chapter_names(row['source'])} → {_chapter_names(row['target'])}",
                row["fate"],
                *(f"{row[share]:.0%}" for share in SHARES),
            ]
            for row in statistics.chapters.iter_rows(named=True)
        ),
    )


def _chapter_names(names: Sequence[str]) -> str:
    joined = plain(" + ".join(name or "(no heading)" for name in names) or "none")
    return joined if len(joined) <= _NAME_WIDTH else joined[: _NAME_WIDTH - 1] + "…"


def _accuracy(title: str, accuracy: Accuracy) -> Iterator[str]:
    def pooled(name: str) -> str:
        return _estimate(accuracy.pooled[name], *accuracy.intervals[name] or (None, None))

    pairs = accuracy.pairs
    yield f"{title} (pairs: {len(pairs):,}; 95% intervals by resampling {accuracy.resampled})"
    yield from table(
        ["pooled", "precision", "recall", "F1"],
        ([m, *(pooled(f"{m}_{name}") for name in ("precision", "recall", "f1"))] for m in MEASURES),
    )
    yield f"  Calibration error {accuracy.calibration_error:.3f}"
    if accuracy.errors_in_least_sure_tenth is not None:
        yield f"  Errors in the least sure tenth {accuracy.errors_in_least_sure_tenth:.0%}"
    if len(pairs) == 1:
        return
    yield ""
    names = ["strict_f1", "lax_f1", "link_f1"]
    yield from table(
        ["pair" if len(pairs) <= _SHOWN else "weakest pairs", "strict F1", "lax F1", "link F1"],
        (
            [row["pair"], *(_estimate(row[n], row[f"{n}_low"], row[f"{n}_high"]) for n in names)]
            for row in pairs.sort("strict_f1", "pair").head(_SHOWN).iter_rows(named=True)
        ),
    )


def _changes(evaluation: Evaluation) -> Iterator[str]:
    run = evaluation.run
    if run.previous is None:
        return
    yield "Since the run before"
    for label, pairs in (("Added", run.added), ("Changed", run.changed), ("Removed", run.removed)):
        yield f"  {label:<11}{len(pairs):,}" + (f": {_first(pairs, 10)}" if pairs else "")
    yield f"  Links      {run.links_added:,} new, {run.links_removed:,} gone"
    if run.f1:
        yield f"  Strict F1  {run.f1[0]:.3f} before, {run.f1[1]:.3f} now"
    if len(evaluation.changes):
        yield from table(["pair", "new", "gone"], evaluation.changes.head(_SHOWN).iter_rows())


def _problems(statistics: Statistics) -> Iterator[str]:
    for title, rows in (
        ("Failed", statistics.failures),
        ("Warnings", statistics.warnings),
        ("Not clearly related", statistics.unrelated.drop("related")),
    ):
        if len(rows):
            yield f"{title}: {len(rows):,}"
            yield from (f"  {pair}: {message}" for pair, message in rows.head(_SHOWN).iter_rows())
        if len(rows) > _SHOWN:
            yield "  The others are in --json."


def _detached(evaluation: Evaluation) -> Iterator[str]:
    if detached := list(evaluation.run.detached.values()):
        yield f"Corrections and gold that are not applied: {len(detached):,}"
        yield from (f"  {message}" for message in detached[:_SHOWN])
    if len(detached) > _SHOWN:
        yield "  The others are in --json."


def _estimate(value: float, low: float | None, high: float | None) -> str:
    return f"{value:.3f}" + ("" if low is None else f" ({low:.3f}-{high:.3f})")


def _first(items: Sequence[str], shown: int) -> str:
    rest = f" and {len(items) - shown:,} more" if len(items) > shown else ""
    return ", ".join(items[:shown]) + rest


def table(header: Sequence[str], rows: Iterable[Sequence[str | int]]) -> Iterator[str]:
    """Never wrapped or cut to a terminal's width, since logs and mail get it too."""
    cells = [[f"{c:,}" if isinstance(c, int) else c for c in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        gaps = [" " * (width - cell_len(cell)) for width, cell in zip(widths, row, strict=True)]
        yield "  ".join(["", row[0] + gaps[0], *map(str.__add__, gaps[1:], row[1:])])
