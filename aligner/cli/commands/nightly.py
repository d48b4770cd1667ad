"""Submit `run` to a Ray cluster and wait. It exits with 1 if a pair fails or accuracy falls."""

import argparse
import os
import sys

from aligner.cli.commands import run
from aligner.cli.options import introduce, settings_of
from aligner.scorers.registry import scorer_of


def configure(parser: argparse.ArgumentParser) -> None:
    introduce(parser, "CORPUS --out DIR", "/shared/edition --out /shared/aligned")
    parser.add_argument(
        "--address",
        metavar="URL",
        default=os.environ.get("RAY_API_SERVER_ADDRESS", "http://127.0.0.1:8265"),
        help="the cluster's job server (default: %(default)s)",
    )
    parser.add_argument(
        "--max-hours",
        metavar="X",
        type=float,
        default=23,
        help="stop the job after this long (default: %(default)s)",
    )
    run.add_options(parser, max_f1_drop=0.01)


def main(arguments: argparse.Namespace) -> int:
    from aligner.cluster.submit import run_job

    run_job(arguments.address, job_command(arguments), arguments.max_hours, _show)
    return 0


def job_command(arguments: argparse.Namespace) -> list[str]:
    """The settings file is read and checked here, so the cluster need not see it."""
    from aligner.api.run import refuse_relative
    from aligner.core.locations import absolute
    from aligner.settings.loading import flat_settings, load_settings

    settings = flat_settings(settings_of(arguments))
    scorer_of(load_settings(settings).recipe.model)
    refuse_relative(arguments.out, settings.get("cache"))
    for name in ("weights", "model"):
        # The job has another working folder.
        if os.path.exists(settings.get(name) or ""):
            settings[name] = absolute(settings[name])
    command = ["run", absolute(arguments.corpus), f"--out={arguments.out}"]
    command.append(f"--max-f1-drop={arguments.max_f1_drop}")
    return command + [_flag(name, value) for name, value in settings.items() if value is not None]


def _flag(name: str, value: object) -> str:
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        return f"--{flag}" if value else f"--no-{flag}"
    return f"--{flag}={','.join(map(str, value)) if isinstance(value, list) else value}"


def _show(output: str) -> None:
    print(output, end="", file=sys.stderr, flush=True)
