import polars as pl

from aligner.api.aligned import AlignedPair
from aligner.tables.rows import Outcome
from tests.tables.helpers import align, document, pair, random_alignment, with_wording, write_tables

ODD = align(
    document(["Größe 𝔷𝔷 zählt.", "¶日本語 です。", "Gone."]),
    document(["Size counts.", "Japanese, é."]),
    ([0], [0]),
    ([1], [1]),
)


def test_words_come_back_exactly_and_only_when_asked_for(tmp_path):
    wordless = align(document([""]), document(["One word."]), ([0], [0]))
    plain = [ODD, wordless, *(random_alignment(seed, seed + 1, 9) for seed in range(8))]
    alignments = [*(with_wording(one, seed) for seed, one in enumerate(plain)), ODD]
    outcomes = [Outcome(pair(f"p{n}"), alignment) for n, alignment in enumerate(alignments)]
    tables = write_tables(tmp_path, outcomes, per_part=4)
    assert [alignment for _, alignment in tables.alignments(wording=True)] == alignments
    assert [alignment for _, alignment in tables.alignments()] == [*plain, ODD]
    assert tables.alignment("p3") == alignments[3]


def test_a_row_has_its_word_its_place_and_its_partners(tmp_path):
    aligned = AlignedPair.of(pair("p"), with_wording(ODD))
    stored = write_tables(tmp_path, [Outcome(aligned.pair, aligned)]).words.collect()
    assert aligned.words.equals(stored)
    assert stored.filter(~pl.col("text").is_in([".", "。"]), side="source").select(
        "text", "sentence", "link"
    ).rows() == [
        ("Größe", 0, 0),
        ("𝔷𝔷", 0, 0),
        ("zählt", 0, 0),
        ("日本語", 1, 1),
        ("です", 1, 1),
        ("Gone", 2, 2),
    ]
    links = {
        side: {
            (row["start"], row["end"], partner["start"], partner["end"])
            for row in stored.filter(side=side).iter_rows(named=True)
            for partner in row["partners"]
        }
        for side in ("source", "target")
    }
    assert links["source"] == {(c, d, a, b) for a, b, c, d in links["target"]} != set()


def test_a_pair_whose_words_were_not_compared_has_an_empty_frame():
    words = AlignedPair.of(pair("p"), ODD).words
    assert words.is_empty() and "difference" in words.columns
