"""Writes the workbooks of the Excel tests into the directory given as the first argument."""

import datetime as dt
import os
import sys
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path

import openpyxl
import xlsxwriter
import xlwt
from openpyxl.utils.datetime import CALENDAR_MAC_1904

Rows = Sequence[Sequence[object]]
Sheets = dict[str, Rows]

DIRECTORY = Path(sys.argv[1])
DATE_FORMATS: dict[type, str] = {dt.date: "dd/mm/yyyy", dt.datetime: "m/d/yy h:mm", dt.time: "h:mm"}
TYPES: Rows = [
    ["id", "zip", "price", "paid", "day", "at", "opens", "note"],
    [1, "00123", 1.1, True, dt.date(2024, 2, 29), dt.datetime(2024, 3, 10, 2, 30, 15)]
    + [dt.time(7, 30), "a & <b> 日本"],
    [],
    [3_000_000_000, "42", 5, False, dt.date(1904, 1, 2), dt.datetime(1999, 12, 31), None, " x "],
]


def write_with_openpyxl(
    name: str, sheets: Sheets, is_1904: bool = False, iso: bool = False
) -> None:
    workbook = openpyxl.Workbook(iso_dates=iso)
    workbook.remove(workbook.active)
    if is_1904:
        workbook.epoch = CALENDAR_MAC_1904
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    workbook.save(DIRECTORY / name)


def write_with_xlsxwriter(name: str, sheets: Sheets, **options: bool) -> None:
    with xlsxwriter.Workbook(DIRECTORY / name, options) as workbook:
        formats = {key: workbook.add_format({"num_format": f}) for key, f in DATE_FORMATS.items()}
        for title, rows in sheets.items():
            sheet = workbook.add_worksheet(title)
            if title == "Hidden":
                sheet.hide()
            for row_index, row in enumerate(rows):
                for column, value in enumerate(row):
                    sheet.write(row_index, column, value, formats.get(type(value)))


def write_with_xlwt(name: str, sheets: Sheets, is_1904: bool = False) -> None:
    workbook = xlwt.Workbook()
    workbook.dates_1904 = is_1904
    for title, rows in sheets.items():
        sheet = workbook.add_sheet(title)
        sheet.visibility = int(title == "Hidden")
        for row_index, row in enumerate(rows):
            for column, value in enumerate(row):
                style = xlwt.easyxf(num_format_str=DATE_FORMATS.get(type(value), "General"))
                if value == "#N/A":
                    sheet.row(row_index).set_cell_error(column, 0x2A)
                else:
                    sheet.write(row_index, column, value, style)
    workbook.save(DIRECTORY / name)


def edit_package(source: str, target: str, edit: Callable[[str], str]) -> None:
    with zipfile.ZipFile(DIRECTORY / source) as old:
        with zipfile.ZipFile(DIRECTORY / target, "w", zipfile.ZIP_DEFLATED) as new:
            for name in old.namelist():
                new.writestr(name, edit(old.read(name).decode()))


def write_types() -> None:
    sheets = {"Orders": TYPES}
    write_with_openpyxl("openpyxl.xlsx", sheets)
    write_with_openpyxl("openpyxl-1904.xlsx", sheets, is_1904=True)
    write_with_openpyxl("openpyxl-iso.xlsx", sheets, iso=True)
    write_with_xlsxwriter("xlsxwriter.xlsx", sheets)
    write_with_xlsxwriter("xlsxwriter-1904.xlsx", sheets, date_1904=True)
    write_with_xlsxwriter("xlsxwriter-inline.xlsx", sheets, constant_memory=True)
    write_with_xlsxwriter("xlsx-named.xls", sheets)
    write_with_xlwt("xlwt.xls", sheets)
    write_with_xlwt("xlwt-1904.xls", sheets, is_1904=True)
    edit_package(
        "xlsxwriter.xlsx",
        "strict.xlsx",
        lambda xml: xml.replace(
            "schemas.openxmlformats.org/officeDocument/2006", "purl.oclc.org/ooxml/officeDocument"
        ).replace(
            "schemas.openxmlformats.org/spreadsheetml/2006", "purl.oclc.org/ooxml/spreadsheetml"
        ),
    )
    with zipfile.ZipFile(DIRECTORY / "workbooks.zip", "w") as archive:
        for name in ("openpyxl.xlsx", "xlwt.xls"):
            archive.write(DIRECTORY / name, name)


def write_special_cells() -> None:
    with xlsxwriter.Workbook(DIRECTORY / "formulas.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ["sum", "label", "flag", "day"])
        sheet.write_formula("A2", "=0.1+0.2", None, 0.1 + 0.2)
        sheet.write_formula("B2", '="0"&7', None, "x07")
        sheet.write_formula("C2", "=1=1", None, True)
        sheet.write_formula("D2", "=TODAY()", workbook.add_format({"num_format": 14}), 45351)
        sheet.write_formula("A3", "=1/0", None, "#DIV/0!")
        sheet.write_formula("A4", "=A2*2")
    write_with_openpyxl("uncomputed.xlsx", {"S": [["a", "b"], [1, 2], [2, "=A3*2"]]})
    write_with_xlwt("uncomputed.xls", {"S": [["a", "b"], [1, 2], [2, xlwt.Formula("A3*2")]]})
    errors: Sheets = {"S": [["a", "b"], [1, "x"], ["#N/A", "#N/A"]]}
    write_with_openpyxl("errors.xlsx", errors)
    write_with_xlwt("errors.xls", errors)
    with xlsxwriter.Workbook(DIRECTORY / "merged.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ["region", "note"])
        sheet.merge_range("A2:A3", "north")
        sheet.write_rich_string("B2", "to", workbook.add_format({"bold": True}), "kyo")
        sheet.write("B3", "a\r\nb _x0041_")
    guide = '<rPh sb="0" eb="5"><t>ノース</t></rPh>'
    edit_package(
        "merged.xlsx", "phonetic.xlsx", lambda xml: xml.replace("north</t>", f"north</t>{guide}")
    )


def write_layouts() -> None:
    regions: Sheets = {
        "North": [["id", "amount"], [1, 10]],
        "Blank": [],
        "Q1": [["amount", "id", "note"], [20.5, 2, "late"]],
    }
    write_with_xlsxwriter("sheets.xlsx", regions)
    write_with_xlwt("sheets.xls", regions)
    report: Rows = [["Sales report"], [], [None, "id", "name"], [None, 1, "a"], [None, "Total"]]
    write_with_xlsxwriter("title.xlsx", {"Bob's data!": report})
    write_with_xlsxwriter("names.xlsx", {"S": [[None, "a", "a", 2024, " b "], [1, 2, 3, 4, 5, 6]]})
    write_with_xlsxwriter("second-sheet.xlsx", {"Cover": [], "Data": [["id"], [1]]})
    write_with_xlwt("second-sheet.xls", {"Cover": [], "Data": [["id"], [1]]})
    hidden: Sheets = {"Data": [["id"], [1]], "Sheet2": [], "Hidden": [["choices"]]}
    write_with_xlsxwriter("hidden.xlsx", hidden)
    write_with_xlwt("hidden.xls", hidden)
    write_with_xlsxwriter("blank.xlsx", {"S": []})
    day, noon = dt.date(2024, 1, 1), dt.datetime(2024, 1, 1, 12)
    write_with_xlsxwriter("v1.xlsx", {"S": [["id", "day"], [1, day]]})
    write_with_xlsxwriter("v2.xlsx", {"S": [["day", "id", "note"], [day, 2, "new"]]})
    write_with_xlsxwriter("v3.xlsx", {"S": [["id", "day"], [2.5, noon], ["007", 45000]]})
    head: Rows = [["day", "padding"], *([day, os.urandom(600).hex()] for _ in range(2100))]
    write_with_xlsxwriter("late-text.xlsx", {"S": [*head, ["2024-01-02"]]})
    write_with_xlsxwriter("late-time.xlsx", {"S": [*head, [dt.datetime(2024, 1, 2)]]})
    write_with_xlsxwriter("v4.xlsx", {"S": [["id", "day"], [4, day, "unnamed"]]})
    edit_package(
        "v1.xlsx",
        "long-id.xlsx",
        lambda xml: xml.replace('"A2"><v>1<', '"A2"><v>9007199254740993<'),
    )


def write_invalid_workbooks() -> None:
    edit_package("v1.xlsx", "malformed.xlsx", lambda xml: xml.replace("</sheetData>", ""))
    edit_package(
        "v1.xlsx", "long-value.xlsx", lambda xml: xml.replace(">day<", f">{'x' * (9 << 20)}<")
    )
    edit_package("v1.xlsx", "deep.xlsx", lambda xml: xml.replace("<sheetData>", "<a>" * 200))
    (DIRECTORY / "secret.txt").write_text("secret")
    doctype = f'<!DOCTYPE sst [<!ENTITY e SYSTEM "{(DIRECTORY / "secret.txt").as_uri()}">]><sst'
    edit_package(
        "v1.xlsx", "entity.xlsx", lambda xml: xml.replace("<sst", doctype).replace(">day<", ">&e;<")
    )
    (DIRECTORY / "html.xls").write_text("<table><tr><td>1</td></tr></table>")
    xls = (DIRECTORY / "xlwt.xls").read_bytes()
    for name, stream in (("encrypted.xlsx", "EncryptedPackage"), ("excel95.xls", "Book")):
        old = "Workbook".encode("utf-16-le").ljust(64, b"\0") + bytes([18])
        new = stream.encode("utf-16-le").ljust(64, b"\0") + bytes([2 * len(stream) + 2])
        (DIRECTORY / name).write_bytes(xls.replace(old, new))


write_types()
write_special_cells()
write_layouts()
write_invalid_workbooks()
