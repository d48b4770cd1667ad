"""Each kind of scorer as Ray actors, against the same recipe in one process."""

from pathlib import Path

import pytest

import aligner

pytestmark = pytest.mark.ray

DATA = Path(__file__).parents[2] / "data"
TEXTS = DATA / "maps.de.txt", DATA / "maps.en.txt"


@pytest.mark.parametrize(
    "settings",
    [
        {"scorer": "bertscore", "idf": True, "ensemble": ["reranker"], "preset": "paper"}
        | {"max_span": 2, "span_penalty": 0.1, "threshold": 0.3, "shortlist": 2, "unit": "clause"},
        pytest.param({"scorer": "nli", "shortlist": 2}, marks=pytest.mark.long),
        pytest.param({"cascade": "reranker", "cascade_below": 1}, marks=pytest.mark.long),
    ],
)
def test_a_run_gives_the_links_of_one_process(tmp_path, settings):
    for path in TEXTS:
        (tmp_path / path.name).write_bytes(path.read_bytes())
    (tmp_path / "corpus.csv").write_text("id,source,target\nmaps,maps.de.txt,maps.en.txt\n")
    run = aligner.run(tmp_path / "corpus.csv", tmp_path / "out", workers=1, **settings)
    assert not run.failed
    stored = aligner.read_results(tmp_path / "out").alignment("maps").links
    assert sum(link.matched for link in stored) >= 6
    assert [link[:2] for link in stored] == [
        link[:2] for link in aligner.align(*TEXTS, **settings).links
    ]
