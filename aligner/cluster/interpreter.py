"""Tell a submitted job which Python runs Ray on the head, whatever its PATH holds."""

import os
import sys

VARIABLE = "ALIGNER_PYTHON"


def export() -> None:
    """A setup hook. It runs in the Ray worker that then starts the job's shell."""
    os.environ[VARIABLE] = sys.executable
