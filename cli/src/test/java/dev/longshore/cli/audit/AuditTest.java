package dev.longshore.cli.audit;

import static dev.longshore.cli.testing.CheckpointFixture.subtractFromNow;
import static dev.longshore.cli.testing.CommandResult.runLongshore;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.longshore.cli.console.ExitCode;
import dev.longshore.cli.testing.CheckpointFixture;
import dev.longshore.cli.testing.TestTables;
import dev.longshore.core.ledger.FileEntry.IngestionState;
import dev.longshore.core.ledger.ReadStatistics;
import dev.longshore.core.store.Keys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands files, verify and clean. */
class AuditTest {
  private final Instant lastYear = subtractFromNow(Duration.ofDays(365));
  @TempDir Path directory;
  private CheckpointFixture stream;

  @BeforeEach
  void createFixture() {
    stream = new CheckpointFixture(directory);
  }

  @Test
  void verifyReportsEachProblemType() throws IOException {
    stream.addFile("fine", IngestionState.INGESTED, lastYear);
    Files.delete(stream.addFile("removed after reading", IngestionState.INGESTED, lastYear));
    stream.addFile("retried", IngestionState.SKIPPED_BY_OPERATOR, lastYear);
    stream.addFile("retried", IngestionState.INGESTED, lastYear);
    stream.addFile("old", IngestionState.PRE_EXISTING, lastYear);
    TestTables.writeFile(stream.source.resolve("empty"), "");
    TestTables.writeFile(stream.source.resolve("_hidden"), "x");
    TestTables.writeFile(stream.addFile("changed", IngestionState.INGESTED, lastYear), "54321");
    Files.delete(stream.addFile("gone", IngestionState.WAITING, lastYear));
    Files.delete(stream.addFile("gone too", IngestionState.SKIPPED_MISSING, lastYear));
    stream.addFile("skipped", IngestionState.SKIPPED_CORRUPTED, lastYear);
    stream.addFile("uncommitted", IngestionState.PROCESSING, lastYear);
    TestTables.writeFile(stream.source.resolve("unseen"), "x");

    JsonNode result =
        runLongshore("verify", stream.writeCheckpoint(), "--json")
            .assertExitCode(ExitCode.CHECK_FAILED)
            .parseJson();

    assertThat(result.get("problems"))
        .map(found ->
            found.get("problem").asText()
                + " "
                + stream.source.relativize(Path.of(found.get("path").asText())))
        .containsExactly(
            "changed changed",
            "gone gone",
            "gone gone too",
            "skipped skipped",
            "not-ingested uncommitted",
            "not-ingested unseen");
    assertThat(result.get("excused")).hasToString("{\"empty\":1,\"pre-existing\":1}");
    runLongshore("verify", stream.checkpoint, "--accept", "changed,gone,skipped,not-ingested")
        .assertSuccess();
  }

  @Test
  void graceExcludesRecentFilesButNotFutureTimestamps() throws IOException {
    Path file = TestTables.writeFile(stream.source.resolve("an hour old"), "x");
    runLongshore("verify", stream.writeCheckpoint(), "--grace", "2h").assertSuccess();
    runLongshore("verify", stream.checkpoint, "--grace", "30m")
        .assertExitCode(ExitCode.CHECK_FAILED);
    Files.setLastModifiedTime(file, FileTime.from(subtractFromNow(Duration.ofDays(-30))));
    runLongshore("verify", stream.checkpoint, "--grace", "2h")
        .assertExitCode(ExitCode.CHECK_FAILED);
  }

  @Test
  void verifyAppliesStreamFiltersAndExpiry() throws IOException {
    stream.options.put("pathGlobFilter", "*.json");
    stream.expiredBefore = subtractFromNow(Duration.ofDays(30)).toEpochMilli();
    TestTables.writeFile(stream.source.resolve("notes.txt"), "x");
    Files.setLastModifiedTime(
        TestTables.writeFile(stream.source.resolve("old.json"), "x"), FileTime.from(lastYear));
    assertThat(runLongshore("verify", stream.writeCheckpoint()).assertSuccess().out())
        .contains("1 file in", "excused: 1 forgotten");
  }

  @Test
  void verifyFailsForMissingSource() throws IOException {
    stream.addFile("a", IngestionState.INGESTED, lastYear);
    stream.writeCheckpoint();
    Files.move(stream.source, directory.resolve("elsewhere"));
    runLongshore("verify", stream.checkpoint).assertError(ExitCode.FAILED, "does not exist");
  }

  @Test
  void filesAreFilteredByStateGlobAndTime() throws IOException {
    stream.addFile("day=1/a.json", IngestionState.INGESTED, Instant.parse("2025-03-01T10:00:00Z"));
    stream.addFile(
        "day=2/b.json", IngestionState.SKIPPED_CORRUPTED, Instant.parse("2025-03-02T10:00:00Z"));
    stream.addFile("day=2/c.csv", IngestionState.WAITING, Instant.now());
    stream.writeCheckpoint();
    assertThat(listFileNames()).containsExactly("a.json", "b.json", "c.csv");
    assertThat(listFileNames("--state", "skipped,WAITING")).containsExactly("b.json", "c.csv");
    assertThat(listFileNames("--glob", "day=2/*.json")).containsExactly("b.json");
    assertThat(listFileNames("--since", "2025-03-02", "--until", "1h")).containsExactly("b.json");
    runLongshore("files", stream.checkpoint, "--state", "lost")
        .assertError(ExitCode.USAGE, "Unknown state 'lost'");
  }

  private List<String> listFileNames(String... filters) {
    Object[] command =
        Stream.concat(Stream.of("files", stream.checkpoint, "--csv"), Stream.of(filters)).toArray();
    return runLongshore(command)
        .assertSuccess()
        .out()
        .lines()
        .skip(1)
        .map(line -> Keys.getName(line.split(",", 2)[0]))
        .toList();
  }

  @Test
  void escapesControlCharactersInFileNames() throws IOException {
    Path file = stream.addFile("=1,\"é\u001b[2J\n.json", IngestionState.WAITING, lastYear);
    stream.writeCheckpoint();
    assertThat(runLongshore("files", stream.checkpoint, "--json").parseJson().get("path").asText())
        .isEqualTo(file.toString());
    assertThat(runLongshore("files", stream.checkpoint, "--csv").out())
        .contains("\n\"" + stream.source + "/=1,\"\"é\\u001b[2J\\u000a.json\",waiting,5,");
    assertThat(
            List.of(
                runLongshore("files", stream.checkpoint),
                runLongshore("verify", stream.checkpoint),
                runLongshore("skip", stream.checkpoint, "*")))
        .allSatisfy(
            run -> assertThat(run.out()).contains("é\\u001b[2J\\u000a.json").hasLineCount(2));
  }

  @Test
  void cleanPrintsPlanWithoutModifyingFiles() throws IOException {
    stream.addFile("due", IngestionState.INGESTED, lastYear);
    TestTables.writeFile(stream.addFile("changed", IngestionState.INGESTED, lastYear), "54321");
    stream.addFile("corrupt", IngestionState.SKIPPED_CORRUPTED, lastYear);
    stream.addFile("old", IngestionState.PRE_EXISTING, lastYear);
    stream.addFile("recent", IngestionState.INGESTED, Instant.now());
    stream.options.putAll(
        Map.of(
            "cloudFiles.cleanSource",
            "MOVE",
            "cloudFiles.cleanSource.moveDestination",
            directory + "/done"));
    stream.writeCheckpoint();
    Map<Path, String> before = TestTables.readAllFiles(directory);

    assertThat(
            runLongshore("clean", stream.checkpoint, "--dry-run")
                .assertSuccess()
                .out()
                .replace(directory.toString(), "")
                .replaceAll(" +", " ")
                .lines())
        .containsExactly(
            "move /landing/due /done/due",
            "keep /landing/changed changed after it was read",
            "keep /landing/corrupt not fully read",
            "Would remove 1 file (5 B) and keep 2; 1 not due yet.");
    assertThat(
            runLongshore(
                    "clean",
                    stream.checkpoint,
                    "--dry-run",
                    "-o",
                    "cloudFiles.cleanSource.otherCheckpoints=" + directory + "/unstarted")
                .assertSuccess()
                .out())
        .contains("Would remove 0 files");
    runLongshore("clean", stream.checkpoint).assertError(ExitCode.USAGE, "--dry-run");
    assertThat(TestTables.readAllFiles(directory)).isEqualTo(before);
  }

  @Test
  void verifyReportsUnreadFilesAndStaleUploads() throws IOException {
    stream.addFile("unread", IngestionState.UNREAD, lastYear);
    TestTables.writeFile(stream.source.resolve("recent.json.part"), "x");
    Files.setLastModifiedTime(
        TestTables.writeFile(stream.source.resolve("stale.json.filepart"), "x"),
        FileTime.from(subtractFromNow(Duration.ofHours(25))));

    assertThat(
            runLongshore("verify", stream.writeCheckpoint())
                .assertExitCode(ExitCode.CHECK_FAILED)
                .out()
                .replace(stream.source.toString(), "DIR")
                .lines())
        .containsExactly(
            "unfinished-upload  DIR/stale.json.filepart",
            "unread             DIR/unread",
            "Not complete: 1 file in DIR; 1 unfinished-upload, 1 unread.");
    assertThat(
            runLongshore("verify", stream.checkpoint, "--accept", "unread,unfinished-upload")
                .assertSuccess()
                .out())
        .contains("Accepted: 1 file")
        .doesNotContain("Complete");
  }

  @Test
  void verifyComparesContentWhenChecksumIsKnown() throws IOException {
    Files.setLastModifiedTime(addFileWithChecksum("touched"), FileTime.from(Instant.now()));
    Path rewritten = Files.writeString(addFileWithChecksum("same size and time"), "54321");
    Files.setLastModifiedTime(rewritten, FileTime.from(lastYear));
    Path flagged = stream.addFile("unverified", IngestionState.INGESTED, lastYear);
    stream.updateLastEntry(entry -> entry.hasUnverifiedChange(true));

    JsonNode result =
        runLongshore("verify", stream.writeCheckpoint(), "--json")
            .assertExitCode(ExitCode.CHECK_FAILED)
            .parseJson();

    assertThat(result.findValuesAsText("path"))
        .containsExactly(rewritten.toString(), flagged.toString());
    assertThat(result.findValuesAsText("problem")).containsOnly("changed");
  }

  private Path addFileWithChecksum(String name) throws IOException {
    Path file = stream.addFile(name, IngestionState.INGESTED, lastYear);
    CRC32C checksum = new CRC32C();
    checksum.update(Files.readAllBytes(file));
    stream.updateLastEntry(
        entry -> entry.statistics(new ReadStatistics(1, 0, (int) checksum.getValue())));
    return file;
  }

  @Test
  void verifyFailsForSourceThatNeverExisted() throws IOException {
    stream.writeCheckpoint();
    Files.delete(stream.source);

    runLongshore("verify", stream.checkpoint).assertError(ExitCode.FAILED, "does not exist");
  }

  @Test
  void filesPrintsRowCountsAndUnreadState() throws IOException {
    stream.addFile("counted", IngestionState.INGESTED, lastYear);
    stream.updateLastEntry(entry -> entry.statistics(new ReadStatistics(7, 2, null)));
    stream.addFile("pruned", IngestionState.UNREAD, lastYear);

    assertThat(runLongshore("files", stream.writeCheckpoint(), "--csv").assertSuccess().out())
        .containsPattern(",rows,rescuedRows\n.*counted,ingested,.*,7,2\n.*pruned,unread,.*,,\n");
    assertThat(listFileNames("--state", "unread")).containsExactly("pruned");
  }
}
