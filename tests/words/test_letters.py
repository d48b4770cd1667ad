"""Words within one language, which need no encoder."""

import random
import tracemalloc

import numpy as np
import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from aligner.core.alignment import Link
from aligner.text.scripts import UNSPACED
from aligner.words.compare import compare_words
from aligner.words.cutting import cut_words
from aligner.words.kinds.negation import find_negations
from aligner.words.kinds.negators import NEGATORS, negators
from aligner.words.kinds.numerals import composed, digit_readings, numerals_of
from aligner.words.kinds.orthography import spelling_key
from aligner.words.pair import WordPair
from aligner.words.scanning import numbered_words, word_edges
from tests.words.helpers import assert_consistent, by_letters, kinds, text_of, word_links

REWORDED = {"words_added", "words_dropped"}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don't pay 1,000.50 to-day!", "Don't pay 1,000.50 to - day !"),
        ("l’homme n'a qu'une", "l’ homme n'a qu' une"),
        ("我买了3本书。", "我 买 了 3 本 书 。"),
        ("３０日", "３０ 日"),
        ("मैं नहीं जाऊँगा।", "मैं नहीं जाऊँगा ।"),
        ("ไม่ดี", "ไ ม่ ดี"),
    ],
)
def test_cutting(text, words):
    assert cut_words([text], None).forms == words.split()


@pytest.mark.parametrize(
    ("language", "old", "new"),
    [
        (
            "de",
            "Die Thür ist zu, und das Thier seyn Eigenthum.",
            "Die Tür ist zu und das Tier sein Eigentum!",
        ),
        ("de", "Er weiß, daß die Concurrenz regirt.", "Er weiss, dass die Konkurrenz regiert."),
        ("en", "I shall shew you the colour to-day.", "I shall show you the color today."),
        ("en", "We do not want any thing.", "We don't want anything."),
        (
            "en",
            "He stayed thirty days & paid 1,000 marks.",
            "He stayed 30 days and paid 1000 marks.",
        ),
        ("fr", "Il étoit avec ses enfans et le roy.", "Il était avec ses enfants et le roi."),
        ("ru", "Онъ ѣхалъ въ Россію.", "Он ехал в Россию."),
        ("la", "Vt caelum uidit, iam venit.", "Ut celum vidit jam uenit."),
        ("zh", "他来了，我们走吧。", "他来了。我们走吧！"),
    ],
)
def test_spelling_alone(language, old, new):
    (link,), wording, _ = by_letters([old], [new], language)
    assert kinds(link) == {"spelling_only"}
    assert 0 < link.change <= 0.01
    assert not any(words.difference.any() for words in wording)


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", "then/than of/off to/too hat/hate four/for"),
        ("en", "later/latter filled/filed desert/dessert"),
        ("de", "schon/schön wurde/würde das/dass wider/wieder Stadt/Staat Meer/mehr den/denn"),
        ("fr", "ou/où a/à parle/parlé mois/mais poison/poisson"),
        ("ru", "мой/мои небо/нёбом"),
        ("vi", "ma/má"),
    ],
)
def test_another_word_is_no_spelling(language, words):
    for couple in words.split():
        first, second = (spelling_key(word, language) for word in couple.split("/"))
        assert first != second, couple


def test_a_habit_of_spelling_is_learnt_from_the_pair():
    stems = ["ta{}ura", "mo{}ine", "pe{}ola", "ri{}ame", "su{}eto"]
    old, new = ([f"lo {stem.format(c)} dala mi noso" for stem in stems] for c in ("qh", "k"))
    assert all(kinds(link) == {"spelling_only"} for link in by_letters(old, new).links)
    assert kinds(by_letters(old[:1], new[:1]).links[0]) == REWORDED


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("We saw the old house.", "We saw the old house.", set()),
        ("We ſaw the  old houſe.", "We saw the old house.", set()),
        ("We saw the house.", "We saw the very old house.", {"words_added"}),
        ("It was very very cold.", "It was very cold.", {"words_dropped"}),
        ("The dog bit the man.", "The man bit the dog.", set()),
        ("It cost $5 in the end.", "It cost €5 in the end.", REWORDED),
        ("We waited thirty days for it.", "We waited 31 days for it.", {"number_changed"}),
        ("Call 12345678901234567890 now.", "Call 12345678901234567891 now.", {"number_changed"}),
        ("We met both men there.", "We met two men there.", REWORDED),
        ("We met Clerval in the town.", "We met Walton in the town.", {"name_changed"}),
        ("I did not see the house.", "I did see the house.", {"negation_changed"}),
        (
            "That is quite possible now.",
            "That is quite impossible now.",
            {"negation_changed", "words_dropped"},
        ),
        ("I had not seen the house.", "I had never seen the house.", REWORDED),
        ("We left the town, as he did not come.", "We left the town.", {"words_dropped"}),
    ],
)
def test_kinds(old, new, expected):
    (link,) = by_letters([old], [new], "en").links
    assert kinds(link) == expected
    assert (link.change == 0) == (old.replace("ſ", "s").split() == new.split())


@pytest.mark.parametrize(
    ("language", "text", "count"),
    [
        ("fr", "Il n'est pas là, il n' a rien et il n’ entend point.", 3),
        ("en", "I don't go, she can 't and he won ' t.", 3),
    ],
)
def test_negations_are_counted(language, text, count):
    pair = WordPair([text_of([side], language) for side in (text, "1")], [Link((0,), (0,))])
    assert find_negations(pair, np.zeros(len(pair))).counts(pair)[0] == count


def test_two_languages_are_not_judged_by_their_letters():
    links, wording, _ = by_letters(
        ["Es regnet seit Tagen.", "1848"], ["It has rained for days.", "1848"]
    )
    assert wording is None
    assert [(link.change, link.words_added) for link in links] == [(None, None), (0, None)]


@pytest.mark.parametrize(
    ("language", "words", "value"),
    [
        ("en", "two hundred and five thousand", 205_000),
        ("en", "five and twenty", 25),
        ("de", "dreihundertvierundzwanzig", 324),
        ("fr", "quatre vingt dix sept", 97),
        ("es", "treinta y dos", 32),
        ("ru", "двух тысяч сорока", 2040),
        ("tr", "iki yüz otuz", 230),
        ("zh", "三万五千", 35_000),
        ("th", "สามสิบ", 30),
    ],
)
def test_numbers_in_words(language, words, value):
    assert composed(numerals_of((language,)).parts(words.replace(" ", ""))) == [value]


@pytest.mark.parametrize(
    ("digits", "values"),
    [
        ("1,000", (1000,)),
        ("1.000", (1000,)),
        ("1'000'000", (10**6,)),
        ("1.234,5", (1234.5,)),
        ("٣٠", (30,)),
        ("३०", (30,)),
        ("3rd", (3,)),
        ("3.4.2020", (3, 4, 2020)),
    ],
)
def test_numbers_in_digits(digits, values):
    assert digit_readings(digits) == [values]


@pytest.mark.parametrize("language", NEGATORS)
def test_each_language_has_patterns_that_compile_and_match_nothing_empty(language):
    assert not negators((language,)).pattern.search(" , . ")


_PIECES = [
    *"aſﬁ\xad\u200bİ1٣²,.'-   书三é\u0301€_\ufffd😀",
    "aͤ",
    "ม่",
    "IV",
    " not ",
    " two ",
    " and ",
]
_SENTENCES = st.lists(st.sampled_from(_PIECES), max_size=12).map(
    lambda parts: "so " + "".join(parts)
)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.tuples(_SENTENCES, _SENTENCES), min_size=1, max_size=3))
def test_any_text_gives_consistent_words(beads):
    texts = [text_of(side, "en") for side in zip(*beads, strict=True)]
    links = [Link((n,), (n,)) for n in range(len(beads))]
    links, wording, _ = compare_words(*texts, links, None)
    if wording:
        assert_consistent([text.document for text in texts], links, wording)


_WORD = regex.compile(
    r"\d+(?:[.,'’٫٬]\d+)+|L+(?:['’](?:L{1,2}(?!L)|(?=L)))*|\S\p{M}*".replace(
        "L", rf"[\w--[_{UNSPACED}]]"
    ),
    regex.VERSION1,
)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*_PIECES, *"’\n\ud800", "ab"]), max_size=20).map("".join))
def test_the_scanner_finds_and_numbers_the_words_of_the_pattern(text):
    forms, places = numbered_words(text, *word_edges(text))
    assert [forms[place] for place in places] == _WORD.findall(text)
    assert len(set(forms)) == len(forms)


def test_an_enormous_link_is_followed_past_an_insertion_in_little_memory():
    rng = random.Random(0)
    words = ["".join(rng.choices("bdgklmrsaeio", k=7)) for _ in range(6100)]
    old = words[:6000]
    new = old[:1000] + words[6000:] + old[1000:]
    texts = [
        text_of([" ".join(side[n : n + 100]) for n in range(0, len(side), 100)])
        for side in (old, new)
    ]
    link = Link(*(tuple(range(len(text.folded))) for text in texts))
    by_letters(["warm up"], ["warm up now"])
    tracemalloc.start()
    source, target = compare_words(*texts, [link], None).wording
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert word_links(source) == {(n, n + 100 * (n >= 1000)) for n in range(6000)}
    assert target.marked.sum() == 100
    # One grid of all words against all would take 146 MB.
    assert peak < 40e6
