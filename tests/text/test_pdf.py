import shutil
import textwrap
import unicodedata
from pathlib import Path

import pytest

from aligner.core.errors import InputError
from jobs import benchmark_reading
from tests.text.helpers import headings, paragraphs, pdf, read, read_path

SOURCE = read_path(Path(__file__).parents[2] / "data/clocks.en.txt", split="lines")
PROSE = [part for part in paragraphs(SOURCE) if len(part) > 1]
EXPECTED = [sentence for part in PROSE for sentence in part]


def wrapped(width, height):
    """The prose as columns of lines."""
    lines = [
        line for part in PROSE for line in textwrap.wrap(" ".join(part), width, initial_indent="  ")
    ]
    return [lines[start : start + height] for start in range(0, len(lines), height)]


def placed(lines, x=60, y=100, size=10):
    return [(x, y + 1.2 * size * n, line, size) for n, line in enumerate(lines)]


@pytest.mark.parametrize(
    "furniture",
    [
        lambda n: [
            (60, 60, f"{n} The Author" if n % 2 else f"Subject {'abcdefghijklmnop'[n % 16]} {n}")
        ],
        lambda n: [(60, 88, "The Title"), (200, 700, f"- {n} -")],
        lambda n: [(60, 40, "The Title"), (60, 52, "A Novel"), (200, 700, f"Page {n} of 99", 8)],
    ],
)
def test_running_heads_go_and_pages_keep_their_numbers(furniture):
    columns = wrapped(60, 7)
    document = read(pdf([placed(c) + furniture(n) for n, c in enumerate(columns, 17)]), "a.pdf")
    assert paragraphs(document) == PROSE
    assert list(dict.fromkeys(s.page for s in document.sentences)) == [
        str(17 + n) for n in range(len(columns))
    ]
    for index, text in enumerate(document.texts):
        assert text.split()[0] in " ".join(columns[int(document.sentences[index].page) - 17])


def test_the_labels_of_the_file_come_first():
    file = pdf([placed(["One."]), placed(["Two."])], "/PageLabels<</Nums[0<</S/r/St 4>>]>>")
    document = read(file, "a.pdf")
    assert [sentence.page for sentence in document.sentences] == ["iv", "v"]


@pytest.mark.parametrize("order", [list, reversed, lambda lines: sorted(lines, key=lambda e: e[1])])
def test_columns_are_read_in_order_however_they_were_drawn(order):
    columns = [*wrapped(36, 14), []]
    pages = [placed(a) + placed(b, 300) for a, b in zip(columns[::2], columns[1::2], strict=False)]
    pages[0].insert(0, (170, 60, "A Title Over Both Columns", 14))
    document = read(pdf([list(order(page)) for page in pages]), "a.pdf")
    assert document.texts == ["A Title Over Both Columns", *EXPECTED]
    assert headings(document) == ["A Title Over Both Columns"]


def test_divided_words_are_joined():
    lines = [
        "A well-known man made a col-",
        "lection of some very well-",
        "known clocks in the UNI-",
        "VERSITY.",
    ]
    assert read(pdf([placed(lines)]), "a.pdf").texts == [
        "A well-known man made a collection of some very well-known clocks in the UNIVERSITY."
    ]


def test_a_compound_keeps_its_hyphen_on_a_page_that_divides_no_word():
    lines = [*wrapped(60, 24)[0], "", "They met a cotton-", "planter with a sun-dial."]
    assert read(pdf([placed(lines)]), "a.pdf").texts[-1].endswith("cotton-planter with a sun-dial.")
    lines[-2:] = "They met a collec-", "tion with a sun-dial."
    assert read(pdf([placed(lines)]), "a.pdf").texts[-1].endswith("collection with a sun-dial.")


@pytest.mark.parametrize(
    ("furniture", "page"),
    [
        ([(60, 60, "The Author"), (400, 60, "17")], "17"),
        ([(60, 700, "204"), (250, 700, "The Title")], "204"),
        ([(20, 22, "1/4/27, 4:10 PM", 8), (20, 780, "file:///a.html", 8)], "1"),
    ],
)
def test_a_single_page_loses_its_running_head(furniture, page):
    document = read(pdf([placed(wrapped(60, 40)[0]) + furniture]), "a.pdf")
    assert document.texts == read(pdf([placed(wrapped(60, 40)[0])]), "a.pdf").texts
    assert document.sentences[0].page == page


@pytest.mark.parametrize(
    "top",
    [
        [(60, 60, "London, 3 May 185")],
        [(60, 60, "1"), (84, 60, "Introduction")],
        [(60, 60, "A motto in small type", 8)],
        [(60, 50, "Preface"), (400, 50, "5"), (60, 75, "Clocks"), (400, 75, "9")],
    ],
)
def test_a_single_page_keeps_what_only_stands_first(top):
    text = read(pdf([placed(wrapped(60, 40)[0]) + top]), "a.pdf").text
    assert all(words in text for _, _, words, *_ in top)


RIGHT_TO_LEFT = {
    "ar": [
        "لا يعرف الأولاد متى ستبدأ الرحلة إلى الجبل الأخضر.",
        "في عام 1948 كتب المؤلف رسالة طويلة إلى صديقه (وهو طبيب) عن الحرب.",
        "قال: «نعم، بلغت النسبة 3.5% في دار Oxford Press بعد ذلك».",
        "كَتَبَ الوَلَدُ الدَّرْسَ كاملاً.",
    ],
    "he": [
        "בשנת 1948 כתב המחבר מכתב ארוך לחברו (שהוא רופא) על המלחמה והשלום.",
        "הוצאת Oxford Press פרסמה את הספר.",
    ],
    "en": ["It says ذهب الطالب إلى المدرسة here.", "Nobody had expected it of so dull an author."],
}


@pytest.mark.browser
@pytest.mark.parametrize("language", RIGHT_TO_LEFT)
def test_arabic_and_hebrew_come_in_reading_order(tmp_path, language):
    if not shutil.which("chromium"):
        pytest.skip("chromium is not on the PATH")
    texts = RIGHT_TO_LEFT[language]
    direction = "ltr" if language == "en" else "rtl"
    page = benchmark_reading.html([(" ".join(texts), False)], style=f"p {{direction: {direction}}}")
    found = read_path(benchmark_reading.print_page(page, tmp_path / "a.pdf")).text
    assert unicodedata.normalize("NFC", found) == unicodedata.normalize("NFC", " ".join(texts))


def test_invisible_words_from_ocr_are_read_from_the_right_and_from_the_top():
    lines = ["בשנת 1948 כתב המחבר מכתב ארוך", "לחברו על המלחמה והשלום."]
    page = [
        (400 - 6 * line.index(word), 100 + 12 * n, word, 10, "H")
        for n, line in enumerate(lines)
        for word in line.split()
    ]
    assert read(pdf([page]), "a.pdf").texts == [" ".join(lines)]


def test_footnotes_break_no_sentence():
    first = placed(["The ferry left the harbour at six", "and nobody on the quay waved to"])
    first += [
        (258, 96, "1", 6),
        *placed(["1 So the log says, which was kept by the"], y=700, size=8),
    ]
    second = placed(["Tom, who went home by the old road."]) + placed(["Mate."], y=700, size=8)
    document = read(pdf([first, second]), "a.pdf")
    assert document.texts == [
        "The ferry left the harbour at six and nobody on the quay waved to Tom, who went home by "
        "the old road.",
        "So the log says, which was kept by the Mate.",
    ]
    assert len(read(pdf([first, second]), "a.pdf", notes="only")) == 1


def test_line_numbers_and_a_drop_capital():
    first, second, *rest = [line for column in wrapped(60, 99) for line in column]
    page = [
        (60, 112, first.strip()[0], 28),
        *placed([first.strip()[1:], second], 78),
        *placed(rest, y=124),
    ]
    page += [(30, 88 + 12 * n, str(n)) for n in range(5, len(rest), 5)]
    assert read(pdf([page]), "a.pdf").texts == EXPECTED


def test_what_opens_several_pages_by_chance_stays():
    pages = [
        placed(["OLGA", f"I said {w}.", "IVAN", f"You said {w}.", "OLGA", f"Yes, {w}."])
        for w in ("this", "that", "more", "less")
    ]
    assert read(pdf(pages), "a.pdf").texts.count("OLGA") == 8


@pytest.mark.parametrize("pages", [[None], [None, None, placed(["Scanned by a library."])]])
def test_a_scan_is_refused(pages):
    with pytest.raises(InputError, match=r"a\.pdf has no text layer.*Run OCR"):
        read(pdf(pages), "a.pdf")


def test_a_scanned_page_among_others_is_named():
    document = read(pdf([placed(["One."]), None, placed(["Two."])]), "a.pdf")
    assert document.texts == ["One.", "Two."] and "pages 2." in document.warnings[0]


@pytest.mark.long
@pytest.mark.parametrize("layout", ["book", "ragged"])
@pytest.mark.parametrize(
    ("program", "printer"), [("soffice", "libreoffice"), ("chromium", "chromium")]
)
def test_a_printed_book_gives_its_sentences(shared, tmp_path, program, printer, layout):
    if not shutil.which(program):
        pytest.skip(f"{program} is not on the PATH")
    book, expected = benchmark_reading.read_book(shared / "texts/origin.1859.en.txt")
    path = getattr(benchmark_reading, f"print_with_{printer}")(book, layout, tmp_path)
    assert benchmark_reading.share_found(expected, read_path(path).texts) >= 0.99
