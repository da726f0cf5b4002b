package dev.longshore.spark.sql;

import static dev.longshore.format.TestRows.assertRows;
import static dev.longshore.spark.TestSpark.getSession;
import static dev.longshore.spark.TestSpark.startQuery;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.Ledger;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.LocalStore;
import dev.longshore.core.store.Location;
import dev.longshore.spark.source.SourceFixture;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;

class StateFunctionTest extends SourceFixture {
  private static Dataset<Row> callFunction(String arguments) {
    return getSession().sql("SELECT * FROM cloud_files_state(" + arguments + ")");
  }

  @Test
  void everyColumnOfAnIngestedFileIsFilled() throws Exception {
    Path file = writeJsonFile("a b.json", 1);
    runStream(newIdReader());
    assertThat(callFunction("'" + checkpoint + "'").columns())
        .containsExactly(
            "path",
            "size",
            "create_time",
            "discovery_time",
            "commit_time",
            "archive_time",
            "source_id",
            "processed_time",
            "ingestion_state",
            "archive_mode",
            "move_location",
            "flow_name",
            "discovery_mode",
            "archive_problem",
            "row_count",
            "rescued_row_count");
    assertRows(
        queryState(
            "path",
            "size",
            "unix_millis(create_time)",
            "discovery_time <= processed_time AND processed_time <= commit_time",
            "source_id",
            "ingestion_state",
            "discovery_mode",
            "row_count",
            "rescued_row_count"),
        "file:%s|9|%d|true|0|INGESTED|LISTING|1|0"
            .formatted(file, Files.getLastModifiedTime(file).toMillis()));
  }

  @Test
  void reportsIngestionStatesWhileStreamRuns() throws Exception {
    writeJsonFile("a.json", 1);
    writeJsonFile("b.json", 2);
    List<String> seen = new CopyOnWriteArrayList<>();
    runWithHook(
        loadSource(newIdReader().option("cloudFiles.maxFilesPerTrigger", 1)),
        () -> seen.add(queryState("ingestion_state").collectAsList().toString()));
    assertThat(seen).containsExactly("[[PROCESSING], [null]]", "[[INGESTED], [PROCESSING]]");
  }

  @Test
  void batchCommittedSinceTheLastTriggerShowsAsIngested() throws Exception {
    writeJsonFile("a.json", 1);
    startQuery(loadSource(newIdReader()), checkpoint, Trigger.ProcessingTime("1 hour"), rows -> {});
    await().until(() -> Files.exists(checkpoint.resolve("commits/0")));
    assertRows(queryState("ingestion_state"), "INGESTED");
  }

  @Test
  void acceptsSourceDirectoryAndConstantExpression() throws Exception {
    writeJsonFile("a.json", 1);
    runStream(newIdReader());
    assertRows(callFunction("concat('" + checkpoint + "', '/sources/0')").select("size"), "9");
  }

  @Test
  void largeStateIsReadByManyTasks() throws Exception {
    Location source = Location.of(checkpoint.resolve("sources/0"));
    try (Ledger ledger =
        Ledger.open(
            new Ledger.Config(
                LocalStore.INSTANCE,
                source,
                "file://",
                () -> 0,
                root.resolve("index"),
                Runnable::run))) {
      ledger
          .getFileRegistry()
          .registerFiles(
              IntStream.range(0, 140_000)
                  .mapToObj(i ->
                      FileEntry.of(
                          new FileInfo("in/" + i, i, 0, ""),
                          FileEntry.DiscoveryMode.LISTING,
                          0,
                          FileEntry.IngestionState.WAITING))
                  .toList());
    }
    assertRows(
        queryState("size", "spark_partition_id() task")
            .selectExpr("count(*)", "sum(size)", "max(task)"),
        "140000|" + 140_000L * 139_999 / 2 + "|2");
  }

  @Test
  void invalidArgumentsAreRejected() {
    Stream.of("", "NULL", "'a', 'b'", "path => 'a'", "TABLE(SELECT 1)")
        .forEach(arguments ->
            assertFailsWith(() -> callFunction(arguments), "CF_STATE_INCORRECT_SQL_PARAMS"));
    assertFailsWith(
        () -> callFunction("'" + sourceDirectory + "'"), "CF_STATE_INVALID_CHECKPOINT_PATH");
  }
}
