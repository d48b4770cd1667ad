"""Citations, roles and kinds of change in the exports, and choosing links by their kind."""

from dataclasses import replace
from xml.etree import ElementTree

import openpyxl
import polars as pl
import pytest

from aligner.api.aligned import AlignedPair
from aligner.cli.main import main
from aligner.core.alignment import Link
from aligner.core.errors import InputError, UsageError
from aligner.evaluation.statistics import statistics
from aligner.export.cleaning import Cleaner
from aligner.export.selection import KindFilter
from aligner.export.whole import write_whole
from aligner.tables.kinds import KINDS_OF_CHANGE
from aligner.tables.rows import Outcome
from tests.export.test_formats import ALIGNMENT, READERS, TEI, read_tsv, write
from tests.tables.helpers import align, edition, pair, write_tables


def cited(name, *sections):
    text = edition(*sections, name=name, page="-7-")
    numbered = (s._replace(ref=f"={name} <{n}>") for n, s in enumerate(text.sentences))
    return replace(text, sentences=tuple(numbered))


def compared(source, target, change=0.0, **kinds):
    return Link(
        (source,), (target,), change=change, **dict.fromkeys(KINDS_OF_CHANGE, False) | kinds
    )


CITED = align(
    cited("a", ("Contents", 2, "contents"), ("Act/Scene", 5)),
    cited("b", ("Contents", 1, "contents"), ("Act/Scene", 5), ("Index", 1, "index")),
    compared(0, 0, change=0.9),
    compared(2, 1),
    compared(3, 2, spelling_only=True),
    compared(4, 3, change=0.9, number_changed=True),
    compared(5, 4, words_added=True),
)
BY_KIND = {
    "unchanged": [0, 2],
    "cut": [8],
    "added": [6],
    "moved": [],
    "rewritten": [4],
    "paratext": [0, 1, 7],
    "spelling-only": [3],
    "number_changed": [4],
}


def test_spreadsheets_and_json_cite_both_sides(tmp_path):
    expected = {
        "source_ref": "=a <4>",
        "target_ref": "=b <3>",
        "source_section": "Act / Scene",
        "source_page": "-7-",
        "role": "body",
        "number_changed": True,
        "spelling_only": False,
    }
    workbook = openpyxl.load_workbook(write(tmp_path, "xlsx", CITED))
    header, *rows = workbook["links"].values
    assert dict(zip(header, rows[4], strict=True)).items() >= expected.items()
    assert not any(cell.data_type == "f" for row in workbook["links"] for cell in row)
    chapter = (0, "Act / Scene", "Act / Scene", "1:1", "kept", False, 0.2, 0.2, 0, 0.2, 0.4)
    assert list(workbook["sections"].values)[1:] == [chapter]

    record = pl.read_ndjson(write(tmp_path, "jsonl", CITED)).row(4, named=True)
    assert record.items() >= (expected | {"source_section": ["Act", "Scene"]}).items()
    table = pl.read_csv(write(tmp_path, "tsv", CITED), separator="\t")
    assert table.columns == list(header)
    assert table.select("source_ref", "source_page", "number_changed").row(4) == (
        "'=a <4>",
        "'-7-",
        True,
    )
    assert table.select("target_ref", "role").row(1) == (None, "contents")


@pytest.mark.parametrize(
    ("format", "file", "path", "attributes"),
    [
        ("tei", "p.tei.xml", f".//{TEI}s", ("n", "type")),
        ("xces", "p.xces.source.xml", ".//s", ("ref", "role")),
        ("intertext", "p.intertext.source.xml", ".//s", ("ref", "role")),
    ],
)
def test_xml_cites_each_sentence(tmp_path, format, file, path, attributes):
    assert READERS[format](write(tmp_path, format, CITED)) == list(map(CITED.texts, CITED.links))
    found = [
        tuple(map(s.get, attributes)) for s in ElementTree.parse(tmp_path / file).findall(path)
    ]
    assert found[1:4] == [("=a <1>", "contents"), ("=a <2>", "heading"), ("=a <3>", None)]


def test_tmx_cites_each_side(tmp_path):
    path = write(tmp_path, "tmx", CITED)
    assert READERS["tmx"](path)[2] == ("a 3.", "b 2.")
    units = ElementTree.parse(path).findall("body/tu")
    assert [prop.text for prop in units[2].findall("tuv/prop[@type='x-ref']")] == [
        "=a <3>",
        "=b <2>",
    ]
    assert units[0].findtext("prop[@type='x-role']") == "contents"


def test_paratext_is_no_cut_or_insertion(tmp_path):
    pointers = ElementTree.parse(write(tmp_path, "tei", CITED)).findall(f".//{TEI}ptr")
    assert [one.get("subtype") for one in pointers] == ["paratext", None, "paratext", None]
    tables = write_tables(tmp_path, [Outcome(pair("p"), CITED)])
    corpus = statistics(tables).corpus
    assert [corpus[name] for name in ("cut", "added", "paratext", "rewritten")] == [1, 1, 2, 1]
    assert (corpus["source_unmatched"], corpus["target_unmatched"]) == (1 / 5, 1 / 5)
    assert corpus["kinds"] == {"1:1": 5, "paratext": 2, "1:0": 1, "0:1": 1}
    clean = write_whole(
        tables, f"{tmp_path}/all.parquet", "parquet", Cleaner(0, ["numbers"]), (), id
    )
    assert (clean.dropped["paratext"], clean.dropped["unmatched"]) == (3, 2)
    assert pl.read_parquet(clean[0])["source_ref"].to_list() == [f"=a <{n}>" for n in range(2, 6)]


@pytest.mark.parametrize("kind", BY_KIND)
def test_links_are_chosen_by_kind(tmp_path, kind):
    def exported(**filters):
        AlignedPair.of(pair("p"), CITED).write(tmp_path / "p.tsv", **filters)
        return pl.read_csv(tmp_path / "p.tsv", separator="\t")["link"].to_list()

    assert exported(only=[kind]) == BY_KIND[kind]
    assert exported(without=kind) == [n for n in range(9) if n not in BY_KIND[kind]]


def test_one_clean_corpus_is_chosen_by_kind_too(tmp_path):
    tables = write_tables(tmp_path, [Outcome(pair(key), CITED) for key in "pq"])
    kinds = KindFilter.of(["words_added", "rewritten", "unchanged"], ["unchanged"])
    cleaner = Cleaner(0, ["numbers", "duplicates"])
    clean = write_whole(tables, f"{tmp_path}/all.parquet", "parquet", cleaner, (), id, kinds)
    assert (pl.read_parquet(clean[0])["link"].to_list(), clean.dropped["kind"]) == ([4, 5] * 2, 14)


def test_a_filter_that_cannot_be_applied_is_refused(tmp_path):
    aligned = AlignedPair.of(pair("p"), ALIGNMENT)
    with pytest.raises(InputError, match="words of p were not compared"):
        aligned.write(tmp_path / "p.tsv", only=["name_changed"])
    with pytest.raises(UsageError, match=r"no kind 'names'.*name_changed"):
        aligned.write(tmp_path / "p.tsv", only=["names"])
    with pytest.raises(UsageError, match="every link"):
        aligned.write(tmp_path / "p.html", only=["cut"])
    aligned.write(tmp_path / "p.tsv", only=["cut"])
    assert read_tsv(tmp_path / "p.tsv") == [("Weg.", "")]


def test_sentences_are_printed_with_their_references(tmp_path, capsys):
    (tmp_path / "a.md").write_text("# Storm\n\nIt rained. - Or so.\n")
    assert main(["sentences", str(tmp_path / "a.md"), "--references"]) == 0
    table = pl.read_csv(capsys.readouterr().out.encode(), separator="\t")
    assert table.select("file", "role", "text").row(0) == ("a.md", "heading", "Storm")
