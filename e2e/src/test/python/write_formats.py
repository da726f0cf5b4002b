"""Writes the same two rows in every format, without Spark. Argument: the output directory."""

import csv
import json
import sys
from datetime import date
from pathlib import Path

import fastavro
import pyarrow
import pyarrow.orc
import pyarrow.parquet

ROWS = [
    {"id": 1, "name": "Zoë", "day": date(2024, 2, 29)},
    {"id": 2, "name": "a,b", "day": date(1999, 12, 31)},
]
AVRO_SCHEMA = {
    "type": "record",
    "name": "Row",
    "fields": [
        {"name": "id", "type": "long"},
        {"name": "name", "type": ["null", "string"]},
        {"name": "day", "type": {"type": "int", "logicalType": "date"}},
    ],
}


def create_path(file_format: str, name: str = "rows") -> Path:
    directory = Path(sys.argv[1], file_format)
    directory.mkdir(parents=True, exist_ok=True)
    return directory / name


def write_lines(file_format: str, lines: list[str]) -> None:
    create_path(file_format).write_text("\n".join(lines), encoding="utf-8")


with create_path("csv").open("w", encoding="utf-8", newline="") as text_file:
    writer = csv.DictWriter(text_file, ROWS[0])
    writer.writeheader()
    writer.writerows(ROWS)
with create_path("avro").open("wb") as binary_file:
    fastavro.writer(binary_file, AVRO_SCHEMA, ROWS, codec="deflate")
pyarrow.parquet.write_table(pyarrow.Table.from_pylist(ROWS), create_path("parquet"))
pyarrow.orc.write_table(pyarrow.Table.from_pylist(ROWS), create_path("orc"))
write_lines("json", [json.dumps(row, default=str) for row in ROWS])
elements = [
    f"<row><id>{r['id']}</id><name>{r['name']}</name><day>{r['day']}</day></row>" for r in ROWS
]
write_lines("xml", ["<rows>", *elements, "</rows>"])
joined_rows = ["|".join(map(str, row.values())) for row in ROWS]
write_lines("text", joined_rows)
for index, content in enumerate(joined_rows):
    create_path("binaryFile", str(index)).write_text(content, encoding="utf-8")
