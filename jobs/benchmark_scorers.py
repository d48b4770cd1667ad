"""Time BERTScore and NLI against their reference libraries, with models loaded and no cache."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from bert_score import BERTScorer
from transformers import pipeline

from aligner.decoders.windowed.candidates import Candidates
from aligner.decoders.windowed.centres import reach
from aligner.pipeline.rating import rate
from aligner.scorers import registry
from aligner.scorers.hub import snapshot
from aligner.scorers.local import LocalScorers
from aligner.settings.sections import Model, Runtime, Window

# The reference is timed on the windows of this many source sentences, and scaled to them all.
SAMPLE = 3

Reference = Callable[[str, list[str]], object]


def bert_score(folder: str) -> Reference:
    scorer = BERTScorer(folder, num_layers=9)
    return lambda source, window: scorer.score([source] * len(window), window)


def plain_pipeline(folder: str) -> Reference:
    classify = pipeline("text-classification", folder, top_k=None)
    return lambda source, window: classify([{"text": source, "text_pair": t} for t in window])


def compare(
    scorer: str, load: Callable[[str], Reference], source: list[str], target: list[str]
) -> None:
    model = registry.pinned(Model(scorer=scorer))
    starts, stops = reach(np.arange(len(source)), Window(), len(target))
    candidates = Candidates.between(starts, stops)
    with TemporaryDirectory() as cache:
        scorers = LocalScorers(Runtime(cache=cache))
        precision = scorers.load(model).precision
        started = time.perf_counter()
        rate(source, target, candidates, model, scorers)
        ours = time.perf_counter() - started

    reference = load(str(snapshot(registry.SCORERS[scorer].model, model.revision)))
    # Past the target's end a window is empty.
    last = np.flatnonzero(stops > starts)[-1]
    sample = np.unique(np.linspace(0, last, SAMPLE).astype(int))
    started = time.perf_counter()
    for index in sample:
        reference(source[index], target[starts[index] : stops[index]])
    share = (stops - starts)[sample].sum() / len(candidates.source)
    theirs = (time.perf_counter() - started) / share
    print(
        f"{scorer} ({precision}), {len(candidates.source):,} pairs: {ours:.1f} s against "
        f"{theirs:.1f} s, {theirs / ours:.1f} times as fast"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs=2, type=Path, help="two files of a sentence a line")
    files = parser.parse_args().texts
    source, target = (list(filter(None, path.read_text("utf-8").splitlines())) for path in files)
    compare("bertscore", bert_score, source, target)
    compare("nli", plain_pipeline, source[:SAMPLE], target[:10])


if __name__ == "__main__":
    main()
