"""Writes 500,000 rows with 200 MB of distinct shared strings into the given directory."""

import sys
from pathlib import Path

import xlsxwriter

with xlsxwriter.Workbook(Path(sys.argv[1]) / "large.xlsx") as workbook:
    sheet = workbook.add_worksheet()
    sheet.write_row(0, 0, ["id", "text0", "text1", "text2", "text3"])
    for index in range(500_000):
        sheet.write_number(index + 1, 0, index)
        for column in range(4):
            sheet.write_string(index + 1, column + 1, str(index * 4 + column).rjust(100, "x"))
