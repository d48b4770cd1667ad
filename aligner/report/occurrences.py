"""The table `reuse` as passages, each with the text of its occurrences."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import polars as pl

from aligner.core.document import Document, Sentence
from aligner.tables.schema import SIDES
from aligner.tables.tables import Tables
from aligner.tables.witnesses import Witness, citations, cited_range


@dataclass
class Occurrence:
    witness: Witness
    # The numbers of its sentences that have a counterpart.
    linked: set[int] = field(default_factory=set)
    # From the first of those to the last, each with a citation.
    excerpt: Document = field(init=False)
    # Where a pair's page shows it, from the report's folder.
    address: str | None = None

    @property
    def first(self) -> int:
        return min(self.linked)

    @property
    def citation(self) -> str:
        sentences = self.excerpt.sentences
        return cited_range(sentences[0].ref or "", sentences[-1].ref or "")


class Passage(NamedTuple):
    id: str
    # By their number in the table, which is the order of date.
    occurrences: dict[int, Occurrence]
    # The members of each link, as an occurrence's number and a sentence's in its document.
    links: list[list[tuple[int, int]]]

    @property
    def size(self) -> int:
        return max(len(occurrence.linked) for occurrence in self.occurrences.values())

    def besides(self, own: Occurrence) -> list[Occurrence]:
        """Those in other works first."""
        others = (other for other in self.occurrences.values() if other is not own)
        return sorted(others, key=lambda other: other.witness.work == own.witness.work)


# A document's occurrences in the order of reading, each with its passage.
Shared = list[tuple[Passage, Occurrence]]


def read_passages(
    tables: Tables, witnesses: Mapping[str, Witness]
) -> tuple[list[Passage], dict[str, Shared]]:
    passages: dict[str, Passage] = {}
    columns = (f"{side}{name}" for side in SIDES for name in ("_occurrence", "_document", ""))
    for key, *sides in tables.reuse.select("passage", *columns).collect().iter_rows():
        passage = passages.setdefault(key, Passage(key, {}, []))
        passage.links.append([])
        for number, document, sentences in (sides[:3], sides[3:]):
            own = passage.occurrences.setdefault(number, Occurrence(witnesses[document]))
            own.linked.update(sentences)
            passage.links[-1] += [(number, sentence) for sentence in sentences]

    ordered = [
        one._replace(occurrences=dict(sorted(one.occurrences.items()))) for one in passages.values()
    ]
    shared: dict[str, Shared] = defaultdict(list)
    for passage in ordered:
        for occurrence in passage.occurrences.values():
            shared[occurrence.witness.name].append((passage, occurrence))
    for name, rows in _sentences(tables, list(shared)):
        shared[name].sort(key=lambda found: (found[1].first, found[0].id))
        for _, occurrence in shared[name]:
            own_rows = rows[occurrence.first : max(occurrence.linked) + 1]
            occurrence.excerpt = _excerpt(occurrence.witness, own_rows)
    return ordered, dict(shared)


def _sentences(tables: Tables, names: Sequence[str]) -> Iterator[tuple[str, list[Any]]]:
    """A file of the index at a time, so that only what is shared stays in memory."""
    for path in tables.fetch(tables.files["index"]) if names else ():
        part = pl.scan_parquet(path, glob=False).filter(pl.col("document").is_in(names))
        rows = part.select("document", "text", "ref", "paragraph").collect()
        for (name,), own in rows.group_by("document"):
            texts, refs, paragraphs = (own[key].to_list() for key in ("text", "ref", "paragraph"))
            yield str(name), list(zip(texts, citations(refs, paragraphs), strict=True))


def _excerpt(witness: Witness, rows: Sequence[tuple[str, str]]) -> Document:
    sentences, start = [], 0
    for text, ref in rows:
        sentences.append(Sentence(start, start + len(text), ref=ref))
        start += len(text) + 1
    whole = " ".join(text for text, _ in rows)
    return Document(witness.name, whole, tuple(sentences), witness.language)
