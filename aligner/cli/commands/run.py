"""Align a whole corpus into Parquet tables. Run it again, and it redoes only what has changed."""

import argparse
import sys
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from aligner.cli.options import REPEATED_RUNS, add_settings, introduce, settings_of
from aligner.cli.progress import progress_display
from aligner.core.locations import join
from aligner.settings.loading import CORPUS_SECTIONS

if TYPE_CHECKING:
    from aligner.store.record import Found, Run

_MOST_LISTED = 20


def configure(parser: argparse.ArgumentParser) -> None:
    introduce(
        parser,
        "CORPUS --out DIR",
        "edition --out aligned",
        "heap --out aligned --pairing discover --reuse",
    )
    add_options(parser, max_f1_drop=1)


def add_options(parser: argparse.ArgumentParser, max_f1_drop: float) -> None:
    parser.add_argument(
        "corpus",
        metavar="CORPUS",
        help="a folder of texts, a CSV file that lists the pairs, or a Parquet or JSON Lines "
        "table of texts; a path or an s3:// URI",
    )
    parser.add_argument("--out", metavar="DIR", required=True, help="the folder for the results")
    add_settings(parser, extra=CORPUS_SECTIONS)[REPEATED_RUNS].add_argument(
        "--max-f1-drop",
        metavar="X",
        type=float,
        default=max_f1_drop,
        help="exit with 1 if strict F1 on the pairs with gold has fallen by more than this "
        "(default: %(default)s)",
    )


def main(arguments: argparse.Namespace) -> int:
    from aligner.api.run import run

    with progress_display("Aligning") as progress:
        result = run(arguments.corpus, arguments.out, progress=progress, **settings_of(arguments))
    warnings = [f"{pair}: {text}" for pair, texts in result.warnings.items() for text in texts]
    failures = [f"{pair} failed: {error}" for pair, error in result.failed.items()]
    unread = result.found.failed if result.found else {}
    failures += (f"{name} failed: {error}" for name, error in unread.items())
    detached = [text for text in result.detached.values() if text not in result.failed.values()]
    for lines in (warnings, detached, list(result.uncollated.values()), failures):
        for line in islice(lines, _MOST_LISTED):
            print(line, file=sys.stderr)
        if len(lines) > _MOST_LISTED:
            print(f"{len(lines) - _MOST_LISTED} more are in the run's record.", file=sys.stderr)
    print(_summary(result, arguments.out))
    if result.f1 and result.f1[0] - result.f1[1] > arguments.max_f1_drop:
        print(
            f"Strict F1 on the gold pairs fell from {result.f1[0]:.3f} to {result.f1[1]:.3f}, "
            f"by more than {arguments.max_f1_drop}. If that is right, run again with --accept-f1.",
            file=sys.stderr,
        )
        return 1
    return 1 if failures or result.detached or result.uncollated else 0


def _summary(run: "Run", out: str) -> str:
    counts = {name: len(getattr(run, name)) for name in ("added", "changed", "failed")}
    counts |= {"unchanged": run.pairs - sum(counts.values()), "removed": len(run.removed)}
    listed = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
    lines = [*(_discovery(run.found, out) if run.found else ()), f"Pairs: {listed or 'none'}."]
    if run.outdated:
        lines.append(f"Failed pairs that keep their last good result: {len(run.outdated):,}.")
    if run.changed:
        lines.append(
            f"Links of changed pairs: {run.links_added:,} new, {run.links_removed:,} gone."
        )
    if run.usage:
        used = (f"{name.replace('_', ' ')} {amount:,.10g}" for name, amount in run.usage.items())
        lines.append(f"Models: {', '.join(sorted(used))}.")
    return "\n".join([*lines, f"The tables are in {out} ({run.seconds['total']:.1f} s)."])


def _discovery(found: "Found", out: str) -> Iterator[str]:
    yield (
        f"Documents: {found.documents:,}. Works of several versions: {found.works:,}. "
        f"Alone: {found.alone:,}."
    )
    for name, holders in islice(found.inside.items(), _MOST_LISTED):
        yield f"{name} lies inside {', '.join(holders)}."
    if found.passages is not None:
        formulas = f", not counting {found.formulas:,} matches of formulas" * bool(found.formulas)
        yield f"Shared passages: {found.passages:,}{formulas}."
    if found.manifest:
        yield f"The works are listed in {join(out, found.manifest)}."
