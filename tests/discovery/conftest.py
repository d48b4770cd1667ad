import shutil

import pytest

from aligner.cluster import driver
from tests.cluster.helpers import ROOT
from tests.discovery.helpers import LocalCrew


@pytest.fixture
def crew(monkeypatch):
    monkeypatch.setattr(driver, "Crew", LocalCrew)
    monkeypatch.setattr(LocalCrew, "lives", None)
    LocalCrew.done.clear()
    return LocalCrew


@pytest.fixture
def heap(tmp_path):
    """The sample texts in one folder: three works, and two texts that quote them."""
    folder = tmp_path / "heap"
    folder.mkdir()
    for path in (ROOT / "data").rglob("*"):
        if path.suffix in (".txt", ".xml", ".md") and path.name != "README.md":
            shutil.copy(path, folder)
    return folder
