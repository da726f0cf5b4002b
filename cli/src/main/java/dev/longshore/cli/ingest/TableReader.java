package dev.longshore.cli.ingest;

import dev.longshore.core.store.Location;
import dev.longshore.table.commit.TableFormat;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Reads a table through Spark. */
final class TableReader {
  /** Iceberg loads a table by its path through this catalog, which would otherwise need Hive. */
  private static final String ICEBERG_CATALOG = "spark.sql.catalog.default_iceberg";

  private TableReader() {}

  /** Returns the settings that must be present when the session is created. */
  static Map<String, String> getSessionSettings(TableFormat format) {
    return format == TableFormat.DELTA
        ? Map.of(
            "spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension",
            "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
        : Map.of();
  }

  static Dataset<Row> readTable(SparkSession spark, TableFormat format, Location directory) {
    String path = directory.toString().replaceFirst("/$", "");
    if (format == TableFormat.ICEBERG && !spark.conf().contains(ICEBERG_CATALOG)) {
      spark.conf().set(ICEBERG_CATALOG, "org.apache.iceberg.spark.SparkCatalog");
      spark.conf().set(ICEBERG_CATALOG + ".type", "hadoop");
      spark.conf().set(ICEBERG_CATALOG + ".warehouse", path);
      spark.conf().set(ICEBERG_CATALOG + ".cache-enabled", "false");
    }
    return spark.read().format(format.toString()).option("mergeSchema", true).load(path);
  }
}
