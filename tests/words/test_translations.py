"""Words across languages, on the real encoders."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import aligner
from aligner.core.alignment import Link
from aligner.pipeline.pair import align_around
from aligner.pipeline.resolve import resolve
from aligner.pipeline.texts import texts_of
from aligner.pipeline.words import with_words
from aligner.scorers.local import LocalScorers
from aligner.settings.loading import load_settings
from aligner.tables.kinds import REWRITTEN
from aligner.text.documents import from_sentences
from tests.words.helpers import assert_consistent, kinds, marked, word_links

pytestmark = pytest.mark.model

DATA = Path(__file__).parents[2] / "data"
ENCODERS = [{}, {"preset": "fast"}, {"scorer": "minilm"}]
PLAIN = {"number_changed", "name_changed", "negation_changed"}


@pytest.fixture(scope="module")
def linked():
    """Sentence for sentence, whatever the decoder would say."""
    scorers = LocalScorers(load_settings({}).runtime)

    def align(source, target, links=None, **settings):
        documents = [from_sentences([s] if isinstance(s, str) else s) for s in (source, target)]
        links = links or [Link((n,), (n,), corrected=True) for n in range(len(documents[0]))]
        return align_around(*documents, resolve(load_settings(settings).recipe), scorers, links)

    return align


def partners_of(aligned, word):
    source, target = aligned.wording
    return [
        aligned.target.text[target.start[j] : target.end[j]]
        for i, j in sorted(word_links(source))
        if aligned.source.text[source.start[i] : source.end[i]] == word
    ]


def test_words_without_a_counterpart_are_spans_of_the_editions_own_text():
    german = "Der alte Hund ſchlaͤft ſeit Stunden vor dem Ofen, waͤhrend die Nachbarn ſtreiten."
    english = "The old dog has been sleeping for hours in front of the stove."
    (link,) = aligner.align([german], [english]).links
    (faithful,) = aligner.align([german], [f"{english[:-1]} while the neighbours quarrel."]).links
    marked = " ".join(german[start:end] for start, end in link.source_only)
    assert marked == "waͤhrend die Nachbarn ſtreiten"
    assert faithful.source_only == ()
    assert link.change > faithful.change > 0
    assert kinds(link) == {"words_dropped"}


def test_a_clause_without_a_counterpart_is_marked():
    german = "Der alte Hund ſchlaͤft ſeit Stunden vor dem Ofen und traͤumt von Kaninchen."
    english = "The old dog has been sleeping for hours in front of the stove."
    (link,) = aligner.align([german], [english]).links
    (faithful,) = aligner.align([german], [f"{english[:-1]} and dreams of rabbits."]).links
    marked = " ".join(german[start:end] for start, end in link.source_only)
    assert marked.endswith("Kaninchen")
    assert "Hund" not in marked
    assert faithful.source_only == ()
    assert link.change > faithful.change > 0


@pytest.mark.parametrize("settings", ENCODERS)
def test_the_sample_edition_is_consistent_and_mirrored(settings):
    files = DATA / "clocks.de.txt", DATA / "clocks.en.txt"
    aligned, mirror = (aligner.align(*s, split="lines", **settings) for s in (files, files[::-1]))
    assert_consistent((aligned.source, aligned.target), aligned.links, aligned.wording)
    assert aligned.wording == mirror.wording[::-1]
    assert {link.mirrored() for link in mirror.links} == set(aligned.links)
    assert np.median([link.change for link in aligned.links if link.matched]) < 0.05


@pytest.mark.parametrize("settings", ENCODERS[:2])
def test_speakers_in_capitals_are_not_rewritten(linked, settings):
    english = ["SECOND WITCH", "FIRST MURDERER", "OLD MAN", "DOCTOR", "MESSENGER", "ALL", "ACT V"]
    german = [
        "ZWEITE HEXE.",
        "ERSTER MÖRDER.",
        "ALTER MANN.",
        "ARZT.",
        "BOTE.",
        "ALLE.",
        "FÜNFTER AUFZUG",
    ]
    english += [
        "When shall we three meet again?",
        "There is blood on your face.",
        "What is the news?",
    ]
    german += [
        "Wann treffen wir drei uns wieder?",
        "Es ist Blut auf deinem Gesicht.",
        "Was gibt es Neues?",
    ]
    assert max(link.change for link in linked(english, german, **settings).links) < REWRITTEN
    assert linked(english[0], german[0], **settings).links[0].change < REWRITTEN


def test_partners_cross_and_join(linked):
    aligned = linked(
        "She has read the railway timetable.", "Sie hat den Eisenbahnfahrplan gelesen."
    )
    assert partners_of(aligned, "read") == ["gelesen"]
    assert (
        partners_of(aligned, "railway")
        == partners_of(aligned, "timetable")
        == ["Eisenbahnfahrplan"]
    )


def test_scripts_without_spaces(linked):
    english = "I bought three books in Beijing yesterday."
    aligned = linked(english, "我昨天在北京买了三本书，然后去公园散步。")
    assert partners_of(aligned, "Beijing") == ["北", "京"]
    assert "公园" in marked(aligned.target, aligned.links[0].target_only)
    assert "北京" not in marked(aligned.target, aligned.links[0].target_only)
    assert partners_of(linked("I like this restaurant.", "ฉันชอบร้านอาหารนี้"), "like") == ["ชอบ"]


@pytest.mark.parametrize(
    ("source", "target", "kind"),
    [
        ("30 дней", "60 days", "number_changed"),
        ("Срок составляет 30 дней.", "The term is thirty days.", None),
        (
            "Er blieb dreißig Tage und zahlte 1.000 Mark.",
            "He stayed 30 days and paid 1,000 marks.",
            None,
        ),
        ("Er blieb dreißig Tage.", "He stayed forty days.", "number_changed"),
        ("Il a vendu quatre-vingt-dix chevaux.", "He sold ninety horses.", None),
        ("Er kam um halb zehn nach Hause.", "He came home at half past nine.", None),
        ("Er kam um halb zehn nach Hause.", "He came home at half past six.", "number_changed"),
        ("Der Streit ist ein halbes Jahr alt.", "The quarrel is six months old.", None),
        ("Gestern kaufte er sieben Pferde.", "Yesterday he bought horses.", "number_changed"),
        ("Dann kam der dritte.", "Then came the third one.", None),
        ("Ein Mann kam ins Haus.", "A man came into the house.", None),
        ("بقي ٣٠ يوما في المدينة.", "He stayed 30 days in the city.", None),
        ("بقي خمسة وعشرون رجلا في المدينة.", "Twenty-five men stayed in the city.", None),
        ("我买了三本书。", "I bought five books.", "number_changed"),
        (
            "Gestern kam Peter aus Hamburg zurück.",
            "Yesterday Michael came back from Hamburg.",
            "name_changed",
        ),
        ("Gestern kam Peter aus München zurück.", "Yesterday Peter came back from Munich.", None),
        ("Gestern hat der Bundesrat getagt.", "Yesterday the Federal Council met.", None),
        ("Gestern kam Peter Wagner.", "Yesterday Michael Foster came.", "name_changed"),
        ("Вчера Иван вернулся из Москвы.", "Yesterday Ivan came back from Moscow.", None),
        ("Ich habe das Buch nicht gelesen.", "I have read the book.", "negation_changed"),
        ("Ich habe das Buch nicht gelesen.", "I haven't read the book.", None),
        ("Das ist unmöglich.", "That is not possible.", None),
        ("Je n'ai pas lu ce livre.", "I have read this book.", "negation_changed"),
        ("Il n'a que trois livres.", "He has only three books.", None),
        ("Bu kitabı dün okumadım.", "I read this book yesterday.", "negation_changed"),
        ("Tu knihu jsem včera nečetl.", "I read the book yesterday.", "negation_changed"),
        ("私は昨日その本を読みませんでした。", "I read the book yesterday.", "negation_changed"),
        ("ฉันไม่ชอบกินข้าวที่ร้านนี้", "I do not like eating at this restaurant.", None),
    ],
)
def test_plain_kinds(linked, source, target, kind):
    (link,) = linked(source, target).links
    assert link.change is not None
    assert kinds(link) & PLAIN == {kind} - {None}


def test_a_synonym_differs_less_than_a_new_word(linked):
    aligned = linked("We saw a big house there.", "We saw a large house there yesterday.")
    we, _, _, large, _, _, yesterday, _ = aligned.wording[1].difference
    assert 0 == we < large < yesterday


def test_words_follow_an_editors_links_past_blank_cells(linked):
    links = [
        Link((0,), (), corrected=True),
        Link((2,), (1,), corrected=True),
        Link((), (0,), corrected=True),
    ]
    aligned = linked(
        ["Der Hund schläft.", "", "Es regnet."], ["The dog sleeps.", "It rains."], links
    )
    assert partners_of(aligned, "Hund") == []
    assert partners_of(aligned, "regnet") == ["rains"]
    assert aligned.wording[0].difference[:4].tolist() == [1] * 4


@pytest.mark.parametrize(
    "changed",
    [
        [],
        [("We saw a big house there.", "We never saw a large house there.")],
        [("Der alte Hund schläft den ganzen Tag.", "The old dog sleeps all day long.")] * 9,
    ],
)
def test_identical_sentences_need_no_tokens(changed):
    same = ["It was not 30 days to Paris.", "ฉันชอบร้านอาหารนี้"]
    documents = [from_sentences([*same, *(bead[side] for bead in changed)]) for side in (0, 1)]
    settings = load_settings({})
    recipe, texts = resolve(settings.recipe), []
    for text in texts_of(*documents, recipe, LocalScorers(settings.runtime)):
        rest = text.encodings.split(len(same))[1]
        offsets = np.append([0] * len(same), rest.offsets)
        texts.append(text._replace(encodings=replace(rest, offsets=offsets)))
    links = [Link((n,), (n,)) for n in range(len(documents[0]))]
    links, wording, *_ = with_words(*texts, links, recipe)
    assert_consistent(documents, links, wording)
    assert [(link.change, kinds(link)) for link in links[:2]] == [(0, set())] * 2
    assert all(link.change > 0 for link in links[2:])
    count = np.count_nonzero(wording[0].start < documents[0].sentences[1].end)
    for words in wording:
        assert words.partners[:count].tolist() == list(range(count))
        assert not words.difference[:count].any()


def test_a_language_that_the_encoder_lacks_is_measured_only_against_itself(linked):
    coptic = ["ϩⲛ ⲧⲉϩⲟⲩⲉⲓⲧⲉ ⲛⲉϥϣⲟⲟⲡ ⲛϭⲓ ⲡϣⲁϫⲉ.", "ⲁⲩⲱ ⲡϣⲁϫⲉ ⲛⲉϥϣⲟⲟⲡ ⲛⲛⲁϩⲣⲙ ⲡⲛⲟⲩⲧⲉ."]
    aligned = linked(coptic, ["In the beginning was the Word.", "And the Word was with God."])
    assert aligned.wording is None
    assert [(link.change, link.number_changed) for link in aligned.links] == [(None, None)] * 2
    revised = linked(coptic, [coptic[0], coptic[1].replace("ⲡϣⲁϫⲉ", "ⲡⲟⲩⲟⲉⲓⲛ")])
    assert marked(revised.target, revised.links[1].target_only) == "ⲡⲟⲩⲟⲉⲓⲛ"


def test_another_decoder_compares_one_language_and_leaves_two_alone():
    english = ["The old dog sleeps by the stove.", "It has rained for days."]
    german = ["Der alte Hund schläft am Ofen.", "Es regnet seit Tagen."]
    assert aligner.align(english, german, decoder="follow").wording is None
    revised = aligner.align(english, [english[0], "It has not rained for days."], decoder="follow")
    assert [kinds(link) for link in revised.links] == [set(), {"negation_changed"}]


def test_sentences_without_words_or_links(linked):
    assert linked("* * *", "***").links[0].spelling_only
    aligned = aligner.align(["Der Ofen ist kalt."], ["Tariffs rose in May."])
    assert all(words.marked.all() and not len(words.partners) for words in aligned.wording)
