package dev.longshore.cli.status;

import static dev.longshore.cli.testing.CheckpointFixture.subtractFromNow;
import static dev.longshore.cli.testing.CommandResult.runLongshore;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.cli.console.ExitCode;
import dev.longshore.cli.testing.CheckpointFixture;
import dev.longshore.cli.testing.ChildProcess;
import dev.longshore.cli.testing.CommandResult;
import dev.longshore.cli.testing.TestTables;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.FileEntry.IngestionState;
import dev.longshore.core.ledger.ReadStatistics;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.LocalStore;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.IngestStream;
import dev.longshore.core.stream.StreamConfig;
import dev.longshore.core.stream.StreamStatus;
import dev.longshore.hadoop.HadoopFileStoreFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatusTest {
  @TempDir Path directory;
  private CheckpointFixture stream;

  @BeforeEach
  void createFixture() {
    stream = new CheckpointFixture(directory);
  }

  @Test
  void reportsRowsThatRemainAndNamesProblemFiles() throws IOException {
    Instant now = Instant.now();
    stream.addFile("replaced", IngestionState.INGESTED, now);
    stream.updateLastEntry(entry -> entry.statistics(new ReadStatistics(100, 50, null)));
    stream.addFile("replaced", IngestionState.INGESTED, now);
    stream.updateLastEntry(
        entry -> entry.statistics(new ReadStatistics(7, 2, null)).replacesEarlierRows(true));
    Path quarantined = stream.addFile("replaced", IngestionState.QUARANTINED, now);
    stream.updateLastEntry(entry -> entry.replacesEarlierRows(true));
    Path changed = stream.addFile("changed", IngestionState.INGESTED, now);
    stream.updateLastEntry(entry -> entry.hasUnverifiedChange(true));
    stream.writeCheckpoint();

    assertThat(runLongshore("status", stream.checkpoint).assertSuccess().out())
        .startsWith("Warning: 1 file quarantined; 1 file changed after ingestion.")
        .contains(" 7, 2 with rescued data; no count for 1 file\n")
        .endsWith("quarantined  %s\nchanged      %s\n".formatted(quarantined, changed));
    assertThat(
            runLongshore("verify", stream.checkpoint).assertExitCode(ExitCode.CHECK_FAILED).out())
        .contains("1 changed, 1 quarantined");
  }

  @Test
  void reportsTotalsByState() throws IOException {
    Instant early = subtractFromNow(Duration.ofMinutes(30));
    stream.addFile("a", IngestionState.INGESTED, early);
    stream.addFile("b", IngestionState.SKIPPED_BY_OPERATOR, early);
    stream.addFile("c", IngestionState.SKIPPED_MISSING, early);
    stream.addFile("c", IngestionState.INGESTED, early);
    stream.addFile("d", IngestionState.PROCESSING, early);
    stream.addFile("e", IngestionState.WAITING, Instant.now());
    stream.metrics.putAll(
        Map.of("approximateQueueSize", 7L, "numDeadLetters", 2L, "numFilesAwaitingCleanup", 3L));

    JsonNode status =
        runLongshore("status", stream.writeCheckpoint(), "--json").assertSuccess().parseJson();

    assertThat(
            Stream.of(
                    "/state",
                    "/files/ingested/files",
                    "/files/ingested/bytes",
                    "/backlog/files",
                    "/problemFiles",
                    "/queueDepth",
                    "/deadLetters",
                    "/cleanupBacklog")
                .map(path -> status.at(path).asText()))
        .containsExactly("running", "2", "10", "2", "1", "7", "2", "3");
    runLongshore("status", stream.checkpoint, "--max-lag", "1h").assertSuccess();
    runLongshore("status", stream.checkpoint, "--max-lag", "20m")
        .assertError(ExitCode.CHECK_FAILED, "a file has waited");
  }

  @Test
  void verdictWarnsAboutUnreadAndChangedFiles() throws IOException {
    stream.addFile("a", IngestionState.INGESTED, Instant.now());
    assertThat(runLongshore("status", stream.writeCheckpoint()).assertSuccess().out())
        .startsWith("Healthy.\n");

    stream.addFile("b", IngestionState.UNREAD, Instant.now());
    stream.addFile("c", IngestionState.INGESTED, Instant.now());
    stream.updateLastEntry(entry -> entry.hasUnverifiedChange(true));
    assertThat(runLongshore("status", stream.writeCheckpoint()).assertSuccess().out())
        .startsWith("Warning: 1 file not read by the query; 1 file changed after ingestion.\n")
        .containsPattern("Files unread +1 file");
    JsonNode status = runLongshore("status", stream.checkpoint, "--json").parseJson();
    assertThat(
            Stream.of("/verdict/level", "/problemFiles", "/changedFiles")
                .map(path -> status.at(path).asText()))
        .containsExactly("warning", "2", "1");
  }

  @Test
  void lastErrorFailsStatusAndOpensPage() throws IOException {
    Path file = stream.addFile("<i>.json", IngestionState.PROCESSING, Instant.now());
    stream.lastError =
        new StreamStatus.LastError(
            1000, "CF_FILE_CORRUPT", "Cannot read <i>.json", Location.of(file).toString());
    Path page = directory.resolve("status.html");

    JsonNode status =
        runLongshore("status", stream.writeCheckpoint(), "--json", "--html", page)
            .assertExitCode(ExitCode.CHECK_FAILED)
            .parseJson();

    assertThat(
            Stream.of("/verdict/level", "/lastError/errorClass", "/lastError/file", "/problemFiles")
                .map(path -> status.at(path).asText()))
        .containsExactly("failing", "CF_FILE_CORRUPT", file.toString(), "1");
    assertThat(Files.readString(page))
        .containsSubsequence(
            "<body>\n<h1 class=\"failing\">Failing: the last run failed with CF_FILE_CORRUPT.",
            "Cannot read &lt;i&gt;.json",
            "Failed file",
            "<td>failed the last run</td>")
        .doesNotContain("<i>");
  }

  @Test
  void killedStreamIsSilentAndFailsTheCheckForAllSources() throws IOException {
    stream.writeCheckpoint();
    stream.writeCheckpoint(1, subtractFromNow(Duration.ofHours(2)), true);
    CommandResult both = runLongshore("status", stream.checkpoint, "--max-lag", "1h");
    both.assertError(ExitCode.CHECK_FAILED, "has not polled the source");
    assertThat(both.out()).containsSubsequence("running", "silent");
    runLongshore("status", stream.checkpoint.resolve("sources/0"), "--max-lag", "1h")
        .assertSuccess();
  }

  @Test
  void restartWithoutPollDoesNotResetLag() throws IOException {
    stream.lastListedAt = subtractFromNow(Duration.ofDays(1)).toEpochMilli();
    Location sourceDirectory = Location.of(stream.writeCheckpoint().resolve("sources/0"));
    HadoopFileStoreFactory storage = new HadoopFileStoreFactory(new Configuration(), Options.NONE);
    new IngestStream(
            new StreamConfig(
                stream.source.toString(),
                sourceDirectory,
                Options.NONE,
                storage,
                ZoneOffset.UTC,
                1,
                directory.resolve("index")))
        .close();
    runLongshore("status", stream.checkpoint, "--max-lag", "1h")
        .assertError(ExitCode.CHECK_FAILED, "1 d 0 h behind");
  }

  @Test
  void estimatesCostFromListRequestRate() throws IOException {
    Location sourceDirectory = Location.of(stream.writeCheckpoint().resolve("sources/0"));
    long now = System.currentTimeMillis();
    // A thousand pages a minute, for an hour.
    new StreamStatus(
            "s3://shop/orders",
            Map.of(),
            "UTC",
            now - 3_600_000,
            now,
            true,
            Map.of("numListCalls", 60_000L))
        .write(LocalStore.INSTANCE, sourceDirectory);
    assertThat(runLongshore("status", stream.checkpoint).assertSuccess().out())
        .contains("60,000 in the latest run, about $216.00 a month");
  }

  @Test
  void historyShowsAnOutageAsBacklogAndLag() {
    StreamHistogram history = new StreamHistogram(0, 10 * StreamHistogram.BUCKET_COUNT - 1);
    FileInfo file = new FileInfo("a", 1, 15, "");
    history.addEntry(
        FileEntry.of(file, FileEntry.DiscoveryMode.LISTING, 42, IngestionState.INGESTED).toBuilder()
            .committedAt(Instant.ofEpochMilli(45))
            .build());
    assertThat(history.getArrivalCounts()).startsWith(0, 1, 0, 0, 0, 0);
    assertThat(history.computeBacklog()).startsWith(0, 1, 1, 1, 0, 0);
    assertThat(history.computeLag()).startsWith(0, 5, 15, 25, 30, 0);
  }

  @Test
  void pageRendersChartsAndEscapesNamesInChromium() throws IOException {
    Instant start = subtractFromNow(Duration.ofDays(7));
    Instant restart = start.plus(Duration.ofDays(6));
    Random random = new Random(1);
    for (Instant at = start; at.isBefore(Instant.now()); at = at.plusSeconds(random.nextInt(900))) {
      boolean isDown = at.isAfter(start.plus(Duration.ofDays(3))) && at.isBefore(restart);
      Instant found = isDown ? restart : at;
      stream.addEntry(
          new FileInfo("landing/" + at, 40_000, at.toEpochMilli(), ""),
          IngestionState.INGESTED,
          found,
          found.plusSeconds(20));
    }
    stream.addFile("<img src=x>&\u001b.json", IngestionState.SKIPPED_BY_OPERATOR, restart);
    storeSchema(0, "id BIGINT", start);
    storeSchema(1, "id BIGINT, `<b>` STRUCT<city: STRING>", start.plus(Duration.ofDays(2)));
    Path page = Path.of("target/status.html").toAbsolutePath();

    assertThat(
            runLongshore("status", stream.writeCheckpoint(), "--html", page).assertSuccess().out())
        .containsPattern("Schema version +1");

    String dom =
        ChildProcess.runCommand(
                directory,
                "bash",
                "-c",
                "exec $(command -v chromium chromium-browser | head -1) \"$@\"",
                "chromium",
                "--headless",
                "--no-sandbox",
                "--disable-gpu",
                "--disable-background-networking",
                "--disable-component-update",
                "--no-first-run",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--user-data-dir=" + directory.resolve("profile"),
                "--dump-dom",
                page.toUri())
            .assertSuccess()
            .out();
    assertThat(dom)
        .contains(
            "<svg id=\"arrivals\"",
            "<svg id=\"backlog\"",
            "<svg id=\"lag\"",
            "&lt;img src=x&gt;&amp;\\u001b.json",
            "<td>&lt;b&gt;.city: string</td>")
        .containsPattern(">2 d 23 h</text>")
        .doesNotContain("<img", "<b>", "<script", "href=");
  }

  private void storeSchema(int version, String columns, Instant time) throws IOException {
    String json =
        new ObjectMapper()
            .writeValueAsString(Map.of("dataSchemaJson", StructType.fromDDL(columns).json()));
    Files.setLastModifiedTime(
        TestTables.writeFile(stream.checkpoint.resolve("_schemas/" + version), "v1\n" + json),
        FileTime.from(time));
  }
}
