"""Find the command, run it, and turn errors into a message and an exit code."""

import argparse
import gc
import importlib
import io
import logging
import os
import pkgutil
import sys
from collections.abc import Sequence
from signal import SIGINT
from typing import NoReturn

from aligner.cli import commands
from aligner.cli.signals import Terminated, raising_on_termination
from aligner.core.errors import AlignerError, UsageError

_ON_TABLES = {"run", "evaluate", "export", "find", "report", "review"}


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="aligner", description="Align the sentences of versions and translations of a work."
    )
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for found in pkgutil.iter_modules(commands.__path__):
        module = importlib.import_module(f"{commands.__name__}.{found.name}")
        subparser = subparsers.add_parser(
            found.name, help=module.__doc__, description=module.__doc__
        )
        module.configure(subparser)
        subparser.set_defaults(main=module.main)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    logging.basicConfig(format="aligner: %(message)s")
    try:
        with raising_on_termination():
            code = int(arguments.main(arguments))
        sys.stdout.flush()
        return code
    except KeyboardInterrupt as interruption:
        print("aligner: Interrupted. What was finished is kept.", file=sys.stderr)
        return 128 + (interruption.number if isinstance(interruption, Terminated) else SIGINT)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except AlignerError as error:
        print(f"aligner: {error}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1


def program() -> NoReturn:
    """`main` as a whole process, which may tune the garbage collector to its short life."""
    # Searching the million objects that torch and numba are made of took a fifth of a short call.
    gc.set_threshold(500_000)
    if _ON_TABLES.intersection(sys.argv[1:2]) and not {"-h", "--help"}.intersection(sys.argv):
        _spare_pandas()
    code = main()
    gc.freeze()
    sys.exit(code)


class _NoPandas:
    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def _spare_pandas() -> None:
    """pyarrow looks for pandas once, to know its types. That import was a third of `evaluate`."""
    import pyarrow as pa

    sys.meta_path.insert(0, hidden := _NoPandas())
    pa.array([0])
    sys.meta_path.remove(hidden)
