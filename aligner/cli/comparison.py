"""A comparison as text."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from aligner.cli.summary import table
from aligner.comparison.results import Comparison
from aligner.export.selection import plain
from aligner.scorers.llm.spending import llm_bill

_TITLES = {
    "forced": "Forced 1:1 (the paper's Table 3)",
    "threshold": "With a tuned threshold; an LLM may answer none (Table 4)",
    "spans": "With spans and no penalty",
    "penalised spans": "With spans and a tuned penalty",
    "shortlist": "Forced 1:1 among a shortlist by cosine",
    "follow": "The follow decoder",
    "cascade": "The default aligner, its doubtful links reviewed",
    "default": "The default aligner",
    "vecalign": "VecAlign",
}
_FIGURES = {"strict F1": "strict_f1", "link P": "link_precision", "link R": "link_recall"}
_FIGURES |= {"link F1": "link_f1", "directions": "agreement"}


def print_comparison(comparison: Comparison) -> None:
    print("\n".join(map(plain, [*_corpus(comparison), *_trials(comparison)])))


def _corpus(comparison: Comparison) -> Iterator[str]:
    sentences = pl.col("sentences")
    sides = comparison.corpus.group_by("side", maintain_order=True).agg(
        sentences.sum(), pl.col("words").sum(), (pl.col("unmatched") * sentences).sum()
    )
    yield f"Pairs with gold: {len(comparison.corpus) // 2:,}"
    yield from table(
        ["", "sentences", "words", "words a sentence", "unmatched"],
        (
            [side, count, words, f"{words / count:.1f}", f"{unmatched / count:.1%}"]
            for side, count, words, unmatched in sides.iter_rows()
        ),
    )
    if comparison.kappa is not None:
        yield f"  Cohen's kappa between the two annotations: {comparison.kappa:.3f}"


def _trials(comparison: Comparison) -> Iterator[str]:
    header = ["scorer", "window", *_FIGURES, "tuned", "pairs scored", "seconds", "cached"]
    for name, title in _TITLES.items():
        rows = [_cells(row) for row in comparison.scores.filter(trial=name).iter_rows(named=True)]
        if rows:
            filled = [column for column in zip(header, *rows, strict=True) if any(column[1:])]
            heads, *cells = zip(*filled, strict=True)
            yield from ("", title, *table(heads, cells))
    counts = comparison.errors.group_by("trial", "scorer", "window", "kind", maintain_order=True)
    if len(comparison.errors):
        kinds = (
            counts.len()
            .select(
                "kind",
                "len",
                of=pl.concat_str("trial", "scorer", "window", separator=", ", ignore_nulls=True),
            )
            .pivot("kind", index="of", values="len", sort_columns=True)
            .fill_null(0)
        )
        yield from ("", "Errors by kind", *table(["", *kinds.columns[1:]], kinds.iter_rows()))
    if bill := llm_bill(comparison.usage):
        yield from ("", bill)


def _cells(row: dict[str, Any]) -> list[str]:
    def shown(name: str, form: str) -> str:
        return "" if row[name] is None else format(row[name], form)

    figures = [shown(name, ".3f") for name in _FIGURES.values()]
    return [
        row["scorer"],
        row["window"] or "",
        "failed" if row["error"] else figures[0],
        *figures[1:],
        " / ".join(f"{value:.3f}" for value in row["tuned"] or ()),
        shown("pairs_scored", ","),
        shown("seconds", ".1f"),
        shown("cached", ".0%"),
    ]
