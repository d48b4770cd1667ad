"""Time every command and its Python call, each in a new process, from two sentences to a corpus.

A cold call less a warm one is the time of loading the model and encoding; what remains of a warm
one, less the smallest case, is reading and decoding. `run` also says where its own time went.
The texts are copied, so each must be one file. `benchmark_cluster` has the bare loop.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

import aligner

COMMANDS = {
    "evaluate": ("evaluate out", "evaluate('out')"),
    "export": ("export out --format tmx --to tmx", "write_export('out', 'tmx2', format='tmx')"),
    "report": ("report out --to html", "write_report('out', 'html2')"),
}


def measure(folder: Path, label: str, arguments: Sequence[str]) -> None:
    """Peak memory is that of the largest process; Ray's workers are not counted."""
    with tempfile.TemporaryFile() as messages:
        started = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, *arguments], cwd=folder, stdout=subprocess.DEVNULL, stderr=messages
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        if status:
            messages.seek(0)
            raise SystemExit(messages.read().decode())
    print(f"  {label:<34}{seconds:8.2f} s {usage.ru_maxrss / 1024:7.0f} MiB", flush=True)


def command(folder: Path, label: str, *words: str) -> None:
    measure(folder, label, ["-m", "aligner", *words])


def call(folder: Path, label: str, code: str) -> None:
    measure(folder, f"{label}, Python", ["-c", f"import aligner; aligner.{code}"])


def time_pair(folder: Path, source: Path, target: Path) -> None:
    files = f"source.{source.name}", f"target.{target.name}"
    for original, copy in zip((source, target), files, strict=True):
        shutil.copyfile(original, folder / copy)
    (folder / "corpus.csv").write_text('id,source,target\npair,"{}","{}"\n'.format(*files))
    command(folder, "sentences", "sentences", files[0])
    for state in ("cold", "warm"):
        command(folder, f"align, {state}", "align", *files, "--cache", "align-cache")
    call(folder, "align, warm", f"align(*{files!r}, cache='align-cache')")


def edit_one_sentence(path: Path) -> None:
    """Add a word near the middle."""
    data = path.read_bytes()
    places = [found.end() for found in re.finditer(rb" [a-z]{3,} (?=[a-z]{3,}[ .])", data)]
    place = places[len(places) // 2]
    path.write_bytes(b"%bindeed %b" % (data[:place], data[place:]))


def time_run(folder: Path, label: str) -> None:
    command(folder, label, "run", "corpus.csv", "--out", "out", "--cache", "cache")
    run = aligner.read_results(folder / "out").run
    if run.usage:
        parts = ", ".join(f"{stage} {spent:.1f} s" for stage, spent in run.seconds.items())
        print(f"    of which {parts}; {run.usage.get('encoded', 0):,.0f} sentences encoded")


def time_corpus(folder: Path, to_edit: str) -> None:
    time_run(folder, "run, cold")
    time_run(folder, "run, nothing changed")
    call(folder, "run, warm", "run('corpus.csv', 'out2', cache='cache')")
    edit_one_sentence(folder / to_edit)
    time_run(folder, "run, one sentence edited")
    for name, (words, code) in COMMANDS.items():
        command(folder, name, *words.split())
        call(folder, name, code)


def write_short_pairs(folder: Path, book: aligner.AlignedPair, count: int) -> None:
    """Five sentences a side, each the start of one of the book's, made new by a number."""
    links = cycle(book.texts(link) for link in book.links if link.kind == "1:1")
    rows = ["id,source,target\n"]
    for number in range(count):
        for side, texts in enumerate(zip(*(next(links) for _ in range(5)), strict=True)):
            lines = [f"{' '.join(text.split()[:9]).rstrip('.,;:')} ({number})." for text in texts]
            (folder / f"{number}.{side}.txt").write_text("\n\n".join(lines), "utf-8")
        rows.append(f"{number},{number}.0.txt,{number}.1.txt\n")
    (folder / "corpus.csv").write_text("".join(rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chapter", nargs=2, type=Path, required=True, metavar="FILE")
    parser.add_argument("--book", nargs=2, type=Path, required=True, metavar="FILE")
    parser.add_argument("--pairs", nargs="*", type=int, default=[1000])
    parser.add_argument("--scorers", nargs="*", default=["minilm", "bertscore", "reranker"])
    arguments = parser.parse_args()
    # An installed package has its bytecode, and a checkout gets it from the first command.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as scratch:

        def case(name: str) -> Path:
            print(name)
            Path(scratch, name).mkdir()
            return Path(scratch, name)

        folder = case("two sentences")
        tiny = folder / "a.txt", folder / "b.txt"
        tiny[0].write_text("Der Hund schläft. Es regnet.", "utf-8")
        tiny[1].write_text("The dog sleeps. It rains.", "utf-8")
        measure(folder, "import torch, for scale", ["-c", "import torch"])
        command(folder, "--help", "--help")
        for scorer in arguments.scorers:
            command(
                folder,
                f"align, cold, {scorer}",
                "align",
                "a.txt",
                "b.txt",
                "--scorer",
                scorer,
                "--cache",
                "others",
            )
        time_pair(folder, *tiny)
        time_corpus(folder, f"target.{tiny[1].name}")
        for name in ("chapter", "book"):
            folder = case(name)
            source, target = getattr(arguments, name)
            time_pair(folder, source, target)
            time_corpus(folder, f"target.{target.name}")
        book = aligner.read_results(folder / "out").alignment("pair")
        for count in arguments.pairs:
            folder = case(f"{count} short pairs")
            write_short_pairs(folder, book, count)
            time_corpus(folder, f"{count // 2}.1.txt")


if __name__ == "__main__":
    main()
