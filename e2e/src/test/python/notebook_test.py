"""Databricks-style programs, run by pytest in an environment that has only the installed wheel."""

import json
from pathlib import Path

import longshore
import pytest
from pyspark.errors import PySparkException, StreamingQueryException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.streaming import StreamingQuery


def write_record(file: Path, **record: object) -> None:
    file.parent.mkdir(exist_ok=True)
    file.write_text(json.dumps(record) + "\n")


def collect_rows(table: DataFrame) -> list[tuple[object, ...]]:
    return sorted(map(tuple, table.collect()), key=str)


def start_stream(spark: SparkSession, directory: Path, table: str) -> StreamingQuery:
    return (
        spark.readStream.format("cloudFiles")
        .option("cloudFiles.format", "json")
        .option("cloudFiles.inferColumnTypes", "true")
        .option("cloudFiles.schemaLocation", f"{directory}/checkpoint")
        .load(f"{directory}/landing")
        .writeStream.option("checkpointLocation", f"{directory}/checkpoint")
        .option("mergeSchema", "true")
        .trigger(availableNow=True)
        .toTable(table)
    )


def test_notebook_runs(longshore_spark: SparkSession, tmp_path: Path) -> None:
    spark, landing = longshore_spark, tmp_path / "landing"
    copy_into = f"""
        COPY INTO copied FROM '{landing}' FILEFORMAT = JSON COPY_OPTIONS ('mergeSchema' = 'true')
    """
    write_record(landing / "a.json", id=1, amount=2)
    longshore.run_with_restarts(lambda: start_stream(spark, tmp_path, "orders"))
    spark.sql(
        "CREATE OR REFRESH STREAMING TABLE bronze"
        f" AS SELECT * FROM STREAM read_files('{landing}', format => 'json')"
    )
    spark.sql("CREATE TABLE copied")
    assert spark.sql(copy_into).collect()[0].num_inserted_rows == 1
    assert spark.sql(copy_into).collect()[0].num_inserted_rows == 0

    write_record(landing / "b.json", id=2, amount="n/a", tier="gold")
    longshore.run_with_restarts(lambda: start_stream(spark, tmp_path, "orders"))
    spark.sql("REFRESH STREAMING TABLE bronze")
    for table in ("orders", "bronze"):
        rows = spark.sql(f"SELECT id, amount, tier, _rescued_data:amount FROM {table}")
        assert collect_rows(rows) == [(1, 2, None, None), (2, None, "gold", "n/a")]


def assert_condition(error: PySparkException, expected: str) -> None:
    assert error.getCondition() == expected
    assert error.getMessage().startswith(f"[{expected}]")
    assert f"[{expected}]" in str(error)
    assert len(str(error).splitlines()) == 1


def test_errors_are_pyspark_exceptions(longshore_spark: SparkSession, tmp_path: Path) -> None:
    spark = longshore_spark
    with pytest.raises(PySparkException) as raised:
        start_stream(spark, tmp_path, "unused")
    assert_condition(raised.value, "CF_EMPTY_DIR_FOR_SCHEMA_INFERENCE")

    with pytest.raises(PySparkException) as raised:
        spark.sql(f"SELECT * FROM read_files('{tmp_path}/absent')")
    assert_condition(raised.value, "CF_PATH_DOES_NOT_EXIST_FOR_READ_FILES")

    (tmp_path / "a.parquet").write_text("This is not a Parquet file.")
    options = {"cloudFiles.format": "parquet", "format": "cloudFiles", "schema": "id INT"}
    with pytest.raises(PySparkException) as raised:
        spark.read.load(str(tmp_path), **options).collect()
    assert_condition(raised.value, "CF_FILE_CORRUPT")

    writer = spark.readStream.load(str(tmp_path), **options).writeStream.format("noop")
    with pytest.raises(StreamingQueryException) as raised:
        writer.trigger(availableNow=True).start().awaitTermination()
    assert_condition(raised.value, "CF_FILE_CORRUPT")


def test_package_is_typed_and_keeps_a_running_session(longshore_spark: SparkSession) -> None:
    assert longshore.get_jar_path().with_name("py.typed").exists()
    assert longshore.configure(SparkSession.Builder()).getOrCreate() is longshore_spark
