"""Pairs whose characters are labelled, and reading those that people labelled."""

import json
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from aligner.core.alignment import Link
from aligner.core.document import Document
from aligner.core.encodings import Array
from aligner.core.errors import UsageError
from aligner.core.locations import Location
from aligner.pipeline.fitted import align_by_fit
from aligner.pipeline.texts import texts_of
from aligner.scorers import hub
from aligner.scorers.protocols import Scorers
from aligner.settings.recipe import Recipe
from aligner.text.bundle import Bundle
from aligner.text.documents import read_document
from aligner.words.cutting import spans_in_document
from aligner.words.pair import WordPair

# Besides 0 and 1. A changed negation is a difference too.
UNKNOWN, NEGATED = -1, 2
# A page was left unfinished if most of its unmatched words have no label, and this many more.
_UNFINISHED = 30


class Labelled(NamedTuple):
    documents: tuple[Document, Document]
    links: list[Link]
    # For each character of each text: 1 where it differs, 0 where it does not, or one of the above.
    labels: tuple[Array, Array]

    def words(self, recipe: Recipe, scorers: Scorers) -> tuple[WordPair, Array]:
        """With a label a word."""
        texts = texts_of(*self.documents, recipe, scorers)
        pair = WordPair(texts, self.links, unknown_token(recipe))
        starts = (spans[0] for spans in map(spans_in_document, texts, pair.cuts))
        labels = np.concatenate(list(map(np.take, self.labels, starts)))
        return pair, np.where(pair.lexical, labels, UNKNOWN)


def read_labelled(folder: Location, recipe: Recipe, scorers: Scorers) -> list[Labelled]:
    """SwissGov-RSD's pages, with the sentence links that the recipe finds."""
    files = sorted(Path(folder).glob("differences-*.jsonl"))
    if not files:
        raise UsageError(f"{folder} has no differences-*.jsonl. Give the folder of word labels.")
    rows = (json.loads(line) for file in files for line in file.read_text("utf-8").splitlines())
    pages = []
    for row in rows:
        source, target = (
            read_document(Bundle.of_text(row[side], side, language), recipe.reading)
            for side, language in (("source", "en"), ("target", row["target_lang"]))
        )
        labels = (
            _by_character(source, row["source_labels"]),
            _by_character(target, row["target_labels"]),
        )
        links = align_by_fit(*texts_of(source, target, recipe, scorers), recipe, scorers, []).links
        page = Labelled((source, target), links, labels)
        pair, truth = page.words(recipe, scorers)
        unmatched = truth[~pair.matched & pair.lexical]
        if (unmatched == 0).sum() <= len(unmatched) / 2 + _UNFINISHED:
            pages.append(page)
    return pages


def _by_character(document: Document, degrees: list[float]) -> Array:
    labels = np.full(len(document.text), UNKNOWN, np.int8)
    for word, degree in zip(re.finditer(r"\S+", document.text), degrees, strict=True):
        labels[word.start() : word.end()] = np.sign(degree)
    return labels


@cache
def unknown_token(recipe: Recipe) -> int:
    assert recipe.model.model
    file = hub.snapshot(recipe.model.model, recipe.model.revision) / "tokenizer.json"
    model = json.loads(file.read_bytes())["model"]
    return model["unk_id"] if "unk_id" in model else model["vocab"][model["unk_token"]]
