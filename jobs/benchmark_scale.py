"""Time and peak memory of one very long pair: books joined, then ten times that, synthetic."""

import argparse
import resource
import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aligner.core.encodings import Array, Encodings
from aligner.corpus.listing import list_pairs
from aligner.pipeline.pair import align_documents
from aligner.pipeline.resolve import resolve
from aligner.scorers.local import LocalScorers
from aligner.scorers.protocols import Query, Scorers
from aligner.settings.recipe import Recipe
from aligner.settings.sections import Model, Runtime
from aligner.text.bundle import gather
from aligner.text.documents import from_sentences, read_document


@dataclass
class Copies:
    """Each copy of the text gets the real vectors with their axes shuffled in a way of its own.

    A copy then matches its translation as well as the real text does, and no other copy.
    """

    real: Scorers
    copies: int

    def encode(self, model: Model, texts: Sequence[str]) -> Encodings:
        distinct = list(dict.fromkeys(texts))
        known, rows = (
            self.real.encode(model, distinct),
            {text: n for n, text in enumerate(distinct)},
        )
        chosen = np.array([rows[text] for text in texts])
        sizes = np.diff(known.offsets)[chosen]
        offsets = np.concatenate([[0], sizes.cumsum()])
        tokens = np.repeat(known.offsets[chosen] - offsets[:-1], sizes) + np.arange(offsets[-1])
        vectors = known.vectors[tokens]
        for number, part in enumerate(np.split(np.arange(len(texts)), 2 * self.copies)):
            block = vectors[offsets[part[0]] : offsets[part[-1] + 1]]
            block[:] = block[
                :, np.random.default_rng(number % self.copies).permutation(block.shape[1])
            ]
        return Encodings(vectors, offsets, known.tokens[tokens])

    def reread(self, model: Model, texts: Sequence[str]) -> Encodings:
        return self.real.reread(model, texts)

    def score(self, model: Model, queries: Sequence[Query]) -> list[Array]:
        return self.real.score(model, queries)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="a manifest of books with a sentence a line")
    parser.add_argument("--copies", type=int, default=10)
    arguments = parser.parse_args()
    recipe = resolve(Recipe.from_settings({"split": "lines"}))
    sides: tuple[list[str], list[str]] = [], []
    for pair in list_pairs(arguments.corpus):
        for texts, version in zip(sides, (pair.source, pair.target), strict=True):
            texts += read_document(gather(version), recipe.reading).texts
    # Equally long, so that the copies can be told apart by position.
    longest = max(map(len, sides))
    for texts in sides:
        texts += ["*"] * (longest - len(texts))
    real = LocalScorers(Runtime())
    cases: list[tuple[str, int, Scorers]] = [
        ("real, with what the cache lacks encoded", 1, real),
        ("real, cached", 1, real),
        ("synthetic", arguments.copies, Copies(real, arguments.copies)),
    ]
    for name, copies, scorers in cases:
        source, target = (from_sentences(texts * copies, name, None) for texts in sides)
        started = time.perf_counter()
        links = align_documents(source, target, recipe, scorers).links
        print(
            f"{len(source):,} sentences a side, {name}: {time.perf_counter() - started:.1f} s, "
            f"peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GiB, "
            f"{sum(link.matched for link in links):,} matched links"
        )


if __name__ == "__main__":
    main()
