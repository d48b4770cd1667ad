"""py3langid's model, mapped from an unpacked copy: unpacking it would slow every start."""

import io
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
import py3langid
from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier
from py3langid.modelio import load_model

from aligner.core.encodings import Array
from aligner.core.files import write_file
from aligner.core.installation import derived_folder

_PARTS = ("weights", "priors", "languages", "moves", "rows", "features")


@cache
def identifier() -> LanguageIdentifier:
    folder = derived_folder("aligner-languages", py3langid.__version__)
    weights, priors, languages, moves, rows, features = model_arrays(folder)
    return LanguageIdentifier(
        weights,
        priors,
        languages.tolist(),
        moves.data,
        features.data,
        norm_probs=True,
        tk_row=rows.tolist(),
    )


def model_arrays(folder: Path) -> list[Array]:
    paths = [folder / f"{part}.npy" for part in _PARTS]
    with suppress(OSError, ValueError, EOFError):
        return [np.asarray(np.load(path, mmap_mode="r")) for path in paths]
    arrays = list(map(np.asarray, load_model(MODEL_DIR / MODEL_FILE)))
    with suppress(OSError):
        for path, array in zip(paths, arrays, strict=True):
            np.save(buffer := io.BytesIO(), array)
            write_file(str(path), buffer.getvalue())
    return arrays
