"""An Excel workbook with a row a link, and a second sheet with a row a chapter."""

import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import xlsxwriter

from aligner.core.errors import InputError
from aligner.export.records import Row, as_cell, rows
from aligner.export.selection import Selection
from aligner.tables.sections import SHARES, section_links

_SECTION_COLUMNS = ("link", "source", "target", "kind", "fate", "reordered", *SHARES)
_TEXT_WIDTH, _REFERENCE_WIDTH = 70, 28


def write_xlsx(selection: Selection) -> dict[str, bytes]:
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as workbook:
        _add_sheet(workbook, "links", Row._fields, rows(selection), selection.pair.id)
        if chapters := list(_section_rows(selection)):
            _add_sheet(workbook, "sections", _SECTION_COLUMNS, chapters, selection.pair.id)
    return {selection.file: output.getvalue()}


def _section_rows(selection: Selection) -> Iterator[Sequence[object]]:
    for number, link in enumerate(section_links(selection.alignment)):
        names = (
            " + ".join(as_cell(c.section) for c in side) for side in (link.source, link.target)
        )
        shares = (round(getattr(link, share), 4) for share in SHARES)
        yield [number, *names, link.kind, link.fate, link.reordered, *shares]


def _add_sheet(
    workbook: Any, name: str, header: Sequence[str], rows: Iterable[Sequence[object]], pair: str
) -> None:
    """The second and third column hold the texts."""
    sheet = workbook.add_worksheet(name)
    # Left to itself, the library makes formulas and hyperlinks of text that looks like them.
    sheet.add_write_handler(str, type(sheet).write_string)
    top = workbook.add_format({"valign": "top"})
    wrapped = workbook.add_format({"valign": "top", "text_wrap": True, "num_format": "@"})
    for number, column in enumerate(header):
        if number in (1, 2):
            sheet.set_column(number, number, _TEXT_WIDTH, wrapped)
        elif column.endswith(("_ref", "_section")):
            sheet.set_column(number, number, _REFERENCE_WIDTH, wrapped)
        else:
            sheet.set_column(number, number, max(11, len(column) + 3), top)
    sheet.write_row(0, 0, header, workbook.add_format({"bold": True}))
    sheet.freeze_panes(1, 0)
    number = 0
    for number, row in enumerate(rows, 1):
        if sheet.write_row(number, 0, [None if cell == "" else cell for cell in row]):
            raise InputError(
                f"Link {row[0]} of {pair} does not fit into Excel, which has "
                "1,048,576 rows and 32,767 characters a cell. Use the format tsv."
            )
    sheet.autofilter(0, 0, number, len(header) - 1)
