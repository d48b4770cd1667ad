"""A table as a corpus: its columns, its forms, and its bad rows."""

import gzip
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from aligner.core import files
from aligner.core.errors import AlignerError, InputError, UsageError
from aligner.corpus import shards
from aligner.corpus.listing import list_pairs, read_listing, read_pair
from aligner.settings.sections import Pairing, Reading

DE, EN = "Grüße aus Köln. Es regnet.", "Greetings from Cologne. It rains."
READ = [(["Grüße aus Köln.", "Es regnet."], "de"), (["Greetings from Cologne.", "It rains."], "en")]
GOOD = {"id": "p", "source": DE, "target": EN, "source_lang": "de", "target_lang": "en"}


def write_table(path, rows):
    """A row of bytes is a line as it stands."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(rows), path)
    else:
        data = b"\n".join(r if isinstance(r, bytes) else json.dumps(r).encode() for r in rows)
        path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
    return path


def read(corpus, **pairing):
    """By pair: the sentences and language of each side, or the error."""
    found = {}
    for pair in list_pairs(corpus, Pairing(**pairing)):
        try:
            found[pair.id] = [(one.texts, one.language) for one in read_pair(pair, Reading())]
        except InputError as error:
            found[pair.id] = str(error)
    return found


@pytest.mark.parametrize("name", ["t.parquet", "t.jsonl", "t.json.gz"])
@pytest.mark.parametrize(
    "row",
    [
        GOOD | {"score": 0.5, "url": "x"},
        {"Pair ID": "p", "srcText": DE, "tgtText": EN, "srcLang": "ger", "tgtLang": "English"},
        {"id": "p", "text1": DE, "text2": EN, "lang1": "de", "lang2": "en", "source": "web"},
        {"id": "p", "translation": {"en": EN, "de": DE}},
        {"doc_id": "p", "text_de": DE, "text_en": EN, "url": "x"},
        {"id": "p", "src": {"text": DE, "lang": "de"}, "trg": {"text": EN, "lang": "en"}},
        GOOD | {"source": READ[0][0]},
    ],
)
def test_a_row_a_pair(tmp_path, name, row):
    assert read(write_table(tmp_path / name, [row])) == {"p": READ}


@pytest.mark.parametrize("name", ["t.parquet", "t.jsonl"])
@pytest.mark.parametrize(
    "row",
    [
        lambda text, code: {"work": 7, "version": code, "text": text, "language": code, "id": 1},
        lambda text, code: {"id": 7.0, "lang": code, "content": text, "source": "web"},
        lambda text, code: {"id": text, "text": text, "metadata": {"work": "7", "language": code}},
    ],
)
def test_a_row_a_document(tmp_path, name, row):
    assert read(write_table(tmp_path / name, [row(EN, "en"), row(DE, "de")])) == {"7--de--en": READ}


def test_shards_in_partitions_beside_what_describes_them(tmp_path):
    folder = tmp_path / "t.parquet"
    write_table(folder / "lang=de/part-0.parquet", [{"work": "w", "text": DE.encode()}])
    write_table(folder / "lang=en/part-0.json", [{"work": "w", "text": EN}])
    for name in ("README.md", "_SUCCESS", "dataset_info.json"):
        (folder / name).write_text("{}")
    assert read(folder) == {"w--de--en": READ}


def test_a_folder_of_works_is_no_table_for_holding_one(tmp_path):
    write_table(tmp_path / "a.jsonl", [GOOD])
    for name in ("de", "en"):
        (tmp_path / f"{name}.txt").write_text(DE, "utf-8")
    assert list(read(tmp_path)) == [f"{tmp_path.name}--de--en"]


def test_a_list_keeps_its_sentences_and_their_numbers(tmp_path):
    row = GOOD | {"source": ["Eins. Zwei.", None, " ", "drei"]}
    assert read(write_table(tmp_path / "t.parquet", [row]))["p"][0][0] == [
        "Eins. Zwei.",
        "",
        "",
        "drei",
    ]


@pytest.mark.parametrize(
    ("row", "message", "columns"),
    [
        (GOOD | {"src": "x"}, "Both source and src may be the source", ["source=source"]),
        (GOOD | {"text": "x", "lang": "de"}, "a document or a pair", ["source=source"]),
        ({"id": "p", "de": DE, "en": EN, "fr": "x"}, "more than two", ["source=de", "target=en"]),
        ({"nr": "p", "de": DE, "en": EN}, "The columns are nr, de, en", ["id=nr"]),
    ],
)
@pytest.mark.parametrize("name", ["t.parquet", "t.jsonl"])
def test_doubt_is_refused_and_the_remedy_works(tmp_path, name, row, message, columns):
    path = write_table(tmp_path / name, [row])
    with pytest.raises(UsageError, match=f"^{name}.*{message}.*--columns"):
        read(path)
    assert read(path, columns=tuple(columns)) == {"p": READ}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (b'{"id": "q", "sour', "It is not JSON"),
        (b'{"id": "\xe4"}', "It is not UTF-8"),
        (b"[" * 2000, "It is not JSON"),
        (b"7", "It is no JSON object"),
        (b" " * 9000 + b"7", "It is longer than the limit"),
        (GOOD | {"id": float("nan")}, "It has no id"),
        ({"id": "q", "source": DE}, "Its target is empty"),
        (GOOD | {"id": "q", "target": [["It"]]}, "Its target is neither"),
        (GOOD | {"id": "q", "target": "\ud800"}, "Its target is not valid Unicode"),
        (GOOD | {"id": "q", "target": ["\ud800"]}, "Its target is not valid Unicode"),
        (GOOD | {"id": "q", "target": "texts/en.txt"}, "Its target names a file"),
        (GOOD | {"id": "q", "target_lang": "??"}, "'??' is no language"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_row_fails_alone(tmp_path, monkeypatch, row, message):
    monkeypatch.setattr(shards, "MAX_FILE_BYTES", 4000)
    found = read(write_table(tmp_path / "t.jsonl", [GOOD, row, b"", GOOD | {"id": "r"}]))
    assert found.pop("p") == found.pop("r") == READ
    (error,) = found.values()
    assert error.startswith(f"t.jsonl, line 2: {message}")


def test_repeats_are_named_and_any_id_can_name_a_file(tmp_path):
    ids = ["p", "https://a/b", "P", "ü" * 200, "ü" * 201]
    found = read(write_table(tmp_path / "t.parquet", [GOOD | {"id": key} for key in ids]))
    assert "The id 'p' is in both t.parquet, row 1 and t.parquet, row 3" in found.pop("p")
    assert len(found) == 3 and all(len(key.encode()) <= 200 and "/" not in key for key in found)
    rows = [{"work": "w", "version": name, "text": DE} for name in "abcb"]
    found = read(write_table(tmp_path / "t.jsonl", rows))
    assert "'b' of w is in both t.jsonl, line 2 and t.jsonl, line 4" in found["w--a--b"]
    assert found["w--a--c"][0][0] == READ[0][0]


def test_a_table_that_changes_before_its_texts_are_fetched_stops_the_run(tmp_path):
    listing = read_listing(write_table(tmp_path / "t.jsonl", [GOOD]))
    write_table(tmp_path / "t.jsonl", [GOOD | {"source": "Anders."}])
    with pytest.raises(AlignerError, match="changed"), listing.fetched([listing.pairs[0].source]):
        pass


@pytest.mark.long
def test_on_s3(tmp_path, s3_endpoint):
    options = f"?scheme=http&endpoint_override={s3_endpoint.removeprefix('http://')}"
    for key, name in enumerate(("0.parquet", "1.jsonl.gz")):
        data = write_table(tmp_path / name, [GOOD | {"id": key}]).read_bytes()
        files.write_file(f"s3://edition/t.parquet/{name}{options}", data)
    assert read(f"s3://edition/t.parquet{options}") == {"0": READ, "1": READ}
    assert read(f"s3://edition/t.parquet/0.parquet{options}") == {"0": READ}
