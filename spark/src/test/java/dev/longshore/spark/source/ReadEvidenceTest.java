package dev.longshore.spark.source;

import static dev.longshore.format.TestFiles.writeFile;
import static dev.longshore.format.TestRows.assertRows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.longshore.core.store.LocalStore;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.CheckpointSnapshot;
import dev.longshore.core.stream.StreamStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A file's final state follows from what tasks read and what the sink did with the batch. */
class ReadEvidenceTest extends SourceFixture {
  private void runForeachBatch(Dataset<Row> stream, Consumer<Dataset<Row>> sink) throws Exception {
    newWriter(stream)
        .foreachBatch((Dataset<Row> batch, Long id) -> {
          sink.accept(batch);
        })
        .start()
        .awaitTermination();
  }

  private void runForeachBatch(Consumer<Dataset<Row>> sink) throws Exception {
    runForeachBatch(loadSource(newIdReader()), sink);
  }

  private static void failOnEveryRow(Dataset<Row> rows) {
    assertThatThrownBy(() -> rows.selectExpr("raise_error(string(id))").collectAsList());
  }

  private Location getSourceLocation() {
    return Location.of(checkpoint.resolve("sources/0"));
  }

  @Test
  void countsAreRecordedOncePerFileWhenBatchIsReadTwice() throws Exception {
    setSessionConf("spark.sql.files.maxPartitionBytes", 20_000);
    writeFile(sourceDirectory.resolve("a.json"), "{\"id\":\"x\"}", "{\"id\":1}", "{\"id\":\"y\"}");
    writeJsonFile("b.json", 1);
    writeJsonFile("split.json", IntStream.range(0, 6000).toArray());
    runForeachBatch(
        loadSource(newIdReader().option("rescuedDataColumn", "rescued")),
        batch -> {
          batch.count();
          batch.collectAsList();
        });
    assertRows(
        queryState("name", "ingestion_state", "row_count", "rescued_row_count"),
        "a.json|INGESTED|3|2",
        "b.json|INGESTED|1|0",
        "split.json|INGESTED|6000|0");
  }

  @Test
  void checksumCoversStoredBytes() throws Exception {
    CRC32C expected = new CRC32C();
    expected.update(Files.readAllBytes(writeJsonFile("a.json", 1, 2)));
    runStream(newIdReader());
    List<Integer> checksums = new ArrayList<>();
    CheckpointSnapshot.read(LocalStore.INSTANCE, getSourceLocation())
        .orElseThrow()
        .forEach(entry -> checksums.add(entry.statistics().checksum()));
    assertThat(checksums).containsExactly((int) expected.getValue());
  }

  @ParameterizedTest
  @ValueSource(strings = {"scan", "shuffle", "cache"})
  void caughtWriteFailureLeavesFilesPending(String failingStageInput) throws Exception {
    writeJsonFile("a.json", 1, 2);
    assertFailsWith(
        () ->
            runForeachBatch(batch -> {
              switch (failingStageInput) {
                case "shuffle" -> failOnEveryRow(batch.repartition(2));
                case "cache" -> {
                  batch.persist().count();
                  failOnEveryRow(batch);
                  batch.unpersist();
                }
                default -> failOnEveryRow(batch);
              }
            }),
        "CF_SINK_CAUGHT_ERROR");
    assertRows(queryState("name", "ingestion_state"), "a.json|null");
    assertRows(runStream(newIdReader()), "1", "2");
  }

  @Test
  void writeThatSucceedsOnRetryIsIngested() throws Exception {
    writeJsonFile("a.json", 1, 2);
    runForeachBatch(batch -> {
      failOnEveryRow(batch);
      batch.collectAsList();
    });
    assertRows(queryState("ingestion_state", "row_count"), "INGESTED|2");
  }

  @Test
  void caughtFailureOfUnrelatedJobIsIgnored() throws Exception {
    writeJsonFile("a.json", 1);
    runForeachBatch(batch -> {
      batch.collectAsList();
      failOnEveryRow(batch.sparkSession().range(1).toDF());
    });
    assertRows(queryState("ingestion_state"), "INGESTED");
  }

  @Test
  @SuppressWarnings("deprecation")
  void caughtReadFailureFailsTriggerOnceAndNamesFile() throws Exception {
    Path corrupt = writeCorruptFile("a.json.gz");
    assertFailsWith(
            () ->
                newWriter(loadSource(newIdReader()))
                    .trigger(Trigger.Once())
                    .foreachBatch((Dataset<Row> batch, Long id) -> {
                      catchThrowable(batch::collectAsList);
                    })
                    .start()
                    .awaitTermination(),
            "CF_SINK_CAUGHT_ERROR")
        .hasMessageContaining(corrupt.toString());
  }

  @Test
  void batchThatSinkIgnoresLeavesFilesPending() throws Exception {
    writeJsonFile("a.json", 1);
    assertFailsWith(() -> runForeachBatch(batch -> {}), "CF_SINK_DROPPED_BATCH");
    assertRows(runStream(newIdReader()), "1");
  }

  @Test
  void isEmptyAloneLeavesFilesUnread() throws Exception {
    writeJsonFile("a.json", 1);
    runForeachBatch(Dataset::isEmpty);
    assertRows(queryState("ingestion_state"), "UNREAD");
    assertRows(runStream(newIdReader()));
  }

  @Test
  void partitionFilterLeavesPrunedFilesUnread() throws Exception {
    Dataset<Row> stream = loadSource(newIdReader().schema("id INT, day INT")).where("day = 1");
    writeJsonFile("day=1/a.json", 1);
    writeJsonFile("day=2/b.json", 2);
    assertRows(runStream(stream), "1|1");
    writeJsonFile("day=2/c.json", 3);
    assertRows(runStream(stream));
    assertRows(
        queryState("name", "ingestion_state"), "a.json|INGESTED", "b.json|UNREAD", "c.json|UNREAD");
  }

  @Test
  void unionOfPartitionFiltersIngestsBothSubsets() throws Exception {
    Dataset<Row> stream = loadSource(newIdReader().schema("id INT, day INT"));
    writeJsonFile("day=1/a.json", 1);
    writeJsonFile("day=2/b.json", 2);
    assertRows(runStream(stream.where("day = 1").union(stream.where("day = 2"))), "1|1", "2|2");
    assertRows(queryState("ingestion_state"), "INGESTED", "INGESTED");
  }

  @Test
  void limitInForeachBatchLeavesFileUnread() throws Exception {
    writeJsonFile("a.json", IntStream.range(0, 10).toArray());
    runForeachBatch(batch -> assertRows(batch.limit(2), "0", "1"));
    assertRows(queryState("ingestion_state"), "UNREAD");
  }

  @Test
  void scanRemovedByOptimizerLeavesFileUnread() throws Exception {
    writeJsonFile("a.json", 1);
    Dataset<Row> query = loadSource(newIdReader()).limit(0);
    newWriter(query).format("parquet").start(root + "/out").awaitTermination();
    assertRows(queryState("ingestion_state"), "UNREAD");
  }

  @Test
  void statusRecordsTaskFailureWithItsFile() throws IOException {
    Path corrupt = writeCorruptFile("a.json.gz");
    assertFailsWith(() -> runStream(newIdReader()), "CF_FILE_CORRUPT");
    var lastError =
        StreamStatus.read(LocalStore.INSTANCE, getSourceLocation()).orElseThrow().lastError();
    assertThat(lastError.errorClass()).isEqualTo("CF_FILE_CORRUPT");
    assertThat(lastError.file()).isEqualTo("file:" + corrupt);
  }
}
