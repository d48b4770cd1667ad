"""A table's rows as versions. Its texts are only measured, until some of them are needed."""

import math
import re
import shutil
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from aligner.core.document import Cell, Version
from aligner.core.errors import AlignerError, InputError, UsageError
from aligner.core.files import scratch_path, write_file
from aligner.core.locations import inside, join, name_of, without_folders
from aligner.corpus.columns import Layout, layout_of, named_columns
from aligner.corpus.shards import Record, entries_below, is_shard, read_rows
from aligner.corpus.tree import Tree
from aligner.corpus.versions import checked_language, is_text
from aligner.tables.schema import SIDES
from aligner.text.bundle import Bundle
from aligner.text.limits import MAX_FILE_BYTES

_PATH = re.compile(r"\S{1,500}")


class Row(NamedTuple):
    # As in `a.jsonl, line 3`.
    place: str
    # None for a row that is a document.
    id: str | None = None
    work: str = ""
    versions: tuple[Version, ...] = ()
    # Why it cannot be told whose row this is.
    fault: str | None = None


def shards_in(folder: str, tree: Tree) -> list[str]:
    """None if it holds a text, since it is then a folder of works."""
    shards = []
    for entry in entries_below(folder, tree):
        if is_text(entry.name):
            return []
        if is_shard(entry.name):
            shards.append(entry.location)
    return shards


def faulty(name: str, fault: str) -> Version:
    """A version whose pairs fail with this message."""
    return Version(name, (), cell=Cell(fault=fault))


class Table:
    def __init__(
        self, shards: Sequence[str], root: str, columns: Sequence[str], unsorted: bool = False
    ) -> None:
        """Rows that are `unsorted` are documents whose works are to be found."""
        self.shards, self.columns, self._root, self._unsorted = shards, columns, root, unsorted
        named = named_columns(columns)
        self._layout = lru_cache(1024)(lambda names: layout_of(names, named, unsorted))
        self._copies = scratch_path()
        # By digest: a shard that holds the text.
        self._holders: dict[str, str] = {}

    def rows(self) -> Iterator[Row]:
        for shard in self.shards:
            for row, _ in self._read(shard):
                cells = (version.cell for version in row.versions)
                self._holders.update((cell.digest, shard) for cell in cells if cell)
                yield row

    def fetch(self, versions: Iterable[Version]) -> None:
        """Copy their texts to where `gather` finds them. Shards can only be read in order."""
        wanted = {v.cell.digest for v in versions if v.cell and not v.cell.fault}
        for shard in sorted({self._holders[digest] for digest in wanted}):
            for bundle in (bundle for _, bundles in self._read(shard) for bundle in bundles):
                if bundle.digest in wanted:
                    wanted.remove(bundle.digest)
                    self._copy(bundle)
                if not wanted:
                    return
        if wanted:
            raise AlignerError("The table changed while it was being read. Run again.")

    def release(self) -> None:
        shutil.rmtree(self._copies, ignore_errors=True)

    def _copy(self, bundle: Bundle) -> None:
        try:
            write_file(join(self._copies, bundle.digest), bundle.files[0].data, durable=False)
        except OSError as error:
            raise AlignerError(
                f"The rows to align cannot be copied to the temporary folder ({error.strerror}). "
                "Set TMPDIR to one with room for their text."
            ) from None

    def _read(self, shard: str) -> Iterator[tuple[Row, list[Bundle]]]:
        path = inside(self._root, shard) or name_of(shard)
        # The columns of the last whole row. JSON may leave out a key in place of a null.
        whole: tuple[str, ...] = ()
        try:
            for at, record in read_rows(shard, path, self._columns):
                place = f"{path}, {at}" if at else path
                try:
                    if isinstance(record, InputError):
                        raise record
                    names = whole if whole and record.keys() <= set(whole) else tuple(record)
                    layout, whole = self._layout(names), names
                    yield self._row(place, record, layout)
                except (InputError, UsageError) as error:
                    cause = without_folders(str(error), [self._root, self._root.partition("//")[2]])
                    yield Row(place, fault=f"{place}: {cause}"), []
        except UsageError as error:
            raise UsageError(f"{path}: {error}") from None

    def _columns(self, names: Sequence[str]) -> list[str]:
        return list(self._layout(tuple(names)).columns.values())

    def _row(self, place: str, record: Record, layout: Layout) -> tuple[Row, list[Bundle]]:
        cells = {role: record.get(column) for role, column in layout.columns.items()}
        if "text" in cells:
            work, name = (
                _label(cells.get(role)) if self._unsorted else _required(cells, role, layout)
                for role in ("work", "version")
            )
            key, texts = None, [(name, "text", cells.get("language"))]
        else:
            key = _required(cells, "id", layout)
            work = _label(cells.get("work")) or key
            texts = [(s, s, cells.get(f"{s}_lang") or layout.languages.get(s)) for s in SIDES]
        versions, bundles = [], []
        for name, role, written in texts:
            try:
                language = checked_language(_label(written))
                bundle = _bundle(cells[role], layout.columns[role], language)
            except (InputError, UsageError) as error:
                versions.append(faulty(name, f"{place}: {error}"))
                continue
            cell = Cell(self._copies, bundle.digest, bundle.size, bundle.files[0].is_list)
            versions.append(Version(name, (), language, cell))
            bundles.append(bundle)
        return Row(place, key, work, tuple(versions)), bundles


def _required(cells: Mapping[str, Any], role: str, layout: Layout) -> str:
    if label := _label(cells[role]):
        return label
    raise InputError(f"It has no {layout.columns[role]}. Fill that in, or remove the row.")


def _label(cell: Any) -> str:
    """A number is the same label as its digits, also after pandas has made a float of it."""
    if isinstance(cell, list | dict):
        raise InputError(f"It has {str(cell)[:40]} in place of a name. Write a string.")
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    data = cell if isinstance(cell, bytes) else str(cell).encode(errors="backslashreplace")
    return unicodedata.normalize("NFC", data.decode(errors="backslashreplace").strip())


def _bundle(cell: Any, column: str, language: str | None) -> Bundle:
    try:
        text = cell.decode() if isinstance(cell, bytes) else "" if cell is None else cell
        parts = [part for part in (text if isinstance(text, list) else [text]) if part is not None]
        if not all(isinstance(part, str) for part in parts):
            raise InputError(
                f"Its {column} is neither a string nor a list of strings. Make it one."
            )
        if not any(part.strip() for part in parts):
            raise InputError(f"Its {column} is empty. Fill it in, or remove the row.")
        bundle = Bundle.of_cell(text, language)
    except UnicodeError:
        raise InputError(f"Its {column} is not valid Unicode. Write it again.") from None
    if isinstance(text, str) and _PATH.fullmatch(text) and is_text(text):
        raise InputError(f"Its {column} names a file. List files in a CSV manifest.")
    if bundle.size > MAX_FILE_BYTES:
        raise InputError(
            f"Its {column} is above the limit of {MAX_FILE_BYTES >> 20} MiB. Divide it."
        )
    return bundle
