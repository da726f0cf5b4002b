package dev.longshore.spark.source;

import static dev.longshore.format.TestRows.assertRows;
import static dev.longshore.spark.TestSpark.getSession;
import static dev.longshore.spark.TestSpark.startQuery;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TriggersAndSinksTest extends SourceFixture {
  private final List<List<Row>> batches = new CopyOnWriteArrayList<>();

  private void writeJsonFiles(int count) {
    IntStream.range(0, count).forEach(id -> writeJsonFile(id + ".json", id));
  }

  private List<Row> getDeliveredRows() {
    return batches.stream().flatMap(List::stream).toList();
  }

  @Test
  void eachRunReadsOnlyNewFiles() throws Exception {
    writeJsonFile("a.json", 1, 2);
    assertRows(runStream(newIdReader()), "1", "2");
    assertRows(runStream(newIdReader()));
    writeJsonFile("sub/b.json", 3);
    assertRows(runStream(newIdReader()), "3");
  }

  @Test
  void availableNowRespectsMaxFilesPerTrigger() throws Exception {
    writeJsonFiles(5);
    startQuery(
            loadSource(newIdReader().option("cloudFiles.maxFilesPerTrigger", 2)),
            checkpoint,
            Trigger.AvailableNow(),
            batches::add)
        .awaitTermination();
    assertThat(batches).extracting(List::size).containsExactly(2, 2, 1);
    assertRows(getDeliveredRows(), getIdsBelow(5));
  }

  @Test
  void batchEndsAtMaxBytesPerTrigger() throws Exception {
    writeJsonFiles(4);
    long justOverTwoFiles = 2L * toJsonLines(0).length() + 1;
    startQuery(
            loadSource(newIdReader().option("cloudFiles.maxBytesPerTrigger", justOverTwoFiles)),
            checkpoint,
            Trigger.AvailableNow(),
            batches::add)
        .awaitTermination();
    assertThat(batches).extracting(List::size).containsExactly(3, 1);
  }

  @Test
  void availableNowDefersLaterFilesToNextRun() throws Exception {
    writeJsonFile("a.json", 1);
    assertRows(runWithHook(loadSource(newIdReader()), () -> writeJsonFile("b.json", 2)), "1");
    assertRows(runStream(newIdReader()), "2");
  }

  @Test
  @SuppressWarnings("deprecation")
  void onceIgnoresTheLimitsAndRecordsItsCommit() throws Exception {
    writeJsonFiles(3);
    startQuery(
            loadSource(newIdReader().option("cloudFiles.maxFilesPerTrigger", 1)),
            checkpoint,
            Trigger.Once(),
            batches::add)
        .awaitTermination();
    assertThat(batches).extracting(List::size).containsExactly(3);
    assertRows(queryState("count(commit_time)"), "3");
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 50})
  void processAllAvailableReadsNewFile(long interval) throws Exception {
    StreamingQuery query =
        startQuery(
            loadSource(newIdReader()), checkpoint, Trigger.ProcessingTime(interval), batches::add);
    for (int id = 0; id < 3; id++) {
      writeJsonFile("day=" + id + "/a.json", id);
      query.processAllAvailable();
      assertRows(getDeliveredRows(), getIdsBelow(id + 1));
    }
    query.stop();
    assertThat(query.exception().isEmpty()).isTrue();
  }

  @Test
  void processAllAvailableWaitsForSettleTime() throws Exception {
    StreamingQuery query =
        startQuery(
            loadSource(newIdReader().option("cloudFiles.settleTime", "300 milliseconds")),
            checkpoint,
            Trigger.ProcessingTime(0),
            batches::add);
    query.processAllAvailable();
    Files.writeString(sourceDirectory.resolve("a.json"), toJsonLines(1));
    query.processAllAvailable();
    assertRows(getDeliveredRows(), "1");
  }

  @Test
  void failedBatchIsReplayedWithTheSameFiles() throws Exception {
    writeJsonFile("b.json", 1);
    planWithoutReading(loadSource(newIdReader()));
    writeJsonFile("a.json", 2);
    startQuery(loadSource(newIdReader()), checkpoint, Trigger.AvailableNow(), batches::add)
        .awaitTermination();
    assertThat(batches.toString()).isEqualTo("[[[1]], [[2]]]");
  }

  @Test
  void twoSourcesKeepSeparateLedgers() throws Exception {
    writeJsonFile("left/a.json", 1);
    writeJsonFile("right/a.json", 2);
    Dataset<Row> left = newIdReader().load(sourceDirectory + "/left");
    Dataset<Row> all = left.union(newIdReader().load(sourceDirectory + "/right")).union(left);
    assertRows(runStream(all), "1", "1", "2");
    writeJsonFile("right/b.json", 3);
    assertRows(runStream(all), "3");
    assertRows(queryState("source_id", "name"), "0|a.json", "1|a.json", "1|b.json");
  }

  @Test
  void fileSinkAndStatefulOperatorSurviveARestart() throws Exception {
    String out = root + "/out";
    writeJsonFile("a.json", 1, 2);
    newWriter(loadSource(newIdReader()).dropDuplicates("id"))
        .format("parquet")
        .start(out)
        .awaitTermination();
    writeJsonFile("b.json", 2, 3);
    newWriter(loadSource(newIdReader()).dropDuplicates("id"))
        .format("parquet")
        .start(out)
        .awaitTermination();
    assertRows(getSession().read().parquet(out), "1", "2", "3");
  }

  @Test
  void memorySinkNeedsNoCheckpoint() throws Exception {
    writeJsonFiles(2);
    loadSource(newIdReader())
        .writeStream()
        .format("memory")
        .queryName("ingested")
        .start()
        .processAllAvailable();
    assertRows(getSession().table("ingested"), "0", "1");
  }

  @Test
  void commitsAreRecordedWithAsyncProgressTracking() throws Exception {
    writeJsonFiles(3);
    loadSource(newIdReader().option("cloudFiles.maxFilesPerTrigger", 1))
        .writeStream()
        .format("noop")
        .option("checkpointLocation", checkpoint.toString())
        .option("asyncProgressTrackingEnabled", true)
        .option("asyncProgressTrackingCheckpointIntervalMs", 0)
        .start();
    await().untilAsserted(() -> assertRows(queryState("count(commit_time)"), "3"));
  }

  @Test
  void overwriteIsRejectedWithoutDeletingFiles() throws Exception {
    writeJsonFile("a.json", 1);
    assertFailsWith(
        () ->
            getSession()
                .range(1)
                .write()
                .format("cloudFiles")
                .mode("overwrite")
                .save(sourceDirectory.toString()),
        "CF_WRITE_NOT_SUPPORTED");
    assertThat(listRelativePaths(sourceDirectory)).containsExactly("a.json");
  }

  @Test
  void userQueryErrorIsNotReplaced() {
    writeJsonFile("a.json", 1);
    assertThatThrownBy(
            () -> runStream(loadSource(newIdReader()).selectExpr("raise_error('my own check')")))
        .hasMessageContaining("my own check")
        .hasMessageNotContaining("[CF_");
  }
}
