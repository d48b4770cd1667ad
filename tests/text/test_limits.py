import pytest

from aligner.core.errors import InputError
from aligner.text import limits
from tests.text.helpers import archive, pdf, read, read_path, tei


def test_file_size(tmp_path):
    with open(tmp_path / "a.txt", "wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match=r"a\.txt is larger than the limit"):
        read_path(tmp_path / "a.txt")


def test_sentence_length():
    longest = "ab " * (limits.MAX_SENTENCE_CHARACTERS // 3) + "c"
    assert read(longest).texts == [longest]
    with pytest.raises(InputError, match="sentence of 100,001 characters"):
        read(longest + "d")


@pytest.mark.parametrize("depth", [limits.MAX_DEPTH + 1, 300, 5000])
@pytest.mark.parametrize("name", ["a.xml", "a.html", "a.md"])
def test_depth(name, depth):
    nested = "<div>" * depth + "Tief" + "</div>" * depth
    content = {
        "a.xml": tei(nested),
        "a.html": f"Oben{nested}",
        "a.md": "Oben\n" + ">" * depth + "x",
    }
    with pytest.raises(InputError, match="deeper than the limit"):
        read(content[name], name)


@pytest.mark.parametrize("tag", ["div", "hi", "note", "figure", "s", "l"])
def test_the_greatest_depth_is_read(tag):
    depth = limits.MAX_DEPTH - 3
    assert read(tei(f"<{tag}>" * depth + "Tief" + f"</{tag}>" * depth), "a.xml").texts == ["Tief"]


@pytest.mark.parametrize("name", ["a.docx", "a.epub"])
def test_archive_size(name):
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        read(archive({"a.xml": bytes(limits.MAX_UNPACKED_BYTES + 1)}), name)


def test_pages(monkeypatch):
    monkeypatch.setattr("aligner.text.pdf.reader.MAX_PAGES", 2)
    with pytest.raises(InputError, match=r"a\.pdf is past the limit of 2 pages"):
        read(pdf([[(50, 50, "Text.")]] * 3), "a.pdf")


def test_entities_that_multiply():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    with pytest.raises(InputError, match=r"a\.xml cannot be read as XML"):
        read(f'<!DOCTYPE TEI [<!ENTITY e0 "ha">{entities}]>' + tei("<p>&e10;</p>"), "a.xml")
