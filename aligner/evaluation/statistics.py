"""What the tables say about a corpus without any gold."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from aligner.core.document import PARATEXT
from aligner.tables import DOUBTFUL
from aligner.tables.kinds import KINDS_OF_CHANGE, REWRITTEN
from aligner.tables.related import relation_note
from aligner.tables.sections import SHARES
from aligner.tables.tables import Tables

_SOURCES, _TARGETS = pl.col("source").list.len(), pl.col("target").list.len()
_SCORE = pl.col("score")
# The role is null in outputs from before roles were told.
_PARATEXT = pl.col("role").is_in(sorted(PARATEXT), nulls_equal=True)
_LONE_PARATEXT = _PARATEXT & ((_SOURCES == 0) | (_TARGETS == 0))
_KINDS = {
    "one_to_one": (_SOURCES == 1) & (_TARGETS == 1),
    "one_to_many": (_SOURCES == 1) & (_TARGETS > 1),
    "many_to_one": (_SOURCES > 1) & (_TARGETS == 1),
    "many_to_many": (_SOURCES > 1) & (_TARGETS > 1),
    "cut": (_TARGETS == 0) & ~_PARATEXT,
    "added": (_SOURCES == 0) & ~_PARATEXT,
    "paratext": _LONE_PARATEXT,
}
_TENTHS = {f"tenth_{n}": (_SCORE * 10).floor().clip(0, 9) == n for n in range(10)}
_TALLIES = {
    **_KINDS,
    "moved": pl.col("moved") & ~_PARATEXT,
    "rewritten": (pl.col("change") >= REWRITTEN) & (_SOURCES > 0) & (_TARGETS > 0) & ~_PARATEXT,
    **{kind: pl.col(kind) for kind in KINDS_OF_CHANGE},
    "source_paratext": _SOURCES * _PARATEXT,
    "target_paratext": _TARGETS * _PARATEXT,
    "corrected": pl.col("corrected"),
    "doubtful": (_SCORE < DOUBTFUL) & ~pl.col("corrected"),
    **_TENTHS,
}
_SIZES = ["source_sentences", "target_sentences", "links"]

_NEEDING_A_LOOK = 10
_MOST_CHANGED = 10


@dataclass(frozen=True)
class Statistics:
    # The columns of `pairs` for all aligned pairs together, and `kinds`: links of each kind.
    corpus: dict[str, Any]
    # A row for each aligned pair.
    pairs: pl.DataFrame
    # The rows of `pairs` with the highest `concern`.
    needs_a_look: pl.DataFrame
    failures: pl.DataFrame
    warnings: pl.DataFrame
    # The pairs whose texts are not clearly related: `pair`, `related` and a `note`.
    unrelated: pl.DataFrame
    # The rows of the table `sections` in which the most sentences changed.
    chapters: pl.DataFrame


def statistics(tables: Tables) -> Statistics:
    tallies = (
        tables.links.with_columns(**_TALLIES)
        .group_by("pair")
        .agg(pl.col(*_TALLIES).cast(pl.Int64).sum(), _SCORE.sum())
    )
    counts, kinds, failures, warnings, related, chapters = pl.collect_all(
        [
            tables.pairs.select("pair", "work", pl.col(_SIZES).cast(pl.Int64))
            .join(tallies, on="pair")
            .sort("pair"),
            tables.links.group_by(
                kind=pl.when(_LONE_PARATEXT).then(pl.lit("paratext")).otherwise("kind")
            )
            .len()
            .sort("len", "kind", descending=[True, False]),
            tables.pairs.filter(status="failed").select("pair", "error").sort("pair"),
            tables.pairs.select("pair", warning="warnings")
            .explode("warning")
            .sort("pair", maintain_order=True),
            tables.pairs.select("pair", "related").drop_nulls().sort("related", "pair"),
            tables.sections.filter(pl.col("changed") > 0)
            .sort(-pl.col("changed") * pl.sum_horizontal(_SIZES[:2]), "pair", "link")
            .head(_MOST_CHANGED)
            .select("pair", "link", "source", "target", "fate", *SHARES),
        ]
    )
    # Much may be cut from one side of a good pair. Much unmatched on both suggests a wrong file.
    unrelated = pl.min_horizontal("source_unmatched", "target_unmatched")
    pairs = _with_shares(counts).with_columns(
        concern=pl.max_horizontal("doubtful_share", unrelated)
    )
    corpus = _with_shares(counts.drop("pair", "work").sum()).row(0, named=True)
    notes = pl.Series(map(relation_note, related["related"]), dtype=pl.String)
    return Statistics(
        corpus={"pairs": len(pairs), **corpus, "kinds": dict(kinds.iter_rows())},
        pairs=pairs,
        needs_a_look=pairs.filter(pl.col("concern") > 0)
        .sort("concern", "pair", descending=[True, False])
        .head(_NEEDING_A_LOOK),
        failures=failures,
        warnings=warnings,
        unrelated=related.with_columns(note=notes).drop_nulls(),
        chapters=chapters,
    )


def _with_shares(counts: pl.DataFrame) -> pl.DataFrame:
    def share(part: str, whole: str, less: str | None = None) -> pl.Expr:
        return pl.col(part) / (pl.col(whole) - (pl.col(less) if less else 0)).clip(1)

    return counts.with_columns(
        source_unmatched=share("cut", "source_sentences", "source_paratext"),
        target_unmatched=share("added", "target_sentences", "target_paratext"),
        doubtful_share=share("doubtful", "links"),
        mean_score=share("score", "links"),
        score_histogram=pl.concat_list(*_TENTHS),
    ).drop("score", *_TENTHS)
