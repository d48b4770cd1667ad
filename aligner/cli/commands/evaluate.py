"""Sum up a run: which pairs need a look, what has changed, and how it scores against gold."""

import argparse
import json

from aligner.cli.options import introduce


def configure(parser: argparse.ArgumentParser) -> None:
    introduce(parser, "DIR", "aligned")
    parser.add_argument("results", metavar="DIR", help="the --out of `aligner run`")
    parser.add_argument("--json", action="store_true", help="print every figure of every pair")


def main(arguments: argparse.Namespace) -> int:
    from aligner.api.results import evaluate

    evaluation = evaluate(arguments.results)
    if arguments.json:
        print(json.dumps(evaluation.to_dict()))
    else:
        from aligner.cli.summary import print_evaluation

        print_evaluation(evaluation)
    return 0
