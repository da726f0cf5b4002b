package dev.longshore.e2e.sql;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.CloudFilesException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A session with Delta and Iceberg. In SQL, {@code $table} and {@code $source} are the test's. */
abstract class SqlFixture {
  private static final AtomicInteger TABLE_COUNT = new AtomicInteger();

  static @TempDir Path warehouse;
  static SparkSession spark;

  @TempDir Path root;
  Path source;
  String table;

  @BeforeAll
  static void startSpark() {
    spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", "false")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.log.level", "WARN")
            .config("spark.sql.shuffle.partitions", "1")
            .config("spark.sql.session.timeZone", "UTC")
            .config("spark.sql.ansi.enabled", "false")
            .config("spark.sql.artifact.isolation.enabled", "false")
            .config("spark.sql.warehouse.dir", warehouse.toString())
            .config(
                "spark.sql.extensions",
                "io.delta.sql.DeltaSparkSessionExtension,"
                    + "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
            .config(
                "spark.sql.catalog.spark_catalog",
                "org.apache.spark.sql.delta.catalog.DeltaCatalog")
            .config("spark.databricks.delta.snapshotPartitions", "1")
            .config("spark.sql.catalog.ice", "org.apache.iceberg.spark.SparkCatalog")
            .config("spark.sql.catalog.ice.type", "hadoop")
            .config("spark.sql.catalog.ice.warehouse", warehouse.resolve("ice").toString())
            .getOrCreate();
  }

  @AfterAll
  static void stopSpark() {
    spark.stop();
  }

  @BeforeEach
  void createSource() throws IOException {
    source = Files.createDirectory(root.resolve("source"));
    table = "table_" + TABLE_COUNT.incrementAndGet();
  }

  Path writeFile(String name, String content) throws IOException {
    Files.createDirectories(source.resolve(name).getParent());
    return Files.writeString(source.resolve(name), content);
  }

  /** Returns each row's values, separated by vertical bars. */
  List<String> runSql(String statement) {
    String sql = statement.replace("$table", table).replace("$source", source.toString());
    return spark.sql(sql).collectAsList().stream().map(row -> row.mkString("|")).toList();
  }

  /** Runs the statements of a page's example, and returns the last one's rows. */
  List<String> runManualExample(String page) throws IOException {
    String text = Files.readString(Path.of(System.getProperty("longshore.root"), "docs", page));
    String example = text.split("```(sql)?\n", -1)[1].replace("landing/orders", "$source");
    return Stream.of(example.strip().split(";")).map(this::runSql).toList().getLast();
  }

  AbstractThrowableAssert<?, ? extends Throwable> assertFails(String statement, String errorClass) {
    return assertThatThrownBy(() -> runSql(statement))
        .isInstanceOf(CloudFilesException.class)
        .hasMessageStartingWith("[" + errorClass + "]");
  }

  List<Path> listTableFiles() throws IOException {
    try (var files = Files.walk(warehouse.resolve(table))) {
      return files.filter(Files::isRegularFile).toList();
    }
  }
}
