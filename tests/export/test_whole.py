"""One clean file for a corpus, read back by other programs."""

import polars as pl
import pytest
from translate.storage.tmx import tmxfile

from aligner.core import files
from aligner.core.alignment import Link
from aligner.core.errors import UsageError
from aligner.export import whole
from aligner.export.cleaning import Cleaner
from aligner.tables.rows import Outcome
from tests.export.test_formats import AWKWARD, XML, read_tmx
from tests.tables.helpers import align, document, pair, write_tables


def outcome(key, languages, *rows):
    """A row is two texts, then the link's score and whether it is corrected."""
    sides = [document([row[n] for row in rows] + ["Rest."], language=languages[n]) for n in (0, 1)]
    links = [Link((n,), (n,), r[2], corrected=r[3:] == (True,)) for n, r in enumerate(rows)]
    return Outcome(pair(key), align(*sides, *links))


OUTCOMES = [
    outcome(
        "a",
        ("de", "en"),
        ("Es regnet.", "It rains.", 0.9),
        ("* * *", "* * *", 0.9),
        ("Read more.", "Read more.", 0.9),
        ("Es sind 3.", "There are 4.", 0.9),
        ("Vers 3.", "Verse 4.", 0.1, True),
        ("Brot.", "Butter.", 0.2),
    ),
    outcome("b", ("fr", "en"), ("Il\u2028pleut.", "It rains.", 0.9)),
    Outcome(pair("failed"), error="Broken."),
    outcome("c", ("de", "en"), ("Es  regnet.", "It rains.", 0.8), ("Es regnet.", "Rain.", 0.8)),
    outcome("d", ("de", "de"), ("Es regnet.", "Es regnet.", 1)),
]
KEPT = [
    ("Es regnet.", "It rains."),
    ("Vers 3.", "Verse 4."),
    ("Il pleut.", "It rains."),
    ("Es regnet.", "Rain."),
    ("Es regnet.", "Es regnet."),
]


@pytest.fixture
def export(tmp_path, monkeypatch):
    monkeypatch.setattr(whole, "_LINKS_AT_ONCE", 4)

    def export(to, format, keep=(), outcomes=OUTCOMES, advance=lambda done: None):
        tables = write_tables(tmp_path / "tables", outcomes)
        return whole.write_whole(tables, str(to), format, Cleaner(0.5, keep), (), advance)

    return export


def test_tmx_has_each_good_unit_once_under_its_languages(export, tmp_path):
    written = export(path := tmp_path / "all.tmx", "tmx")
    assert (written, written.units, read_tmx(path)) == ([str(path)], 5, KEPT)
    rules = ("doubtful", "wordless", "untranslated", "numbers", "duplicates")
    assert written.dropped == {"paratext": 0, "unmatched": 8} | dict.fromkeys(rules, 1)
    memory = tmxfile.parsestring(path.read_bytes())
    assert memory.document.find("header").get("srclang") == "*all*"
    languages = [[v.get(f"{XML}lang") for v in u.xmlelement.iter("tuv")] for u in memory.units]
    assert languages[2:] == [["fr", "en"], ["de", "en"], ["de", "de-x-target"]]


def test_text_stays_text_in_tmx(export, tmp_path):
    rows = [(f"{text} a", f"{text} b", 1) for text in [*AWKWARD, "<body/>"]]
    export(tmp_path / "all.tmx", "tmx", outcomes=[outcome("<a>", ("de", "en"), *rows)])
    assert read_tmx(tmp_path / "all.tmx") == [row[:2] for row in rows]


def test_parquet_keeps_every_character_and_rules_can_be_lifted(export, tmp_path):
    written = export(tmp_path / "all.parquet", "parquet", keep=["duplicates", "numbers"])
    table = pl.read_parquet(written[0])
    assert table["pair"].to_list() == [*"aaabccd"] and "numbers" not in written.dropped
    texts, place = ("Il\u2028pleut.", "It rains."), (None, None, "body")
    assert table.row(3) == ("b", 0, "fr", "en", *texts, 0.9, False, False, *place)


def test_parallel_text_mixes_no_languages(export, tmp_path):
    export(tmp_path / "to/all", "parallel")
    assert {p.name: p.read_text("utf-8").splitlines() for p in tmp_path.glob("to/all*")} == {
        "all.de-en.de": ["Es regnet.", "Vers 3.", "Es regnet."],
        "all.de-en.en": ["It rains.", "Verse 4.", "Rain."],
        "all.fr-en.fr": ["Il pleut."],
        "all.fr-en.en": ["It rains."],
        "all.de-de.source": ["Es regnet."],
        "all.de-de.target": ["Es regnet."],
    }


def test_only_its_own_unedited_files_are_replaced(export, tmp_path):
    to = tmp_path / "to"
    export(to / "all.txt", "parallel")
    export(to / "all.txt", "parallel", keep=["numbers"])
    (to / "all.fr-en.en.txt").write_text("Mended.\n")
    (to / "mine.tmx").write_text("Mine.")
    before = {path: path.read_bytes() for path in to.iterdir()}
    assert b"There are 4." in before[to / "all.de-en.en.txt"]
    with pytest.raises(UsageError, match="has been edited"):
        export(to / "all.txt", "parallel")
    with pytest.raises(UsageError, match="is not an export's"):
        export(to / "mine.tmx", "tmx")
    with pytest.raises(UsageError, match="is a folder"):
        export(to, "tmx")
    assert {path: path.read_bytes() for path in to.iterdir()} == before


@pytest.mark.parametrize("format", ["tmx", "parquet", "parallel"])
def test_an_interrupted_export_leaves_nothing(export, tmp_path, format):
    def interrupt(done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        export(tmp_path / "to/all", format, advance=interrupt)
    assert list((tmp_path / "to").iterdir()) == []


@pytest.mark.long
def test_to_s3_in_pieces(export, s3_endpoint, monkeypatch):
    monkeypatch.setattr(files, "_PIECE_BYTES", 100)
    to = f"s3://edition/all.tmx?scheme=http&endpoint_override={s3_endpoint.removeprefix('http://')}"
    export(to, "tmx", keep=["numbers"])
    (location,) = export(to, "tmx")
    assert [
        (u.source, u.target) for u in tmxfile.parsestring(files.read_file(location)).units
    ] == KEPT
