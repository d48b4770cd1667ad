"""A simulation: can one driver keep the actors of a GPU cluster busy?

python -m jobs.simulate_cluster [--gpus 32] [--megabytes 1500]

Ray, the files, the driver and the store are real. The GPUs are only declared, and actors, readers
and decoders wait in place of working, for as long as these assumed rates say. It needs Linux.
"""

import argparse
import json
import os
import resource
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from unittest.mock import patch

from aligner.api.run import run
from aligner.cluster import on_ray, stages, tasks
from aligner.cluster.actor import Usage
from aligner.store.parts import Draft
from aligner.store.record import Part
from aligner.tables.schema import SCHEMAS

# Bytes of text a second, at four bytes a token: 100,000 tokens for a GPU. Reading and decoding
# are for all the cores beside it together: a process for each would not fit on one machine.
ENCODING, READING, DECODING = 400_000, 16_000_000, 800_000
TASKS_A_GPU = 1
FILE_BYTES = 50_000


class WaitingActor:
    def __init__(self, *_: Any) -> None:
        """It has no model."""

    def ready(self) -> None:
        """As the real one."""

    def encode(self, _: Any, size: int) -> tuple[Usage, int]:
        started = time.time()
        time.sleep(size / ENCODING)
        with open(f"{os.environ['SIMULATION']}/{os.getpid()}.times", "a") as file:
            file.write(f"{started} {time.time()}\n")
        return Usage(), size


def waiting_read(bundles: Mapping[Any, Any]) -> tuple[int, int]:
    size = sum(bundle.size for bundle in bundles.values())
    time.sleep(size / READING)
    return size, size


def waiting_cut(_: Any, __: Any, ___: int, windows: int, size: int) -> tuple[int, ...]:
    return windows, *[size // windows] * windows


def waiting_decode(
    _: Any, orders: Sequence[tasks.Order], __: Any, encoders: Any, *inputs: int
) -> Any:
    sizes = [size for model, size in zip(encoders, inputs, strict=True) if model]
    time.sleep(sum(sizes) / DECODING)
    part = Part(fingerprints={order.pair.id: order.fingerprint for order in orders})
    # Real tables are about as large as their text.
    return Draft(part, dict.fromkeys(SCHEMAS, bytes(sum(sizes) // len(SCHEMAS)))), Usage()


def write_corpus(folder: Path, pairs: int) -> Path:
    rows = ["id,source,target"]
    for number in range(pairs):
        for side in "ab":
            (folder / f"{number}{side}.txt").write_text(f"{number}{side}".ljust(FILE_BYTES, "x"))
        rows.append(f"pair{number},{number}a.txt,{number}b.txt")
    (folder / "corpus.csv").write_text("\n".join(rows))
    return folder / "corpus.csv"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpus", type=int, default=32)
    parser.add_argument("--megabytes", type=int, default=1500)
    arguments = parser.parse_args()
    declared = {"GPU": arguments.gpus, "CPU": TASKS_A_GPU * arguments.gpus}
    with (
        tempfile.TemporaryDirectory() as scratch,
        patch.dict(os.environ, SIMULATION=scratch, RAY_OVERRIDE_RESOURCES=json.dumps(declared)),
        patch.object(on_ray, "RayModelActor", WaitingActor),
        patch.object(stages, "cut_windows", waiting_cut),
        patch.dict(os.environ, RAY_ADDRESS="local"),
        patch.multiple(tasks, read=waiting_read, decode=waiting_decode),
    ):
        corpus = write_corpus(Path(scratch), arguments.megabytes * 10**6 // (2 * FILE_BYTES))
        run(corpus, f"{scratch}/out", cache=f"{scratch}/cache")
        calls = [
            [tuple(map(float, line.split())) for line in path.read_text().splitlines()]
            for path in Path(scratch).glob("*.times")
        ]
    start, end = max(own[0][0] for own in calls), max(own[-1][1] for own in calls)
    busy = sum(max(0, b - max(a, start)) for own in calls for a, b in own)
    print(
        f"{len(calls)} actors were {busy / arguments.gpus / (end - start):.1%} busy over the "
        f"{end - start:.0f} s from the last one's first window to the last window of all. "
        f"The driver's peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MiB."
    )


if __name__ == "__main__":
    main()
