"""A corpus that a CSV file lists, read as spreadsheets save it."""

import csv
import difflib
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from aligner.core.document import Pair, Version
from aligner.core.errors import UsageError
from aligner.core.files import decode_text, read_bytes
from aligner.core.locations import absolute, below, folder_of, is_absolute
from aligner.corpus.pairing import with_one_name_a_version
from aligner.corpus.tree import Tree
from aligner.corpus.versions import checked_language, locate, version_at
from aligner.text.limits import MAX_FILE_BYTES

# The first cell of a line above the header that says where the texts are.
CORPUS_LINE = "# the texts are in:"

_REQUIRED = ("id", "source", "target")
_COLUMNS = (*_REQUIRED, "source_lang", "target_lang", "gold", "work")
_DELIMITERS = ",;\t|"
_TITLE_LINES = 50
_PROBLEMS_SHOWN = 10

Row = dict[str, str]


class Manifest:
    def __init__(self, location: str) -> None:
        self._location = location
        text = decode_text(read_bytes(location, MAX_FILE_BYTES), location)
        self._start, self._delimiter, self._header = _find_header(text, location)
        *titles, self._body = (text + "\n").split("\n", self._start)
        # The folder or table that a line above the header names, and that table's `--columns`.
        self.corpus, *self.columns = _corpus_line(titles, self._delimiter) or [""]
        if self.corpus:
            path = _path(self.corpus)
            self.corpus = absolute(path) if is_absolute(path) else below(folder_of(location), path)

    def pairs(self, root: str, tree: Tree, rows: Mapping[str, Version] | None = None) -> list[Pair]:
        """Paths start at `root`, unless the cells name a table's `rows`.

        Reports several faulty rows at once, so that the user need not start again for each.
        """
        pairs, problems = [], []
        lines: dict[str, int] = {}
        for line, row in self._rows():
            try:
                pair = _pair(row, root, tree, rows)
                # Ids name files, and many file systems ignore letter case.
                if (first := lines.setdefault(pair.id.casefold(), line)) != line:
                    raise UsageError(f"The id {pair.id!r} is also in line {first}. Rename one.")
                pairs.append(pair)
            except UsageError as error:
                problems.append(f"{self._location}, line {line}: {error}")
            if len(problems) == _PROBLEMS_SHOWN:
                problems.append("Later lines were not checked.")
                break
        if problems:
            raise UsageError("\n".join(problems))
        return with_one_name_a_version(pairs)

    def _rows(self) -> Iterator[tuple[int, Row]]:
        """Each row's line and its filled cells; one beyond the header has the empty name."""
        delimiter, header, line = self._delimiter, self._header, self._start + 1
        body = io.StringIO(re.sub(f'" +(?=[{delimiter}\n])', '"', self._body))
        reader = csv.reader(body, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                cells = [unicodedata.normalize("NFC", cell.strip()) for cell in cells]
                names = header + [""] * (len(cells) - len(header))
                row = {name: cell for name, cell in zip(names, cells, strict=False) if cell}
                if row and not _is_remark(cells, row):
                    yield line, row
                line = self._start + reader.line_num + 1
        except csv.Error as error:
            raise UsageError(f"{self._location}, line {line}: {error}. Close the quote.") from None


def _corpus_line(titles: Sequence[str], delimiter: str) -> list[str]:
    """Its filled cells after the first."""
    for line in (line for line in titles if line.lstrip('" ').startswith(CORPUS_LINE)):
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        return [cell.strip() for cell in cells[1:] if cell.strip()]
    return []


def _pair(row: Row, root: str, tree: Tree, rows: Mapping[str, Version] | None) -> Pair:
    if "" in row:
        raise UsageError(f"{row['']!r} stands in no column. Put quotes around a cell with a comma.")
    if missing := [column for column in _REQUIRED if column not in row]:
        raise UsageError(f"The row has no {missing[0]}. Fill it in, or remove the row.")

    def version(side: str) -> Version:
        cell, language = row[side], row.get(f"{side}_lang")
        if rows is None:
            return version_at(_path(cell), language, root, tree)
        if not (found := rows.get(cell.removeprefix("./")) or rows.get(cell)):
            raise UsageError(f"The table has no readable row {cell!r}. Correct or remove the pair.")
        return replace(found, language=checked_language(language) or found.language)

    gold = locate(_path(row["gold"]), root, tree).location if "gold" in row else None
    pair_id = _checked_id(row["id"])
    work = row.get("work", pair_id)
    return Pair(pair_id, work, version("source"), version("target"), gold, root=root)


def _path(cell: str) -> str:
    return cell.replace("\\", "/").replace("\n", "|")


def _checked_id(cell: str) -> str:
    if re.search(r"[/\\\0-\x1f\x7f]|^\.|^[A-Za-z]:", cell) or len(cell.encode()) > 200:
        raise UsageError(
            f"The id {cell!r} cannot name a file. Use at most 200 bytes, with no slash "
            "and no full stop at the start."
        )
    return cell


def _is_remark(cells: list[str], row: Row) -> bool:
    """A comment, or the header again, as where two files were joined."""
    is_comment = cells[0].startswith("#") and len(row) < len(_REQUIRED)
    return is_comment or all(row.get(name, "").lower() == name for name in _REQUIRED)


def _find_header(text: str, location: str) -> tuple[int, str, list[str]]:
    """The header's line, the delimiter and the columns. Lines above it are titles."""
    for number, line in enumerate(text.split("\n", _TITLE_LINES)[:_TITLE_LINES], 1):
        for delimiter in _DELIMITERS:
            names = [_column(cell) for cell in line.split(delimiter)]
            if len(set(names) & set(_REQUIRED)) >= 2:
                _check_columns(names, f"{location}, line {number}")
                return number, delimiter, [name or "unnamed" for name in names]
    raise UsageError(
        f"{location} has no header. A manifest is a CSV file whose first row is id,source,target."
    )


def _column(cell: str) -> str:
    name = re.sub(r"[\W_]+", "_", cell.lower()).strip("_")
    name = re.sub(r"_?lang(?:uage)?$", "_lang", name)
    return re.sub("^src", "source", re.sub("^tgt|^trg", "target", name))


def _check_columns(names: list[str], where: str) -> None:
    """Other columns are the user's own, unless one looks like a slip for an absent one."""
    absent = [column for column in _COLUMNS if column not in names]
    for name in names:
        close = difflib.get_close_matches(name, absent, 1, 0.75)
        if name in _COLUMNS and names.count(name) > 1:
            raise UsageError(f"{where}: The column {name} appears twice. Remove one.")
        if name not in _COLUMNS and close and abs(len(name) - len(close[0])) <= 1:
            raise UsageError(f"{where}: There is no column {name!r}. Did you mean {close[0]!r}?")
    if missing := [column for column in _REQUIRED if column in absent]:
        raise UsageError(f"{where}: The column {missing[0]} is missing. Add it.")
