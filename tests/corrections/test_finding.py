"""`align` and `run` find each other's files, and `run` misses a decision that has gone."""

import pytest

from aligner.api.results import read_results
from aligner.corpus.annotations import files_beside
from aligner.corpus.listing import list_pairs, read_listing
from aligner.corpus.versions import version_at
from aligner.corrections.file import append
from tests.corrections.helpers import decision
from tests.store.helpers import cut, links_of, night, write

CHAPTERS = {f"w/{name}/chapter{n}.txt": f"Text {n}." for name in ("de", "en") for n in (1, 2)}
NAMESAKES = {f"{name}/a.txt": "Text." for name in ("de", "en", "fr")} | {
    "corpus.csv": "id,source,target\np,de/a.txt,en/a.txt\nq,de/a.txt,fr/a.txt"
}


def beside(folder, source, target):
    return files_beside(version_at(folder / source), version_at(folder / target))


@pytest.mark.parametrize(
    ("texts", "source", "target", "key", "home"),
    [
        ({"w/a.txt": "A.", "w/b.txt": "B."}, "w/a.txt", "w/b.txt", "a--b", "w"),
        ({"w/a.txt": "A.", "w/a.xml": "<p/>"}, "w/a.txt", "w/a.xml", "a.txt--a.xml", "w"),
        (CHAPTERS, "w/de", "w/en", "de--en", "w"),
        (CHAPTERS, "w/de", "w/en", "de--en", "w/en"),
        (
            CHAPTERS | {"corpus.csv": "id,source,target\np,w/de/,w/en"},
            "w/de",
            "w/en",
            "de--en",
            "w",
        ),
        (NAMESAKES, "de/a.txt", "en/a.txt", "de.a--en.a", "de"),
    ],
)
def test_align_and_run_take_what_a_page_of_either_saved(
    tmp_path, caplog, texts, source, target, key, home
):
    write(tmp_path, texts)
    assert beside(tmp_path, source, target).id == key
    names = {f"{home}/{own}.corrections.A (1).jsonl" for own in (key, list_pairs(tmp_path)[0].id)}
    write(tmp_path, dict.fromkeys(names, ""))
    first, *others = list_pairs(tmp_path)
    expected = {f"{tmp_path}/{name}" for name in names}
    assert {*first.corrections} == {*beside(tmp_path, source, target).corrections} == expected
    assert not any(pair.corrections for pair in others) and not caplog.text


def test_a_file_that_fits_two_works_is_given_to_neither(tmp_path):
    texts = {f"{work}/{name}.txt": "Text." for work in "vw" for name in "ab"}
    write(tmp_path, texts | {"a--b.corrections.jsonl": "", "w/a--b.corrections.jsonl": ""})
    listing = read_listing(tmp_path)
    assert [len(pair.corrections) for pair in listing.pairs] == [0, 1]
    assert list(listing.strays) == [f"{tmp_path}/a--b.corrections.jsonl"]


def test_a_decision_may_move_between_files_but_not_vanish(tmp_path):
    corpus, out = write(tmp_path / "w", {"a.txt": "Eins. Zwei.", "b.txt": "One."}), tmp_path / "out"
    first, second = decision("link", "Eins."), decision("link", "Zwei.")
    ours, theirs = (corpus / f"w--a--b.corrections.{name}.jsonl" for name in "AB")
    append(str(ours), [first, second])
    assert night(corpus, out) == 0
    ours.unlink()
    append(str(ours), [first])
    for _ in range(2):
        assert night(corpus, out) == 1 and list(read_results(out).run.detached) == [ours.name]
        assert links_of(out, "w--a--b")["corrected"].sum() == 2
    append(str(theirs), [second])
    assert night(corpus, out) == 0
    theirs.unlink()
    assert night(corpus, out) == 1
    assert night(corpus, out, "--allow-loss") == night(corpus, out) == 0
    assert links_of(out, "w--a--b")["corrected"].sum() == 1


def test_a_file_of_format_1_may_still_be_written_anew(tmp_path):
    corpus, out = write(tmp_path / "w", {"a.txt": "Eins. Zwei.", "b.txt": "One."}), tmp_path / "out"
    for sentence in ("Eins.", "Zwei."):
        assert night(write(corpus, {"w--a--b.corrections.json": cut(sentence)}), out) == 0
        assert links_of(out, "w--a--b").filter("corrected")["source_text"].to_list() == [sentence]


def test_a_log_is_no_shard_of_a_table(tmp_path):
    row = '{"id": "p", "source": "Eins. Zwei.", "target": "One."}\n'
    write(tmp_path, {"pairs.jsonl": row})
    append(f"{tmp_path}/p.corrections.jsonl", [decision("link", "Eins.")])
    listing = read_listing(tmp_path)
    assert [len(pair.corrections) for pair in listing.pairs] == [1] and not listing.unread
