"""Searching a page in Chromium."""

from aligner.core.alignment import Link
from tests.report.helpers import current_text, in_step, lit, shown_links
from tests.tables.helpers import align, document

# A sentence, what is typed, and what is then marked.
FORMS = [
    ("Er sagte, daß es regne.", "dass", "daß"),
    ("Die Grösse der Art.", "größe", "Grösse"),
    ("The Engidæ differ.", "engidae", "Engidæ"),
    ("Une œuvre.", "OEUVRE", "œuvre"),
    ("Er rief »Halt« und ging.", '"halt"', "»Halt«"),
    ("It’s “so” far.", 'it\'s "so"', "It’s “so”"),
    ("Il dit « oui » !", '"oui"!', "« oui » !"),
    ("هذا كتــــابٌ جديد.", "كتاب", "كتــــابٌ"),
    ("A well–known ﬁeld.", "well-known field", "well–known ﬁeld"),
    ("𝔄 Zucht\xadwahl\r\n  wirkt.", "zuchtwahl wirkt", "Zucht\xadwahl\r\n  wirkt"),
    ("Ο ΛΟΓΟΣ μένει.", "λόγος", "ΛΟΓΟΣ"),
    ("Cost (a+b)*2 [sic].", "(a+b)*2 [", "(a+b)*2 ["),
]


def test_forms_of_one_letter_are_not_told_apart(show):
    page = show(align(document([text for text, *_ in FORMS]), document(["कील काला"])))
    for number, (_, typed, marked) in enumerate(FORMS):
        page.fill("#search", typed)
        assert shown_links(page) == [f"{number}:"], typed
        page.keyboard.press("Enter")
        assert lit(page, "hit") == [marked]
    # The vowel signs of Indic scripts are letters.
    page.fill("#search", "कल")
    assert page.inner_text("#found") == "0 hits"


def test_a_phrase_is_found_across_rows_but_not_across_versions(show):
    english = document(["We left.", "It rained.", "We came back."])
    page = show(in_step(english, document(["我们走了。", "下雨了。", "我们回来了。"])))
    for typed, marked in [("left. it", ["left.", "It"]), ("走了。下雨", ["走了。", "下雨"])]:
        page.fill("#search", typed)
        page.keyboard.press("Enter")
        assert (shown_links(page), lit(page, "hit")) == (["0:0", "1:1"], marked)
    page.fill("#search", "left. 我们")
    assert shown_links(page) == []


def test_hits_are_counted_once_and_gone_through_in_a_ring(show):
    source = document(["A dove, a dove.", "A hawk.", "A lark.", "One dove."])
    target = document(["A hawk.", "A lark.", "None.", "The dove."])
    page = show(align(source, target, Link((0,), (3,)), ([1], [0]), ([2], [1]), ([3], [2])))
    page.fill("#search", "dove")
    assert page.inner_text("#found") == "4 hits"
    for key, count in zip(["Enter"] * 5 + ["Shift+Enter"], "123414", strict=True):
        page.keyboard.press(key)
        assert page.inner_text("#found") == f"{count} of 4"
    assert current_text(page) == "One dove. None."
