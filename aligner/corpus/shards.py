"""The files of a table, Parquet or JSON Lines, and their rows, a few in memory at a time."""

import io
import json
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import count
from typing import Any
from urllib.parse import unquote

from aligner.core.errors import InputError
from aligner.core.files import open_file
from aligner.core.locations import name_of, suffix_of
from aligner.corpus.products import without_products
from aligner.corpus.tree import Entry, Tree
from aligner.corrections.file import pair_named
from aligner.text.limits import MAX_FILE_BYTES

# By column. The fields of an object are columns too, named as in `metadata.language`.
Record = dict[str, Any]
# Where a row stands, as in `line 3`, and its cells or why it has none.
Rows = Iterator[tuple[str, Record | InputError]]

_CODECS = {".gz": "gzip", ".zst": "zstd", ".bz2": "bz2"}
# Any other `.json` in a folder describes the data, or holds corrections.
_SHARD = re.compile(
    r"\.(?:parquet|jsonl|ndjson)$|\.(?:jsonl?|ndjson)\.(?:gz|zst|bz2)$|^part-.*\.json$", re.I
)
_PARTITION = re.compile(r"([^/=]+)=([^/]*)/")
_BYTES_AT_ONCE, _ROWS_AT_ONCE = 8 << 20, 256


def is_shard(name: str) -> bool:
    return bool(_SHARD.search(name)) and not pair_named(name)


def is_table(location: str) -> bool:
    """Of a file that the user has named."""
    return is_shard(name_of(location)) or suffix_of(location) == ".json"


def entries_below(folder: str, tree: Tree) -> Iterator[Entry]:
    """The files at any depth."""
    for entry in without_products(folder, tree):
        yield from entries_below(entry.location, tree) if entry.is_folder else [entry]


def read_rows(location: str, path: str, choose: Callable[[Sequence[str]], Collection[str]]) -> Rows:
    """`choose` may spare columns the reading. Folders in `path` like `lang=de` are columns too.

    Damage to the file ends it with an error that stands in no row.
    """
    import pyarrow as pa

    partition = {name: unquote(value) for name, value in _PARTITION.findall(path)}
    try:
        with open_file(location) as file:
            if suffix_of(location) == ".parquet":
                rows = _parquet_rows(file, lambda names: choose([*partition, *names]))
            else:
                stream = pa.input_stream(file, _CODECS.get(suffix_of(location)), _BYTES_AT_ONCE)
                rows = _json_rows(io.BufferedReader(stream, _BYTES_AT_ONCE))
            for place, row in rows:
                yield place, row if isinstance(row, InputError) else partition | row
    except InputError as error:
        yield "", error
    except (OSError, ValueError, pa.ArrowException) as error:
        cause = getattr(error, "strerror", None) or str(error).strip().partition("\n")[0]
        yield "", InputError(f"It cannot be read ({cause}). Check your access, or write it again.")


def _parquet_rows(file: Any, choose: Callable[[Sequence[str]], Collection[str]]) -> Rows:
    import pyarrow as pa
    import pyarrow.parquet as pq

    # Without a buffer a row group is read whole, and it may be the whole table.
    table = pq.ParquetFile(file, buffer_size=_BYTES_AT_ONCE, pre_buffer=False)
    groups = [table.metadata.row_group(n) for n in range(table.num_row_groups)]
    if not (widths := [one.total_byte_size // one.num_rows for one in groups if one.num_rows]):
        return
    names = pa.Table.from_batches([], table.schema_arrow).flatten().column_names
    chosen, numbers = set(choose(names)).intersection(names), count(1)
    size = max(1, min(_ROWS_AT_ONCE, _BYTES_AT_ONCE // (max(widths) + 1)))
    # The columns that are not read still take part in telling what the others mean.
    blank = dict.fromkeys(names)
    for batch in table.iter_batches(size, columns=sorted(chosen), use_threads=False):
        flat = pa.Table.from_batches([batch]).flatten()
        for row in _records(flat):
            yield f"row {next(numbers)}", row if isinstance(row, InputError) else blank | row


def _records(table: Any) -> list[Record | InputError]:
    try:
        return list(table.to_pylist())
    except UnicodeError:
        if len(table) == 1:
            return [InputError("It is not UTF-8. Write it again.")]
        return [row for n in range(len(table)) for row in _records(table.slice(n, 1))]


def _json_rows(stream: io.BufferedReader) -> Rows:
    start = stream.peek(4)[:100]
    if start.startswith((b"\xff\xfe", b"\xfe\xff")) or b"\0" in start[:4]:
        raise InputError("It is not UTF-8. Save it as UTF-8.")
    if re.match(rb"(?:\xef\xbb\xbf)?\s*(?:\[\s*[{\]]|\{\r?\n)", start):
        raise InputError("It is JSON, but not an object a line. Save it as JSON Lines.")
    for number, line in enumerate(iter(lambda: stream.readline(MAX_FILE_BYTES + 1), b""), 1):
        if len(line) > MAX_FILE_BYTES:
            while line and not line.endswith(b"\n"):
                line = stream.readline(_BYTES_AT_ONCE)
            limit = f"It is longer than the limit of {MAX_FILE_BYTES >> 20} MiB. Divide it."
            yield f"line {number}", InputError(limit)
        elif line.strip(b" \t\r\n\x1a\xef\xbb\xbf"):
            yield f"line {number}", _json_row(line)


def _json_row(line: bytes) -> Record | InputError:
    try:
        # Unlike msgspec it takes NaN, which Python writes for a missing value.
        found = json.loads(line.decode("utf-8-sig"), strict=False)
    except UnicodeError:
        return InputError("It is not UTF-8. Save the file as UTF-8.")
    except (ValueError, RecursionError) as error:
        return InputError(f"It is not JSON ({getattr(error, 'msg', error)}). Mend or remove it.")
    if not isinstance(found, dict):
        return InputError("It is no JSON object. Mend or remove it.")
    row: Record = {}
    for name, value in found.items():
        if isinstance(value, dict):
            row.update((f"{name}.{field}", inner) for field, inner in value.items())
        else:
            row[name] = value
    return row
