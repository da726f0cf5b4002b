"""Makes Delta Lake the default format of the wheel's fixture. DELTA_JARS lists its jars."""

import os

import pytest
from pyspark.sql import SparkSession


@pytest.fixture(scope="session")
def longshore_builder(longshore_builder: SparkSession.Builder) -> SparkSession.Builder:
    return longshore_builder.config(
        map={
            "spark.jars": os.environ["DELTA_JARS"],
            "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
            "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
            "spark.sql.sources.default": "delta",
            "spark.databricks.delta.snapshotPartitions": "1",
            "spark.sql.artifact.isolation.enabled": "false",
        }
    )
