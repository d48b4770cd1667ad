"""Time `aligner run` beside the bare encoder and decoder on the same cores, with cold caches.

python -m jobs.benchmark_cluster BOOKS [--pairs 2000] [--book prozess]

BOOKS is a folder with a corpus.csv of whole books, a sentence a line, with gold in beads.
"""

import argparse
import csv
import gc
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import count, islice
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from aligner.core.document import Document, Pair
from aligner.core.encodings import Array, Encodings
from aligner.corpus.listing import list_pairs
from aligner.evaluation.gold import read_gold
from aligner.pipeline.pair import align_documents
from aligner.pipeline.resolve import resolve
from aligner.scorers import registry
from aligner.scorers.protocols import Query
from aligner.settings.recipe import Recipe
from aligner.settings.sections import Model, Runtime
from aligner.text.bundle import gather
from aligner.text.documents import from_sentences, read_document
from aligner.text.fold import fold

Texts = tuple[Sequence[str], Sequence[str]]


class Encoded:
    """The bare encoder: every distinct sentence once, on all cores, with no cache on disk."""

    def __init__(self, model: Model) -> None:
        self._load = cache(partial(registry.load, runtime=Runtime()))
        self._records: defaultdict[Model, dict[str, bytes]] = defaultdict(dict)
        for depth in (model, replace(model, layers=None)):
            self._load(depth)

    def encode(self, model: Model, texts: Sequence[str]) -> Encodings:
        known = self._records[model]
        if missing := [text for text in dict.fromkeys(texts) if text not in known]:
            known.update(zip(missing, self._load(model).encode(missing).to_records(), strict=True))
        return Encodings.from_records([known[text] for text in texts])

    def reread(self, model: Model, texts: Sequence[str]) -> Encodings:
        return self._load(replace(model, layers=None)).encode(texts)

    def score(self, model: Model, queries: Sequence[Query]) -> list[Array]:
        raise TypeError("The default recipe has no pair scorer.")


def documents(pair: Pair, recipe: Recipe) -> tuple[Document, Document]:
    source, target = (read_document(gather(v), recipe.reading) for v in (pair.source, pair.target))
    return source, target


def short_pairs(books: Sequence[Pair], recipe: Recipe) -> Iterator[Texts]:
    """Runs of five 1:1 links. Each time through the books a number makes the sentences new."""
    links = []
    for book in books:
        source, target = documents(book, recipe)
        for link in read_gold(Path(str(book.gold)).read_bytes(), book.id, source, target):
            if link.kind == "1:1":
                links.append((source.texts[link.source[0]], target.texts[link.target[0]]))
    for number in count(1):
        for start in range(0, len(links) - 5, 5):
            left, right = zip(*links[start : start + 5], strict=True)
            yield [f"{number} {text}" for text in left], [f"{number} {text}" for text in right]


def write_corpus(folder: Path, pairs: Sequence[Texts]) -> Path:
    folder.mkdir()
    rows = [("id", "source", "target")]
    for number, sides in enumerate(pairs):
        names = f"{number}.a.txt", f"{number}.b.txt"
        for name, lines in zip(names, sides, strict=True):
            (folder / name).write_text("\n".join(lines), encoding="utf-8")
        rows.append((f"pair{number}", *names))
    with (folder / "corpus.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return folder / "corpus.csv"


def bare_seconds(corpus: Path, recipe: Recipe) -> float:
    """The model is loaded, the decoder warm and the text read before the clock starts."""
    pairs = [documents(pair, recipe) for pair in list_pairs(corpus)]
    scorers = Encoded(recipe.model)
    warm_up = (from_sentences([f"{t}!" for t in side.texts[:50]], "", None) for side in pairs[0])
    align_documents(next(warm_up), next(warm_up), recipe, scorers)
    started = time.perf_counter()
    scorers.encode(recipe.model, [fold(t) for pair in pairs for side in pair for t in side.texts])
    for source, target in pairs:
        align_documents(source, target, recipe, scorers)
    return time.perf_counter() - started


def run_seconds(corpus: Path) -> float:
    """The whole command."""
    command = [sys.executable, "-m", "aligner", "run", str(corpus), "--split", "lines"]
    command += ["--out", str(corpus.parent / "out"), "--cache", str(corpus.parent / "cache")]
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("books", type=Path)
    parser.add_argument("--pairs", type=int, default=2000, help="0 for the book alone")
    parser.add_argument("--book", default="eyre")
    parser.add_argument("--repeats", type=int, default=2, help="of the book; the fastest counts")
    arguments = parser.parse_args()
    # An installed package has its bytecode; and the bare loop collects garbage as the command does.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    gc.set_threshold(500_000)
    recipe = resolve(Recipe.from_settings({"split": "lines"}))
    books = list_pairs(arguments.books / "corpus.csv")
    source, target = documents(next(book for book in books if book.id == arguments.book), recipe)
    cases: dict[str, tuple[Sequence[Texts], int]] = {
        f"`{arguments.book}`": ([(source.texts, target.texts)], arguments.repeats)
    }
    if number := arguments.pairs:
        cases[f"{number:,} short pairs"] = list(islice(short_pairs(books, recipe), number)), 1
    with tempfile.TemporaryDirectory() as scratch:
        # The first of these may compile the kernels.
        tiny = [
            write_corpus(Path(scratch, name), [(["Es regnet."], ["It rains."])]) for name in "ab"
        ]
        start_up = min(map(run_seconds, tiny))
        print(f"Start-up, a run of one sentence a side: {start_up:.1f} s\n")
        print("| | Bare | `run` | Throughput | Without start-up | Nothing changed | One edit |")
        print("|---" * 7 + "|")
        for name, (pairs, repeats) in cases.items():
            corpora = [write_corpus(Path(scratch, f"{name}{n}"), pairs) for n in range(repeats)]
            bare, first = np.min([(bare_seconds(c, recipe), run_seconds(c)) for c in corpora], 0)
            again = run_seconds(corpora[0])
            with corpora[0].with_name("0.b.txt").open("a", encoding="utf-8") as file:
                file.write(" Indeed.")
            print(
                f"| {name} | {bare:.1f} s | {first:.1f} s | {bare / first:.0%} | "
                f"{bare / (first - start_up):.0%} | {again:.2f} s ({again / first:.1%}) | "
                f"{run_seconds(corpora[0]):.1f} s |",
                flush=True,
            )


if __name__ == "__main__":
    main()
