"""Fixtures that pytest finds once the package is installed."""

from collections.abc import Iterator

import pytest
from pyspark.sql import SparkSession

from longshore import configure


@pytest.fixture(scope="session")
def longshore_builder(tmp_path_factory: pytest.TempPathFactory) -> SparkSession.Builder:
    """The builder of longshore_spark. Override it in conftest.py to add settings."""
    directory = tmp_path_factory.mktemp("longshore")
    return (
        SparkSession.Builder()
        .master("local[2]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.ui.enabled", "false")
        .config("spark.sql.shuffle.partitions", "2")
        .config("spark.sql.warehouse.dir", str(directory / "warehouse"))
        .config("spark.longshore.indexDir", str(directory / "index"))
    )


@pytest.fixture(scope="session")
def longshore_spark(longshore_builder: SparkSession.Builder) -> Iterator[SparkSession]:
    """A local Spark session that has format("cloudFiles"), shared by all tests."""
    spark = configure(longshore_builder).getOrCreate()
    yield spark
    spark.stop()
