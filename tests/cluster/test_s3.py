"""Corpus, output and cache on a real S3 server."""

import time

import pytest

import aligner
from aligner.api.results import read_results
from aligner.core import files
from aligner.core.errors import UsageError
from aligner.core.locations import join
from aligner.store.output import Store, read_run
from aligner.store.pruning import prune_runs
from tests.cluster.helpers import edit, write_corpus


@pytest.mark.ray
def test_three_nights(s3_endpoint, tmp_path, monkeypatch):
    def upload():
        for path in tmp_path.iterdir():
            files.write_file(f"s3://edition/texts/{path.name}", path.read_bytes())

    monkeypatch.setenv("RAY_ADDRESS", "local")
    write_corpus(tmp_path, 4)
    upload()
    corpus, out, cache = (f"s3://edition/{name}" for name in ("texts/corpus.csv", "out", "cache"))
    assert aligner.run(corpus, out, cache=cache).usage["encoded"] == 40

    # The second night is done in this process.
    monkeypatch.delenv("RAY_ADDRESS")
    write_corpus(tmp_path, 3)
    edit(tmp_path / "1.de.txt", "Markt", "Platz")
    upload()
    second = aligner.run(corpus, out, cache=cache)
    assert (second.changed, second.removed, second.usage["encoded"]) == (["p1"], ["p3"], 1)
    assert (second.links_added, second.links_removed) == (1, 1)

    # The endpoint may also be part of the URI.
    monkeypatch.delenv("AWS_ENDPOINT_URL")
    address = s3_endpoint.removeprefix("http://")
    out += f"?scheme=http&endpoint_override={address}&region=us-east-1"
    third = aligner.run(corpus, out, cache=cache)
    assert "align" not in third.seconds and read_run(out) == third

    prune_runs(Store(out), time.time() + 60)
    assert list(files.list_files(join(out, "runs"))) == [f"{third.id}/run.json"]
    assert len(read_results(out).links.collect()) == 15
    assert aligner.evaluate(out).statistics.corpus["links"] == 15


def test_a_key_in_a_uri_is_refused_without_showing_it():
    with pytest.raises(UsageError) as refusal:
        read_run("s3://name:secret@bucket/out")
    assert "secret" not in str(refusal.value)
