package dev.longshore.cli.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.core.Futures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The shared Spark session, and file and table utilities for tests. */
public final class TestTables {
  private TestTables() {}

  public static synchronized SparkSession getSparkSession() {
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.ui.enabled", "false")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.sql.shuffle.partitions", "1")
        .config("spark.sql.artifact.isolation.enabled", "false")
        .config("spark.sql.warehouse.dir", Path.of("target/warehouse").toUri().toString())
        .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
        .config(
            "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
        .config("spark.sql.catalog.default_iceberg", "org.apache.iceberg.spark.SparkCatalog")
        .config("spark.sql.catalog.default_iceberg.type", "hadoop")
        .config(
            "spark.sql.catalog.default_iceberg.warehouse",
            Path.of("target/warehouse").toUri().toString())
        .config("spark.sql.catalog.default_iceberg.cache-enabled", "false")
        .config("spark.databricks.delta.snapshotPartitions", "1")
        .config("spark.log.level", "ERROR")
        .getOrCreate();
  }

  /** Writes a file with a modification time of one hour ago. */
  public static Path writeFile(Path file, byte[] content) throws IOException {
    Files.createDirectories(file.getParent());
    Files.write(file, content);
    return Files.setLastModifiedTime(file, FileTime.from(Instant.now().minusSeconds(3600)));
  }

  public static Path writeFile(Path file, String content) throws IOException {
    return writeFile(file, content.getBytes(UTF_8));
  }

  /** Writes a JSON file of 11 bytes with one row, for an id of two digits. */
  public static Path writeJsonRecord(Path file, int id) throws IOException {
    return writeFile(file, "{\"id\": %d}\n".formatted(id));
  }

  public static Dataset<Row> readTable(String format, Object table) {
    return getSparkSession()
        .read()
        .format(format)
        .option("mergeSchema", true)
        .load(table.toString());
  }

  /** Each row's values in these columns, as {@code a|b|null}. */
  public static List<String> collectRows(Dataset<Row> table, String... columns) {
    return table.selectExpr(columns).collectAsList().stream()
        .map(row -> row.mkString("|"))
        .toList();
  }

  public static void assertIds(String format, Object table, int... ids) {
    assertThat(collectRows(readTable(format, table), "id"))
        .containsExactlyInAnyOrderElementsOf(IntStream.of(ids).mapToObj(String::valueOf).toList());
  }

  /** Returns the content of every file under {@code directory}. */
  public static Map<Path, String> readAllFiles(Path directory) throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      return files
          .filter(Files::isRegularFile)
          .collect(
              Collectors.toMap(
                  file -> file,
                  file ->
                      HexFormat.of()
                          .formatHex(Futures.callUnchecked(() -> Files.readAllBytes(file)))));
    }
  }
}
