"""Networks are read by the names of their features."""

import numpy as np
import pytest

import aligner
from aligner.decoders.fitted.feature_table import INPUTS
from aligner.pipeline.weights import SHIPPED, read_weights

FILE = SHIPPED / "labse-6.npz"


def saved_with(folder, columns, rename=str):
    arrays = dict(np.load(FILE))
    arrays["second.features"] = np.array(list(map(rename, arrays["second.features"][columns])))
    arrays["second.matrices.0"] = arrays["second.matrices.0"][:, columns]
    np.savez(folder / "own.npz", **arrays)
    return folder / "own.npz"


def test_the_order_is_free_and_a_newer_feature_weighs_nothing(tmp_path):
    rng, count = np.random.default_rng(0), len(INPUTS["second"])
    *kept, newer = rng.permutation(count)
    features = rng.normal(size=(5, count)).astype(np.float32)
    found = read_weights(saved_with(tmp_path, np.array(kept))).networks.second(features)
    features[:, newer] = 0
    assert found == pytest.approx(read_weights(FILE).networks.second(features), abs=1e-4)


def test_a_feature_that_is_gone_gives_the_command_that_refits(tmp_path):
    with pytest.raises(aligner.UsageError, match=r"aligner fit GOLD --out .*own\.npz"):
        read_weights(saved_with(tmp_path, np.arange(3), str.upper))


def test_the_first_format_gives_that_command_too(tmp_path):
    np.savez(tmp_path / "own.npz", **dict(np.load(FILE)) | {"format": 1})
    with pytest.raises(aligner.UsageError, match=r"aligner fit GOLD --out .*own\.npz"):
        read_weights(tmp_path / "own.npz")


def test_the_second_format_opens_unless_it_was_fitted_without_a_second_look(tmp_path):
    file = tmp_path / "own.npz"
    np.savez(file, **dict(np.load(FILE)) | {"format": 2})
    assert read_weights(file).layers == 6
    np.savez(file, **dict(np.load(FILE)) | {"format": 2, "layers": 4})
    with pytest.raises(aligner.UsageError, match=r"aligner fit GOLD --out .*own\.npz"):
        read_weights(file)


def test_no_name_stands_twice():
    assert len(set(INPUTS["second"])) == len(INPUTS["second"])
