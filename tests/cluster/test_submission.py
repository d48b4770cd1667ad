"""What reaches a submitted job."""

import shutil
import zipfile

import pytest
from msgspec import inspect
from ray._private.runtime_env.packaging import create_package

from aligner.cli.commands.nightly import job_command
from aligner.cli.main import build_parser
from aligner.cli.options import fields_of, settings_of
from aligner.settings.loading import SECTIONS
from jobs.run_corpus import may_be_incomplete
from tests.cluster.helpers import ROOT


def sample(kind):
    """A flag's arguments for a value of that type."""
    match kind:
        case inspect.Metadata():
            return sample(kind.type)
        case inspect.UnionType():
            return sample(kind.types[0])
        case inspect.BoolType():
            return []
        case inspect.LiteralType():
            return [str(kind.values[-1])]
        case inspect.CollectionType():
            return ["a b,c"]
        case inspect.IntType() | inspect.FloatType():
            return ["1"]
    return ["/a b"]


def test_nightly_forwards_every_setting():
    line = ["/corpus", "--out=/out"]
    fields = [field for section in SECTIONS for field in fields_of(section)]
    for field in fields:
        value = ["nli"] if field.name == "scorer" else sample(field.type)
        line += ["--" + field.name.replace("_", "-"), *value]
    parser = build_parser()
    given = parser.parse_args(["nightly", *line])
    received = parser.parse_args(job_command(given))
    assert len(settings_of(given)) == len(fields)
    assert settings_of(received) == settings_of(given)
    own = {name: value for name, value in vars(received).items() if name != "main"}
    assert own.items() <= vars(given).items()


def test_nightly_finds_relative_weights(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.npz").touch()
    given = build_parser().parse_args(["nightly", "corpus", "--out=/out", "--weights=own.npz"])
    assert f"--weights={tmp_path / 'own.npz'}" in job_command(given)


def test_a_checkout_sends_its_code_and_sample_alone(tmp_path):
    checkout = tmp_path / "checkout"
    sent = ["aligner/cli/main.py", "data/corpus.csv", "data/maps.gold", "jobs/run_corpus.py"]
    for name in (*sent, "scans/1.tiff", "data/big.xml", "data/texts/a.txt", "model.bin"):
        (checkout / name).parent.mkdir(parents=True, exist_ok=True)
        (checkout / name).touch()
    shutil.copy(ROOT / ".rayignore", checkout)
    create_package(str(checkout), tmp_path / "job.zip", include_gitignore=True)
    with zipfile.ZipFile(tmp_path / "job.zip") as package:
        assert sorted(name for name in package.namelist() if not name.endswith("/")) == sent


@pytest.mark.parametrize(
    ("corpus", "refused"),
    [("data", True), ("own.csv", True), ("data/corpus.csv", False), ("s3://a/b", False)],
)
def test_a_job_refuses_a_corpus_that_ray_may_have_thinned(monkeypatch, corpus, refused):
    monkeypatch.chdir(ROOT)
    assert not may_be_incomplete(corpus)
    monkeypatch.setenv("RAY_JOB_CONFIG_JSON_ENV_VAR", "{}")
    assert may_be_incomplete(corpus) == refused
