"""Tokens a second of the encoder beside sentence-transformers, and its share of the peak."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import torch
from sentence_transformers import SentenceTransformer

from aligner.scorers import hub, registry
from aligner.scorers.local import TEXTS_A_STEP
from aligner.settings.sections import Model, Runtime


def seconds(work: Callable[[], object]) -> float:
    """The better of two runs, as the first also warms up."""
    times = []
    for _ in range(2):
        started = time.perf_counter()
        work()
        if torch.cuda.is_available():
            torch.cuda.synchronize()
        times.append(time.perf_counter() - started)
    return min(times)


def peak(precision: str, device: torch.device) -> float:
    """Operations a second in products of the encoder's largest shape."""
    dtype, rows = getattr(torch, precision), 1024 if device.type == "cpu" else 65_536
    left, right = ((torch.randn(n, 768, device=device) * 9).to(dtype) for n in (rows, 3072))
    multiply = torch._int_mm if precision == "int8" else torch.mm

    def products() -> None:
        for _ in range(100):
            multiply(left, right.T)

    return 100 * 2 * rows * 768 * 3072 / seconds(products)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="a sentence a line")
    parser.add_argument("--model", help="a folder with a model of LaBSE's shape")
    parser.add_argument("--sentences", type=int, default=2048)
    arguments = parser.parse_args()
    lines = [line for path in arguments.files for line in path.read_text("utf-8").splitlines()]
    texts = lines[: arguments.sentences]
    model = registry.pinned(Model(model=arguments.model))
    assert model.model

    library = SentenceTransformer(str(hub.snapshot(model.model, model.revision)))
    tokens = sum(map(len, library.tokenizer(texts)["input_ids"]))
    print(f"{len(texts):,} sentences, {tokens:,} tokens, {library.device}")
    print(f"sentence-transformers: {tokens / seconds(lambda: library.encode(texts)):,.0f} tokens/s")
    if library.device.type == "cuda":
        tuned = seconds(lambda: library.half().encode(texts, batch_size=512))
        print(f"the same in float16, batches of 512: {tokens / tuned:,.0f} tokens/s")
    for layers in (None, 6, 2):
        encoder = registry.load(
            Model(model=model.model, revision=model.revision, layers=layers), Runtime()
        )
        steps = [
            texts[first : first + TEXTS_A_STEP] for first in range(0, len(texts), TEXTS_A_STEP)
        ]
        rate = tokens / seconds(lambda: list(map(encoder.encode, steps)))  # noqa: B023
        share = rate * (layers or 12) * 24 * 768**2 / peak(encoder.precision, library.device)
        print(
            f"aligner, {layers or 12} layers, {encoder.precision}: {rate:,.0f} tokens/s, "
            f"{share:.0%} of the peak"
        )


if __name__ == "__main__":
    main()
