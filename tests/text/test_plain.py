import textwrap
from pathlib import Path

import pytest

from aligner.core.errors import InputError
from aligner.text.documents import from_sentences
from tests.text.helpers import headings, paragraphs, read

DATA = Path(__file__).parents[2] / "data"


def test_hard_wrapping():
    assert read("Das ist ein\nlanger Satz. Ende.").texts == ["Das ist ein langer Satz.", "Ende."]
    assert read("Das ist ein\nHaus am See, das mir gefällt.").texts == [
        "Das ist ein Haus am See, das mir gefällt."
    ]


def test_a_line_that_ends_in_an_abbreviation_runs_on():
    assert read("So steht es in Bd.\n3 der Werke.").texts == ["So steht es in Bd. 3 der Werke."]


def test_a_missing_last_full_stop_makes_no_heading():
    assert read("It is so. He ran").texts == ["It is so.", "He ran"]


def test_a_heading_stands_alone_without_blank_lines():
    document = read("Damit endet der Streit.\nFreiheit\nSie beginnt im Handeln.")
    assert len(document) == 3
    assert headings(document) == ["Freiheit"]


@pytest.mark.parametrize("name", ["clocks.de.txt", "clocks.en.txt"])
@pytest.mark.parametrize("width", [45, 60, 72, 100, 10_000])
def test_every_layout_gives_the_same_document(name, width):
    expected = read((DATA / name).read_bytes(), split="lines")
    wrapped = [textwrap.fill(" ".join(part), width) for part in paragraphs(expected)]
    document = read("\n\n".join(wrapped))
    assert paragraphs(document) == paragraphs(expected)
    assert headings(document) == headings(expected) != []
    assert read("\n".join(wrapped)).texts == expected.texts


def test_a_paragraph_a_line():
    assert paragraphs(read("Es regnet. Es schneit.\nWir essen. Wir gehen.\n")) == [
        ["Es regnet.", "Es schneit."],
        ["Wir essen.", "Wir gehen."],
    ]


def test_words_divided_at_the_margin():
    text = "Die Wissen-\nschaft von Nord-\nAmerika ist ein Ein-\nund Ausgang, "
    text += "well-\nknown, well-known."
    assert read(text).texts == [
        "Die Wissenschaft von Nord-Amerika ist ein Ein- und Ausgang, well-known, well-known."
    ]


def test_wrapped_chinese_gains_no_spaces():
    line = "这座城市在整个世纪里不断发展而且没有人能够"
    assert read(f"{line}\n{line}\n阻止它。").texts == [f"{line}{line}阻止它。"]


def test_crlf_and_umlauts_keep_exact_offsets():
    document = read("Größe zählt.\r\n\r\n" * 2000)
    assert [(s.start, s.end) for s in document.sentences] == [
        (14 * n, 14 * n + 12) for n in range(2000)
    ]
    assert set(document.texts) == {"Größe zählt."}


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252", "mac_roman"]
)
def test_encodings_and_line_endings(encoding, ending):
    text = (DATA / "clocks.de.txt").read_text("utf-8")
    assert read(text.replace("\n", ending).encode(encoding)) == read(text)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Il a été très déçu à Noël.", "utf-8"),
        ("Character set encoding: ISO-8859-1. Größe zählt.", "utf-8"),
        ("Größe zählt.", "latin-1"),
        ("Il a été très déçu à Noël.", "cp1252"),
        ("Où est le père ? Il est déjà à côté, près de la rivière.", "cp1252"),
        ("It’s “fine” — a café, he said, and went home.", "cp1252"),
        ("El niño comió más pan. ¿Qué pasó mañana?", "cp1252"),
        ("Wczoraj padał deszcz, więc zostaliśmy w domu i czytaliśmy książki.", "cp1250"),
        ("Včera pršelo, a tak jsme zůstali doma a četli si příběhy o řece.", "cp1250"),
        ("Вчера шёл дождь, и мы остались дома читать старые книги.", "cp1251"),
        ("Вчера шел дождь, и мы остались дома читать старые книги.", "koi8_r"),
        ("这座城市在整个世纪里不断发展，没有人能够阻止它。", "gb18030"),
        ("昨日は雨が降ったので、私たちは家で本を読みました。", "shift_jis"),
    ],
)
def test_short_files_in_common_encodings(text, encoding):
    assert read(text.encode(encoding)).text == text


@pytest.mark.xfail(strict=True, reason="chardet takes such a file for Windows-1252")
def test_a_stray_byte_does_not_garble_the_rest():
    with pytest.raises(InputError, match=r"text\.txt is UTF-8 except in line 2"):
        read("Größe zählt für Bäume.\nEs ".encode() + b"f\xe4llt.")


def test_lines_are_taken_as_they_are_and_keep_their_numbers():
    document = read("\nTitel\n\nEins. Zwei. \r\nDrei\x0cvier\n \u200b\n?\n", split="lines")
    assert paragraphs(document) == [["Titel"], ["Eins. Zwei.", "Drei vier"], ["?"]]
    assert [sentence.line for sentence in document.sentences] == [1, 3, 4, 6]
    assert headings(document) == ["Titel"]


def test_a_trailing_space_is_no_other_reading():
    assert read("Es regnet. ") == read("Es regnet.")


def test_control_characters():
    assert read("- Eins\x1fzwei\x01 drei.").texts == ["- Eins zwei\x01 drei."]


@pytest.mark.parametrize("name", ["a.txt", "a.xml", "a.html", "a.md", "a.docx"])
@pytest.mark.parametrize("content", ["", " \r\n\n"])
def test_an_empty_file_is_named(name, content):
    with pytest.raises(InputError, match=f"{name} has no text"):
        read(content, name)


def test_a_blank_item_of_a_list_shifts_nothing():
    document = from_sentences(["Eins.", " ", None, "Zwei.", ""], "source")
    assert document.texts == ["Eins.", "", "", "Zwei.", ""]
    assert document.passage(range(5)) == "Eins. Zwei."
    with pytest.raises(InputError, match="source has no text"):
        from_sentences([None, " "], "source")


@pytest.mark.parametrize(
    "text",
    [
        "他说：“下雨了。”她走了。",
        "雨だ。Tomは来た！そうか。",
        "비가 온다. 우리는 간다.",
        "It is so. “Go.” He ran.",
    ],
)
def test_joined_sentences_are_the_text_again(text):
    document = read(text)
    assert len(document) > 1 and document.passage(range(len(document))) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They sailed down the\n\nThames at dawn.", ["They sailed down the Thames at dawn."]),
        ("It was late. They sailed,\n\nand slept.", ["It was late.", "They sailed, and slept."]),
        ("Liber primus\n\nin principio erat.", ["Liber primus", "in principio erat."]),
    ],
)
def test_a_blank_line_in_a_sentence(text, expected):
    assert read(text).texts == expected
