import random

import pytest
from lxml import etree

from aligner.api.align import align
from aligner.api.export import write_export
from aligner.api.results import read_results
from aligner.api.run import run
from aligner.core.errors import InputError
from aligner.corrections.file import append
from aligner.corrections.mending import mend_document
from aligner.corrections.placement import anchor, place
from aligner.evaluation.mended_gold import read_mended_gold
from aligner.tables.collation import sentences_digest
from aligner.text.documents import from_sentences
from tests.corrections.helpers import decision, quote
from tests.store.helpers import TEI, night, write
from tests.tables.helpers import document

TEXTS = ["Sie saß im Flügel B. Niemand hatte Zeit.", "Dann kam Nr.", "Sieben herein.", "¶Ende."]
MENDED = ["Sie saß im Flügel B.", "Niemand hatte Zeit.", "Dann kam Nr. Sieben herein.", "Ende."]
OTHER = document(["She sat in wing B.", "Nobody had time.", "Then came No. Seven.", "The end."])
CUT = decision("cut", (quote(MENDED, [0, 1]),))
JOIN = decision("join", (quote([*TEXTS[:3], "Ende."], [1, 2]),))


def states(corrections, texts=TEXTS):
    mended = mend_document(document(texts), corrections)
    return mended.texts, [(one.state, one.source) for one in place(corrections, mended, OTHER)]


def test_cuts_and_joins_are_made_and_withdrawn():
    assert states([CUT, JOIN]) == (MENDED, [("applied", (0, 1)), ("applied", (2,))])
    assert states([CUT, decision("withdraw", replaces=[CUT])]) == (document(TEXTS).texts, [])


def test_they_outlast_edits_but_not_of_their_own_place():
    edited = ["Ein Vorwort.", TEXTS[0].replace("saß", "sass"), *TEXTS[1:]]
    assert states([CUT], edited)[1] == [("applied", (1, 2))]
    edited[1] = TEXTS[0].replace("B. Niemand", "B, und keiner")
    assert states([CUT], edited) == (document(edited).texts, [("lost", ())])


def test_a_cut_and_a_join_in_one_place_conflict_and_paragraphs_are_not_joined():
    rival = decision("join", CUT.source)
    assert states([CUT, rival]) == (document(TEXTS).texts, [("conflict", (0,))] * 2)
    _, (warning,) = anchor([decision("join", "Sieben herein.\nEnde.")], document(TEXTS), OTHER)
    assert "not applied: its sentences stand in two paragraphs" in warning


@pytest.mark.parametrize("seed", range(20))
def test_any_cuts_and_joins_give_the_sentences_that_were_asked_for(seed):
    rng = random.Random(seed)
    odd = ["ﬁ", "e\u0301", "…", "𠮷", "ſ"]
    words = [f"{rng.choice(odd)}{n}{rng.choice('aﬂ½')}" for n in range(40)]

    def sentences(ends):
        return [" ".join(words[a:b]) for a, b in zip([0, *ends], [*ends, 40], strict=True)]

    had, wanted = (sorted(rng.sample(range(1, 40), 12)) for _ in range(2))
    mends = [
        decision("cut" if n in wanted else "join", (quote(words, [n - 1, n]),))
        for n in {*had} ^ {*wanted}
    ]
    mended = mend_document(document(sentences(had)), mends)
    assert mended.texts == sentences(wanted) and mend_document(mended, mends) == mended


def test_blank_cells_keep_their_numbers_and_join_no_link():
    source = from_sentences(["Eins; zwei.", "", "Drei."])
    corrections = [decision("cut", "Eins;\nzwei."), decision("link", "zwei.\nDrei.", "The end.")]
    mended = mend_document(source, corrections)
    assert mended.texts == ["Eins;", "zwei.", "", "Drei."]
    assert [link[:2] for link in anchor(corrections, mended, OTHER)[0]] == [((1, 3), (3,))]


@pytest.mark.parametrize(
    ("mends", "gold", "expected"),
    [
        ([CUT], "[0]:[0,1] [1,2]:[2] [3]:[3]", "[0,1]:[0,1] [2,3]:[2] [4]:[3]"),
        ([JOIN], "[0]:[0] [1]:[1] [2]:[2] [3]:[]", "[0]:[0] [1]:[1,2] [2]:[]"),
        ([CUT, JOIN], "[0]:[] [3]:[3]", "[0]:[] [1]:[] [3]:[3]"),
        # As exported from a run that had the mend.
        ([CUT], "[0]:[0] [1]:[1] [2,3]:[2] [4]:[3]", "[0]:[0] [1]:[1] [2,3]:[2] [4]:[3]"),
        ([JOIN], "[0]:[0,1] [1]:[2] [2]:[3]", "[0]:[0,1] [1]:[2] [2]:[3]"),
        # Either way there are four sentences.
        ([CUT, JOIN], "[0]:[0] [1]:[1] [2]:[2] [3]:[3]", "[0]:[0] [1]:[1] [2]:[2] [3]:[3]"),
        ([CUT, JOIN], "[0]:[0,1] [1,2]:[2] [3]:[3]", "[0,1]:[0,1] [2]:[2] [3]:[3]"),
    ],
)
def test_gold_keeps_its_text(mends, gold, expected):
    read, data = document(TEXTS), gold.replace(" ", "\n").encode()
    links = read_mended_gold(data, "p.gold", (read, OTHER), mends)
    beads = [f"{list(link.source)}:{list(link.target)}".replace(" ", "") for link in links]
    assert " ".join(beads) == expected


def test_gold_that_was_exported_between_two_mends_is_refused():
    read, after_the_join = document(TEXTS), b"[0]:[0,1]\n[1]:[2]\n[2]:[3]"
    with pytest.raises(InputError, match=r"p\.gold .* before the latest cuts or joins"):
        read_mended_gold(after_the_join, "p.gold", (read, OTHER), [JOIN, CUT])


@pytest.mark.parametrize("made", [0, 2, 4])
@pytest.mark.parametrize("seed", range(5))
def test_gold_exported_after_as_many_cuts_as_joins_keeps_its_text(made, seed):
    rng = random.Random(seed)
    right = [f"Sentence {n}{' goes on' * rng.randrange(12)}." for n in range(30)]
    texts, mends = list(right), []
    for cut, join in ((26, 18), (10, 3)):
        halves = right[join].split(" ", 1)
        texts[cut : cut + 2], texts[join : join + 1] = [" ".join(right[cut : cut + 2])], halves
        mends += (
            decision("cut", "\n".join(right[cut : cut + 2])),
            decision("join", "\n".join(halves)),
        )
    sides = document(texts), document(right)
    then, beads = mend_document(sides[0], mends[:made]).sentences, {}
    for j, theirs in enumerate(sides[1].sentences):
        ours = [
            i for i, own in enumerate(then) if own.start < theirs.end and theirs.start < own.end
        ]
        beads.setdefault(str(ours), []).append(j)
    data = "\n".join(f"{source}:{target}" for source, target in beads.items()).encode()
    gold = read_mended_gold(data, "p.gold", sides, mends)
    assert all(link.source == link.target for link in gold)


@pytest.fixture
def mended_edition(tmp_path):
    """The version b stands in two pairs and a collation, and is cut in one pair."""
    body = '<pb n="7"/>Sie saß <hi>im Flügel B. <pb n="8"/>Niemand</hi> hatte Zeit. Ende.'
    texts = {"w/a.txt": "Wing B. The end.", "w/b.xml": TEI.format(body), "w/c.txt": "Fin."}
    corpus = write(tmp_path / "corpus", texts | {"w/d.txt": "Fine."})
    cut = decision("cut", target="Sie saß im Flügel B.\nNiemand hatte Zeit.")
    append(f"{corpus}/w/w--a--b.corrections.A.jsonl", [cut])
    run(corpus, tmp_path / "out", pairing="sequence")
    return corpus, tmp_path / "out", cut


def sentences_of_b(out):
    table = read_results(out).sentences.filter(file="b.xml").sort("pair", "sentence")
    return table.select("text", "ref").collect().rows()


def test_a_version_is_cut_and_cited_alike_in_all_its_pairs(mended_edition):
    corpus, out, cut = mended_edition
    whole = [("Sie saß im Flügel B.", "p. 7"), ("Niemand hatte Zeit.", "p. 8"), ("Ende.", "p. 8")]
    assert sentences_of_b(out) == whole * 2
    results = read_results(out)
    assert set(results.synopsis.collect()["version"]) == set("abcd")
    b = results.alignment("w--b--c").source
    assert [b.text[slice(*span)] for s in b.sentences for span in s.emphasis] == [
        "im Flügel B.",
        "Niemand",
    ]
    bridges = [one for one in results.bridges(["w"])("w") if one.source_version == "b"]
    assert {one.source_digest for one in bridges} == {sentences_digest(b)}

    append(f"{corpus}/w/w--b--c.corrections.B.jsonl", [decision("withdraw", replaces=[cut])])
    assert night(corpus, out, "--pairing", "sequence") == 0
    assert len(sentences_of_b(out)) == 4


def test_anchors_in_the_edition_follow_a_cut(mended_edition, tmp_path):
    write_export(mended_edition[1], tmp_path / "export", format="tei-anchors")
    tree = etree.parse(next((tmp_path / "export").rglob("b.xml")))
    assert len(tree.findall(".//{*}anchor")) == 6


@pytest.mark.model
def test_mended_sentences_are_aligned_with_their_words(tmp_path):
    write(tmp_path, {"de.txt": " ".join(TEXTS[:3]), "en.txt": " ".join(OTHER.texts[:3])})
    assert len(align(tmp_path / "de.txt", tmp_path / "en.txt").source) == 2
    append(f"{tmp_path}/de--en.corrections.A.jsonl", [CUT, decision("cut", target="B.\nNobody")])
    aligned = align(tmp_path / "de.txt", tmp_path / "en.txt")
    assert [aligned.texts(link)[0] for link in aligned.links if link.matched] == MENDED[:3]
    (word,) = aligned.words.filter(text="Niemand").to_dicts()
    assert word["sentence"] == 1
    assert [aligned.target.text[one["start"] : one["end"]] for one in word["partners"]] == [
        "Nobody"
    ]
