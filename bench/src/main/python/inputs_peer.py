"""Writes the files of InputsSuite, and times native readers on them.

Arguments: excel or zip, an empty directory, the number of files, and the rows in each.
Prints the number of rows read and the median time in seconds.
"""

import datetime as dt
import random
import shutil
import statistics
import sys
import time
import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow.csv
import xlsxwriter
from python_calamine import CalamineWorkbook

HEADER = ["id", "customer", "status", "amount", "quantity", "day"]


def generate_rows(row_count: int) -> Iterator[list[object]]:
    generator = random.Random(1)
    for index in range(row_count):
        yield [
            index,
            f"customer-{generator.randrange(20_000)}",
            generator.choice(["open", "paid", "shipped"]),
            generator.randrange(100_000) / 100,
            generator.randrange(1, 20),
            dt.date(2024, 1, 1) + dt.timedelta(days=index % 365),
        ]


def write_workbook(file: Path, row_count: int) -> None:
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, HEADER)
        for index, row in enumerate(generate_rows(row_count)):
            sheet.write_row(index + 1, 0, row)


def write_zip(file: Path, row_count: int) -> None:
    lines = (",".join(map(str, row)) for row in generate_rows(row_count))
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("orders.csv", "\n".join([",".join(HEADER), *lines]))


def read_workbook(file: Path) -> int:
    """Parses every cell in Rust, and creates no Python objects for them."""
    return int(CalamineWorkbook.from_path(file).get_sheet_by_index(0).height) - 1


def read_zip(file: Path) -> int:
    with zipfile.ZipFile(file) as archive, archive.open("orders.csv") as entry:
        return int(pyarrow.csv.read_csv(entry).num_rows)


def main(kind: str, directory: Path, file_count: int, row_count: int) -> None:
    is_excel = kind == "excel"
    files = [directory / f"{index}.{'xlsx' if is_excel else 'zip'}" for index in range(file_count)]
    (write_workbook if is_excel else write_zip)(files[0], row_count)
    for file in files[1:]:
        shutil.copyfile(files[0], file)
    times = []
    for _ in range(3):
        start = time.perf_counter()
        with ThreadPoolExecutor(pyarrow.cpu_count()) as threads:
            total_rows = sum(threads.map(read_workbook if is_excel else read_zip, files))
        times.append(time.perf_counter() - start)
    print(total_rows, statistics.median(times))


main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4]))
