package dev.longshore.e2e.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.longshore.core.store.LocalStore;
import dev.longshore.core.store.Location;
import dev.longshore.e2e.LedgerTimes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.Trigger;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Through the packaged jar and real tables, a file is cleaned only if its rows reached the sink.
 */
class SinkEvidenceIT {
  private static @TempDir Path warehouse;
  private static SparkSession spark;

  private @TempDir Path root;
  private Path source;
  private Path checkpoint;
  private String cleanSource = "OFF";

  @BeforeAll
  static void startSpark() {
    spark =
        SparkSession.builder()
            .master("local[2,2]")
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
            .config("spark.sql.catalog.ice.cache-enabled", "false")
            .config("spark.sql.catalog.ice.warehouse", warehouse.resolve("ice").toString())
            .getOrCreate();
  }

  @AfterAll
  static void stopSpark() {
    spark.stop();
  }

  @BeforeEach
  void createDirectories() throws IOException {
    source = Files.createDirectory(root.resolve("source"));
    checkpoint = root.resolve("checkpoint");
  }

  @ParameterizedTest
  @CsvSource({"iceberg, MOVE", "iceberg, DELETE", "delta, MOVE", "parquet, MOVE"})
  void restoredCheckpointFailsBeforeAnyBatch(String format, String cleanMode) throws Throwable {
    cleanSource = cleanMode;
    String table = createTableName(format);
    writeFile(1);
    runToTable(format, table);
    copyCheckpoint("older");
    writeFile(2);
    runToTable(format, table);
    copyCheckpoint("newer");
    restoreCheckpoint("older");
    writeFile(3);

    assertSinkAhead(() -> runToTable(format, table), 1);
    runAfterRetention(() -> assertSinkAhead(() -> runToTable(format, table), 1));
    assertThat(checkpoint.resolve("offsets/1")).doesNotExist();
    assertThat(listSourceFiles()).contains("3.json");

    restoreCheckpoint("newer");
    runToTable(format, table);
    runAfterRetention(() -> runToTable(format, table));
    assertThat(readIds(format, table)).containsExactlyInAnyOrder(1, 2, 3);
    assertThat(listSourceFiles()).isEmpty();
  }

  @Test
  void deletedCheckpointOfFileSinkFailsOnEveryRun() throws Exception {
    String table = createTableName("parquet");
    writeFile(1);
    runToTable("parquet", table);
    FileUtils.deleteDirectory(checkpoint.toFile());
    cleanSource = "MOVE";
    writeFile(2);

    assertSinkAhead(() -> runToTable("parquet", table), 0);
    assertSinkAhead(() -> runToTable("parquet", table), 0);
    assertThat(listSourceFiles()).containsExactlyInAnyOrder("1.json", "2.json");
  }

  @ParameterizedTest
  @ValueSource(strings = {"iceberg", "delta", "parquet"})
  void batchThatOnlySinkCommittedIsIngestedOnce(String format) throws Exception {
    String table = createTableName(format);
    writeFile(1);
    // A directory at the path of the commit's checksum file makes Spark fail after the sink's
    // commit.
    Path obstacle = Files.createDirectories(checkpoint.resolve("commits/.0.crc"));
    Files.createFile(obstacle.resolve("child"));
    assertThatThrownBy(() -> runToTable(format, table));
    FileUtils.deleteDirectory(checkpoint.resolve("commits").toFile());
    assertThat(readIds(format, table)).containsExactly(1);

    cleanSource = "MOVE";
    runToTable(format, table);
    assertThat(readIds(format, table)).containsExactly(1);
    assertThat(readStates()).containsExactly("INGESTED 1");
    assertThat(listSourceFiles()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"missing, MOVE", "missing, DELETE", "corrupt, MOVE", "corrupt, DELETE"})
  void caughtWriteErrorLeavesAllFilesPending(String damage, String cleanMode) throws Throwable {
    cleanSource = cleanMode;
    // Two tasks, of which one succeeds.
    spark.conf().set("spark.sql.files.maxPartitionBytes", 400_000);
    String table = createTableName("parquet");
    for (int id = 0; id < 41; id++) {
      writeFile(id);
    }
    Path damaged = source.resolve("7.json");
    if (damage.equals("corrupt")) {
      damaged = Files.write(source.resolve("7.json.gz"), new byte[] {0x1f, (byte) 0x8b, 8, 0, 1});
      Files.delete(source.resolve("7.json"));
    }
    Path damagedFile = damaged;

    VoidFunction2<Dataset<Row>, Long> catchingSink =
        (batch, id) -> {
          if (damage.equals("missing")) {
            Files.deleteIfExists(damagedFile);
          }
          catchThrowable(() -> batch.write().mode("append").parquet(table));
        };
    ThrowingCallable failingRun =
        () ->
            assertThatThrownBy(() -> runForeachBatch(catchingSink))
                .hasMessageContainingAll("[CF_SINK_CAUGHT_ERROR]", damagedFile.toString());
    failingRun.call();
    runAfterRetention(failingRun);
    assertThat(listSourceFiles()).hasSize(damage.equals("missing") ? 40 : 41);
    assertThat(readStates()).hasSize(41).containsOnly("");

    try (var out = Files.newOutputStream(damagedFile);
        var content = damage.equals("corrupt") ? new GZIPOutputStream(out) : out) {
      content.write("{\"id\":7}".getBytes(UTF_8));
    }
    VoidFunction2<Dataset<Row>, Long> sink =
        (batch, id) -> batch.write().mode("append").parquet(table);
    runForeachBatch(sink);
    runAfterRetention(() -> runForeachBatch(sink));
    spark.conf().unset("spark.sql.files.maxPartitionBytes");
    assertThat(readIds("parquet", table))
        .containsExactlyInAnyOrderElementsOf(IntStream.range(0, 41).boxed().toList());
    assertThat(listSourceFiles()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void restoredCheckpointFailsIdempotentDeltaWriteInForeachBatch(boolean isCatalogTable)
      throws Exception {
    cleanSource = "MOVE";
    String table = isCatalogTable ? createTableName("delta") : root.resolve("table").toString();
    VoidFunction2<Dataset<Row>, Long> sink =
        (batch, id) -> {
          // The count reads every file, so task reports alone would show the batch as ingested.
          batch.count();
          var writer =
              batch
                  .write()
                  .format("delta")
                  .mode("append")
                  .option("txnAppId", "orders")
                  .option("txnVersion", id);
          if (isCatalogTable) {
            writer.saveAsTable(table);
          } else {
            writer.save(table);
          }
        };
    writeFile(1);
    runForeachBatch(sink);
    copyCheckpoint("older");
    writeFile(2);
    runForeachBatch(sink);
    restoreCheckpoint("older");
    writeFile(3);

    assertSinkAhead(() -> runForeachBatch(sink), 1);
    assertSinkAhead(() -> runForeachBatch(sink), 1);
    assertThat(listSourceFiles()).containsExactly("3.json");
  }

  @Test
  void replayOfIdempotentDeltaWriteInForeachBatchIsIngestedOnce() throws Exception {
    String table = root.resolve("table").toString();
    VoidFunction2<Dataset<Row>, Long> sink =
        (batch, id) ->
            batch
                .write()
                .format("delta")
                .mode("append")
                .option("txnAppId", "orders")
                .option("txnVersion", id)
                .save(table);
    writeFile(1);
    assertThatThrownBy(() ->
            runForeachBatch((batch, id) -> {
              sink.call(batch, id);
              throw new IOException("injected failure");
            }))
        .hasMessageContaining("injected failure");

    runForeachBatch(sink);
    assertThat(readIds("delta", "delta.`" + table + "`")).containsExactly(1);
    assertThat(readStates()).containsExactly("INGESTED 1");
  }

  @Test
  void taskThatSucceedsOnRetryIsCountedOnce() throws Exception {
    String table = createTableName("parquet");
    writeFile(1);
    FilterFunction<Row> failFirstAttempt =
        row -> {
          if (TaskContext.get().attemptNumber() == 0) {
            throw new IOException("injected failure");
          }
          return true;
        };
    createWriter(loadSource().filter(failFirstAttempt))
        .format("parquet")
        .start(table)
        .awaitTermination();
    assertThat(readIds("parquet", table)).containsExactly(1);
    assertThat(readStates()).containsExactly("INGESTED 1");
  }

  @Test
  void mistypedLoadPathFailsAvailableNow() {
    source = root.resolve("suorce");
    assertThatThrownBy(() -> runToTable("parquet", createTableName("parquet")))
        .hasMessageContainingAll("[CF_SOURCE_NOT_FOUND]", source.toString());
  }

  @ParameterizedTest
  @CsvSource({
    "'{\"id\":1}\n{\"id\":2}', CF_FILE_GREW_AFTER_READ",
    "'{\"id\":2}', CF_FILE_CHANGED_AFTER_READ"
  })
  void oldFileThatChangesAfterReadFailsStream(String content, String errorClass) throws Exception {
    String table = createTableName("parquet");
    Instant past = Instant.now().minus(Duration.ofMinutes(11));
    Path file = Files.setLastModifiedTime(writeFile(1), FileTime.from(past));
    runToTable("parquet", table);
    Files.setLastModifiedTime(Files.writeString(file, content), FileTime.from(past.plusSeconds(1)));
    assertThatThrownBy(() -> runToTable("parquet", table))
        .hasMessageContainingAll("[" + errorClass + "]", file.toString(), "allowOverwrites");
  }

  private static void assertSinkAhead(ThrowingCallable run, long sinkBatchId) {
    assertThatThrownBy(run)
        .hasMessageContainingAll("[CF_SINK_AHEAD_OF_CHECKPOINT]", "--last-batch " + sinkBatchId);
  }

  private Path writeFile(int id) throws IOException {
    return Files.writeString(source.resolve(id + ".json"), "{\"id\":" + id + "}");
  }

  private Dataset<Row> loadSource() {
    return spark
        .readStream()
        .format("cloudFiles")
        .schema("id INT")
        .option("cloudFiles.format", "json")
        .option("cloudFiles.settleTime", "0 seconds")
        .option("cloudFiles.cleanSource", cleanSource)
        .option(
            "cloudFiles.cleanSource.retentionDuration",
            cleanSource.equals("DELETE") ? "8 days" : "0 seconds")
        .option("cloudFiles.cleanSource.waitForCompletion", true)
        .option("cloudFiles.cleanSource.moveDestination", root.resolve("archive").toString())
        .load(source.toString());
  }

  private DataStreamWriter<Row> createWriter(Dataset<Row> rows) {
    return rows.writeStream()
        .option("checkpointLocation", checkpoint.toString())
        .trigger(Trigger.AvailableNow());
  }

  /** Returns a path for the file sink, and a catalog name for the other formats. */
  private String createTableName(String format) {
    String name = "t" + UUID.randomUUID().toString().replace("-", "");
    return switch (format) {
      case "iceberg" -> "ice.db." + name;
      case "delta" -> name;
      default -> root.resolve(name).toString();
    };
  }

  private void runToTable(String format, String table) throws Exception {
    DataStreamWriter<Row> writer = createWriter(loadSource()).format(format);
    (format.equals("parquet") ? writer.start(table) : writer.toTable(table)).awaitTermination();
  }

  private void runForeachBatch(VoidFunction2<Dataset<Row>, Long> sink) throws Exception {
    createWriter(loadSource()).foreachBatch(sink).start().awaitTermination();
  }

  private static List<Integer> readIds(String format, String table) {
    Dataset<Row> rows = format.equals("parquet") ? spark.read().parquet(table) : spark.table(table);
    return rows.as(Encoders.INT()).collectAsList();
  }

  private List<String> readStates() {
    return spark
        .sql(
            "SELECT concat_ws(' ', ingestion_state, row_count) FROM cloud_files_state('%s')"
                .formatted(checkpoint))
        .as(Encoders.STRING())
        .collectAsList();
  }

  private List<String> listSourceFiles() throws IOException {
    try (Stream<Path> files = Files.list(source)) {
      return files.map(file -> file.getFileName().toString()).toList();
    }
  }

  /** Under DELETE, makes every committed file due and runs the stream again. */
  private void runAfterRetention(ThrowingCallable run) throws Throwable {
    if (cleanSource.equals("DELETE")) {
      LedgerTimes.backdateCommits(
          LocalStore.INSTANCE,
          Location.of(checkpoint.resolve("sources/0")).toDirectory(),
          root.resolve("index"),
          Duration.ofDays(9));
      run.call();
    }
  }

  private void copyCheckpoint(String backupName) throws IOException {
    FileUtils.copyDirectory(checkpoint.toFile(), root.resolve(backupName).toFile());
  }

  private void restoreCheckpoint(String backupName) throws IOException {
    FileUtils.deleteDirectory(checkpoint.toFile());
    FileUtils.copyDirectory(root.resolve(backupName).toFile(), checkpoint.toFile());
  }
}
