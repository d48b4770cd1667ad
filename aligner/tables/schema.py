"""The columns of the result tables. docs/tables.md describes each."""

import pyarrow as pa

# Raise it only together with a reader for the older versions.
FORMAT_VERSION = 1
FORMAT_KEY = "aligner_format"

SIDES = ("source", "target")
VECTOR_BYTES = 256

_TEXT, _COUNT, _SCORE, _FLAG = pa.string(), pa.int32(), pa.float64(), pa.bool_()
_INDICES, _PATH = pa.list_(_COUNT), pa.list_(_TEXT)
_SPANS = pa.list_(pa.struct({"start": _COUNT, "end": _COUNT}))


def _schema(**columns: pa.DataType) -> pa.Schema:
    return pa.schema(columns, metadata={FORMAT_KEY: str(FORMAT_VERSION)})


def _both_sides(**columns: pa.DataType) -> dict[str, pa.DataType]:
    return {f"{side}_{name}": kind for side in SIDES for name, kind in columns.items()}


# Each row of these belongs to one pair, so they are stored in parts of many pairs.
SCHEMAS = {
    "pairs": _schema(
        pair=_TEXT,
        work=_TEXT,
        status=_TEXT,
        error=_TEXT,
        outdated=_FLAG,
        warnings=pa.list_(_TEXT),
        signature=_TEXT,
        links=_COUNT,
        gold_links=_COUNT,
        gold_error=_TEXT,
        corrections=_TEXT,
        related=_SCORE,
        one_language=_FLAG,
        **_both_sides(
            version=_TEXT,
            files=pa.list_(_TEXT),
            name=_TEXT,
            lang=_TEXT,
            date=_TEXT,
            sentences=_COUNT,
            tail=_TEXT,
        ),
    ),
    "sentences": _schema(
        pair=_TEXT,
        side=_TEXT,
        sentence=_COUNT,
        text=_TEXT,
        start=_COUNT,
        end=_COUNT,
        paragraph=_COUNT,
        heading=_FLAG,
        xml_id=_TEXT,
        line=_COUNT,
        before=_TEXT,
        file=_TEXT,
        section=_PATH,
        page=_TEXT,
        edition_line=_TEXT,
        ref=_TEXT,
        role=_TEXT,
        note=_COUNT,
        note_number=_TEXT,
        note_type=_TEXT,
        note_anchor=_COUNT,
        emphasis=_SPANS,
    ),
    "links": _schema(
        pair=_TEXT,
        link=_COUNT,
        source=_INDICES,
        target=_INDICES,
        source_text=_TEXT,
        target_text=_TEXT,
        kind=_TEXT,
        score=_SCORE,
        moved=_FLAG,
        corrected=_FLAG,
        change=_SCORE,
        source_only=_SPANS,
        target_only=_SPANS,
        words_added=_FLAG,
        words_dropped=_FLAG,
        number_changed=_FLAG,
        name_changed=_FLAG,
        negation_changed=_FLAG,
        spelling_only=_FLAG,
        **_both_sides(ref=_TEXT, section=_PATH, page=_TEXT),
        role=_TEXT,
    ),
    "words": _schema(
        pair=_TEXT,
        side=_TEXT,
        sentence=_COUNT,
        link=_COUNT,
        text=_TEXT,
        start=_COUNT,
        end=_COUNT,
        difference=pa.float32(),
        marked=_FLAG,
        partners=_SPANS,
    ),
    "sections": _schema(
        pair=_TEXT,
        link=_COUNT,
        source=pa.list_(_TEXT),
        target=pa.list_(_TEXT),
        kind=_TEXT,
        fate=_TEXT,
        reordered=_FLAG,
        cut=_SCORE,
        added=_SCORE,
        moved=_SCORE,
        rewritten=_SCORE,
        changed=_SCORE,
        **_both_sides(sentences=_COUNT, first=_COUNT, ref=_TEXT, sections=pa.list_(_PATH)),
    ),
    "paragraphs": _schema(
        pair=_TEXT,
        link=_COUNT,
        source=_INDICES,
        target=_INDICES,
        kind=_TEXT,
        score=_SCORE,
        moved=_FLAG,
    ),
    "gold": _schema(pair=_TEXT, source=_INDICES, target=_INDICES),
    "unaided": _schema(pair=_TEXT, source=_INDICES, target=_INDICES, score=_SCORE),
}

# The links between versions that no pair joins. They serve the synopsis alone.
COLLATION = _schema(
    work=_TEXT,
    source_version=_TEXT,
    target_version=_TEXT,
    source_digest=_TEXT,
    target_digest=_TEXT,
    links=pa.list_(pa.struct({"source": _INDICES, "target": _INDICES, "score": _SCORE})),
)

# Its rows come from all the pairs of a work, so it is written once they are known.
SYNOPSIS = _schema(
    work=_TEXT, passage=_COUNT, version=_TEXT, sentences=_INDICES, text=_TEXT, ref=_TEXT, role=_TEXT
)

# The links that differ from those of the run before.
CHANGES = _schema(
    pair=_TEXT,
    status=_TEXT,
    link=_COUNT,
    source=_INDICES,
    target=_INDICES,
    source_text=_TEXT,
    target_text=_TEXT,
    kind=_TEXT,
    score=_SCORE,
    **_both_sides(ref=_TEXT),
    role=_TEXT,
)

_ABOUT = {"lang": _TEXT, "date": _TEXT, "sentences": _COUNT, "characters": _COUNT}

# What discovery concludes from the whole corpus.
FINDINGS = {
    "documents": _schema(
        document=_TEXT, work=_TEXT, **_ABOUT, error=_TEXT, source_of=_PATH, target_of=_PATH
    ),
    "overlaps": _schema(
        **_both_sides(document=_TEXT), links=_COUNT, **_both_sides(share=_SCORE), same_work=_FLAG
    ),
    "reuse": _schema(
        passage=_TEXT,
        **_both_sides(document=_TEXT),
        source=_INDICES,
        target=_INDICES,
        **_both_sides(text=_TEXT),
        **_both_sides(ref=_TEXT),
        score=_SCORE,
        **_both_sides(occurrence=_COUNT),
    ),
}

# What discovery keeps of each document, and of each two that it has compared.
EVIDENCE = {
    "catalogue": _schema(document=_TEXT, **_ABOUT),
    "index": _schema(
        document=_TEXT,
        sentence=_COUNT,
        text=_TEXT,
        ref=_TEXT,
        role=_TEXT,
        section=_PATH,
        paragraph=_COUNT,
        tokens=_COUNT,
        strangeness=_SCORE,
        vector=pa.binary(VECTOR_BYTES),
    ),
    "candidates": _schema(document=_TEXT, partners=_PATH, formulas=_INDICES),
    "matches": _schema(
        comparison=_TEXT,
        **_both_sides(document=_TEXT),
        source=_INDICES,
        target=_INDICES,
        score=_SCORE,
        run=_COUNT,
        exchanged=_SCORE,
    ),
}

# A clean corpus, as it is exported. It is no table of a run.
UNITS = pa.schema(
    {"pair": _TEXT, "link": _COUNT, **_both_sides(lang=_TEXT), **_both_sides(text=_TEXT)}
    | {"score": _SCORE, "moved": _FLAG, "corrected": _FLAG}
    | {**_both_sides(ref=_TEXT), "role": _TEXT}
)


def schema_of(table: str) -> pa.Schema:
    others = {"collation": COLLATION, "synopsis": SYNOPSIS, "changes": CHANGES}
    return (SCHEMAS | FINDINGS | EVIDENCE | others)[table]


def conformed(table: pa.Table, schema: pa.Schema) -> pa.Table:
    """Rows of an earlier release, with null in the columns that they lack."""
    both = pa.concat_tables(
        [pa.Table.from_batches([], schema), table], promote_options="permissive"
    )
    return both.select(schema.names).cast(schema)
