import random
from dataclasses import replace

import pytest

from aligner.core.alignment import Link
from aligner.core.document import PARATEXT
from aligner.tables.rows import section_rows
from aligner.tables.sections import section_links
from tests.tables.helpers import align, edition, numbered, random_links, runs
from tests.text.helpers import read


def summary(source, target, *stretches):
    return [
        (*(" + ".join(c.heading for c in side) for side in (link.source, link.target)), link.fate)
        for link in section_links(align(source, target, *runs(*stretches)))
    ]


def same(*sections):
    text = edition(*sections)
    return [heading for heading, _, _ in summary(text, text, (0, 0, len(text)))]


def test_a_new_chapter_stays_new_though_it_takes_in_old_sentences():
    source = edition(("I", 30), ("II", 20))
    target = edition(("1", 25), ("2", 40), ("3", 20))
    links = section_links(align(source, target, *runs((0, 0, 25), (25, 40, 5), (30, 65, 20))))
    assert [link.kind for link in links] == ["1:1", "0:1", "1:1"]
    assert (links[0].cut, links[0].moved) == (0, pytest.approx(5 / 55))
    assert (links[1].added, links[1].moved, links[1].changed) == (35 / 40, 5 / 40, 1)
    assert links[2].changed == 0


def test_chapters_are_divided_merged_cut_and_moved():
    source = edition(("A", 20), ("B", 10), ("C", 10), ("D", 10), ("E", 10))
    target = edition(("e", 10), ("a1", 10), ("a2", 10), ("bc", 20))
    stretches = (0, 10, 40), (50, 0, 10)
    assert summary(source, target, *stretches) == [
        ("A", "a1 + a2", "divided"),
        ("B + C", "bc", "merged"),
        ("D", "", "cut"),
        ("E", "e", "kept"),
    ]
    links = section_links(align(source, target, *runs(*stretches)))
    assert [link.reordered for link in links] == [False, False, False, True]


def test_a_chapter_is_divided_though_little_of_it_is_left():
    source, target = edition(("I", 50)), edition(("1", 40), ("2", 40))
    assert summary(source, target, (0, 0, 8), (30, 50, 10)) == [("I", "1 + 2", "divided")]


def test_the_shares_count_sentences():
    source, target = edition(("I", 10)), edition(("I", 10))
    rewritten = Link((1,), (1, 2), change=0.9)
    (link,) = section_links(align(source, target, rewritten, *runs((0, 0, 1), (5, 4, 5))))
    assert (link.cut, link.added, link.rewritten, link.changed) == (0.3, 0.2, 3 / 20, 8 / 20)


@pytest.mark.parametrize(
    ("sections", "chapters"),
    [
        ([("Title", 1), ("Title/One", 9), ("Title/Two", 9)], "One Two"),
        ([("1", 1), ("1/a", 5), ("1/b", 5), ("2", 1), ("2/a", 5), ("2/b", 5)], "a b a b"),
        ([("Chapter 1", 2), ("Chapter 1/a", 9), ("Chapter 1/b", 9)], "Chapter 1"),
        ([("Preface", 5), ("Part I", 1), ("Part I/Chapter 1", 5)], "Preface Chapter 1"),
        ([("1", 20), ("1/Summary of chapter", 3), ("2", 20)], "1 2"),
        ([("Half title", 1), ("1", 9), ("2", 1), ("3", 9)], "1 2 3"),
        ([("I", 20), ("II", 20), ("III", 1), ("III/a", 9), ("III/b", 9)], "I II III"),
        ([(f"{n}/{part}", 3) for n in range(9) for part in "ab"], "0 1 2 3 4 5 6 7 8"),
        ([("* * *", 5), ("* * *", 5), ("Other", 5), ("* * *", 5)], "* * * * * * Other * * *"),
        ([("Contents", 9, "contents"), ("One", 5), ("Two", 5), ("Index", 9, "index")], "One Two"),
    ],
)
def test_the_level_of_the_chapters(sections, chapters):
    assert " ".join(same(*sections)) == chapters


def test_the_level_is_the_one_that_the_other_text_has():
    nested = edition(*((f"Book {n}/{n}{part}", 4) for n in range(9) for part in "ab"))
    fine = edition(*((str(n), 4) for n in range(18)))
    coarse = edition(*((str(n), 8) for n in range(9)))
    assert [fate for *_, fate in summary(nested, fine, (0, 0, 72))] == ["kept"] * 18
    assert [fate for *_, fate in summary(coarse, nested, (0, 0, 72))] == ["kept"] * 9


@pytest.mark.parametrize("title", ["", "Title"])
def test_a_text_without_headings_is_divided_as_the_other_is(title):
    source, target = edition((title, 24)), edition(("1", 10), ("2", 10), ("3", 10))
    alignment = align(source, target, *runs((0, 0, 10), (14, 20, 10)))
    links = section_links(alignment)
    assert [(link.fate, link.cut) for link in links] == [
        ("kept", 4 / 14),
        ("added", 0),
        ("kept", 0),
    ]
    mirrored = section_links(align(target, source, *(k.mirrored() for k in alignment.links)))
    assert [link.fate for link in mirrored] == ["kept", "cut", "kept"]


def test_texts_without_sections_have_no_rows_unless_files_divide_them():
    text = numbered(8)
    assert summary(text, text, (0, 0, 8)) == []
    filed = (s._replace(file=f"{i // 4}.txt") for i, s in enumerate(text.sentences))
    text = replace(text, sentences=tuple(filed))
    assert summary(text, text, (0, 0, 8)) == [
        ("0.txt", "0.txt", "kept"),
        ("1.txt", "1.txt", "kept"),
    ]


def test_a_file_that_opens_without_a_heading_goes_on_with_the_chapter():
    text = edition(("One", 4), ("", 2), ("Two", 4))
    filed = (s._replace(file="b" if i > 3 else "a") for i, s in enumerate(text.sentences))
    text = replace(text, sentences=tuple(filed))
    links = section_links(align(text, text, *runs((0, 0, 10))))
    assert [len(link.source[0].sentences) for link in links] == [6, 4]


def test_a_speaker_is_not_a_chapter():
    text = edition(("Ghost", 3), ("Ghost", 3))
    speaker = text.sentences[3]._replace(role="speaker")
    text = replace(text, sentences=(*text.sentences[:3], speaker, *text.sentences[4:]))
    assert summary(text, text, (0, 0, 6)) == [("Ghost", "Ghost", "kept")]


def test_a_note_belongs_to_the_chapter_that_calls_it():
    text = edition(("One", 3), ("Two", 3), ("Notes", 1, "note"))
    note = text.sentences[6]._replace(note=0, note_anchor=text.sentences[2].end)
    text = replace(text, sentences=(*text.sentences[:6], note))
    links = section_links(align(text, text, *runs((0, 0, 7))))
    assert [link.source[0].sentences for link in links] == [(0, 1, 2, 6), (3, 4, 5)]


@pytest.mark.parametrize("seed", range(60))
def test_every_sentence_but_paratext_is_in_one_row(seed):
    rng = random.Random(seed)

    def text():
        paths = ["", "A", "A/1", "A/2", "B", "B/1/x", "Chapter 1", "A/Chapter 2"]
        roles = [(), (), (), ("index",), ("note",)]
        count = rng.randint(1, 7)
        return edition(
            *((rng.choice(paths), rng.randint(1, 9), *rng.choice(roles)) for _ in range(count))
        )

    source, target = text(), text()
    links = section_links(align(source, target, *random_links(seed, len(source), len(target))))
    for side, document in (("source", source), ("target", target)) if links else ():
        found = [i for link in links for chapter in getattr(link, side) for i in chapter.sentences]
        counted = [i for i, s in enumerate(document.sentences) if s.role not in PARATEXT]
        assert sorted(found) == counted
    for link in links:
        assert all(0 <= share <= 1 for share in link[3:])


def test_a_chapter_is_cited_by_its_own_heading_and_not_by_the_title_above_it():
    text = read("# Rivers\n\n# Introduction\n\nIt rained.\n\n# Floods\n\nIt rose.", "t.md")
    rows = section_rows("p", align(text, text, *runs((0, 0, len(text)))))
    assert [(row["source_first"], row["source_ref"], row["source_sentences"]) for row in rows] == [
        (1, "Introduction", 3),
        (3, "Floods", 2),
    ]
