"""Each format is read back by a program that shares no code with its writer."""

import ast
import csv
import json
from dataclasses import replace
from xml.etree import ElementTree

import openpyxl
import polars as pl
import pytest
from opustools import OpusRead
from translate.storage.tmx import tmxfile

from aligner.api.aligned import AlignedPair
from aligner.core.alignment import Link
from aligner.core.errors import InputError, UsageError
from aligner.corpus.versions import version_at
from aligner.evaluation.gold import read_gold
from aligner.export.formats import FORMATS
from aligner.settings.sections import Reading
from aligner.text.bundle import gather
from aligner.text.documents import read_document
from tests.tables.helpers import align, document, pair, random_alignment

TEI, XML = "{http://www.tei-c.org/ns/1.0}", "{http://www.w3.org/XML/1998/namespace}"

ALIGNMENT = align(
    document(
        ["Brot.", "¶Der Hund schläft.", "Es regnet.", "Weg.", "Ende."], "a.xml", "de", [*"vwxyz"]
    ),
    document(["The dog sleeps, it rains.", "New.", "¶The end.", "Bread."], "b.txt", "en"),
    Link((0,), (3,), 0.97),
    Link((1, 2), (0,), 0.5, change=0.25),
    Link((4,), (2,), 0.6, corrected=True),
    Link((3,), (), 0.9),
)
ROWS = [
    ("Brot.", "Bread."),
    ("Der Hund schläft. Es regnet.", "The dog sleeps, it rains."),
    ("", "New."),
    ("Weg.", ""),
    ("Ende.", "The end."),
]
MATCHED = [row for row in ROWS if all(row)]

AWKWARD = [
    "=1+1",
    '"=HYPERLINK(""x"")',
    "- Ja, sagte sie.",
    "'@home",
    "{=A1}",
    "https://example.org/a",
    "<r>rich</r>",
    "</seg><b>&amp; ]]> <!--",
    "007",
    "العربية 𝔷\u00a0\u200f.",
]


def write(folder, format, alignment=ALIGNMENT, min_confidence=0):
    path = folder / f"p{FORMATS[format].extension}"
    AlignedPair.of(pair("p"), alignment).write(path, min_confidence=min_confidence)
    return path


def read_tsv(path):
    rows = pl.read_csv(path, separator="\t", infer_schema=False).fill_null("")
    return rows.select("source_text", "target_text").rows()


def read_jsonl(path):
    records = map(json.loads, path.read_text("utf-8").splitlines())
    return [(record["source_text"], record["target_text"]) for record in records]


def read_xlsx(path):
    rows = list(openpyxl.load_workbook(path).active.iter_rows(min_row=2, min_col=2, max_col=3))
    assert all(
        cell.data_type == "s" and not cell.hyperlink for row in rows for cell in row if cell.value
    )
    return [tuple(cell.value or "" for cell in row) for row in rows]


def read_tmx(path):
    return [(unit.source, unit.target) for unit in tmxfile.parsestring(path.read_bytes()).units]


def read_tei(path):
    root = ElementTree.parse(path).getroot()
    by_id = {f"#{element.get(f'{XML}id')}": element for element in root.iter()}

    def text(pointer):
        element = by_id[pointer]
        return (
            element.text
            if element.tag == f"{TEI}s"
            else " ".join(map(text, element.get("target").split()))
        )

    rows = {}
    for element in root.iterfind(f"{TEI}standOff/{TEI}linkGrp/*"):
        assert element.get("resp") in by_id
        texts = [text(pointer) for pointer in element.get("target").split()]
        padded = {"cut": [*texts, ""], "added": ["", *texts]}.get(element.get("type"), texts)
        rows[int(element.get(f"{XML}id").removeprefix("link"))] = tuple(padded)
    return [rows[number] for number in sorted(rows)]


def read_xces(path):
    # With all three files at hand, opustools downloads nothing.
    assert len(list(path.parent.glob("p.xces*"))) == 3
    sides = [path.parent / name for name in ("de.moses", "en.moses")]
    OpusRead(
        directory="local",
        source="de",
        target="en",
        preprocess="raw",
        alignment_file=str(path),
        download_dir=str(path.parent),
        write=list(map(str, sides)),
        write_mode="moses",
    ).printPairs()
    return list(zip(*(side.read_text("utf-8").splitlines() for side in sides), strict=True))


def read_intertext(path):
    root = ElementTree.parse(path).getroot()
    target, source = (
        {s.get("id"): s.text for s in ElementTree.parse(path.parent / root.get(end)).iter("s")}
        for end in ("toDoc", "fromDoc")
    )
    rows = []
    for link in root:
        right, left = (side.split() for side in link.get("xtargets").split(";"))
        assert link.get("type") == f"{len(right)}-{len(left)}"
        rows.append((" ".join(map(source.pop, left)), " ".join(map(target.pop, right))))
    assert not source and not target
    return rows


def read_parallel(path):
    sides = (path.with_suffix(f".{side}.txt").read_text("utf-8") for side in ("source", "target"))
    return list(zip(*map(str.splitlines, sides), strict=True))


# The two others need words and TEI files, and have their own tests.
OF_SENTENCES = [name for name in FORMATS if name not in ("pharaoh", "tei-anchors")]
READERS = {name: globals()[f"read_{name}"] for name in OF_SENTENCES if name != "beads"}


def matched_texts(texts):
    return align(
        document(texts, "a", "de"),
        document(texts, "b", "en"),
        *(([i], [i]) for i in range(len(texts))),
    )


@pytest.mark.parametrize("format", READERS)
def test_an_independent_reader_finds_the_links(tmp_path, format):
    expected = MATCHED if format in ("tmx", "parallel") else ROWS
    assert READERS[format](write(tmp_path, format)) == expected


@pytest.mark.parametrize("format", READERS)
def test_a_minimum_confidence_spares_corrected_links(tmp_path, format):
    rows = READERS[format](write(tmp_path, format, min_confidence=0.97))
    assert [row for row in rows if all(row)] == [ROWS[0], ROWS[4]]


@pytest.mark.parametrize("format", READERS)
def test_a_filter_that_leaves_nothing_gives_a_readable_file(tmp_path, format):
    alignment = align(document(["Ja."]), document(["Yes."]), Link((0,), (0,), 0.1))
    assert not any(map(all, READERS[format](write(tmp_path, format, alignment, 0.5))))


@pytest.mark.parametrize("format", READERS)
def test_text_stays_text(tmp_path, format):
    expected = AWKWARD
    if format == "tsv":
        expected = ["'=1+1", AWKWARD[1], "'- Ja, sagte sie.", "''@home", *AWKWARD[4:]]
    assert READERS[format](write(tmp_path, format, matched_texts(AWKWARD))) == [
        (text, text) for text in expected
    ]


@pytest.mark.parametrize("format", READERS)
def test_control_characters_break_no_file(tmp_path, format):
    text = "A\x1fb\tc\r\n d\u2028e\x85f\x00g\x1b[2Jh\uffff."
    expected = text if format == "jsonl" else "A b c d e f\ufffdg\ufffd[2Jh\ufffd."
    assert READERS[format](write(tmp_path, format, matched_texts([text]))) == [(expected, expected)]


def test_beads(tmp_path):
    assert write(tmp_path, "beads").read_text().splitlines() == [
        "[0]:[3]:0.9700",
        "[1, 2]:[0]:0.5000",
        "[]:[1]:0.9999",
        "[3]:[]:0.9000",
        "[4]:[2]:1.0000",
    ]


def test_beads_count_the_lines_of_the_file(tmp_path):
    spaced = tuple(s._replace(line=2 * i) for i, s in enumerate(ALIGNMENT.source.sentences))
    alignment = replace(ALIGNMENT, source=replace(ALIGNMENT.source, sentences=spaced))
    lines = write(tmp_path, "beads", alignment).read_text().splitlines()
    assert [ast.literal_eval(line.split(":")[0]) for line in lines] == [[0], [2, 4], [], [6], [8]]


def test_corrected_and_moved_links_are_marked(tmp_path):
    def elements(format, path):
        return ElementTree.parse(write(tmp_path, format)).findall(path)

    moved, corrected = [True, False, False, False, False], [False, False, False, False, True]
    with write(tmp_path, "tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for frame in (
        pl.read_ndjson(write(tmp_path, "jsonl")),
        pl.read_csv(tmp_path / "p.tsv", separator="\t"),
    ):
        assert (frame["moved"].to_list(), frame["corrected"].to_list()) == (moved, corrected)
    assert (rows[1]["source"], rows[1]["change"]) == ("1 2", "0.25")
    columns = {
        name: values
        for name, *values in zip(
            *openpyxl.load_workbook(write(tmp_path, "xlsx")).active.values, strict=True
        )
    }
    assert (columns["moved"], columns["corrected"]) == (moved, corrected)
    assert [
        [prop.get("type") for prop in unit.iter("prop")][1:] for unit in elements("tmx", "body/tu")
    ] == [["x-moved"], [], ["x-corrected"]]
    assert [(link.get("type"), link.get("resp")) for link in elements("tei", f".//{TEI}link")] == [
        ("moved", "#aligner"),
        (None, "#aligner"),
        (None, "#editor"),
    ]
    assert ["corrected" in link.attrib for link in elements("xces", ".//link")] == corrected
    assert [link.get("status") == "man" for link in elements("intertext", "link")] == corrected


def test_sentences_point_back_into_the_edition(tmp_path):
    sentences = ElementTree.parse(write(tmp_path, "tei")).findall(f".//{TEI}s")
    assert (sentences[0].get("corresp"), sentences[-1].get("corresp")) == ("a.txt#v", None)
    assert 'xtargets="w x;s1"' in write(tmp_path, "xces").read_text()
    assert 'xtargets="1:1;w x"' in write(tmp_path, "intertext").read_text()


def test_tmx_has_the_required_header_and_tells_two_german_versions_apart(tmp_path):
    alignment = replace(ALIGNMENT, target=replace(ALIGNMENT.target, language="de"))
    root = ElementTree.parse(write(tmp_path, "tmx", alignment)).getroot()
    required = "creationtool creationtoolversion segtype o-tmf adminlang srclang datatype"
    assert list(root.find("header").attrib) == required.split()
    assert [tuv.get(f"{XML}lang") for tuv in root.iter("tuv")][:2] == ["de", "de-x-target"]


@pytest.mark.parametrize("format", ["tmx", "tei"])
def test_the_settings_name_no_folder(tmp_path, format):
    signed = replace(ALIGNMENT, signature="weights:/home/editor/own.npz")
    assert "weights:own.npz" in write(tmp_path, format, signed).read_text("utf-8")


def test_text_too_long_for_excel_is_refused_and_not_cut(tmp_path):
    with pytest.raises(InputError, match="32,767 characters"):
        write(tmp_path, "xlsx", matched_texts(["x" * 40_000]))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("format", ["beads", "xces", "intertext"])
def test_an_export_is_read_back_as_gold(tmp_path, format):
    for alignment in [ALIGNMENT, *map(random_alignment, range(10))]:
        data = write(tmp_path, format, alignment).read_bytes()
        gold = read_gold(data, "gold", alignment.source, alignment.target)
        assert [link[:2] for link in gold] == [link[:2] for link in alignment.links]


@pytest.mark.parametrize("format", ["xces", "intertext"])
def test_the_sentence_files_are_read_back_as_texts_for_that_gold(tmp_path, format):
    path = write(tmp_path, format)
    source, target = (
        read_document(gather(version_at(path.with_suffix(f".{side}.xml"))), Reading())
        for side in ("source", "target")
    )
    assert (source.texts, target.texts) == (ALIGNMENT.source.texts, ALIGNMENT.target.texts)
    gold = read_gold(path.read_bytes(), path.name, source, target)
    assert [link[:2] for link in gold] == [link[:2] for link in ALIGNMENT.links]


@pytest.mark.parametrize("format", OF_SENTENCES)
def test_a_link_with_a_gap_in_it(tmp_path, format):
    source, target = document(["Ab.", "C."]), document(["A.", "New.", "C.", "B."])
    path = write(tmp_path, format, align(source, target, ([0], [0, 3]), ([1], [2])))
    if format == "beads":
        assert read_gold(path.read_bytes(), str(path), source, target)[0][:2] == ((0,), (0, 3))
    else:
        assert list(filter(all, READERS[format](path))) == [("Ab.", "A. B."), ("C.", "C.")]


@pytest.mark.parametrize("format", ["parallel", "xces", "intertext"])
def test_of_the_files_beside_the_named_one_only_its_own_are_replaced(tmp_path, format):
    write(tmp_path, format, matched_texts(["Old."]))
    write(tmp_path, format)
    (side,) = tmp_path.glob("*.target.*")
    assert "Bread." in side.read_text()
    side.write_text("Mine.")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(UsageError, match="has been edited"):
        write(tmp_path, format, matched_texts(["New."]))
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    (tmp_path / ".aligner-export.json").unlink()
    with pytest.raises(UsageError, match="is not an export's"):
        write(tmp_path, format)
