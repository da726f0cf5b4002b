"""Writes files with pyarrow, pandas, DuckDB and fastavro, and checks what was read from them.

`write DIR` creates DIR/in/NAME.FORMAT/ for each suite, with one file per encoding and codec.
`check DIR` compares DIR/out/NAME.FORMAT/, which WriterMatrixJob writes, with the values.
"""

import json
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from itertools import product
from pathlib import Path
from typing import Any
from uuid import UUID

import duckdb
import fastavro
import pandas as pd
import pyarrow as pa
import pyarrow.orc as orc
import pyarrow.parquet as pq

# Enough rows for several pages, batches and delta blocks. Every fifth row is null.
ROW_COUNT = 600
NULL_INTERVAL = 5
LOCAL = datetime(2026, 3, 14, 1, 2, 3, 456789)
INSTANT = LOCAL.replace(tzinfo=timezone.utc)
EPOCH_NANOS = 1_773_450_123_456_789_000
NANOS_TEXT = "2026-03-14T01:02:03.456789001"
TIME = time(1, 2, 3, 456000)
TIME_MICROS = 3_723_456_000
IDENTIFIER = UUID("01234567-89ab-cdef-0123-456789abcdef")
WIDE_DECIMAL = Decimal("-" + "1234567890" * 4 + ".25")


@dataclass(frozen=True)
class Column:
    """A writer's type and the values that the rows cycle through."""

    type: Any
    written: list[Any]
    expected: list[Any] | None = None
    rescued: list[Any] | None = None


Columns = dict[str, Column]
Writer = Callable[[Columns, Path], None]


def get_value(values: list[Any] | None, row: int) -> object:
    is_null = values is None or row % NULL_INTERVAL == NULL_INTERVAL - 1
    return None if is_null else values[row % len(values)]


def expand_values(values: list[Any]) -> list[Any]:
    return [get_value(values, row) for row in range(ROW_COUNT)]


def create_arrow_table(columns: Columns) -> pa.Table:
    arrays = {name: pa.array(expand_values(c.written), c.type) for name, c in columns.items()}
    return pa.table({"id": range(ROW_COUNT), **arrays})


def create_nanos_column(writer_type: object, expected: datetime, suffix: str) -> Column:
    written = [EPOCH_NANOS, EPOCH_NANOS + 1]
    return Column(writer_type, written, [expected], [None, NANOS_TEXT + suffix])


ARROW_COMMON: Columns = {
    "flag": Column(pa.bool_(), [True, False, False]),
    **{
        f"int{bits}": Column(getattr(pa, f"int{bits}")(), [-(2 ** (bits - 1)), 2 ** (bits - 1) - 1])
        for bits in (8, 16, 32, 64)
    },
    "float32": Column(pa.float32(), [1.5, -0.25, float("inf")]),
    "float64": Column(pa.float64(), [0.1, -1e308, 5e-324]),
    "string": Column(pa.string(), ["São Paulo", "", "São Tomé"]),
    "large_string": Column(pa.large_string(), ["a", "b"]),
    "binary": Column(pa.binary(), [b"\x00\xff", b""]),
    "fixed": Column(pa.binary(3), [b"abc", b"ab\x00"]),
    "date": Column(pa.date32(), [date(2026, 3, 14), date(1969, 12, 31), date(1000, 1, 6)]),
    **{
        f"decimal{digits}": Column(pa.decimal128(digits, 2), [Decimal("-1.25"), Decimal("999.99")])
        for digits in (5, 15, 38)
    },
    "list": Column(pa.list_(pa.float64()), [[1.5, None], []]),
    "nested_list": Column(pa.large_list(pa.list_(pa.int32())), [[[1], None, []]]),
    "map": Column(pa.map_(pa.string(), pa.int64()), [[("k", 1), ("n", None)], []]),
    "struct": Column(pa.struct({"a": pa.int32(), "b": pa.string()}), [{"a": 1, "b": None}]),
    "instant_ns": create_nanos_column(pa.timestamp("ns", "UTC"), INSTANT, "Z"),
}

ARROW_PARQUET: Columns = {
    **ARROW_COMMON,
    **{
        f"uint{bits}": Column(getattr(pa, f"uint{bits}")(), [0, 2**bits - 1])
        for bits in (8, 16, 32, 64)
    },
    "float16": Column(pa.float16(), [1.5, -65504.0, 2.0**-24, float("inf")]),
    "date64": Column(pa.date64(), [date(2026, 3, 14)]),
    "decimal50": Column(pa.decimal256(50, 2), [WIDE_DECIMAL], [str(WIDE_DECIMAL)]),
    "time_s": Column(pa.time32("s"), [time(1, 2, 3)], [3_723_000_000]),
    "time_ms": Column(pa.time32("ms"), [TIME], [TIME_MICROS]),
    "time_us": Column(pa.time64("us"), [TIME], [TIME_MICROS]),
    "time_ns": Column(pa.time64("ns"), [1000, 1001], [1], [None, "00:00:00.000001001"]),
    "local_s": Column(pa.timestamp("s"), [LOCAL.replace(microsecond=0)]),
    "local_ms": Column(pa.timestamp("ms"), [LOCAL.replace(microsecond=456000)]),
    "local_us": Column(pa.timestamp("us"), [LOCAL]),
    "local_ns": create_nanos_column(pa.timestamp("ns"), LOCAL, ""),
    "instant_us": Column(pa.timestamp("us", "Europe/Oslo"), [INSTANT]),
    "list_ns": Column(pa.list_(pa.timestamp("ns")), [[LOCAL, None]]),
    "duration": Column(pa.duration("us"), [timedelta(seconds=1)], [1_000_000]),
    "dictionary": Column(pa.dictionary(pa.int8(), pa.string()), ["x", "y"]),
    "fixed_list": Column(pa.list_(pa.int32(), 2), [[1, 2]]),
    "uuid": Column(pa.uuid(), [IDENTIFIER.bytes], [str(IDENTIFIER)]),
    "json": Column(pa.json_(), ['{"a":1}']),
    "nothing": Column(pa.null(), [None]),
}

PARQUET_ENCODINGS = {
    "BYTE_STREAM_SPLIT": "int32 int64 float16 float32 float64 fixed decimal38 list.list.element",
    "DELTA_BINARY_PACKED": "int8 int32 int64 uint32 uint64 date time_ns local_us local_ns",
    "DELTA_LENGTH_BYTE_ARRAY": "string binary",
    "DELTA_BYTE_ARRAY": "string binary fixed decimal5 decimal38 uuid",
    "RLE": "flag",
}


def write_arrow_parquet(columns: Columns, directory: Path) -> None:
    table = create_arrow_table(columns)
    variants: dict[str, dict[str, Any]] = {
        **{c: {"compression": c} for c in ("none", "snappy", "gzip", "brotli", "lz4", "zstd")},
        **{
            encoding: {
                "use_dictionary": False,
                "column_encoding": dict.fromkeys(names.split(), encoding),
            }
            for encoding, names in PARQUET_ENCODINGS.items()
        },
        "plain": {"use_dictionary": False, "write_page_checksum": True, "row_group_size": 250},
        "integer_decimals": {"store_decimal_as_integer": True},
        "legacy_lists": {"use_compliant_nested_type": False},
    }
    for (name, options), version in product(variants.items(), ("1.0", "2.0")):
        path = directory / f"{name}-{version}.parquet"
        pq.write_table(table, path, data_page_version=version, max_rows_per_page=200, **options)


def write_arrow_int96(columns: Columns, directory: Path) -> None:
    for use_dictionary in (True, False):
        path = directory / f"dictionary-{use_dictionary}.parquet"
        pq.write_table(
            create_arrow_table(columns), path, flavor="spark", use_dictionary=use_dictionary
        )


ARROW_ORC: Columns = {
    **ARROW_COMMON,
    # Spark reads ORC's local timestamps in the JVM's time zone, which the test sets to UTC.
    "local_ns": create_nanos_column(pa.timestamp("ns"), INSTANT, "Z"),
    "union": Column(None, [], [{"member0": 7, "member1": None}, {"member0": None, "member1": "x"}]),
}


def write_arrow_orc(columns: Columns, directory: Path) -> None:
    table = create_arrow_table({name: c for name, c in columns.items() if name != "union"})
    tags = pa.array([row % 2 for row in range(ROW_COUNT)], pa.int8())
    members = [pa.array(expand_values([7])), pa.array(expand_values(["x"]))]
    table = table.append_column("union", pa.UnionArray.from_sparse(tags, members))
    for codec, version in product(
        ("uncompressed", "snappy", "zlib", "lz4", "zstd"), ("0.11", "0.12")
    ):
        path = directory / f"{codec}-{version}.orc"
        orc.write_table(
            table,
            path,
            compression=codec,
            file_version=version,
            dictionary_key_size_threshold=float(codec == "zlib"),
        )


PANDAS: Columns = {
    "integer": Column("Int64", [2**53 + 1, -1]),
    "unsigned": Column("UInt8", [255]),
    "number": Column("float64", [0.1]),
    "flag": Column("boolean", [True, False]),
    "text": Column("str", ["é"]),
    "category": Column("category", ["x", "y"]),
    "local": Column("datetime64[ns]", [LOCAL, NANOS_TEXT], [LOCAL], [None, NANOS_TEXT]),
    "instant": Column("datetime64[ns, Asia/Tokyo]", [INSTANT]),
    "duration": Column("timedelta64[ns]", [timedelta(seconds=1)], [10**9]),
    "date": Column("object", [date(2026, 3, 14)]),
    "time": Column("object", [TIME], [TIME_MICROS]),
    "decimal": Column("object", [Decimal("1.25")]),
    "nothing": Column("object", [None]),
}


def write_pandas(columns: Columns, directory: Path) -> None:
    series = {
        name: pd.Series(expand_values(c.written), dtype=c.type) for name, c in columns.items()
    }
    frame = pd.DataFrame({"id": range(ROW_COUNT), **series})
    for codec in (None, "snappy", "gzip", "brotli", "lz4", "zstd"):
        frame.to_parquet(directory / f"{codec}.parquet", compression=codec)


DUCKDB: Columns = {
    "flag": Column("BOOLEAN", ["true", "false"], [True, False]),
    **{
        name.lower(): Column(name, [str(low), str(high)], [low, high])
        for base, bits in (("TINYINT", 8), ("SMALLINT", 16), ("INTEGER", 32), ("BIGINT", 64))
        for name, low, high in (
            (base, -(2 ** (bits - 1)), 2 ** (bits - 1) - 1),
            ("U" + base, 0, 2**bits - 1),
        )
    },
    "float": Column("FLOAT", ["1.5", "-2"], [1.5, -2.0]),
    "double": Column("DOUBLE", ["0.1", "1e308"], [0.1, 1e308]),
    **{
        f"decimal{p}": Column(f"DECIMAL({p},2)", ["-1.25"], [Decimal("-1.25")])
        for p in (4, 9, 18, 38)
    },
    "text": Column("VARCHAR", ["é", ""]),
    "enum": Column("ENUM('x', 'y')", ["x", "y"]),
    "blob": Column("BLOB", ["ab"], [b"ab"]),
    "uuid": Column("UUID", [str(IDENTIFIER)]),
    "date": Column("DATE", ["1000-01-06"], [date(1000, 1, 6)]),
    "time": Column("TIME", [str(TIME)], [TIME_MICROS]),
    "time_tz": Column("TIMETZ", [f"{TIME}+00"], [TIME_MICROS]),
    "local": Column("TIMESTAMP", [str(LOCAL)], [LOCAL]),
    "local_ms": Column("TIMESTAMP_MS", ["2026-03-14"], [datetime(2026, 3, 14)]),
    "local_ns": Column("TIMESTAMP_NS", [str(LOCAL), NANOS_TEXT], [LOCAL], [None, NANOS_TEXT]),
    "instant": Column("TIMESTAMPTZ", [str(INSTANT)], [INSTANT]),
    "interval": Column("INTERVAL", ["14 months 2 days 3.004 seconds"], ["P14M2DT3.004S"]),
    "list": Column("DOUBLE[]", ["[1.5, NULL]", "[]"], [[1.5, None], []]),
    "map": Column("MAP(VARCHAR, TIME)", [f"{{k={TIME}}}"], [[("k", TIME_MICROS)]]),
    "struct": Column("STRUCT(a INTEGER)", ["{a: 1}"], [{"a": 1}]),
}


def write_duckdb(columns: Columns, directory: Path) -> None:
    texts = create_arrow_table(
        {name: Column(pa.string(), c.written) for name, c in columns.items()}
    )
    casts = ", ".join(f'CAST("{name}" AS {c.type}) AS "{name}"' for name, c in columns.items())
    config = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
    codecs = ("uncompressed", "snappy", "gzip", "zstd", "brotli", "lz4", "lz4_raw")
    with duckdb.connect(config=config) as connection:
        connection.register("texts", texts)
        # Without a dictionary, V2 uses BYTE_STREAM_SPLIT and the delta encodings.
        for codec, version, limit in product(codecs, ("V1", "V2"), (0, 1000)):
            connection.execute(
                f"COPY (SELECT id, {casts} FROM texts) TO ? (FORMAT parquet, COMPRESSION {codec},"
                f" PARQUET_VERSION {version}, DICTIONARY_SIZE_LIMIT {limit})",
                [str(directory / f"{codec}-{version}-{limit}.parquet")],
            )


def create_avro_type(physical: str, logical: str, **properties: int) -> dict[str, Any]:
    return {"type": physical, "logicalType": logical, **properties}


AVRO: Columns = {
    "flag": Column("boolean", [True, False]),
    "long": Column("long", [-(2**63)]),
    "double": Column("double", [0.1]),
    "text": Column("string", ["é"]),
    "bytes": Column("bytes", [b"\xff"]),
    "enum": Column({"type": "enum", "name": "E", "symbols": ["ON"]}, ["ON"]),
    "map": Column({"type": "map", "values": "int"}, [{"k": 1}], [[("k", 1)]]),
    "date": Column(create_avro_type("int", "date"), [date(2026, 3, 14)]),
    "uuid": Column(create_avro_type("string", "uuid"), [str(IDENTIFIER)]),
    "decimal": Column(
        create_avro_type("bytes", "decimal", precision=5, scale=2), [Decimal("1.25")]
    ),
    "decimal50": Column(
        create_avro_type("bytes", "decimal", precision=50, scale=2),
        [WIDE_DECIMAL],
        [str(WIDE_DECIMAL)],
    ),
    "time_ms": Column(create_avro_type("int", "time-millis"), [TIME], [TIME_MICROS]),
    "times": Column(
        {"type": "array", "items": create_avro_type("long", "time-micros")},
        [[TIME]],
        [[TIME_MICROS]],
    ),
    "instant": Column(create_avro_type("long", "timestamp-micros"), [INSTANT]),
    "instant_ns": create_nanos_column(create_avro_type("long", "timestamp-nanos"), INSTANT, "Z"),
    "local_ns": create_nanos_column(create_avro_type("long", "local-timestamp-nanos"), LOCAL, ""),
}


def write_avro(columns: Columns, directory: Path) -> None:
    fields = [{"name": name, "type": ["null", c.type]} for name, c in columns.items()]
    schema = {"type": "record", "name": "R", "fields": [{"name": "id", "type": "long"}, *fields]}
    records = [
        {"id": row, **{name: get_value(c.written, row) for name, c in columns.items()}}
        for row in range(ROW_COUNT)
    ]
    for codec in ("null", "deflate", "snappy", "bzip2", "xz", "zstandard"):
        with (directory / f"{codec}.avro").open("wb") as file:
            fastavro.writer(file, schema, records, codec=codec)


SUITES: dict[str, tuple[Columns, Writer]] = {
    "pyarrow.parquet": (ARROW_PARQUET, write_arrow_parquet),
    "int96.parquet": ({"at": ARROW_COMMON["instant_ns"]}, write_arrow_int96),
    "pandas.parquet": (PANDAS, write_pandas),
    "duckdb.parquet": (DUCKDB, write_duckdb),
    "pyarrow.orc": (ARROW_ORC, write_arrow_orc),
    "fastavro.avro": (AVRO, write_avro),
}


def find_differences(root: Path, suite: str, columns: Columns) -> Iterator[tuple[str, str]]:
    """Yields the column and a description for each value that differs from the writer's."""
    rows = pq.read_table(root / "out" / suite).to_pylist()
    files = [path.name for path in (root / "in" / suite).iterdir()]
    if sorted((row["file"], row["id"]) for row in rows) != sorted(product(files, range(ROW_COUNT))):
        yield "id", f"{len(rows)} rows are not {ROW_COUNT} for each of {len(files)} files"
    for row in rows:
        rescued = json.loads(row["_rescued_data"] or "{}")
        for name, column in columns.items():
            value = row[name]
            # ORC stores a null union as a null member.
            if name == "union" and value == {"member0": None, "member1": None}:
                value = None
            actual = (value, rescued.get(name))
            expected = (
                get_value(column.expected or column.written, row["id"]),
                get_value(column.rescued, row["id"]),
            )
            if actual != expected:
                yield name, f"{row['file']}, row {row['id']}: {actual!r} instead of {expected!r}"


def main(command: str, root: Path) -> int:
    difference_count = 0
    for suite, (columns, write_files) in SUITES.items():
        if command == "write":
            (root / "in" / suite).mkdir(parents=True)
            write_files(columns, root / "in" / suite)
        else:
            for name, description in dict(find_differences(root, suite, columns)).items():
                print(f"{suite}, column {name}, {description}")
                difference_count += 1
    return 1 if difference_count else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))
