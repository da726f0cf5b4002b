"""Adds the jar to a Spark session."""

import os
import zipimport
from pathlib import Path

import pyspark
from pyspark.sql import SparkSession

_JARS_SETTING = "spark.jars"
_PROVIDER_CLASS = "dev.longshore.spark.CloudFilesProvider"


def get_jar_path() -> Path:
    """Returns the jar's path, for spark-submit --jars or a Spark Connect server."""
    loader = __spec__.loader
    # With --py-files, this package is imported from the jar itself.
    if isinstance(loader, zipimport.zipimporter):
        return Path(loader.archive).resolve()
    return Path(__file__).with_name("longshore-bundle.jar").resolve()


def configure(builder: SparkSession.Builder) -> SparkSession.Builder:
    """Appends the jar to the builder's spark.jars, and returns the builder.

    Raises RuntimeError if this process has already started Spark's JVM without the jar.
    """
    if _is_jvm_running():
        if not _is_jar_loaded():
            raise RuntimeError(
                "Spark's JVM is already running without Longshore, and cannot load it now. "
                "Call longshore.configure(builder) before the first getOrCreate() of this "
                f"process, or start Spark with --jars {get_jar_path()}."
            )
        return builder
    jars = str(builder._options.get(_JARS_SETTING, "")).split(",") + [get_jar_path().as_uri()]
    return builder.config(_JARS_SETTING, ",".join(dict.fromkeys(filter(None, jars))))


def _is_jvm_running() -> bool:
    # spark-submit starts the JVM before Python, and passes the gateway's port.
    return "PYSPARK_GATEWAY_PORT" in os.environ or pyspark.SparkContext._gateway is not None


def _is_jar_loaded() -> bool:
    pyspark.SparkContext._ensure_initialized()
    jvm = pyspark.SparkContext._jvm
    assert jvm is not None
    return bool(jvm.org.apache.spark.util.Utils.classIsLoadable(_PROVIDER_CLASS))
