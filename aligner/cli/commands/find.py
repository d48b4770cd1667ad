"""List where a sentence or a passage stands in the edition, in any version or language."""

import argparse
import json
import sys
from typing import Any

from aligner.cli.options import add_settings, introduce, settings_of


def configure(parser: argparse.ArgumentParser) -> None:
    introduce(parser, "DIR TEXT", 'aligned "a letter with no address"')
    parser.add_argument("results", metavar="DIR", help="the --out of `aligner run`")
    parser.add_argument(
        "text", metavar="TEXT", nargs="+", help="what to find; - reads standard input"
    )
    parser.add_argument(
        "--limit",
        type=int,
        default=20,
        metavar="N",
        help="list at most so many places (default: 20)",
    )
    parser.add_argument(
        "--format", choices=("text", "tsv", "jsonl"), default="text", help="(default: text)"
    )
    add_settings(parser, only=("cache", "device", "precision"))


def main(arguments: argparse.Namespace) -> int:
    from aligner.api.find import find
    from aligner.cli.progress import progress_display
    from aligner.core.errors import UsageError
    from aligner.core.files import decode_text
    from aligner.export.records import tsv
    from aligner.export.selection import plain
    from aligner.settings.loading import load_settings

    text, limit = " ".join(arguments.text), arguments.limit
    if limit < 1:
        raise UsageError(f"--limit must be at least 1, not {limit}.")
    if text == "-":
        text = decode_text(sys.stdin.buffer.read(), "Standard input")
    runtime = load_settings(settings_of(arguments)).runtime
    with progress_display("Indexing, once") as progress:
        found = find(
            arguments.results,
            text,
            limit=limit + 1,
            progress=progress,
            cache=runtime.cache,
            device=runtime.device,
            precision=runtime.precision,
        )
    places = found.head(limit).to_dicts()
    if arguments.format == "tsv":
        rows = ([plain(v) if isinstance(v, str) else v for v in row.values()] for row in places)
        print(tsv(found.columns, rows), end="")
    elif arguments.format == "jsonl":
        sys.stdout.writelines(json.dumps(place) + "\n" for place in places)
    else:
        sys.stdout.writelines(f"{plain(_cited(one))}\n    {plain(one['text'])}\n" for one in places)
    if not places:
        print("aligner: The text was not found.", file=sys.stderr)
    elif len(found) > limit:
        print(f"aligner: There are more places than these {limit}. Raise --limit.", file=sys.stderr)
    return 0


def _cited(place: dict[str, Any]) -> str:
    from aligner.tables.witnesses import cited_range

    reach = cited_range(place["ref"], place["last_ref"])
    return f"{place['document']}, {reach} ({place['match']}, {place['score']:.2f})"
