"""Time the presets beside the peers' encoding: cold cache, model loaded, decoding included.

Vecalign and Bertalign encode every run of 1 to 4 neighbouring sentences, with LaBSE at the defaults
of sentence-transformers. That is 98% of Bertalign's time.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from sentence_transformers import SentenceTransformer

from aligner.core.document import Document
from aligner.corpus.listing import list_pairs
from aligner.pipeline.pair import align_documents
from aligner.pipeline.resolve import resolve
from aligner.scorers import hub, registry
from aligner.scorers.local import LocalScorers
from aligner.settings.recipe import Recipe
from aligner.settings.sections import Runtime
from aligner.text.bundle import gather
from aligner.text.documents import from_sentences, read_document
from aligner.text.fold import fold

Pairs = Sequence[tuple[Document, Document]]

_LIBRARY_BATCH = 32


def peers_seconds(pairs: Pairs, sampled: int) -> float:
    """From an even sample of the very batches that sentence-transformers would form."""
    name, revision, *_ = registry.SCORERS["labse"]
    model = SentenceTransformer(str(hub.snapshot(name, revision)))
    batches = []
    for texts in (document.texts for pair in pairs for document in pair):
        runs = [" ".join(texts[i : i + n]) for n in (1, 2, 3, 4) for i in range(len(texts) - n + 1)]
        runs.sort(key=len)
        batches += [
            runs[first : first + _LIBRARY_BATCH] for first in range(0, len(runs), _LIBRARY_BATCH)
        ]

    def padded(batch: list[str]) -> int:
        return model.tokenizer(batch, padding=True, truncation=True, return_tensors="np")[
            "input_ids"
        ].size

    batches.sort(key=padded)
    step = max(len(batches) // sampled, 1)
    sample = batches[step // 2 :: step]
    model.encode(batches[0])
    started = time.perf_counter()
    for batch in sample:
        model.encode(batch)
    return (time.perf_counter() - started) * sum(map(padded, batches)) / sum(map(padded, sample))


def time_preset(preset: str, pairs: Pairs, peers: float, precision: str) -> None:
    recipe = resolve(Recipe.from_settings({"preset": preset}))
    with tempfile.TemporaryDirectory() as cache:
        scorers = LocalScorers(Runtime(cache=cache, precision=precision))  # type: ignore[arg-type]
        warm_up = from_sentences([f"This is sentence {n}." for n in range(200)], "warm-up", "en")
        # The tokenizer is loaded whole only by the second request.
        scorers.encode(recipe.model, warm_up.texts[:1])
        align_documents(warm_up, warm_up, recipe, scorers)
        if recipe.model.layers:
            scorers.reread(recipe.model, warm_up.texts[:1])
        times = []
        for _ in ("cold", "warm"):
            started = time.perf_counter()
            for source, target in pairs:
                align_documents(source, target, recipe, scorers)
            times.append(time.perf_counter() - started)
        stored = sum(path.stat().st_size for path in Path(cache).rglob("*") if path.is_file())
        texts = {fold(text) for pair in [*pairs, [warm_up]] for side in pair for text in side.texts}
        rows = len(scorers.encode(recipe.model, list(texts)).vectors)
    cold, warm = times
    print(
        f"{preset} ({scorers.precisions[recipe.model]}): {cold:.2f} s, {peers / cold:.0f} times as "
        f"fast. Warm, which is decoding and reading the cache: {warm:.2f} s, {warm / cold:.0%}. "
        f"Cache: {stored / rows:.0f} bytes a {'token' if recipe.model.layers else 'sentence'}."
    )


def time_command(preset: str, files: Sequence[tuple[str, str]], peers: float) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        rows = [
            f'{number},"{source}","{target}"\n' for number, (source, target) in enumerate(files)
        ]
        Path(scratch, "corpus.csv").write_text("".join(["id,source,target\n", *rows]))
        command = [sys.executable, "-m", "aligner", "run", "corpus.csv", "--split", "lines"]
        command += ["--preset", preset, "--out", "out", "--cache", "cache"]
        started = time.perf_counter()
        subprocess.run(command, cwd=scratch, check=True, capture_output=True)
        seconds = time.perf_counter() - started
    print(
        f"aligner run --preset {preset}, start-up included: {seconds:.1f} s, "
        f"{peers / seconds:.0f} times as fast."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="a manifest of texts with a sentence a line")
    parser.add_argument("--pair", help="the id of one pair (default: all)")
    parser.add_argument("--presets", nargs="*", default=["default", "fast", "paper"])
    parser.add_argument("--on-ray", nargs="*", default=[], help="presets to time as `aligner run`")
    parser.add_argument("--precisions", nargs="+", default=["auto"])
    parser.add_argument("--batches", type=int, default=12, help="how many of the peers' to time")
    arguments = parser.parse_args()
    listed = [pair for pair in list_pairs(arguments.corpus) if arguments.pair in (None, pair.id)]
    reading = Recipe.from_settings({"split": "lines"}).reading
    pairs = [
        (read_document(gather(pair.source), reading), read_document(gather(pair.target), reading))
        for pair in listed
    ]
    peers = peers_seconds(pairs, arguments.batches)
    print(f"{sum(len(side) for pair in pairs for side in pair):,} sentences. Peers: {peers:.0f} s.")
    for precision in arguments.precisions:
        for preset in arguments.presets:
            time_preset(preset, pairs, peers, precision)
    for preset in arguments.on_ray:
        time_command(preset, [(p.source.files[0], p.target.files[0]) for p in listed], peers)


if __name__ == "__main__":
    main()
