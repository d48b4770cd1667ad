"""The entry point for `ray job submit`. It takes the arguments of `aligner run`.

ray job submit --working-dir . -- python -m jobs.run_corpus /shared/corpus.csv --out /shared/out
"""

import sys

from aligner.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["run", *sys.argv[1:]]))
