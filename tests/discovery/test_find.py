"""`aligner find`, on runs with and without an index."""

import io
import json
import random
from dataclasses import replace

import numpy as np
import polars as pl
import pyarrow as pa
import pytest

import aligner
from aligner.cli.main import main
from aligner.discovery import depth, indexed
from aligner.discovery.finding.shelf import Shelf
from aligner.discovery.finding.verbatim import pattern_for, wording
from aligner.discovery.vectors import vector_column
from aligner.tables.rows import Outcome
from tests.discovery.helpers import discover
from tests.report.helpers import in_step, publish
from tests.tables.helpers import align, document, pair

ENGLISH = [
    "My grandmother planted the orchard in the first spring after the war.",
    "¶She bought the young apple trees from a gardener who lived beyond the river.",
    "Half of them froze in the second winter, and she planted them all again.",
    "Yes.",
    "¶Today nobody in the village remembers the names of the old varieties.",
    "The harbour was closed to foreign ships.",
]
GERMAN = [
    "Meine Großmutter pflanzte den Obſtgarten im ersten Frühling nach dem Krieg.",
    "¶Die jungen Apfelbäume kaufte sie bei einem Gärtner, der jenseits des Flusses wohnte.",
    "Die Hälfte erfror im zweiten Winter, und sie pflanzte alle noch einmal.",
    "Ja.",
    "¶Heute kennt niemand im Dorf mehr die Namen der alten Sorten.",
    "=Der Hafen war für fremde Schiffe gesperrt.",
]
# A script that the model cannot read.
COPTIC = [f"ⲡⲓⲣⲱⲙⲓ ⲁϥϣⲉ ⲛⲁϥ {letter}." for letter in "ⲁⲃⲅⲇⲉⲍ"]


def edition(out):
    english = document(ENGLISH, "en", "en")
    others = document(GERMAN, "de", "de"), document(COPTIC, "cop", "cop")
    outcomes = []
    for other in others:
        aligned = in_step(english, other)
        sure = replace(aligned, links=tuple(link._replace(score=0.95) for link in aligned.links))
        outcomes.append(Outcome(pair(other.name, "en", other.name, "orchard"), sure))
    return publish(out, *outcomes)


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return edition(tmp_path_factory.mktemp("find"))


def places(out, text):
    return aligner.find(out, text).select("lang", "first", "last", "match").rows()


@pytest.mark.parametrize(
    ("words", "text", "found"),
    [
        ("grossmutter pflanzte", "Meine Großmutter pflanzte", True),
        ("Großmutter", "MEINE GROSSMUTTER.", True),
        ("obstgarten im", "den „Obſt\u00adgarten“, im", True),
        ("first office", "the ﬁrst oﬃce", True),
        ("creme", "Cre\u0300me", True),
        ("λογος", "ὁ Λόγος", True),
        ("كتاب", "هذا كتـــابٌ", True),
        ("苹果树", "她买了苹果树。", True),
        ("학교", "우리 학교 앞", True),
        ("किताब", "यह किताब है", True),
        ("apple", "a pineapple", False),
        ("a.*b", "a and b", False),
    ],
)
def test_verbatim_means_the_same_whole_words(words, text, found):
    assert (wording(words) in wording(text)) == found
    assert pl.Series([text]).str.contains(pattern_for(wording(words)))[0] == found


def test_the_scan_misses_no_run_of_words():
    rng = random.Random(0)
    for _ in range(200):
        words = [
            "".join(rng.choices("asSſßfﬁéİΣςй1½_学ｶガ’-", k=rng.randint(1, 9))) for _ in range(20)
        ]
        first = rng.randrange(20)
        if (part := wording(" ".join(words[first : first + rng.randint(1, 20)]))).strip():
            assert pl.Series([" ".join(words)]).str.contains(pattern_for(part))[0], part


def test_the_nearest_rows_are_the_nearest_of_all_parts():
    vectors = np.random.default_rng(0).integers(-127, 127, (3000, 256), np.int8)
    rows = {"document": ["a"] * 3000, "sentence": range(3000), "paragraph": range(3000)}
    index = pa.table(rows | dict.fromkeys(("text", "ref"), [""] * 3000))
    index = index.append_column("vector", vector_column(vectors))
    shelf = Shelf(iter([index[:3], index[3:2500], index[2500:]]))
    expected = np.argsort(-(vectors[:4].astype(int) @ vectors.astype(int).T))[:, :5]
    assert shelf.nearest(vectors[:4], 5) == expected.tolist()


@pytest.mark.model
def test_a_sentence_is_found_in_every_version_the_best_first(out):
    found = aligner.find(out, ENGLISH[2])
    assert found.select("document", "ref", "match", "text").rows() == [
        ("orchard/en", "2.2", "verbatim", ENGLISH[2]),
        ("orchard/de", "2.2", "similar", GERMAN[2]),
        ("orchard/cop", "3", "linked", COPTIC[2]),
    ]
    assert found["score"].is_sorted(descending=True)


@pytest.mark.model
def test_a_passage_is_found_whole_from_a_language_that_the_edition_lacks(out):
    french = (
        "Ma grand-mère a planté le verger au premier printemps après la guerre. Elle acheta les "
        "jeunes pommiers à un jardinier d'outre-fleuve. La moitié gela le deuxième hiver."
    )
    assert sorted(places(out, french)) == [
        ("cop", 0, 2, "linked"),
        ("de", 0, 2, "similar"),
        ("en", 0, 2, "similar"),
    ]


@pytest.mark.model
@pytest.mark.parametrize(
    ("text", "first", "last"),
    [("den obstgarten", 0, 0), ("des Flusses wohnte. Die Hälfte", 1, 2), ("Ja", 3, 3)],
)
def test_a_few_words_lead_to_their_place_in_each_version(out, text, first, last):
    found = places(out, text)
    assert found[0] == ("de", first, last, "verbatim")
    assert sorted(place[:3] for place in found) == [
        (lang, first, last) for lang in ("cop", "de", "en")
    ]


@pytest.mark.model
@pytest.mark.parametrize(
    "text",
    [
        "My grandfather sold his fishing boat in the last autumn before the flood.",
        "Interest rates rose again in May. Yes. The banks had warned of it for months.",
        "ϯⲛⲁⲧⲱⲟⲩⲛ ⲛⲧⲁϣⲉ ⲛⲏⲓ ϩⲁ ⲡⲁⲓⲱⲧ ⲟⲩⲟϩ.",
        "steam engine",
    ],
)
def test_nothing_is_listed_for_a_text_that_is_not_there(out, text):
    assert not places(out, text)


@pytest.mark.model
def test_a_part_of_a_long_sentence_is_found_in_translation(tmp_path):
    long = document([f"{ENGLISH[4][1:-1]}; {ENGLISH[5][:-1]}, and {ENGLISH[2]} {ENGLISH[0]}"])
    publish(tmp_path, Outcome(pair("one"), align(long, document(["Nothing."]))))
    assert places(tmp_path, "Le port était fermé aux navires étrangers") == [
        (None, 0, 0, "similar")
    ]


@pytest.mark.model
@pytest.mark.parametrize("language", ["kabyle", "manx"])
def test_in_a_language_that_the_model_lacks_only_like_spelling_counts(language, shared, tmp_path):
    lines = (shared / f"gold/train/unknown/{language}.src.txt").read_text("utf-8").splitlines()
    there, absent = lines[:50], lines[70:76]
    publish(tmp_path, Outcome(pair("one"), align(document(there), document(["Nothing."]))))
    assert not any(places(tmp_path, text) for text in absent)
    words = (longest := max(there, key=len)).split()
    revised = " ".join(word for number, word in enumerate(words) if number % 8 != 3)
    assert [place[1] for place in places(tmp_path, revised)] == [there.index(longest)]


@pytest.mark.model
@pytest.mark.usefixtures("crew")
def test_a_shallow_runs_index_is_not_searched(heap, tmp_path, monkeypatch):
    text = "Un fleuve ne connaît pas les heures"
    expected = aligner.find(discover(heap, tmp_path / "default"), text)
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(depth, "_LEAST_LAYERS", 1)
        shallow = discover(heap, tmp_path / "fast", preset="fast")
    assert shallow.run.recipe["model"]["layers"] < 6
    similar = pl.col("match") != "linked"
    assert aligner.find(shallow, text).filter(similar).equals(expected.filter(similar))


@pytest.mark.model
def test_an_older_releases_index_is_not_searched(heap, tmp_path, monkeypatch):
    text = "Un fleuve ne connaît pas les heures"
    expected = aligner.find(discover(heap, tmp_path / "today"), text)
    vectors = indexed.sentence_vectors
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr("aligner.settings.recipe.METHOD_VERSION", 3)
        earlier_release.setattr(indexed, "sentence_vectors", lambda *own: vectors(*own)[:, ::-1])
        older = discover(heap, tmp_path / "older")
    assert len(expected) and aligner.find(older, text).equals(expected)


@pytest.mark.model
def test_the_command_prints_text_tsv_and_json_lines(out, capsys, monkeypatch):
    def printed(*arguments):
        assert main(["find", str(out), *arguments]) == 0
        return capsys.readouterr()

    text, message = printed("fremde", "Schiffe", "--limit", "1")
    assert text == f"orchard/de, 3.2 (verbatim, 1.00)\n    {GERMAN[5]}\n"
    assert "more places" in message
    assert f"\t'{GERMAN[5]}\n" in printed("Hafen", "--format", "tsv").out
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("für fremde".encode())))
    lines = printed("-", "--format", "jsonl").out.splitlines()
    assert json.loads(lines[0])["text"] == GERMAN[5]
    assert printed("steam engine") == ("", "aligner: The text was not found.\n")


@pytest.mark.model
@pytest.mark.usefixtures("crew")
def test_a_discovered_edition_is_searched_and_mapped_as_it_changes(heap, tmp_path):
    def found():
        results = discover(heap, tmp_path / "out", allow_loss=True)
        aligner.write_report(results, tmp_path / "site")
        return set(aligner.find(results, "Un fleuve ne connaît pas les heures")["document"])

    assert found() == {"lecture.fr.txt", "letter.en.txt", "clocks.de.txt", "clocks.en.txt"}
    assert "lecture.fr.txt" in (tmp_path / "site/clocks.de.txt--clocks.en.txt.html").read_text(
        "utf-8"
    )
    (heap / "letter.en.txt").unlink()
    (heap / "clocks.de.txt").write_bytes(b"%PDF-damaged")
    assert found() == {"lecture.fr.txt", "clocks.de.txt", "clocks.en.txt"}
    assert not (tmp_path / "site/map/letter.en.txt.html").exists()


@pytest.mark.model
def test_an_output_on_s3(s3_endpoint):
    assert places(edition("s3://edition/out"), "fremde Schiffe")[0] == ("de", 5, 5, "verbatim")


@pytest.mark.parametrize(
    ("text", "message"),
    [(" … ", "nothing to find"), ("It rains. " * 101, "limit of 100")],
    ids=["none", "long"],
)
def test_a_wrong_text_is_refused_before_anything_is_loaded(tmp_path, text, message):
    with pytest.raises(aligner.UsageError, match=message):
        aligner.find(tmp_path, text)
