package dev.longshore.spark.source;

import static dev.longshore.format.TestRows.assertRows;
import static dev.longshore.spark.TestSpark.startQuery;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.DataStreamReader;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;

class CleanSourceTest extends SourceFixture {
  private DataStreamReader newMovingReader() {
    return newIdReader()
        .option("cloudFiles.cleanSource", "MOVE")
        .option("cloudFiles.cleanSource.moveDestination", root + "/done")
        .option("cloudFiles.cleanSource.retentionDuration", "0 seconds")
        .option("cloudFiles.cleanSource.waitForCompletion", true);
  }

  @Test
  @SuppressWarnings("deprecation")
  void finiteTriggerCompletesCleanup() throws Exception {
    writeJsonFile("day=1/a.json", 1);
    assertRows(runStream(newMovingReader()), "1");
    assertThat(listRelativePaths(sourceDirectory)).isEmpty();
    writeJsonFile("day=1/a.json", 22);
    startQuery(loadSource(newMovingReader()), checkpoint, Trigger.Once(), rows -> {})
        .awaitTermination();
    assertThat(listRelativePaths(sourceDirectory)).isEmpty();
    assertRows(
        queryState("archive_mode", "archive_time IS NOT NULL", "move_location"),
        "MOVE|true|file:" + root + "/done/day=1/a.json",
        "MOVE|true|file:" + root + "/done/day=1/a-2.json");
  }

  @Test
  void idleStreamCleansPreviouslyIngestedFiles() throws Exception {
    Path file = writeJsonFile("a.json", 1);
    runStream(newIdReader());
    startQuery(loadSource(newMovingReader()), checkpoint, Trigger.ProcessingTime(0), rows -> {});
    await().untilAsserted(() -> assertThat(file).doesNotExist());
    assertThat(root.resolve("done/a.json")).hasContent(toJsonLines(1));
  }

  @Test
  void partiallyReadFileIsNotMoved() throws Exception {
    writeJsonFile("a.json", 1, 2, 3);
    newWriter(loadSource(newMovingReader()))
        .foreachBatch((Dataset<Row> batch, Long id) -> {
          batch.head();
        })
        .start()
        .awaitTermination();
    assertThat(listRelativePaths(sourceDirectory)).containsExactly("a.json");
    assertRows(queryState("archive_time", "ingestion_state"), "null|UNREAD");
  }

  @Test
  void splitFileIsMovedAfterAllSplitsAreRead() throws Exception {
    setSessionConf("spark.sql.files.maxPartitionBytes", 20_000);
    writeJsonFile("a.json", IntStream.range(0, 6000).toArray());
    assertRows(runStream(newMovingReader()), getIdsBelow(6000));
    assertThat(listRelativePaths(sourceDirectory)).isEmpty();
  }

  @Test
  void skippedFileIsNotMoved() throws Exception {
    writeJsonFile("a.json", 1);
    writeCorruptFile("b.json.gz");
    assertRows(runStream(newMovingReader().option("ignoreCorruptFiles", true)), "1");
    assertThat(listRelativePaths(sourceDirectory)).containsExactly("b.json.gz");
  }

  @Test
  void fileOfFailedBatchIsNotMoved() throws Exception {
    writeJsonFile("a.json", 1);
    StreamingQuery query =
        startQuery(
            loadSource(newMovingReader()),
            checkpoint,
            Trigger.AvailableNow(),
            rows -> {
              throw new IllegalStateException("sink is unavailable");
            });
    assertThatThrownBy(query::awaitTermination).hasMessageContaining("sink is unavailable");
    assertThat(listRelativePaths(sourceDirectory)).containsExactly("a.json");
  }

  @Test
  void temporaryCheckpointIsRejected() throws Exception {
    writeJsonFile("a.json", 1);
    assertFailsWith(
        () ->
            loadSource(newMovingReader())
                .writeStream()
                .format("noop")
                .start()
                .processAllAvailable(),
        "CF_CLEAN_SOURCE_TEMPORARY_CHECKPOINT");
    assertThat(listRelativePaths(sourceDirectory)).containsExactly("a.json");
  }

  @Test
  void destinationInsideSourceIsRejected() {
    assertFailsWith(
        () ->
            runStream(
                newMovingReader()
                    .option("cloudFiles.cleanSource.moveDestination", sourceDirectory + "/done")),
        "CF_INVALID_MOVE_DESTINATION");
  }
}
