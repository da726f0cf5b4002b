"""Runs a stream through Spark Connect and prints the results. Arguments: URL, directory."""

import sys
from pathlib import Path

from longshore import run_with_restarts
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.streaming import StreamingQuery

spark = SparkSession.builder.remote(sys.argv[1]).getOrCreate()
source, table, checkpoint = (Path(sys.argv[2], name) for name in ("source", "table", "checkpoint"))


def load_stream() -> DataFrame:
    return (
        spark.readStream.format("cloudFiles")
        .option("cloudFiles.format", "json")
        .option("cloudFiles.schemaLocation", str(checkpoint))
        .option("cloudFiles.clientSecret", "hush-hush")
        .load(str(source))
        .select("*", "_metadata.file_name")
    )


def start_query() -> StreamingQuery:
    writer = load_stream().writeStream.option("checkpointLocation", str(checkpoint))
    return writer.trigger(availableNow=True).start(str(table))


source.mkdir()
(source / "a.json").write_text('{"id": 1}')
run_with_restarts(start_query)
(source / "b.json").write_text('{"id": 2, "more": "x"}')
query = run_with_restarts(start_query)

rows = spark.read.option("mergeSchema", True).parquet(str(table)).select("id", "more", "file_name")
print("rows:", sorted(map(tuple, rows.collect())))
print("outstanding:", query.lastProgress["sources"][0]["metrics"]["numFilesOutstanding"])
state = spark.sql(f"SELECT ingestion_state FROM cloud_files_state('{checkpoint}')")
print("state:", [row[0] for row in state.collect()])
print("read_files:", spark.sql(f"SELECT * FROM read_files('{source}')").count())
print("secret in plan:", "hush-hush" in load_stream()._explain_string(extended=True))
