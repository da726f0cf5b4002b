package dev.longshore.e2e.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.spark.SchemaRestarts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Schema evolution through the packaged jar reaches real tables, and each row arrives once. */
class EvolutionIT {
  private static @TempDir Path warehouse;
  private static SparkSession spark;

  private @TempDir Path root;
  private int startCount;

  @BeforeAll
  static void startSpark() {
    spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", "false")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.log.level", "WARN")
            .config("spark.sql.shuffle.partitions", "1")
            .config("spark.sql.artifact.isolation.enabled", "false")
            .config("spark.sql.warehouse.dir", warehouse.toString())
            .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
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

  private void writeFile(String name, String text) throws IOException {
    Files.writeString(Files.createDirectories(root.resolve("in")).resolve(name), text);
  }

  private Dataset<Row> loadStream(String format) {
    return spark
        .readStream()
        .format("cloudFiles")
        .option("cloudFiles.format", format)
        .option("rowTag", "row")
        .option("cloudFiles.settleTime", "0 seconds")
        .option("cloudFiles.schemaLocation", root.resolve("checkpoint").toString())
        .option("cloudFiles.inferColumnTypes", "true")
        .option("cloudFiles.schemaEvolutionMode", "addNewColumnsWithTypeWidening")
        .option("cloudFiles.maxFilesPerTrigger", "2")
        .load(root.resolve("in").toString());
  }

  private void runIngestion(String format, String sink, String table) throws Exception {
    SchemaRestarts.run(() -> {
      startCount++;
      return loadStream(format)
          .writeStream()
          .format(sink)
          .option("checkpointLocation", root.resolve("checkpoint").toString())
          .option("mergeSchema", "true")
          .option("check-ordering", "false")
          .trigger(Trigger.AvailableNow())
          .toTable(table);
    });
  }

  private void createTable(String format, String sink, String table) {
    String property =
        sink.equals("delta") ? "delta.enableTypeWidening" : "write.spark.accept-any-schema";
    spark.sql(
        "CREATE TABLE %s (%s) USING %s TBLPROPERTIES ('%s' = 'true')"
            .formatted(table, loadStream(format).schema().toDDL(), sink, property));
  }

  private static List<String> selectRows(String table, String columns) {
    return spark.sql("SELECT %s FROM %s".formatted(columns, table)).collectAsList().stream()
        .map(row -> row.mkString("|"))
        .toList();
  }

  @ParameterizedTest
  @CsvSource({"delta, default.people", "iceberg, ice.db.people"})
  void newColumnsAndNestedFieldsReachTheTable(String sink, String table) throws Exception {
    writeFile("1.json", "{\"id\":1,\"home\":{\"town\":\"Oslo\"}}");
    createTable("json", sink, table);
    runIngestion("json", sink, table);
    // The sink has received many valid rows when the last one fails the batch.
    String known =
        IntStream.range(100, 20_100)
            .mapToObj("{\"id\":%d}\n"::formatted)
            .collect(Collectors.joining());
    writeFile("2.json", known + "{\"id\":2,\"tier\":\"gold\"}");
    writeFile("3.json", "{\"id\":3,\"home\":{\"zip\":\"0150\"}}\n{\"id\":\"four\"}");

    runIngestion("json", sink, table);

    assertThat(startCount).isEqualTo(3);
    assertThat(selectRows(table + " WHERE id >= 100", "count(*), count(DISTINCT id)"))
        .containsExactly("20000|20000");
    assertThat(
            selectRows(
                table + " WHERE coalesce(id, 0) < 100",
                "id, home.town, home.zip, tier, get_json_object(_rescued_data, '$.id')"))
        .containsExactlyInAnyOrder(
            "1|Oslo|null|null|null",
            "2|null|null|gold|null",
            "3|null|0150|null|null",
            "null|null|null|null|four");
  }

  @ParameterizedTest
  @CsvSource({"delta, default.counts", "iceberg, ice.db.counts"})
  void widerTypeReachesTheTable(String sink, String table) throws Exception {
    writeFile("1.csv", "n\n1\n");
    createTable("csv", sink, table);
    runIngestion("csv", sink, table);
    writeFile("2.csv", "n\n2\n5000000000\n");

    runIngestion("csv", sink, table);

    assertThat(spark.table(table).schema().apply("n").dataType()).isEqualTo(DataTypes.LongType);
    assertThat(selectRows(table, "n, _rescued_data"))
        .containsExactlyInAnyOrder("1|null", "2|null", "5000000000|null");
  }

  @Test
  void xmlIsParsedBesideTheJarsOwnRelocatedParser() throws Exception {
    writeFile("1.xml", "<all xmlns:dc='urn:dc'><row id='1'><dc:title>a</dc:title></row></all>");
    createTable("xml", "iceberg", "ice.db.books");
    writeFile("2.xml", "<all><row id='2'><year>1999</year></row></all>");

    runIngestion("xml", "iceberg", "ice.db.books");

    assertThat(selectRows("ice.db.books", "_id, `dc:title`, year"))
        .containsExactlyInAnyOrder("1|a|null", "2|null|1999");
  }
}
