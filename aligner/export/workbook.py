"""An Excel workbook with a row a link."""

import io

import xlsxwriter

from aligner.core.errors import InputError
from aligner.export.records import Row, rows
from aligner.export.selection import Selection

_TEXT_WIDTH = 70


def write_xlsx(selection: Selection) -> dict[str, bytes]:
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet("links")
        # Left to itself, the library makes formulas and hyperlinks of text that looks like them.
        sheet.add_write_handler(str, type(sheet).write_string)
        sheet.set_column(0, len(Row._fields) - 1, 11, workbook.add_format({"valign": "top"}))
        wrapped = workbook.add_format({"valign": "top", "text_wrap": True, "num_format": "@"})
        sheet.set_column(1, 2, _TEXT_WIDTH, wrapped)
        sheet.write_row(0, 0, Row._fields, workbook.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        number = 0
        for number, row in enumerate(rows(selection), 1):
            if sheet.write_row(number, 0, [None if cell == "" else cell for cell in row]):
                raise InputError(
                    f"Link {row.link} of {selection.pair.id} does not fit into Excel, which has "
                    "1,048,576 rows and 32,767 characters a cell. Use the format tsv."
                )
        sheet.autofilter(0, 0, number, len(Row._fields) - 1)
    return {selection.file: output.getvalue()}
