"""Runs the examples of the source's manual pages in order, and prints their results."""

import json
import re
import sys
import urllib.request
from pathlib import Path
from typing import Any

from pyspark.errors import StreamingQueryException
from pyspark.sql import DataFrame, SparkSession

DOCS = Path(sys.argv[1])
spark = SparkSession.builder.getOrCreate()
namespace: dict[str, Any] = {"spark": spark}


def find_examples(page: str, language: str) -> list[str]:
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


def write_record(name: str, **record: object) -> None:
    file = Path("landing/orders", name)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(record) + "\n")


def print_result(label: str, value: object) -> None:
    print(f"RESULT {label}: {value}")


def format_rows(table: DataFrame) -> str:
    return " ".join(sorted("|".join(map(str, row)) for row in table.collect()))


def run_source_page() -> None:
    first_run, with_restarts, batch_read = find_examples("source.md", "python")
    write_record("day=2027-01-01/a.json", id=1, amount=2.5)
    exec(first_run, namespace)
    write_record("day=2027-01-02/b.json", id=2, amount=4, tier="gold")
    exec(with_restarts, namespace)
    table = spark.read.option("mergeSchema", True).parquet("tables/orders")
    print_result("table", format_rows(table.select("id", "tier", "day", "file_name")))
    exec(batch_read, namespace)
    print_result("batch", format_rows(namespace["first_day"].select("id")))


def run_sql_page() -> None:
    for statement in find_examples("sql.md", "sql"):
        print_result("sql", format_rows(spark.sql(statement)))
    (stream,) = find_examples("sql.md", "python")
    exec(stream, namespace)
    writer = namespace["amounts"].writeStream.queryName("amounts").trigger(availableNow=True)
    writer.start(format="memory").awaitTermination()
    print_result("stream", format_rows(spark.table("amounts")))


def run_metrics_page() -> None:
    (progress,) = find_examples("metrics.md", "python")
    exec(progress, namespace)
    print_result("waiting", namespace["waiting"])
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    served = direct.open(f"{spark.sparkContext.uiWebUrl}/metrics/prometheus/").read().decode()
    alerts = re.findall(r"metrics_ingest\w+", (DOCS / "metrics.md").read_text())
    print_result("alerts served", f"{sum(name in served for name in alerts)} of {len(alerts)}")
    namespace["query"].stop()


def evolve_schema_with_foreach_batch() -> None:
    """PySpark passes to the JVM only the text of an error, without its causes."""

    def load_stream() -> DataFrame:
        reader = spark.readStream.format("cloudFiles").option("cloudFiles.format", "json")
        return reader.option("cloudFiles.schemaLocation", "checkpoints/each").load("landing/orders")

    writer = load_stream().writeStream.foreachBatch(lambda batch, _: batch.collect())
    write_record("day=2027-01-03/c.json", id=3, zip="001")
    try:
        writer.trigger(availableNow=True).start().awaitTermination()
    except StreamingQueryException as failure:
        print_result("error", re.findall(r"UnknownFieldException: \[[A-Z_.]+]", str(failure))[0])
    print_result("evolved", "zip" in load_stream().columns)


def call_resource_manager() -> None:
    builder = spark._jvm.dev.longshore.spark.CloudFilesAWSResourceManager.newManager()
    try:
        builder.option("path", "landing").create().listNotificationServices()
    except Exception as failure:
        print_result("manager", re.findall(r"CF_\w+", str(failure))[0])


def run_readme() -> None:
    Path("samples").symlink_to(DOCS.parent / "samples")
    (example,) = find_examples("../README.md", "python")
    exec(example, namespace)
    print_result("readme", format_rows(spark.read.parquet("target/orders").groupBy("date").count()))
    Path("samples").unlink()


def run_clean_up_page() -> None:
    (example,) = find_examples("clean-up.md", "python")
    exec(example, namespace)
    print_result("moved", format_rows(spark.read.parquet("tables/moved").select("id")))
    print_result("files", " ".join(sorted(str(file) for file in Path().glob("*/orders/*/*.json"))))


run_source_page()
run_sql_page()
run_metrics_page()
evolve_schema_with_foreach_batch()
call_resource_manager()
run_readme()
run_clean_up_page()
