"""A download that was found whole once is found again without the hub's library."""

import sys

import pytest
from huggingface_hub import constants

from aligner.core.errors import FatalScorerError
from aligner.scorers import hub

COMMIT = "a" * 40


@pytest.fixture
def use_cache(tmp_path, monkeypatch):
    def use_cache(name):
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / name))
        folder = tmp_path / name / "models--own--model/snapshots" / COMMIT
        folder.mkdir(parents=True)
        (folder / "model.safetensors").touch()
        return folder

    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    return use_cache


def test_a_known_folder_serves_until_it_loses_a_file(use_cache, monkeypatch):
    folder = use_cache("first")
    assert hub.snapshot("own/model", COMMIT) == folder
    with monkeypatch.context() as patch:
        patch.delattr(hub, "_downloaded")
        assert hub.snapshot("own/model", COMMIT) == folder
    (folder / "model.safetensors").unlink()
    with pytest.raises(FatalScorerError, match="not on this machine"):
        hub.snapshot("own/model", COMMIT)


def test_another_cache_has_another_folder(use_cache):
    for name in ("first", "second"):
        folder = use_cache(name)
        assert hub.snapshot("own/model", COMMIT) == folder
