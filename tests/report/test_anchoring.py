"""Quotes are made by the page's own script, in a browser, and found again by `anchor`."""

import random
import string

import msgspec
import pytest

from aligner.core.correction import Correction, Quote
from aligner.corrections.placement import anchor
from aligner.report.templating import STATIC
from tests.report.helpers import correction
from tests.tables.helpers import document

SEEDS = range(25)
OTHER = document(["The counterpart."])


@pytest.fixture(scope="module")
def quote(browser):
    """For each list of indices, a correction that links those sentences to OTHER's one."""
    page = browser.new_page()
    page.add_script_tag(path=STATIC / "quote.js")

    def quote(sentences, *links):
        script = "([texts, links]) => JSON.stringify(links.map(l => new Quoter(texts).quotes(l)))"
        made = page.evaluate(script, [sentences, [list(link) for link in links]])
        quotes = msgspec.json.decode(made, type=list[tuple[Quote, ...]])
        return [Correction(one, (Quote(text=OTHER.texts[0]),)) for one in quotes]

    return quote


def found(made, sentences):
    """The sentences that it is applied to; if none, it must have been reported."""
    links, warnings = anchor([made], document(sentences), OTHER)
    assert links or "not applied" in warnings[0]
    return links[0].source if links else None


def sentence(rng):
    words = ("".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, 8))) for _ in range(20))
    return " ".join(list(words)[: rng.randint(5, 14)]).capitalize() + "."


def prose(rng, size=30):
    """With exact repeats and with formulas that differ in a number. No two repeats adjoin."""
    refrain = sentence(rng)
    stock = [lambda n: "Yes.", lambda n: refrain, lambda n: f"Section {n} applies to this case."]
    return [rng.choice(stock)(n) if n % 2 else sentence(rng) for n in range(size)]


def misspell(rng, text):
    at = rng.randrange(len(text) - 1)
    return text[:at] + rng.choice(["é", "", "é" + text[at]]) + text[at + 1 :]


@pytest.mark.parametrize("seed", SEEDS)
def test_survives_insertions_directly_above_or_below_and_copies_elsewhere(quote, seed):
    rng = random.Random(seed)
    old = prose(rng)
    for index, made in enumerate(quote(old, *([n] for n in range(len(old))))):
        new = [sentence(rng), old[index], sentence(rng)] if seed % 2 else [sentence(rng)]
        at = rng.choice([index, index + 1, rng.randrange(len(old))])
        assert found(made, old[:at] + new + old[at:]) == (index + len(new) * (at <= index),)


@pytest.mark.parametrize("seed", SEEDS)
def test_survives_a_small_edit_of_its_own_text(quote, seed):
    rng = random.Random(seed)
    old = prose(rng)
    for index, made in enumerate(quote(old, *([n] for n in range(len(old))))):
        assert found(made, [*old[:index], misspell(rng, old[index]), *old[index + 1 :]]) == (index,)


@pytest.mark.parametrize("seed", SEEDS)
def test_survives_a_respelling_of_every_sentence_with_an_insertion_above(quote, seed):
    rng = random.Random(seed)
    old = [sentence(rng) for _ in range(20)]
    new = [misspell(rng, text) for text in old]
    index = rng.randrange(18)
    [made] = quote(old, [index, index + 1])
    assert found(made, [*new[:index], sentence(rng), *new[index:]]) == (index + 1, index + 2)


@pytest.mark.parametrize("seed", SEEDS)
def test_is_never_applied_elsewhere_when_its_text_is_deleted(quote, seed):
    rng = random.Random(seed)
    old = prose(rng) if seed % 3 else [f"This is sentence {n} of the text." for n in range(30)]
    for index, made in enumerate(quote(old, *([n] for n in range(len(old))))):
        assert found(made, old[:index] + old[index + 1 :]) is None
        assert found(made, old[: max(index - 2, 0)] + old[index + 3 :]) is None


@pytest.mark.parametrize("seed", SEEDS)
def test_is_in_its_place_or_reported_after_any_changes(quote, seed):
    rng = random.Random(seed)
    old = prose(rng)
    new = []
    for index, text in enumerate(old):
        new += [(None, sentence(rng))] * (rng.random() < 0.15)
        new += [(index, misspell(rng, text) if rng.random() < 0.3 else text)] * (rng.random() < 0.9)
    origins, texts = zip(*new, strict=True)
    for index, made in enumerate(quote(old, *([n] for n in range(len(old))))):
        if place := found(made, texts):
            assert [origins[n] for n in place] == [index]


@pytest.mark.parametrize("repeated", ["Yes.", "The river runs down to the sea, " * 3 + "she sang."])
@pytest.mark.parametrize("between", [[], ["BEN."], ["And will the captain come to the harbour?"]])
def test_does_not_pass_to_the_copy_that_is_left(quote, repeated, between):
    rng = random.Random(0)
    above, below = ([sentence(rng) for _ in range(4)] for _ in range(2))
    old = [*above, repeated, *between, repeated, *below, repeated, sentence(rng)]
    copies = [4, 5 + len(between)]
    for index, made in zip(copies, quote(old, *([n] for n in copies)), strict=True):
        assert found(made, old[:4] + old[copies[1] :]) is None
        assert found(made, [*old[:index], sentence(rng), *old[index:]]) == (index + 1,)


def test_a_formula_with_a_wording_of_its_own_outlives_its_neighbour(quote):
    rng = random.Random(0)
    old = [text for n in range(4) for text in (sentence(rng), f"Section {n} applies to this case.")]
    [made] = quote(old, [3])
    assert made.source[0].repeated and found(made, old[:4] + old[6:]) == (3,)


@pytest.mark.parametrize("seed", SEEDS)
def test_survives_a_finer_splitter(quote, seed):
    rng = random.Random(seed)
    old = prose(rng)
    parts = [(n, part) for n, text in enumerate(old) for part in text.split(" ", rng.randrange(3))]
    for index, made in enumerate(quote(old, *([n] for n in range(len(old))))):
        expected = tuple(at for at, (n, _) in enumerate(parts) if n == index)
        assert found(made, [part for _, part in parts]) == expected


def in_format_1(made):
    quotes = [msgspec.structs.replace(q, text=q.text.replace("\n", " ")) for q in made.source]
    return Correction(tuple(quotes), made.target)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_merged_link_neither_shrinks_nor_swallows(quote, seed):
    rng = random.Random(seed)
    old = prose(rng)
    runs = [range(n, n + rng.choice([2, 3])) for n in range(len(old) - 2)]
    for run, made in zip(runs, quote(old, *runs), strict=True):
        made = in_format_1(made) if seed % 2 else made
        for index in run:
            assert found(made, old[:index] + old[index + 1 :]) is None
            assert found(made, [*old[:index], sentence(rng), *old[index + 1 :]]) is None
        at, new = rng.choice(run[1:]), [sentence(rng) for _ in range(rng.randint(1, 4))]
        # A repeated passage with one context cannot be told from a variant, and is reported.
        enclosed = None not in (made.source[0].before, made.source[0].after)
        own = tuple(n + len(new) * (n >= at) for n in run)
        assert found(made, old[:at] + new + old[at:]) in ([own] if enclosed else [own, None])


@pytest.mark.parametrize("seed", SEEDS)
def test_survives_a_typo_mended_together_with_a_paragraph_added_beside_it(quote, seed):
    rng = random.Random(seed)
    old = [text.replace("Yes.", "Yes, it is.") for text in prose(rng)]
    for index, made in enumerate(quote(old, *([n] for n in range(len(old))))):
        above, below = ([sentence(rng) for _ in range(rng.randrange(5))] for _ in range(2))
        new = [*old[:index], *above, misspell(rng, old[index]), *below, *old[index + 1 :]]
        assert found(made, new) == (index + len(above),)
        assert found(made, [*old[:index], *above, *below, *old[index + 1 :]]) is None


def test_a_stanza_is_not_mistaken_for_its_variant(quote):
    def stanza(who):
        return [
            "The river runs down to the sea, and the wind goes over the barley.",
            f"And {who} waits at the ferry for a boat that does not come.",
            "The river runs down to the sea, and the night comes on so early.",
        ]

    old = ["One.", *stanza("Anna"), "Two.", *stanza("Hanna"), "The end."]
    assert found(*quote(old, [2]), old[4:]) is None


def test_identical_lines_are_told_apart_by_count_only_while_it_holds(quote):
    old = ["Größe zählt."] * 200
    [made] = quote(old, [120])
    assert found(made, ["Ein neuer Anfang.", *old]) == (121,)
    assert found(made, old[1:]) is None


def test_follows_a_moved_sentence_but_not_a_common_one(quote):
    rng = random.Random(0)
    old = [sentence(rng) for _ in range(9)]
    old[6] = "Yes."
    long, short = quote(old, [2], [6])
    new = [old[0], "Yes.", old[1], *old[3:6], old[7], old[2], old[8]]
    assert (found(long, new), found(short, new)) == ((7,), None)


@pytest.mark.parametrize(
    "old",
    [
        ["天下大勢，分久必合。" * 9, "周末七國分爭。", "𠮷野家𠮷" * 30 + "。"],
        ["e\u0301" * 80, "Tab\tund\x1fso\ufeff, ſo\u00a0ﬁel es.", "👩‍👩‍👧" * 40],
        ["Erſtes Kapitel", "* * *", "Zweites Kapitel"],
    ],
)
def test_script_and_python_read_odd_characters_alike(quote, old):
    for index, made in enumerate(quote(old, [0], [1], [2])):
        assert found(made, ["Vorwort.", *old]) == (index + 1,)


def test_a_link_may_skip_sentences(quote):
    old = prose(random.Random(1))
    assert found(*quote(old, [2, 3, 8]), ["Preface.", *old]) == (3, 4, 9)


SOURCE = document(["Es regnet; wir bleiben.", "Der Ofen ist kalt.", "Gute Nacht."])
TARGET = document(["It rains.", "We stay.", "The stove is cold.", "Good night."])


def anchored(*pairs):
    links, warnings = anchor([correction(*pair) for pair in pairs], SOURCE, TARGET)
    assert all(link.corrected for link in links)
    return [link[:2] for link in links], warnings


def test_a_coarser_splitter_joins_links():
    joined = anchored(("Es regnet;", "It rains."), ("wir bleiben.", "We stay."))
    assert joined == ([((0,), (0, 1))], [])


def test_part_of_a_sentence_is_linked_with_a_warning_but_not_cut():
    links, [warning] = anchored(("Es regnet;", "It rains."))
    assert links == [((0,), (0,))] and "part of a longer sentence" in warning
    links, [warning] = anchored(("Es regnet;", None))
    assert links == [] and "not applied" in warning


def test_a_passage_without_counterpart_gives_a_link_a_sentence():
    assert anchored((None, "It rains. We stay.")) == ([((), (0,)), ((), (1,))], [])


@pytest.mark.parametrize("rival", ["Good night.", None, "We stay. The stove is cold."])
def test_contradictions_are_both_reported_and_the_rest_applied(rival):
    links, warnings = anchored(
        ("Der Ofen ist kalt.", "The stove is cold."),
        ("Es regnet; wir bleiben.", "It rains."),
        ("Der Ofen ist kalt.", rival),
    )
    assert links == [((0,), (0,))]
    ids = [correction("Der Ofen ist kalt.", text).id for text in ("The stove is cold.", rival)]
    assert warnings == [
        f"The correction {a} (“Der Ofen ist kalt.”) is kept but not applied: "
        f"it contradicts the correction {b} (“Der Ofen ist kalt.”)."
        for a, b in [ids, ids[::-1]]
    ]


def test_a_duplicate_is_no_contradiction():
    assert anchored(*[("Gute Nacht.", "Good night.")] * 2) == ([((2,), (3,))], [])


def test_a_quote_without_context_must_be_unique():
    assert found(correction("Ja.", OTHER.texts[0]), ["Ja.", "Nein.", "Ja."]) is None
    assert found(correction("Nein.", OTHER.texts[0]), ["Ja.", "Nein.", "Ja."]) == (1,)
