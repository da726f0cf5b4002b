"""Lays out vega-datasets files in four formats, each with its expected rows as JSON lines.

Arguments: the data directory of vega-datasets, the output directory.
"""

import csv
import json
import os
import shutil
import sys
from pathlib import Path
from typing import Any

import duckdb
import fastavro

DATA = Path(sys.argv[1])
OUTPUT = Path(sys.argv[2])


def create_path(name: str) -> Path:
    directory = OUTPUT / Path(name).suffix[1:]
    directory.mkdir(parents=True)
    return directory / name


def write_expected_rows(path: Path, rows: list[dict[str, Any]]) -> None:
    # An old modification time, so that the file counts as completely written.
    os.utime(path, (1e9, 1e9))
    lines = [json.dumps(row) for row in rows]
    path.parent.with_suffix(".expected").write_text("\n".join(lines))


def read_csv(name: str, numeric_columns: set[str]) -> list[dict[str, Any]]:
    with (DATA / name).open(encoding="utf-8", newline="") as file:
        return [
            {key: float(text) if key in numeric_columns else text for key, text in row.items()}
            for row in csv.DictReader(file)
        ]


path = shutil.copy(DATA / "airports.csv", create_path("airports.csv"))
write_expected_rows(Path(path), read_csv("airports.csv", {"latitude", "longitude"}))

path = shutil.copy(DATA / "cars.json", create_path("cars.json"))
write_expected_rows(Path(path), json.loads((DATA / "cars.json").read_text()))

path = create_path("weather.parquet")
duckdb.read_csv(DATA / "seattle-weather.csv").write_parquet(str(path))
measurements = {"precipitation", "temp_max", "temp_min", "wind"}
write_expected_rows(path, read_csv("seattle-weather.csv", measurements))

path = create_path("flights.avro")
flights = json.loads((DATA / "flights-2k.json").read_text())
fields = [
    {"name": name, "type": "long" if isinstance(value, int) else "string"}
    for name, value in flights[0].items()
]
with path.open("wb") as avro_file:
    schema = {"type": "record", "name": "Flight", "fields": fields}
    fastavro.writer(avro_file, schema, flights, codec="deflate")
write_expected_rows(path, flights)
