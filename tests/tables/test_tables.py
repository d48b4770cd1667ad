from dataclasses import replace
from pathlib import Path

import duckdb
import polars as pl
import pytest

from aligner.core.alignment import Link
from aligner.core.correction import Correction, Quote
from aligner.core.document import Document, Sentence
from aligner.core.errors import UsageError
from aligner.evaluation.accuracy import score_tables
from aligner.tables.rows import Outcome
from aligner.tables.schema import SCHEMAS, SYNOPSIS
from aligner.tables.tables import Tables
from tests.tables.helpers import align, document, pair, random_alignment, write_tables


def full_alignment():
    """Every field differs from its default somewhere."""
    source = Document(
        "a.xml",
        "\n Größe\x1f𝔷.\r\n\r\nEs\nregnet.\u00a0Ende. \n",
        (
            Sentence(2, 10, 0, True, "h1", role="heading"),
            Sentence(14, 24, 2),
            Sentence(25, 30, 2, line=4),
        ),
        "de",
    )
    target = document(["It rains hard.", "¶Size.", "New."], "b.txt")
    alignment = align(
        source,
        target,
        Link((0,), (1,), 0.123456789012, corrected=True),
        Link((1,), (0,), 0.9, change=0.25, source_only=((14, 16),), target_only=((0, 2), (9, 13))),
    )
    unaided = (Link((0, 1, 2), (0, 1, 2), 0.5),)
    corrections = (Correction((Quote(text="Größe", occurrence=(1, 2)),), ()),)
    return replace(
        alignment,
        signature="digest:1",
        warnings=("Gone.",),
        unaided=unaided,
        corrections=corrections,
    )


def test_alignments_come_back_exactly(tmp_path):
    alignments = [full_alignment(), *(random_alignment(seed, seed + 1, 9) for seed in range(12))]
    outcomes = [Outcome(pair(f"p{9 - i}"), alignment) for i, alignment in enumerate(alignments)]
    tables = write_tables(tmp_path / "odd [name]*", outcomes, per_part=5)
    assert [(found.id, found.work, alignment) for found, alignment in tables.alignments()] == [
        (outcome.pair.id, "work", outcome.alignment) for outcome in outcomes
    ]
    assert tables.alignment("p2") == alignments[7]


def test_a_failed_pair_has_a_row_and_no_links(tmp_path):
    outcomes = [
        Outcome(pair("bad"), error="a.xml is broken."),
        Outcome(pair("good"), full_alignment()),
    ]
    tables = write_tables(tmp_path, outcomes)
    assert tables.pairs.select("pair", "status", "error", "links").collect().rows() == [
        ("bad", "failed", "a.xml is broken.", 0),
        ("good", "ok", None, 4),
    ]
    assert [found.id for found, _ in tables.alignments()] == ["good"]
    with pytest.raises(UsageError, match=r"failed: a\.xml is broken"):
        tables.alignment("bad")
    with pytest.raises(UsageError, match="Did you mean 'good'"):
        tables.alignment("goood")


def test_batches_hold_each_pair_once(tmp_path):
    tables = write_tables(tmp_path, [Outcome(pair(f"p{i}"), random_alignment(i)) for i in range(9)])
    batches = [batch.pairs.collect()["pair"].to_list() for batch in tables.batches(60)]
    assert 1 < len(batches) < 5
    assert [key for batch in batches for key in batch] == [f"p{i}" for i in range(9)]


def test_tables_without_files_are_empty():
    assert Tables({}).synopsis.collect().is_empty()
    assert not list(Tables({}).alignments())


def test_one_line_of_polars_or_duckdb_reads_them(tmp_path):
    write_tables(tmp_path, [Outcome(pair(f"p{i}"), full_alignment()) for i in range(3)])
    glob = tmp_path / "links" / "*.parquet"
    assert pl.read_parquet(glob).filter(kind="1:0")["source_text"].to_list() == ["Ende."] * 3
    cut = duckdb.sql(f"select source_text from '{glob}' where kind = '1:0'")
    assert cut.fetchall() == [("Ende.",)] * 3


def test_format_1_still_opens():
    """The files were written by the first release. Never write them again."""
    folder = Path(__file__).parent / "format1"
    tables = Tables({path.stem: [str(path)] for path in folder.glob("*.parquet")})
    assert tables.alignment("p") == full_alignment()
    assert tables.paragraphs.collect()["kind"].to_list() == ["1:1", "1:1"]
    assert score_tables(tables).pooled["link_recall"] == 1


def test_the_manual_describes_every_column():
    manual = (Path(__file__).parents[2] / "docs" / "tables.md").read_text("utf-8")
    sections = {part.split("\n")[0]: part for part in manual.split("\n## ")}
    for table, schema in (SCHEMAS | {"synopsis": SYNOPSIS}).items():
        assert [name for name in schema.names if f"`{name}`" not in sections[table]] == []
