"""Time and peak memory of decoding one very long pair: books joined, then ten times that.

Each size runs in a process of its own. The time holds the words, and leaves out the model.
"""

import argparse
import resource
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from string import ascii_letters

import numpy as np

from aligner.core.encodings import Array, Encodings
from aligner.corpus.listing import list_pairs
from aligner.pipeline.pair import align_documents
from aligner.pipeline.resolve import resolve
from aligner.scorers.local import LocalScorers
from aligner.scorers.protocols import Query
from aligner.settings.recipe import Recipe
from aligner.settings.sections import Model, Runtime
from aligner.text.bundle import gather
from aligner.text.documents import from_sentences, read_document


def clocks() -> Array:
    return np.array([time.perf_counter(), time.process_time()])


class Copies:
    """Encodes sentences that end in a letter for their side and one for their copy, such as "xc".

    Each copy gets the real vectors, centred, with their axes turned in a way of its own. It then
    matches its translation as well as the real text does, and no other copy.
    """

    def __init__(self) -> None:
        self.real, self.seconds = LocalScorers(Runtime()), np.zeros(2)

    @contextmanager
    def timed(self) -> Iterator[None]:
        started = clocks()
        yield
        self.seconds += clocks() - started

    def encode(self, model: Model, texts: Sequence[str]) -> Encodings:
        runs: dict[str, list[str]] = {}
        with self.timed():
            for text in texts:
                sentence, _, label = text.rpartition(" ")
                runs.setdefault(label, []).append(sentence)
            parts = [self._copy(model, *run) for run in runs.items()]
            sizes = np.concatenate([[0], *(np.diff(part.offsets) for part in parts)])
            vectors = np.concatenate([part.vectors for part in parts])
            return Encodings(vectors, sizes.cumsum(), np.vstack([part.tokens for part in parts]))

    def _copy(self, model: Model, label: str, texts: list[str]) -> Encodings:
        real = self.real.encode(model, texts)
        mean = real.vectors[::16].mean(axis=0).round().astype(np.int16)
        centred = (real.vectors - mean).clip(-127, 127).astype(np.int8)
        turned = np.roll(centred, ascii_letters.index(label[1]), axis=1)
        return Encodings(turned, real.offsets, real.tokens)

    def reread(self, model: Model, texts: Sequence[str]) -> Encodings:
        with self.timed():
            return self.real.reread(model, [text.rpartition(" ")[0] for text in texts])

    def score(self, model: Model, queries: Sequence[Query]) -> list[Array]:
        return self.real.score(model, queries)


def measure(corpus: str, settings: dict[str, str], copies: int) -> Array:
    recipe = resolve(Recipe.from_settings({"split": "lines", **settings}))
    sides: tuple[list[str], list[str]] = [], []
    for pair in list_pairs(corpus):
        for texts, version in zip(sides, (pair.source, pair.target), strict=True):
            texts += read_document(gather(version), recipe.reading).texts

    def align(copies: int, first: int | None = None) -> tuple[Array, int]:
        letters = ascii_letters[:copies]
        source, target = (
            from_sentences(
                [f"{text} {side}{copy}" for copy in letters for text in texts[:first]],
                "books",
                None,
            )
            for side, texts in zip("xy", sides, strict=True)
        )
        scorers, started = Copies(), clocks()
        links = align_documents(source, target, recipe, scorers).links
        return clocks() - started - scorers.seconds, sum(link.matched for link in links)

    # Loads the kernels.
    align(1, 300)
    (wall, cpu), matched = align(copies)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    return np.array([len(sides[0]) * copies, matched, wall, cpu, peak])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="a manifest of books with a sentence a line")
    parser.add_argument("--copies", type=int, default=10)
    parser.add_argument("--preset")
    arguments = parser.parse_args()
    settings = {"preset": arguments.preset} if arguments.preset else {}
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as processes:
        # The first fills the cache, so that no later peak is the model's.
        _, small, large = (
            processes.submit(measure, arguments.corpus, settings, copies).result()
            for copies in (1, 1, arguments.copies)
        )
    print("| Source sentences | Matched links | Seconds | CPU seconds | Peak GiB |")
    print("|---" * 5 + "|")
    for size in (small, large):
        print("| {:,.0f} | {:,.0f} | {:.1f} | {:.1f} | {:.1f} |".format(*size))
    print("| Growth | {1:.1f} | {2:.1f} | {3:.1f} | {4:.1f} |".format(*large / small))


if __name__ == "__main__":
    main()
