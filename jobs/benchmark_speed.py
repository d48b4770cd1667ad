"""Time the presets beside the peers' encoding: cold cache, model loaded, decoding included.

Vecalign and Bertalign encode every run of 1 to 4 neighbouring sentences, with LaBSE at the defaults
of sentence-transformers. That is 98% of Bertalign's time.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from sentence_transformers import SentenceTransformer

from aligner.core.document import Document
from aligner.corpus.listing import list_pairs
from aligner.pipeline.fitted import align_by_fit
from aligner.pipeline.pair import align_documents
from aligner.pipeline.resolve import resolve
from aligner.pipeline.texts import texts_of
from aligner.pipeline.words import with_words
from aligner.scorers import hub, registry
from aligner.scorers.local import LocalScorers
from aligner.settings.recipe import Recipe
from aligner.settings.sections import Runtime
from aligner.text.bundle import gather
from aligner.text.documents import from_sentences, read_document

Pairs = Sequence[tuple[Document, Document]]

_LIBRARY_BATCH = 32
_AVX2 = {
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "OPENBLAS_CORETYPE": "Haswell",
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "+64bit,+avx,+avx2,+fma,+bmi,+bmi2,+sse4.2,+f16c",
}
# What makes each library, the peers' too, keep to a laptop's instructions.
_CAPS = {
    "avx2": _AVX2,
    "avx2-vnni": _AVX2
    | {
        "ONEDNN_MAX_CPU_ISA": "AVX2_VNNI",
        "NUMBA_CPU_NAME": "alderlake",
        "NUMBA_CPU_FEATURES": _AVX2["NUMBA_CPU_FEATURES"] + ",+avxvnni",
    },
}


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


def warmed_up(recipe: Recipe, runtime: Runtime) -> LocalScorers:
    scorers = LocalScorers(runtime)
    # The tokenizer is loaded whole only by the second request.
    scorers.encode(recipe.model, ["A first request."])
    source, target = (
        from_sentences([sentence.format(n) for n in range(200)], "warm-up", language)
        for sentence, language in (("Das ist Satz {}.", "de"), ("This is sentence {}.", "en"))
    )
    align_documents(source, target, recipe, scorers)
    if recipe.model.layers:
        scorers.reread(recipe.model, ["A second look."])
    return scorers


def time_preset(preset: str, pairs: Pairs, peers: float, precision: str) -> None:
    recipe = resolve(Recipe.from_settings({"preset": preset}))
    with tempfile.TemporaryDirectory() as cache:
        scorers = warmed_up(recipe, Runtime(cache=cache, precision=precision))  # type: ignore[arg-type]
        times = []
        for _ in ("cold", "warm"):
            started = time.perf_counter()
            for source, target in pairs:
                align_documents(source, target, recipe, scorers)
            times.append(time.perf_counter() - started)
        stored = sum(path.stat().st_size for path in Path(cache).rglob("*") if path.is_file())
        rows = scorers.usage["tokens"]
    cold, warm = times
    print(
        f"{preset} ({scorers.precisions[recipe.model]}): {cold:.2f} s, {peers / cold:.0f} times as "
        f"fast. Warm, which is decoding and reading the cache: {warm:.2f} s, {warm / cold:.0%}. "
        f"Cache: {stored / rows:.0f} bytes a {'token' if recipe.model.layers else 'sentence'}."
    )


def time_reprint(first: Document) -> None:
    """A printing in which 2% of the sentences lose a word, beside the model on all of both."""
    rng, texts, recipe = random.Random(0), list(first.texts), resolve(Recipe())
    for index in rng.sample(range(len(texts)), len(texts) // 50):
        words = texts[index].split()
        words[rng.randrange(len(words))] = "…"
        texts[index] = " ".join(words)
    second = from_sentences(texts, "reprint", first.language)

    def without_skipping(scorers: LocalScorers) -> None:
        both = texts_of(first, second, recipe, scorers)
        with_words(*both, align_by_fit(*both, recipe, scorers, ()).links, recipe)

    times = []
    for align in (without_skipping, partial(align_documents, first, second, recipe)):
        with tempfile.TemporaryDirectory() as cache:
            scorers = warmed_up(recipe, Runtime(cache=cache))
            started = time.perf_counter()
            align(scorers)
            times.append(time.perf_counter() - started)
    whole, skipping = times
    print(f"A reprint: {skipping:.2f} s, {whole / skipping:.1f} times as fast as {whole:.1f} s.")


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
    parser.add_argument("--commands", nargs="*", default=[], help="presets to time as `run`")
    parser.add_argument("--precisions", nargs="+", default=["auto"])
    parser.add_argument("--batches", type=int, default=12, help="how many of the peers' to time")
    parser.add_argument("--instructions", choices=_CAPS, help="those of a lesser processor")
    parser.add_argument("--reprint", action="store_true", help="also time two printings of a text")
    arguments = parser.parse_args()
    caps = _CAPS.get(arguments.instructions, {})
    if caps.items() - os.environ.items():
        # The libraries read these when they are imported.
        sys.exit(subprocess.call([sys.executable, *sys.orig_argv[1:]], env=os.environ | caps))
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
    if arguments.reprint:
        time_reprint(pairs[0][1])
    for preset in arguments.commands:
        time_command(preset, [(p.source.files[0], p.target.files[0]) for p in listed], peers)


if __name__ == "__main__":
    main()
