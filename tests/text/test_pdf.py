import shutil
import textwrap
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
