package dev.longshore.cli.repair;

import static dev.longshore.cli.testing.CommandResult.runLongshore;
import static dev.longshore.cli.testing.TestTables.writeJsonRecord;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.longshore.cli.console.ExitCode;
import dev.longshore.cli.testing.CheckpointFixture;
import dev.longshore.cli.testing.CommandResult;
import dev.longshore.cli.testing.TestTables;
import dev.longshore.core.ledger.FileEntry.IngestionState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RepairTest {
  @TempDir Path directory;

  @Test
  void runningStreamProcessesRequests() throws Exception {
    Path checkpoint = directory.resolve("checkpoint");
    writeJsonRecord(directory.resolve("in/a.json"), 10);
    writeJsonRecord(directory.resolve("in/b.json"), 11);
    StreamingQuery query =
        TestTables.getSparkSession()
            .readStream()
            .format("cloudFiles")
            .option("cloudFiles.format", "json")
            .schema("id INT")
            .load(directory + "/in")
            .writeStream()
            .format("memory")
            .queryName("repaired")
            .option("checkpointLocation", checkpoint.toString())
            .start();
    try {
      query.processAllAvailable();
      runLongshore("verify", checkpoint).assertSuccess();
      runLongshore("retry", checkpoint, "a.json").assertError(ExitCode.CHECK_FAILED, "--force");
      runLongshore("skip", checkpoint, "a.json").assertError(ExitCode.CHECK_FAILED, "committed");
      runLongshore("backfill", checkpoint).assertSuccess();
      runLongshore("retry", checkpoint, "a.json", "--force").assertSuccess();

      await()
          .atMost(Duration.ofMinutes(2))
          .until(() ->
              runLongshore("status", checkpoint, "--json")
                      .assertSuccess()
                      .parseJson()
                      .at("/files/ingested/files")
                      .asInt()
                  == 3);

      assertThat(TestTables.collectRows(TestTables.getSparkSession().table("repaired"), "id"))
          .containsExactlyInAnyOrder("10", "10", "11");
      assertThat(
              runLongshore("status", checkpoint, "--json")
                  .parseJson()
                  .get("pendingRequests")
                  .asInt())
          .isZero();
    } finally {
      query.stop();
    }
  }

  @Test
  void retryRevertsPendingSkip() throws IOException {
    CheckpointFixture stream = new CheckpointFixture(directory);
    stream.addFile("a", IngestionState.WAITING, Instant.now());
    runLongshore("retry", stream.writeCheckpoint(), "a")
        .assertError(ExitCode.CHECK_FAILED, "still pending");
    runLongshore("skip", stream.checkpoint, "a").assertSuccess();
    runLongshore("skip", stream.checkpoint, "a")
        .assertError(ExitCode.CHECK_FAILED, "skipped already");
    assertThat(
            runLongshore("retry", stream.checkpoint, "a", "--json")
                .assertSuccess()
                .parseJson()
                .get("request")
                .asInt())
        .isEqualTo(2);
  }

  @Test
  void skipSubmitsEachNameAndFailsIfOneMatchesNothing() throws IOException {
    CheckpointFixture stream = new CheckpointFixture(directory);
    for (String name : List.of("a", "b[1]", "b1", "c")) {
      stream.addFile(name, IngestionState.WAITING, Instant.now());
    }

    assertThat(runLongshore("skip", stream.writeCheckpoint(), "a", "b[1]").assertSuccess().out())
        .contains("/a\n", "/b[1]\n")
        .doesNotContain("/b1");
    runLongshore("skip", stream.checkpoint, "absent", "c")
        .assertError(ExitCode.CHECK_FAILED, "matches absent");
    assertThat(runLongshore("retry", stream.checkpoint, "a", "c").assertSuccess().out())
        .contains("/a\n", "/c\n");
  }

  @Test
  void retryReportsExcludedFiles() throws IOException {
    CheckpointFixture stream = new CheckpointFixture(directory);
    stream.addFile("read", IngestionState.INGESTED, Instant.now());
    Files.delete(stream.addFile("gone", IngestionState.SKIPPED_MISSING, Instant.now()));
    Path skipped = stream.addFile("skipped", IngestionState.SKIPPED_BY_OPERATOR, Instant.now());

    CommandResult run =
        runLongshore("retry", stream.writeCheckpoint(), "*", "--json").assertSuccess();

    assertThat(run.parseJson().get("files"))
        .map(JsonNode::asText)
        .containsExactly(skipped.toString());
    assertThat(run.err()).contains("1 committed file", "no longer has 1 file");
    runLongshore("retry", stream.checkpoint, "nothing")
        .assertError(ExitCode.CHECK_FAILED, "no file in the ledger matches");
  }
}
