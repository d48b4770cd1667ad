"""Small work is done without Ray, and ends as it would on Ray."""

import os
import shutil
import signal
import sys
import time

import pytest

import aligner
from aligner.cluster import tasks
from aligner.cluster.job import Job
from aligner.cluster.placement import effort_of, wants_ray
from aligner.core.document import Pair, Version
from aligner.core.errors import FatalScorerError
from aligner.settings.recipe import Recipe
from aligner.settings.sections import Model, Runtime, Workers
from aligner.store.output import HAZARD_MARK, Store, read_run
from tests.cluster.helpers import BIN, ROOT, edit, finish, start, wait_until, write_corpus
from tests.review.helpers import WordCounter
from tests.scorers.responses_server import serving

COUNTING = {"scorer": WordCounter(), "revision": "1"}


def rows_of(out):
    results = aligner.read_results(out)
    tables = results.run.tables.keys() - {"changes"}
    return {name: sorted(map(repr, results.scan(name).collect().rows())) for name in tables}


@pytest.mark.parametrize(
    ("pairs", "size", "cores", "scorer", "again", "on_ray"),
    [
        (1, 10**6, 2, "labse", False, False),
        (1, 10**6, 16, "labse", False, False),
        (20, 10**4, 64, "labse", False, False),
        (10_000, 500, 2, "labse", False, True),
        (10_000, 500, 1, "labse", False, False),
        (10, 10**6, 8, "labse", True, True),
        (1, 10**7, 64, "labse", False, True),
        (1, 10**7, 64, "labse", True, False),
        (1, 10**5, 64, "nli", False, True),
    ],
)
def test_ray_is_started_where_it_saves_time(pairs, size, cores, scorer, again, on_ray):
    side = Version("v", ("v",))
    items = [Pair(str(number), "", side, side) for number in range(pairs)]
    earlier = {pair.id for pair in items if again}
    job = Job("", Recipe(model=Model(scorer=scorer)), Runtime(), Workers(), None, "", earlier)
    assert effort_of(items, {side: size}, job).repays_ray(cores) == on_ray


def test_whoever_asks_for_actors_or_a_cluster_gets_ray(monkeypatch):
    assert not wants_ray(Workers()) and wants_ray(Workers(workers=1))
    assert wants_ray(Workers(gpus_per_worker=0.5))
    monkeypatch.setenv("RAY_ADDRESS", "local")
    assert wants_ray(Workers())


@pytest.mark.ray
def test_the_tables_are_those_of_ray(tmp_path):
    """With every kind of task, a broken file, and short pairs in doubt."""
    corpus = shutil.copytree(ROOT / "data/edition", tmp_path / "corpus")
    for path in (ROOT / "data").glob("*.*.txt"):
        shutil.copy(path, corpus)
    (corpus / "broken.xml").write_text('<TEI xmlns="http://www.tei-c.org/ns/1.0"><p>Offen</div>')
    settings = {"pairing": "discover", "reuse": True, "cache": str(tmp_path / "cache")}
    program = (
        f"import sys, aligner; aligner.run({str(corpus)!r}, {str(tmp_path / 'here')!r}, "
        f"**{settings}); assert 'ray' not in sys.modules"
    )
    on_ray = aligner.run(corpus, tmp_path / "ray", workers=2, **settings)
    result = finish(start(sys.executable, "-c", program))
    assert result.returncode == 0, result.stderr
    assert on_ray.pairs >= 4 and list(on_ray.found.failed) == ["broken.xml"]
    assert rows_of(tmp_path / "here") == rows_of(tmp_path / "ray")
    assert read_run(tmp_path / "here").found == on_ray.found


def test_a_fault_in_a_reader_a_model_or_the_decoder_fails_one_pair(tmp_path, monkeypatch):
    corpus, out = write_corpus(tmp_path, 6), tmp_path / "out"
    for number, poison in ((0, "READER"), (2, "MODEL"), (4, "DECODER")):
        edit(tmp_path / f"{number}.de.txt", "Markt", poison)

    def poisoned(owner, name, meets):
        def call(*arguments):
            if meets(*arguments):
                raise ZeroDivisionError("a bug")
            return real(*arguments)

        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, call)

    poisoned(tasks, "read_document", lambda bundle, _: b"READER" in bundle.files[0].data)
    poisoned(WordCounter, "encode", lambda _, texts: "MODEL" in "".join(texts))
    poisoned(tasks, "align_documents", lambda source, *_: "DECODER" in source.text)
    first = aligner.run(corpus, out, **COUNTING)
    assert first.added == ["p1", "p3", "p5"] and first.failed.keys() == {"p0", "p2", "p4"}
    assert all("ZeroDivisionError: a bug" in error for error in first.failed.values())
    monkeypatch.undo()
    assert aligner.run(corpus, out, **COUNTING).changed == ["p0", "p2", "p4"]


@pytest.fixture
def interruptible():
    """A shell starts its background jobs with Ctrl-C ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("interruptible")
def test_an_interruption_does_not_wait_for_the_model_and_keeps_what_is_done(tmp_path, monkeypatch):
    corpus, out, real = write_corpus(tmp_path, 40), tmp_path / "out", tasks.align_documents
    for path in tmp_path.glob("*.txt"):
        path.write_text(path.read_text() + " " * 4000)

    def align_documents(source, target, recipe, scorers, corrections):
        if "392" in source.text:
            wait_until(Store(out).whole_parts)
            monkeypatch.setattr(WordCounter, "encode", interrupted)
            scorers.encode(recipe.model, ["Not encoded yet."])
        return real(source, target, recipe, scorers, corrections)

    def interrupted(*_):
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(60)

    monkeypatch.setattr(tasks, "align_documents", align_documents)
    with pytest.raises(KeyboardInterrupt):
        aligner.run(corpus, out, **COUNTING)
    kept = {pair for part in Store(out).whole_parts() for pair in part.fingerprints}
    assert 0 < len(kept) < 40 and not list(out.rglob("*.tmp"))
    assert not (out / "current").exists() and not (out / HAZARD_MARK).exists()
    monkeypatch.undo()
    assert aligner.run(corpus, out, **COUNTING).usage["cached"] == 10 * (40 - len(kept))
    aligner.run(corpus, tmp_path / "calm", **COUNTING)
    assert rows_of(out) == rows_of(tmp_path / "calm")


@pytest.mark.ray
def test_a_pair_that_kills_the_process_goes_to_ray_until_it_is_mended(tmp_path):
    corpus, out = write_corpus(tmp_path, 2), tmp_path / "out"
    edit(tmp_path / "0.de.txt", "Markt", "CRASH")
    program = f"""
import os, sys, aligner

class Fragile:
    def encode(self, texts):
        return [[os._exit(9) if "CRASH" in text else 1, len(text)] for text in texts]

run = aligner.run({str(corpus)!r}, {str(out)!r}, scorer=Fragile(), revision="fragile")
print(list(run.failed), "ray" in sys.modules)
"""
    first, second = (finish(start(sys.executable, "-c", program)) for _ in range(2))
    assert first.returncode == 9 and second.stdout.endswith("['p0'] True\n")
    assert (out / HAZARD_MARK).exists()
    edit(tmp_path / "0.de.txt", "CRASH", "Markt")
    assert finish(start(sys.executable, "-c", program)).stdout == "[] True\n"
    assert not (out / HAZARD_MARK).exists()


def test_the_spending_cap_holds_for_the_whole_run(tmp_path):
    corpus, out = write_corpus(tmp_path, 40), tmp_path / "out"
    with serving() as server:
        settings = {"scorer": "llm", "preset": "paper", "llm_base_url": server.url}
        # The server bills 100 input tokens a call.
        settings |= {"llm_input_usd": 1, "llm_output_usd": 0, "cache": tmp_path / "cache"}
        with pytest.raises(FatalScorerError, match="cap of"):
            aligner.run(corpus, out, llm_max_usd=0.01, **settings)
        paid = len(server.requests)
        assert 50 < paid <= 100
        assert aligner.run(corpus, out, **settings).usage["llm_calls"] == 200 - paid
        assert len(server.requests) == 200


@pytest.mark.parametrize("workers", [None, pytest.param(1, marks=pytest.mark.ray)])
def test_a_pair_scorer_shows_progress_within_a_pair(tmp_path, workers):
    """The server holds the last answers back until progress was heard."""
    for side in "ab":
        (tmp_path / f"{side}.txt").write_text("".join(f"Line {n}.\n" for n in range(300)))
    (tmp_path / "corpus.csv").write_text("id,source,target\np,a.txt,b.txt\n")
    shares = []

    class Requests(list):
        def append(self, request):
            super().append(request)
            if len(self) == 300:
                wait_until(lambda: any(shares), 60)

    with serving() as server:
        server.requests = Requests()
        run = aligner.run(
            tmp_path / "corpus.csv",
            tmp_path / "out",
            progress=lambda done, total: shares.append(done / total),
            **{"scorer": "llm", "preset": "paper", "llm_base_url": server.url},
            **{"split": "lines", "workers": workers, "cache": tmp_path / "cache"},
        )
    assert not run.failed and shares == sorted(shares) and shares[-1] == 1
    assert any(0.7 < share < 0.9 for share in shares)


@pytest.mark.model
def test_a_night_with_one_edit_spares_the_slow_imports(tmp_path):
    command = "-m", "aligner", "run", write_corpus(tmp_path, 1), "--out", tmp_path / "out"
    assert finish(start(sys.executable, *command)).returncode == 0
    edit(tmp_path / "0.de.txt", "Markt", "Platz")
    result = finish(start(sys.executable, "-X", "importtime", *command))
    imported = {line.split()[-1] for line in result.stderr.splitlines()}
    assert "1 changed" in result.stdout and "pyarrow.lib" in imported
    assert not imported & {"ray", "torch", "pandas.core", "polars", "huggingface_hub.hf_api"}


@pytest.mark.model
def test_a_gpu_that_is_not_there_is_refused(tmp_path):
    command = BIN / "aligner", "run", write_corpus(tmp_path, 1), "--out", tmp_path / "out"
    result = finish(start(*command, "--device=cuda", env={"CUDA_VISIBLE_DEVICES": ""}))
    assert result.returncode == 2 and "cannot use the device cuda" in result.stderr
