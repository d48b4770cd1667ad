import sys

from aligner.cli.main import main

sys.exit(main())
