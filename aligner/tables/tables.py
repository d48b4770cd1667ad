"""The tables of one run as lazy frames, and the alignments that they hold."""

import difflib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import msgspec
import polars as pl

from aligner.core.alignment import Alignment, Link, Span
from aligner.core.correction import Correction
from aligner.core.document import Document, Pair, Sentence, Version
from aligner.core.errors import UsageError
from aligner.tables.collation import Bridge
from aligner.tables.schema import SCHEMAS, SIDES, schema_of
from aligner.tables.words import read_wording

# Rows become Python objects a batch at a time.
_LINKS_AT_ONCE = 50_000

# Opens the first warning of an alignment whose pair has failed since.
OUTDATED = "Out of date: this is the last good result, and the latest run failed."

_CORRECTIONS = msgspec.json.Decoder(tuple[Correction, ...])


@dataclass(frozen=True, repr=False)
class Tables:
    # Each table's Parquet files. The nth file of every table in SCHEMAS holds the same pairs.
    files: Mapping[str, Sequence[str]]
    # Checks some of these files, and gives the path of each on this machine.
    fetch: Callable[[Sequence[str]], list[str]] = list

    @property
    def pairs(self) -> pl.LazyFrame:
        return self.scan("pairs")

    @property
    def aligned(self) -> pl.LazyFrame:
        """The rows of `pairs` that have links, if only from an earlier run."""
        return self.pairs.filter((pl.col("status") == "ok") | pl.col("outdated"))

    @property
    def sentences(self) -> pl.LazyFrame:
        return self.scan("sentences")

    @property
    def links(self) -> pl.LazyFrame:
        return self.scan("links")

    @property
    def words(self) -> pl.LazyFrame:
        return self.scan("words")

    @property
    def sections(self) -> pl.LazyFrame:
        return self.scan("sections")

    @property
    def paragraphs(self) -> pl.LazyFrame:
        return self.scan("paragraphs")

    @property
    def synopsis(self) -> pl.LazyFrame:
        return self.scan("synopsis")

    @property
    def documents(self) -> pl.LazyFrame:
        return self.scan("documents")

    @property
    def overlaps(self) -> pl.LazyFrame:
        return self.scan("overlaps")

    @property
    def reuse(self) -> pl.LazyFrame:
        return self.scan("reuse")

    def scan(self, name: str) -> pl.LazyFrame:
        return self._scan(name, self.fetch(self.files.get(name, ())))

    def _scan(self, name: str, paths: list[str], path_column: str | None = None) -> pl.LazyFrame:
        """With today's columns, whichever release wrote the files."""
        empty = pl.DataFrame(schema_of(name).empty_table())
        if not paths:
            return empty.lazy()
        return pl.scan_parquet(
            paths,
            glob=False,
            schema=empty.schema,
            missing_columns="insert",
            extra_columns="ignore",
            include_file_paths=path_column,
        )

    def batches(self, links: int, pairs: Collection[str] | None = None) -> Iterator[Self]:
        """Runs of whole parts with about that many links; with `pairs`, the parts that hold any."""
        if not self.files.get("pairs"):
            return
        paths = self.fetch(self.files["pairs"])
        number = pl.col("file").replace_strict(paths, range(len(paths)), return_dtype=pl.Int64)
        listed = self._scan("pairs", paths, "file").with_columns(part=number)
        if pairs is not None:
            listed = listed.filter(pl.col("pair").is_in(list(pairs)))
        sizes = listed.group_by("part", maintain_order=True).agg(pl.col("links").cast(int).sum())
        batch = (pl.col("links").cum_sum() - pl.col("links")) // links
        stored = [name for name in SCHEMAS if name in self.files]
        for parts in sizes.group_by(batch, maintain_order=True).agg("part").collect()["part"]:
            chosen = {name: [self.files[name][part] for part in parts] for name in stored}
            yield replace(self, files=chosen)

    def alignments(
        self, pairs: Collection[str] | None = None, *, wording: bool = False
    ) -> Iterator[tuple[Pair, Alignment]]:
        """Each pair that has links, or those named, without holding all in memory.

        The table `words` is the largest, and is read only with `wording`.
        """
        wanted = pl.lit(True) if pairs is None else pl.col("pair").is_in(list(pairs))
        for batch in self.batches(_LINKS_AT_ONCE, pairs):
            in_order = batch.sentences.filter(wanted).sort("side", "sentence")
            sentences = _rows(in_order, "before", "text", *Sentence._fields)
            links = _rows(batch.links.filter(wanted).sort("link"), *Link._fields)
            unaided = _rows(batch.scan("unaided").filter(wanted), "source", "target", "score")
            words = read_wording(batch.words.filter(wanted)) if wording else {}
            for row in batch.aligned.filter(wanted).collect().iter_rows(named=True):
                key, count = row["pair"], row["source_sentences"]
                both = sentences.get(key, [])
                alignment = Alignment(
                    _document(row, "source", both[:count]),
                    _document(row, "target", both[count:]),
                    tuple(_link(*values) for values in links.get(key, ())),
                    signature=row["signature"],
                    warnings=(*_outdated(row), *row["warnings"]),
                    unaided=tuple(
                        Link(tuple(source), tuple(target), score)
                        for source, target, score in unaided.get(key, ())
                    ),
                    corrections=_CORRECTIONS.decode(row["corrections"] or "[]"),
                    related=row["related"],
                    wording=words.get(key),
                    one_language=row["one_language"],
                )
                source, target = (_version(row, side) for side in SIDES)
                yield Pair(key, row["work"], source, target), alignment

    def bridges(self, works: Collection[str]) -> Callable[[str], list[Bridge]]:
        """Gives the collation of any of these works. The table is read once."""
        table = self.scan("collation").filter(pl.col("work").is_in(list(works))).collect()
        rows = table.partition_by("work", as_dict=True, include_key=False)
        return lambda work: list(map(_bridge, rows[work,].iter_rows())) if (work,) in rows else []

    def alignment(self, pair: str) -> Alignment:
        for _, alignment in self.alignments([pair], wording=True):
            return alignment
        errors = dict(self.pairs.select("pair", "error").collect().iter_rows())
        if pair in errors:
            raise UsageError(f"The pair {pair!r} failed: {errors[pair]}")
        nearest = difflib.get_close_matches(pair, errors, 1)
        hint = f"Did you mean {nearest[0]!r}?" if nearest else "The table pairs lists them."
        raise UsageError(f"There is no pair {pair!r}. {hint}")


def _rows(table: pl.LazyFrame, *columns: str) -> dict[str, list[Any]]:
    return table.select("pair", *columns).collect().rows_by_key("pair")


def _bridge(row: tuple[Any, ...]) -> Bridge:
    links = [Link(tuple(one["source"]), tuple(one["target"]), one["score"]) for one in row[-1]]
    return Bridge._make((*row[:-1], links))


def _outdated(row: Mapping[str, Any]) -> list[str]:
    return [f"{OUTDATED} {row['error']}"] if row["outdated"] else []


def _version(row: Mapping[str, Any], side: str) -> Version:
    return Version(row[f"{side}_version"], tuple(row[f"{side}_files"]), row[f"{side}_lang"])


def _document(row: Mapping[str, Any], side: str, sentences: Sequence[Any]) -> Document:
    text = "".join(before + text for before, text, *_ in sentences) + row[f"{side}_tail"]
    spans = tuple(_sentence(*values[2:]) for values in sentences)
    return Document(row[f"{side}_name"], text, spans, row[f"{side}_lang"], date=row[f"{side}_date"])


def _sentence(*values: Any) -> Sentence:
    stored: Any = Sentence._make(values)
    return Sentence._replace(
        stored,
        section=tuple(stored.section or ()),
        role=stored.role or ("heading" if stored.heading else "body"),
        emphasis=_spans(stored.emphasis or ()),
    )


def _link(*values: Any) -> Link:
    stored: Any = Link._make(values)
    return Link._replace(
        stored,
        source=tuple(stored.source),
        target=tuple(stored.target),
        source_only=_spans(stored.source_only),
        target_only=_spans(stored.target_only),
    )


def _spans(stored: Sequence[Mapping[str, int]]) -> tuple[Span, ...]:
    return tuple((span["start"], span["end"]) for span in stored)
