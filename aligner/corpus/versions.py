"""From what a user writes to the files of a version."""

import os

from aligner.core.files import Location, absolute
from aligner.core.pair import Version


def version_at(spec: Location, language: str | None = None) -> Version:
    return Version(os.path.basename(spec), (absolute(spec),), language)
