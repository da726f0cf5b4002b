package dev.longshore.cli;

import static dev.longshore.cli.testing.CommandResult.runLongshore;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.cli.testing.CheckpointFixture;
import dev.longshore.cli.testing.JsonKeys;
import dev.longshore.cli.testing.TestTables;
import dev.longshore.core.ledger.CleanupRecord;
import dev.longshore.core.ledger.FileEntry.DiscoveryMode;
import dev.longshore.core.ledger.FileEntry.IngestionState;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Every {@code --json} key and enum value of release 0.1.0 is still printed. The resource lists
 * that release's output for these commands; never edit it. {@link S3Test} covers the keys that need
 * a bucket.
 */
class JsonCompatibilityTest {
  private final Set<String> printedKeys = new TreeSet<>();
  @TempDir Path directory;

  @Test
  void printsEveryReleasedKeyAndValue() throws IOException {
    CheckpointFixture stream = writeCheckpointWithEveryState();
    Path source = stream.checkpoint.resolve("sources/0");
    collectKeys("status", stream.checkpoint);
    collectKeys("files", source);
    collectKeys("verify", source, "--grace=10m");
    collectKeys("clean", source, "--dry-run", "-ocloudFiles.cleanSource=DELETE");
    collectKeys(
        "clean",
        source,
        "--dry-run",
        "-ocloudFiles.cleanSource=MOVE",
        "-ocloudFiles.cleanSource.moveDestination=" + directory.resolve("done"));
    collectKeys("backfill", source);
    collectKeys("skip", source, "WAITING");
    collectKeys("retry", source, "SKIPPED_BY_OPERATOR");
    collectKeys("retry", source, "absent");

    Path input = TestTables.writeJsonRecord(directory.resolve("in/a.json"), 10).getParent();
    Path table = directory.resolve("table");
    collectKeys("doctor", input, "--writes", table);
    collectKeys("doctor", directory.resolve("absent"));
    collectKeys("ingest", input, table, "--dry-run");
    collectKeys("ingest", input, table, "--sink=parquet");
    collectKeys("status", table);
    collectKeys("adopt", input, directory.resolve("new"), "--from", table);

    try (InputStream released = getClass().getResourceAsStream("json-keys-0.1.0.txt")) {
      assertThat(printedKeys)
          .containsAll(new String(released.readAllBytes(), UTF_8).lines().toList());
    }
  }

  private void collectKeys(Object... arguments) {
    Object[] command = Stream.concat(Stream.of(arguments), Stream.of("--json")).toArray();
    JsonKeys.collectKeys(runLongshore(command))
        .forEach(key -> printedKeys.add(arguments[0] + " " + key));
  }

  private CheckpointFixture writeCheckpointWithEveryState() throws IOException {
    CheckpointFixture stream = new CheckpointFixture(directory);
    Instant lastYear = CheckpointFixture.subtractFromNow(Duration.ofDays(365));
    for (IngestionState state : IngestionState.values()) {
      stream.addFile(state.name(), state, lastYear);
    }
    Files.delete(stream.source.resolve("SKIPPED_MISSING"));
    for (DiscoveryMode mode : DiscoveryMode.values()) {
      stream.addFile("by-" + mode, IngestionState.INGESTED, lastYear);
      stream.updateLastEntry(entry -> entry.discoveryMode(mode));
    }
    for (CleanupRecord.Stage stage : CleanupRecord.Stage.values()) {
      Path file = stream.addFile("cleanup-" + stage, IngestionState.INGESTED, lastYear);
      boolean hasReason = stage == CleanupRecord.Stage.KEPT || stage == CleanupRecord.Stage.FAILED;
      CleanupRecord cleanup =
          new CleanupRecord(stage, lastYear.toEpochMilli(), "", hasReason ? "reason" : "");
      stream.updateLastEntry(entry -> entry.cleanup(cleanup));
      if (cleanup.isRemovedFromSource()) {
        Files.delete(file);
      }
    }
    TestTables.writeFile(stream.addFile("changed", IngestionState.INGESTED, lastYear), "changed");
    TestTables.writeFile(stream.source.resolve("empty"), "");
    Files.writeString(stream.source.resolve("recent"), "x");
    Files.setLastModifiedTime(
        TestTables.writeFile(stream.source.resolve("expired"), "x"), FileTime.from(lastYear));
    stream.expiredBefore = lastYear.plusSeconds(60).toEpochMilli();
    stream.metrics.putAll(Map.of("approximateQueueSize", 7L, "numDeadLetters", 2L));
    stream.writeCheckpoint();
    stream.writeCheckpoint(1, Instant.now(), false);
    stream.writeCheckpoint(2, lastYear, true);
    return stream;
  }
}
