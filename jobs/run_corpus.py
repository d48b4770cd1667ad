"""The entry point for `ray job submit`. It takes the arguments of `aligner run`.

ray job submit --working-dir . -- python -m jobs.run_corpus /shared/corpus.csv --out /shared/out
"""

import os
import sys

from aligner.cli.main import build_parser, main
from aligner.core.locations import is_uri


def may_be_incomplete(corpus: str) -> bool:
    """Ray leaves files out of a job's folder unasked. A manifest's would be missed; others not."""
    submitted = "RAY_JOB_CONFIG_JSON_ENV_VAR" in os.environ
    relative = not is_uri(corpus) and not os.path.isabs(os.path.expanduser(corpus))
    return submitted and relative and not os.path.isfile(corpus)


if __name__ == "__main__":
    command = ["run", *sys.argv[1:]]
    parser = build_parser()
    if may_be_incomplete(corpus := parser.parse_args(command).corpus):
        parser.exit(
            2,
            f"aligner: {corpus} is relative, and a job takes only the code and the sample corpus "
            "with it. Give an absolute path on shared storage, or a URI.\n",
        )
    sys.exit(main(command))
