"""Which run is current, and how it is shown."""

import errno
import itertools
import os
import shutil

import polars as pl
import pytest

from aligner.api.results import read_results
from aligner.api.run import run
from aligner.cluster import driver
from aligner.core import files, pointers
from aligner.core.errors import AlignerError, UsageError
from aligner.store import update
from aligner.store.output import Store, read_run
from tests.cluster.helpers import edit, write_corpus
from tests.store.helpers import assert_globs_read, write


def test_an_open_reader_keeps_its_run(corpus, out, allow_loss=True):
    tables = read_results(out)
    write_corpus(corpus.parent, 2)
    run(corpus, out, allow_loss=True)
    assert (len(tables.pairs.collect()), len(read_results(out).pairs.collect())) == (7, 2)


def test_a_slow_run_does_not_replace_a_later_one(tmp_path, corpus, out, monkeypatch):
    later, align_in_order = write_corpus(tmp_path / "later", 2), driver.Crew.align

    def overtaken(*arguments):
        run(later, out, allow_loss=True)
        return align_in_order(*arguments)

    monkeypatch.setattr(driver.Crew, "align", overtaken)
    edit(corpus.parent / "0.de.txt", "Markt", "Platz")
    assert run(corpus, out).pairs == 7 and read_run(out).pairs == 2


def test_a_copied_output_goes_on(tmp_path, corpus, out, redone):
    copy = shutil.copytree(out, tmp_path / "copy", symlinks=False)
    assert run(corpus, copy).previous == read_run(out).id
    assert len(redone) == 1 and (copy / "current").is_symlink()


def test_a_bad_output_is_refused_before_any_work(tmp_path, corpus, redone, monkeypatch):
    (tmp_path / "foreign/current").mkdir(parents=True)
    with pytest.raises(UsageError, match="not aligner's"):
        run(corpus, tmp_path / "foreign")
    with pytest.raises(UsageError, match="cannot be written"):
        run(corpus, corpus / "out")
    monkeypatch.setenv("RAY_JOB_CONFIG_JSON_ENV_VAR", "{}")
    with pytest.raises(UsageError, match="is relative"):
        run(corpus, "out")
    assert not redone


def refuse(*_, **__):
    raise OSError(errno.EPERM, "Operation not permitted")


@pytest.fixture(params=[(), ("link",), ("symlink",), ("link", "symlink")], ids="-".join)
def without(request, monkeypatch):
    """A file system that lacks these kinds of link."""
    for name in request.param:
        monkeypatch.setattr(os, name, refuse)


def overtake(corpus, out, monkeypatch, places):
    """Let a whole later run pass before each call of these functions, in turn."""
    write_corpus(corpus.parent, 2)
    later = write_corpus(corpus.parent / "later", 3)
    run(later, out)
    state = {"left": None}

    def paused(function):
        def step(*arguments, **keywords):
            if state["left"] is not None:
                state["left"] -= 1
                if state["left"] < 0:
                    state["left"] = None
                    state["later"] = run(later, out)
            return function(*arguments, **keywords)

        return step

    def publish(store, record, real=update.publish):
        state["left"] = state.pop("wait", None)
        real(store, record)
        state["left"] = None

    for owner, name in places:
        monkeypatch.setattr(owner, name, paused(getattr(owner, name)))
    monkeypatch.setattr(update, "publish", publish)
    for wait in itertools.count():
        state["wait"] = wait
        run(corpus, out)
        if "later" not in state:
            assert wait >= 2 * len(places)
            return
        assert Store(out).record("current") == read_run(out) == state.pop("later")
        yield


def test_the_later_run_wins_wherever_it_overtakes(corpus, tmp_path, monkeypatch, without):
    places = (os, "replace"), (os, "rename"), (Store, "record")
    for _ in overtake(corpus, tmp_path / "out", monkeypatch, places):
        assert len(pl.read_parquet(tmp_path / "out/current/pairs/*.parquet")) == 3


def test_the_later_run_wins_on_s3(corpus, s3_endpoint, monkeypatch):
    out = f"s3://edition/out?endpoint_override={s3_endpoint[7:]}&scheme=http&region=us-east-1"
    for _ in overtake(corpus, out, monkeypatch, [(files, "write_file")]):
        assert len(read_results(out).pairs.collect()) == 3


def test_a_run_that_dies_before_it_moves_the_pointer(corpus, out, monkeypatch):
    edit(corpus.parent / "0.de.txt", "Markt", "Platz")
    with monkeypatch.context() as patch, pytest.raises(AlignerError):
        patch.setattr(pointers, "point", refuse)
        run(corpus, out)
    assert read_run(out).changed == ["p0"]
    assert run(corpus, out) == Store(out).record("current")


def test_a_clock_that_was_fast_keeps_no_run_current(corpus, out, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(update, "new_name", lambda after: "29990101T000000.000000-00000000")
        run(corpus, out)
    assert run(corpus, out) == read_run(out) == Store(out).record("current")


def test_nights_on_any_file_system(corpus, tmp_path, without):
    out = tmp_path / "out"
    for count in (5, 7, 6):
        write_corpus(corpus.parent, count)
        run(corpus, out)
        assert len(pl.read_parquet(out / "current/links/*.parquet")) == 5 * count
    assert_globs_read(out)
    assert len(list((out / "runs").iterdir())) == 3


def test_a_system_that_opens_no_folder_and_has_no_pread(corpus, tmp_path, monkeypatch):
    def open_file(path, *arguments, real=os.open, **keywords):
        if os.path.isdir(path):
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(path, *arguments, **keywords)

    with monkeypatch.context() as patch:
        patch.setattr(os, "open", open_file)
        patch.delattr(os, "pread", raising=False)
        assert run(corpus, tmp_path / "out").pairs == 7
        size = corpus.stat().st_size
        ranges = [(3, 6), (0, 2), (size - 2, 2**62), (2**63, 1)]
        assert files.read_ranges(str(corpus), ranges) == [b"source", b"id", b"t\n", b""]


@pytest.mark.parametrize("target", ["../mine", "../nowhere", "../out/current"])
def test_a_users_own_link_stays(corpus, out, tmp_path, target):
    write(tmp_path, {"mine/notes.txt": "Mine.", "other/notes.txt": "Mine."})
    (tmp_path / "other/current").symlink_to(target)
    with pytest.raises(UsageError, match="not aligner's"):
        run(corpus, tmp_path / "other")
    assert os.readlink(tmp_path / "other/current") == target
