"""Contents, indexes and boilerplate."""

import pytest

from tests.text.helpers import by_text, read, tei, word

PROSE = "The river rose in the night, and nobody could cross it. " * 8
TITLES = ["The Flood", "The Ferry", "The Court", "The Way Home"]
CHAPTERS = "".join(f"CHAPTER {n}. {t.upper()}\n\n{PROSE}\n\n" for n, t in enumerate(TITLES, 1))
NAMES = "Adler Biber Dachs Elch Fuchs Gans Hase Igel Kranich Luchs Marder Otter Reh Specht Uhu Wolf"


def with_role(role, text, name="t.txt", **settings):
    document = read(text, name, **settings)
    return " ".join(
        t for s, t in zip(document.sentences, document.texts, strict=True) if s.role == role
    )


def test_a_few_ellipses_before_numbers_make_no_table_of_a_text():
    text = f"{PROSE}\n{PROSE}\nWell... 1\n" * 6
    assert with_role("contents", text, split="lines") == ""


def lines(entries):
    return "\n\n".join(entries) + "\n\n"


@pytest.mark.parametrize(
    "table",
    [
        lines(["CONTENTS", *TITLES]),
        "Contents\n\n" + "".join(f"  Chapter {n}. {t}\n" for n, t in enumerate(TITLES, 1)),
        lines(["Sisältö", *(f"Luku numero {n} {7 * n}" for n in range(1, 4))]),
        lines(f"{title} . . . . . {9 * n}" for n, title in enumerate(TITLES, 1)),
        lines(f"{n}. {title}" for n, title in enumerate(TITLES, 1)),
        lines(["CONTENTS", *(f"{title}\n\nRain falls. A boat is lost." for title in TITLES)]),
    ],
)
@pytest.mark.parametrize("preface", ["", "PREFACE\n\nI wrote this for my aunt.\n\n"])
def test_contents_by_their_shape(table, preface):
    text = f"{table}\n{preface}{CHAPTERS}"
    assert with_role("contents", text).split() == table.split()
    chapters = {s.section for s in read(text).sentences if s.role == "body" and s.ref[0].isdigit()}
    assert len(chapters) == 4


def test_contents_end_before_the_number_of_the_first_chapter():
    table = lines(["CONTENTS", *TITLES])
    chapters = lines(f"CHAPTER {n}.\n{title}\n\nIt rained." for n, title in enumerate(TITLES, 1))
    assert with_role("contents", table + chapters).split() == table.split()


def test_contents_at_the_end():
    table = lines(["TABLE DES MATIÈRES", *TITLES])
    assert with_role("contents", CHAPTERS + table).split() == table.split()


@pytest.mark.parametrize("title", ["REGISTER\n\n", ""])
def test_an_index_by_its_shape(title):
    index = title + lines(f"{name}, {n}, {40 + n}." for n, name in enumerate(NAMES.split(), 1))
    assert with_role("index", CHAPTERS + index + PROSE).split() == index.split()


def test_boilerplate_by_its_shape():
    front = lines(["An eBook for anyone.", "*** START OF THE PROJECT GUTENBERG EBOOK X ***"])
    front += lines(["Produced by volunteers."])
    imprint = lines(["Copyright © 1921 by the author.", "Printed in Great Britain"])
    back = lines(["*** END OF THE PROJECT GUTENBERG EBOOK X ***", "Section 1. Terms", PROSE])
    text = f"{front}RIVERS\n\n{imprint}{CHAPTERS}{back}"
    assert with_role("boilerplate", text).split() == (front + imprint + back).split()


@pytest.mark.parametrize(
    "text",
    [
        f"CONTENTS\n\n{PROSE}\n\n{PROSE}",
        lines(["Inhalt", "Die Nacht ist still", "Der Mond geht auf", "Ich bin allein"]),
        lines(["Contents", "1. Two eggs", "2. A cup of milk", "3. Some flour", PROSE]),
        f"INDEX\n\n{PROSE}\n\nIt rose by 3.\n\nThen it fell by 2.",
        lines(f"{name}, {200 + n}" for n, name in enumerate(NAMES.split())),
        lines(
            f"{name}, A. Rivers. London, {1900 + n}, 12, 14."
            for n, name in enumerate(NAMES.split())
        ),
        lines(f"And the river runs on {5 * n}" for n in range(1, 30)),
        lines(["Row the boat", "Mind the weir", "Hold the lamp", "Home is near"] * 3),
        lines(["Copyright is a strange thing.", "Printed in red, the letter lay there."]),
        lines(["Copyright 1921 was all that the page said, and she turned it.", PROSE]),
        lines(["Published by Monday, the story was old by Friday.", PROSE]),
        lines(["I counted . . . 1", "And waited . . . 2", "And jumped . . . 3"]),
        lines([f"CHAPTER {n}\n\nIt rained." for n in (1, 2, 3, 4)] * 2),
        CHAPTERS * 2,
        lines(
            ["Row the boat", "Mind the weir", "Hold the lamp", "Home is near", "So we sang."] * 2
        ),
        lines(f"{name} . . . . . {len(name)}" for name in NAMES.split()),
    ],
)
def test_prose_verse_and_lists_are_never_paratext(text):
    assert {sentence.role for sentence in read(text).sentences} <= {"body", "heading"}


def styled(style, text):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>'


MARKED = {
    "t.xml": tei(
        "<p>Text.</p>",
        around="<front><docImprint>Press</docImprint>"
        '<div type="contents"><p>Table</p></div></front>'
        '{}<back><div type="index"><list><item>Names</item></list></div></back>',
    ),
    "t.html": """<body class="index toc"><p role="doc-colophon">Press</p><p class="toc">Table</p>
        <p>Text.</p><section role="doc-index"><p>Names</p></section></body>""",
    "t.docx": word(styled("TOC1", "Table") + styled("Normal", "Text.") + styled("Index1", "Names")),
}


@pytest.mark.parametrize("name", MARKED)
def test_roles_from_markup(name):
    roles = by_text(read(MARKED[name], name, matter="all"), "role")
    expected = {"Table": "contents", "Text.": "body", "Names": "index"}
    assert roles == expected | ({} if name == "t.docx" else {"Press": "boilerplate"})
