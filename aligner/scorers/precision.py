"""Remember which number type `auto` comes to on this machine, since finding out may need torch.

The cache is read in that type alone, so no result depends on the types that others have used.
"""

import hashlib
import os
import platform
import sys
from contextlib import suppress
from typing import get_args

import msgspec

from aligner.core import VERSION, files
from aligner.core.locations import join
from aligner.scorers.cache.packs import cache_location
from aligner.settings.sections import Model, Precision, Runtime


def recall_precision(model: Model, runtime: Runtime) -> str | None:
    with suppress(OSError):
        noted = files.read_file(_note(model, runtime, runtime.device)).decode(errors="replace")
        if noted in get_args(Precision):
            return noted
    return None


def note_precision(model: Model, runtime: Runtime, precision: str) -> None:
    from aligner.scorers.device import synonyms

    with suppress(OSError):
        for device in synonyms(runtime.device):
            files.write_file(_note(model, runtime, device), precision.encode(), durable=False)


def _note(model: Model, runtime: Runtime, device: str) -> str:
    gpus_hidden = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    place = platform.node(), sys.prefix, VERSION, device, gpus_hidden, model
    name = hashlib.sha256(msgspec.json.encode(place)).hexdigest()[:16]
    return join(cache_location(runtime), "machines", name)
