"""Real editions, from their files to what an editor cites."""

import openpyxl
import polars as pl
import pytest

import aligner

pytestmark = pytest.mark.model


def test_a_sentence_of_the_manifesto_is_cited_by_chapter_and_page(shared, tmp_path):
    aligned = aligner.align(
        shared / "texts/manifesto.1848.de.xml", shared / "texts/manifesto.1888.en.txt"
    )
    links = aligned.to_polars().filter(pl.col("source_text").str.contains("Progressiv-Steuer"))
    assert links["source_ref"].to_list() == ["II, p. 16"]
    aligned.write(tmp_path / "manifesto.xlsx")
    header, *rows = openpyxl.load_workbook(tmp_path / "manifesto.xlsx").active.values
    row = dict(zip(header, rows[links["link"][0]], strict=True))
    assert (row["source_ref"], row["source_page"]) == ("II, p. 16", "16")
    assert row["source_section"].startswith("II. ")
    assert set(aligned.sections["fate"]) == {"kept"} and aligned.sections["added"].max() < 0.3


def test_frankensteins_first_chapter_became_two(shared):
    names = ("1.1818", "1.1831", "2.1831")
    early, *late = (shared / f"texts/frankenstein-chapter{name}.en.xml" for name in names)
    assert aligner.align(early, late).sections.select("source", "target", "fate").rows() == [
        (["CHAPTER I."], ["CHAPTER I.", "CHAPTER II."], "divided")
    ]
