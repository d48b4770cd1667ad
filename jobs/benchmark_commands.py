"""Time every command and its Python call, each in a new process, from two sentences to a corpus.

A cold call less a warm one is the time of loading the model and encoding; what remains of a warm
one, less the smallest case, is reading and decoding. The texts are copied, so each must be one
file. `benchmark_cluster` has the bare loop.
"""

import argparse
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle
from pathlib import Path

import aligner

# What an installation derives from its files lies under its prefix.
NEWLY_INSTALLED = "import sys; sys.prefix = '.'; from aligner.cli.main import program; program()"


class Table:
    """A row for each operation, and a column for each case."""

    def __init__(self, scratch: Path, cpu: bool) -> None:
        self.folder = self._scratch = scratch
        self._cpu, self._cases = cpu, list[str]()
        self._cells: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self._peaks: defaultdict[str, dict[str, str]] = defaultdict(dict)

    def add_case(self, name: str) -> None:
        self._cases.append(name)
        self.folder = Path(tempfile.mkdtemp(dir=self._scratch))

    def time(
        self,
        label: str,
        command: str,
        call: str | None = None,
        *,
        before_each: Callable[[], None] = lambda: None,
        program: Sequence[str] = ("-m", "aligner"),
    ) -> None:
        ways = [[*program, *shlex.split(command)]]
        ways += [["-c", f"import aligner; aligner.{call}"]] if call else []
        measured = []
        for arguments in ways:
            before_each()
            measured.append(self._measure(arguments))
        case, cell = self._cases[-1], " / ".join(f"{seconds:.1f}" for seconds, _ in measured)
        self._cells[label][case] = cell
        if "cold cache" in label:
            self._peaks[f"Peak MiB of {label}"][case] = f"{measured[0][1]:,.0f}"
        print(f"{case}: {label}: {cell}", file=sys.stderr, flush=True)

    def _measure(self, arguments: Sequence[str]) -> tuple[float, float]:
        """Peak memory is that of the largest process. A server is stopped once it is ready."""
        with tempfile.TemporaryFile() as messages:
            started = time.perf_counter()
            process = subprocess.Popen(
                [sys.executable, *arguments],
                cwd=self.folder,
                env=os.environ | {"ALIGNER_CACHE": str(self.folder / "cache")},
                stdout=subprocess.PIPE,
                stderr=messages,
            )
            assert process.stdout
            for line in process.stdout:
                if line.startswith(b"http://127.0.0.1"):
                    process.send_signal(signal.SIGTERM)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
            if status:
                messages.seek(0)
                raise SystemExit(f"{shlex.join(arguments)}\n{messages.read().decode()}")
        return usage.ru_utime + usage.ru_stime if self._cpu else seconds, usage.ru_maxrss / 1024

    def show(self) -> None:
        print(f"\n| Seconds: command / Python | {' | '.join(self._cases)} |")
        print("|---" * (1 + len(self._cases)) + "|")
        for label, cells in (self._cells | self._peaks).items():
            print(f"| {label} | {' | '.join(cells.get(case, '') for case in self._cases)} |")


def time_pair(table: Table, source: Path, target: Path) -> None:
    (table.folder / "texts").mkdir()
    files = f"texts/source.{source.name}", f"texts/target.{target.name}"
    for original, copy in zip((source, target), files, strict=True):
        shutil.copyfile(original, table.folder / copy)
    (table.folder / "corpus.csv").write_text('id,source,target\npair,"{}","{}"\n'.format(*files))
    align = shlex.join(["align", *files, "--cache", "align-cache"])
    table.time("`sentences`", shlex.join(["sentences", files[0]]))
    table.time("`align`, cold cache", align)
    table.time("`align`, warm", align, f"align(*{files!r}, cache='align-cache')")
    time_corpus(table, files[1])


def time_corpus(table: Table, to_edit: str) -> None:
    """The commands work on the output `a`, and the calls on `b`."""
    run = "run corpus.csv --out a", "run('corpus.csv', 'b')"
    table.time("`run`, cold cache", "run corpus.csv --out first")
    table.time("`run`, warm, into a new folder", *run)
    table.time("`run`, nothing changed", *run)
    table.time("`evaluate`", "evaluate a", "evaluate('b')")
    tmx = "export a --format tmx --to a-tmx", "write_export('b', 'b-tmx', format='tmx')"
    table.time("`export --format tmx`", *tmx)
    table.time("`report`", "report a --to a-pages", "write_report('b', 'b-pages')")
    review = "review corpus.csv --out a --port 0", "serve_review('corpus.csv', 'b', port=0).close()"
    table.time("`review`, start and stop", *review)
    links = aligner.read_results(table.folder / "a").links.collect()
    passage = max(links["target_text"].drop_nulls()[:50], key=len)
    table.time("`find`", shlex.join(["find", "a", passage]), f"find('b', {passage!r})")
    edit = partial(edit_one_sentence, table.folder / to_edit)
    table.time("`run`, one sentence edited", *run, before_each=edit)
    discover = "run texts --out c --pairing discover", "run('texts', 'd', pairing='discover'"
    table.time("`run --pairing discover`, warm", discover[0], f"{discover[1]})")
    reuse = f"{discover[0]} --reuse", f"{discover[1]}, reuse=True)"
    table.time("The same again, adding `--reuse`", *reuse)


def time_gold(table: Table, corpus: Path) -> None:
    """Each command encodes what its call then finds in the cache."""
    path = str(corpus.absolute())
    for label, command, call in (
        ("fit --adapt", "fit {} --out a.npz --adapt", "adapt({!r}, 'b.npz')"),
        ("fit", "fit {} --out a.npz", "fit({!r}, 'b.npz')"),
        ("compare", "compare {} --out a --scorers labse", "compare({!r}, 'b', scorers=['labse'])"),
    ):
        table.time(f"`{label}`, cold / warm", command.format(shlex.quote(path)), call.format(path))


def edit_one_sentence(path: Path) -> None:
    """Add a word near the middle."""
    data = path.read_bytes()
    places = [found.end() for found in re.finditer(rb" [a-z]{3,} (?=[a-z]{3,}[ .])", data)]
    place = places[len(places) // 2]
    path.write_bytes(b"%bindeed %b" % (data[:place], data[place:]))


def write_short_pairs(folder: Path, long: aligner.AlignedPair, count: int) -> None:
    """Five sentences a side, each the start of one of the long pair's, made new by a number."""
    links = cycle(long.texts(link) for link in long.links if link.kind == "1:1")
    rows = ["id,source,target\n"]
    (folder / "texts").mkdir()
    for number in range(count):
        for side, texts in enumerate(zip(*(next(links) for _ in range(5)), strict=True)):
            lines = [f"{' '.join(text.split()[:9]).rstrip('.,;:')} ({number})." for text in texts]
            (folder / f"texts/{number}.{side}.txt").write_text("\n\n".join(lines), "utf-8")
        rows.append(f"{number},texts/{number}.0.txt,texts/{number}.1.txt\n")
    (folder / "corpus.csv").write_text("".join(rows))


def time_texts(table: Table, pairs: dict[str, Sequence[Path]], counts: Sequence[int]) -> None:
    table.add_case("Two sentences")
    tiny = table.folder / "a.txt", table.folder / "b.txt"
    tiny[0].write_text("Der Hund schläft. Es regnet.", "utf-8")
    tiny[1].write_text("The dog sleeps. It rains.", "utf-8")
    table.time("`--help`", "--help")
    first = "align a.txt b.txt --cache first-cache"
    table.time("`align`, the first after an install", first, program=("-c", NEWLY_INSTALLED))
    # A checkout may have to compile too, and that must not count below.
    aligner.align(*tiny, cache=table.folder / "spare-cache")
    time_pair(table, *tiny)
    for name, (source, target) in pairs.items():
        table.add_case(name)
        time_pair(table, source, target)
    longest = aligner.read_results(table.folder / "a").alignment("pair")
    for count in counts:
        table.add_case(f"{count:,} short pairs")
        write_short_pairs(table.folder, longest, count)
        time_corpus(table, f"texts/{count // 2}.1.txt")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--essay", nargs=2, type=Path, metavar="FILE")
    parser.add_argument("--book", nargs=2, type=Path, metavar="FILE")
    parser.add_argument("--pairs", nargs="+", type=int, default=[], help="cut from the longest")
    parser.add_argument("--gold", nargs="+", type=Path, default=[], help="manifests, for fitting")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    arguments = parser.parse_args()
    # An installed package has its bytecode, and a checkout gets it from the first command.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    pairs = {"Essay": arguments.essay, "Book": arguments.book}
    pairs = {name: files for name, files in pairs.items() if files}
    with tempfile.TemporaryDirectory() as scratch:
        if pairs or not arguments.gold:
            time_texts(table := Table(Path(scratch), arguments.cpu), pairs, arguments.pairs)
            table.show()
        if arguments.gold:
            table = Table(Path(scratch), arguments.cpu)
            for corpus in arguments.gold:
                table.add_case(f"`{corpus.parent.name}`")
                time_gold(table, corpus)
            table.show()


if __name__ == "__main__":
    main()
