"""The review server, asked over HTTP."""

import errno
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from http.client import HTTPException
from urllib.parse import urlsplit

import polars as pl
import pytest

import aligner
from aligner.cli.main import main
from aligner.core.correction import Correction, Quote
from aligner.corrections.file import append, format_lines
from aligner.settings import recipe
from tests.conftest import ROOT
from tests.report.drivers import eventually
from tests.review.helpers import ONE, TWO, WordCounter, links_at, request, send, serve

pytestmark = pytest.mark.network


def files_in(*folders):
    paths = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in paths}


def queue_of(url):
    passed, found = [], []
    while doubt := json.loads(request(url, "next", json.dumps(passed))[1]):
        passed.append(doubt["key"])
        found.append(doubt)
    return found


def test_a_decision_is_synced_once_and_nothing_else_is_written(edition, monkeypatch):
    before, synced, sync = files_in(edition.corpus, edition.out), [], os.fsync
    monkeypatch.setattr(
        os, "fsync", lambda file: synced.append(os.fstat(file).st_ino) or sync(file)
    )
    line, path = edition.link([5], [5]), edition.corpus / f"one/{ONE}.corrections.Editor-A.jsonl"
    with edition.serve() as review:
        assert send(review.url, line)[0] == 200
        assert {path.stat().st_ino, path.parent.stat().st_ino} <= set(synced)
        assert send(review.url, line)[0] == 200
        assert links_at(review.url, "corrected") == ["5:5"]
        shown = links_at(review.url)
    assert files_in(edition.corpus, edition.out) == before | {path: format_lines([line])}
    assert shown == [":".join(",".join(map(str, s)) for s in x[:2]) for x in edition.run().links]


def test_a_withdrawal_gives_the_links_back_and_a_restart_keeps_them(edition):
    wrong, kept = edition.link([2], [8]), edition.link([10], [9])
    with edition.serve() as review:
        aligned = links_at(review.url)
        send(review.url, wrong, kept)
        assert {"2:8", ":2", "9:"} < set(links_at(review.url))
        send(review.url, Correction(kind="withdraw", replaces=(wrong.id,)))
        assert links_at(review.url) == aligned
    with edition.serve() as review:
        assert "Links decided: 1." in request(review.url)[1]
        assert links_at(review.url, "corrected") == ["10:9"]


def test_it_answers_only_its_own_pages_with_the_token(edition, review):
    url, line, port = review.url, edition.link([0], [0]), urlsplit(review.url).port
    assert urlsplit(url).hostname == "127.0.0.1"
    assert request(url, Host=f"localhost:{port}", Origin=f"http://localhost:{port}")[0] == 200
    for path in ["/", "/assets/page.js", f"/wrong/pairs/{ONE}.html", "/%C3%A4/", "//"]:
        assert request(url, path)[0] == 403
    assert request(url, f"/wrong/pairs/{ONE}/log", format_lines([line]))[0] == 403
    foreign = [{"Host": f"example.invalid:{port}"}, {"Host": "127.0.0.1:1"}, {"Origin": "null"}]
    foreign += [{"Origin": "http://example.invalid"}, {"Origin": "http://127.0.0.1:1"}]
    for headers in foreign:
        assert send(url, line, **headers)[0] == request(url, **headers)[0] == 403
        assert request(url, f"pairs/{ONE}/updates", Upgrade="websocket", **headers)[0] == 403
    assert request(url, "assets/../pages.py")[0] in (403, 404)
    assert not edition.log


def test_a_faulty_request_saves_nothing(edition, review):
    good = format_lines([edition.link([0], [0])])
    for body in [b"", good + b"{}\n", good + good[:30], b"\xff\xfe\x00", good + b"[" * 9999]:
        assert request(review.url, f"pairs/{ONE}/log", body)[0] == 400
    assert request(review.url, "pairs/..%2F..%2Fx/log", good)[0] == 409
    assert request(review.url, "next", "{")[0] == 400
    assert not list(edition.corpus.parent.rglob("*.jsonl"))


def test_a_save_that_fails_is_not_acknowledged(edition, review):
    (edition.corpus / f"one/{ONE}.corrections.Editor-A.jsonl").mkdir()
    status, text = send(review.url, edition.link([0], [0]))
    assert status == 409 and "Editor-A.jsonl cannot be written" in text


def test_the_queue_leads_through_all_pairs_from_the_least_sure(edition, review):
    links = aligner.read_results(edition.out).links.collect()
    doubtful = links.filter(links["score"] < 0.8).sort("score", "pair")
    queue = queue_of(review.url)
    assert [doubt["key"].split("/")[0] for doubt in queue] == list(doubtful["pair"])
    assert set(doubtful["pair"]) == {ONE, TWO}
    for doubt in queue:
        page, address = doubt["address"].split("#")
        assert f'id="{address}"' in request(review.url, page)[1]
    first = doubtful.filter(pair=ONE).row(0, named=True)
    send(review.url, edition.link(first["source"], first["target"]))
    assert f"decided: 1. Doubtful links left: {len(queue) - 1}." in request(review.url)[1]


def test_it_follows_a_colleagues_file_and_a_run_that_overlaps(edition, review):
    send(review.url, edition.link([0], [0]))
    append(str(edition.corpus / f"one/{ONE}.corrections.B.jsonl"), [edition.link([1], [1])])
    eventually(lambda: "Links decided: 2." in request(review.url)[1])
    text = edition.corpus / "one/a.txt"
    text.write_text(f"A new opening stands here. {text.read_text()}")
    night = threading.Thread(target=edition.run)
    night.start()
    assert send(review.url, edition.link([2], [2]))[0] == 200
    night.join()
    eventually(lambda: links_at(review.url, "corrected") == ["1:0", "2:1", "3:2"])
    assert sum(link.corrected for link in edition.run().links) == 3


def test_a_broken_file_is_named_until_it_is_mended(edition, review):
    broken = edition.corpus / f"one/{ONE}.corrections.B.jsonl"
    broken.write_text("Not JSON\n")
    eventually(lambda: "B.jsonl, line 1" in request(review.url)[1])
    assert {doubt["key"].split("/")[0] for doubt in queue_of(review.url)} == {TWO}
    assert send(review.url, edition.link([0], [0]))[0] == 200
    broken.unlink()
    eventually(lambda: "Links decided: 1." in request(review.url)[1])


def test_a_cut_reaches_the_other_pairs_of_its_version(edition):
    shutil.copy(edition.corpus / "one/b.txt", edition.corpus / "one/c.txt")
    edition.run()
    cut = Correction((Quote(text=edition.texts["one"][0][0].replace(" ", "\n", 1)),), kind="cut")
    with edition.serve() as review:
        send(review.url, cut)
        eventually(lambda: links_at(review.url, pair="one--a--c")[-1] == "12:10")


def test_a_table_is_reviewed_like_a_folder(edition, tmp_path):
    table, out = tmp_path / "table/texts.parquet", tmp_path / "table-out"
    table.parent.mkdir()
    texts = list(map(" ".join, edition.texts["one"]))
    pl.DataFrame({"work": "one", "version": ["a", "b"], "text": texts}).write_parquet(table)
    aligner.run(table, out, scorer=WordCounter(), revision="1")
    with serve(table, out) as review:
        send(review.url, edition.link([1], [1]))
        assert links_at(review.url, "corrected") == ["1:1"]
    assert (table.parent / f"{ONE}.corrections.Editor-A.jsonl").is_file()


def test_a_kill_in_mid_save_loses_nothing_that_was_acknowledged(edition):
    program = (
        "import sys; from tests.review.helpers import serve;"
        "review = serve(*sys.argv[1:]); print(review.url, flush=True); review.wait()"
    )
    command = [sys.executable, "-c", program, edition.corpus, edition.out]
    acknowledged = []

    def keep_saving(url, editor):
        with pytest.raises((OSError, HTTPException)):
            for number in range(10**6):
                line = edition.link([0], [0], id=f"{editor}-{number}", comment="ä" * 5000)
                assert send(url, line)[0] == 200
                acknowledged.append(line)

    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip()
            editors = [threading.Thread(target=keep_saving, args=(url, n)) for n in range(3)]
            for editor in editors:
                editor.start()
            eventually(lambda: len(acknowledged) > 20)
        finally:
            server.kill()
    for editor in editors:
        editor.join()
    # The kill may or may not have torn a line, so here is one for certain.
    with next(edition.corpus.glob("one/*.jsonl")).open("ab") as file:
        file.write(format_lines([edition.link([3], [3])])[:70])
    with edition.serve() as review:
        send(review.url, later := edition.link([1], [1]))
        assert links_at(review.url, "corrected") == ["0:0", "1:1"]
    assert {*acknowledged, later} <= set(edition.log)


def test_stale_pairs_are_left_out_and_a_stale_output_is_refused(edition, monkeypatch):
    (edition.corpus / "two/a.txt").write_text("Another text.")
    with edition.serve() as review:
        assert list(review.left_out) == [TWO]
        status, text = request(review.url, f"pairs/{TWO}.html")
        assert status == 409 and "changed since the run. Run `aligner run`" in text
    (edition.corpus / "one/a.txt").write_text("Another text.")
    with pytest.raises(aligner.UsageError, match=f"no pair of .* {ONE}: Its texts have changed"):
        edition.serve()
    monkeypatch.setattr(recipe, "METHOD_VERSION", 0)
    with pytest.raises(aligner.UsageError, match="another release"):
        edition.serve()


def test_a_wrong_call_names_its_remedy(edition, review, monkeypatch, capsys):
    assert main(["review", str(edition.corpus), "--out", str(edition.out / "none")]) == 2
    assert "holds no complete run. Make one with `aligner run" in capsys.readouterr().err
    with pytest.raises(aligner.UsageError, match=r"is in use\. .* --port"):
        edition.serve(urlsplit(review.url).port)
    with pytest.raises(aligner.UsageError, match="Leave out preset"):
        aligner.serve_review(edition.corpus, edition.out, scorer=WordCounter(), preset="fast")
    with pytest.raises(aligner.UsageError, match="encoder of your own"):
        aligner.serve_review(edition.corpus, edition.out)

    # Permissions do not stop root, as whom tests often run.
    def refuse(**_):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)
    with pytest.raises(aligner.UsageError, match=r"cannot be saved in .*corpus.*\(Read-only"):
        serve(edition.corpus, edition.out)


@pytest.mark.model
def test_the_command_re_aligns_with_the_default_model_and_ends_on_a_signal(tmp_path):
    corpus, out = tmp_path / "corpus.csv", tmp_path / "out"
    corpus.write_text(f"id,source,target\n{ONE},de.txt,en.txt\n")
    for language in ("de", "en"):
        shutil.copy(ROOT / f"data/clocks.{language}.txt", tmp_path / f"{language}.txt")
    aligner.run(corpus, out)
    command = [sys.executable, "-m", "aligner", "review", corpus, "--out", out, "--port", "0"]
    halves = (
        "Die Zeit hing am Turm, hoch über dem Markt,\nund sie gehörte allen, weil keiner sie besaß."
    )
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip()
            before = links_at(url)
            assert send(url, Correction((Quote(text=halves),), kind="cut"))[0] == 200
            after = links_at(url)
        finally:
            server.terminate()
    assert server.returncode == 0
    assert (before[3], after[3:5], len(after)) == ("3:3,4", ["3:3", "4:4"], len(before) + 1)
