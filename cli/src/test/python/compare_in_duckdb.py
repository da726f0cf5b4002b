"""Checks that DuckDB reads the same rows from a table's data files as from reference files.

Usage: compare_in_duckdb.py TABLE_DIRECTORY REFERENCE_DIRECTORY
"""

import json
import sys
from collections import Counter
from pathlib import Path

import duckdb


def list_data_files(directory: str) -> list[str]:
    return [
        str(path)
        for path in Path(directory).rglob("*.parquet")
        if not path.parent.name.startswith("_")
    ]


def assert_same_rows(connection: duckdb.DuckDBPyConnection, column: str, condition: str) -> None:
    actual, expected = (
        Counter(
            connection.sql(
                f'SELECT id, "{column}"::VARCHAR FROM {name} WHERE {condition}'
            ).fetchall()
        )
        for name in ("actual", "expected")
    )
    difference = list((actual - expected) + (expected - actual))
    assert not difference, f"{column} differs where {condition[:200]}: {str(difference)[:500]}"


def assert_same_documents(connection: duckdb.DuckDBPyConnection) -> None:
    """The table has a variant where the reference has its JSON text."""
    actual, expected = (
        {
            row_id: json.loads(text or "null")
            for row_id, text in connection.sql(f"SELECT id, document::JSON FROM {name}").fetchall()
        }
        for name in ("actual", "expected")
    )
    assert actual == expected, "document differs"


def compare_tables(table_directory: str, reference_directory: str) -> None:
    connection = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
    # The view pushes filters down to the Parquet statistics; the table is a copy in memory.
    connection.read_parquet(list_data_files(table_directory)).create_view("actual")
    connection.read_parquet(list_data_files(reference_directory)).create("expected")
    for column, column_type, *_ in connection.sql("DESCRIBE expected").fetchall():
        if column == "document":
            assert_same_documents(connection)
            continue
        assert_same_rows(connection, column, "true")
        if column_type.endswith("]") or column_type.startswith(("STRUCT", "MAP")):
            continue
        assert_same_rows(connection, "id", f'"{column}" IS NULL')
        values = connection.sql(
            f'SELECT DISTINCT "{column}"::VARCHAR FROM expected'
            f' WHERE id % 20 = 0 AND "{column}" IS NOT NULL'
        )
        for (value,) in values.fetchall():
            literal = "'" + value.replace("'", "''") + f"'::{column_type}"
            for operator in ("=", "<=", ">"):
                assert_same_rows(connection, "id", f'"{column}" {operator} {literal}')


if __name__ == "__main__":
    compare_tables(*sys.argv[1:])
