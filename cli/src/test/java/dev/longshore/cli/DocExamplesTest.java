package dev.longshore.cli;

import static dev.longshore.cli.testing.CommandResult.runLongshore;
import static dev.longshore.cli.testing.TestTables.assertIds;
import static dev.longshore.cli.testing.TestTables.writeJsonRecord;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.cli.testing.TestTables;
import dev.longshore.core.store.LocalStore;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.StreamStatus;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples and runbooks of the manual. */
class DocExamplesTest {
  @TempDir Path data;
  private Path landing;
  private Path table;

  @BeforeEach
  void resolvePaths() {
    landing = data.resolve("landing");
    table = data.resolve("orders");
  }

  @Test
  void tutorialEndsWithCorrectedTable() throws IOException {
    new DocExampleRunner("tutorial.md", "# Tutorial", data).runRemainingBlocks();
    assertThat(
            TestTables.collectRows(
                TestTables.readTable("delta", table), "id", "item", "price", "coupon"))
        .containsExactlyInAnyOrder(
            "1|kettle|34.5|null", "2|teapot|21.0|null", "3|caddy|8.4|SPRING");
  }

  @Test
  void commandLineExamplesMatchOutput() throws IOException {
    new DocExampleRunner("command-line.md", "# The command line", data).runRemainingBlocks();
    assertThat(
            TestTables.collectRows(
                TestTables.readTable("delta", table).where("coupon IS NOT NULL"),
                "order_id",
                "customer.city",
                "price",
                "date"))
        .containsExactlyInAnyOrder(
            "1008|Valparaíso|21.0|2025-03-02", "1010|Gdańsk|12.9|2025-03-02");
  }

  @Test
  void ingestExamplesMatchOutput() throws IOException {
    new DocExampleRunner("ingest.md", "# Loading a table", data).runRemainingBlocks();
    assertThat(TestTables.readTable("delta", table).count()).isEqualTo(10);
  }

  @Test
  void outageRunbookDetectsAndIngestsBacklog() throws IOException {
    ingestFirstFile();
    Location directory = Location.of(table.resolve("_checkpoint/sources/0"));
    StreamStatus last = StreamStatus.read(LocalStore.INSTANCE, directory).orElseThrow();
    long friday = last.polledAt() - Duration.ofHours(83).toMillis();
    new StreamStatus(
            last.loadPath(), last.options(), last.zone(), friday, friday, true, last.metrics())
        .write(LocalStore.INSTANCE, directory);
    writeJsonRecord(landing.resolve("saturday.json"), 11);
    writeJsonRecord(landing.resolve("sunday.json"), 12);
    writeJsonRecord(landing.resolve("monday.json"), 13);

    new DocExampleRunner("operations.md", "## The stream was down", data).runRemainingBlocks();

    assertIds("delta", table, 10, 11, 12, 13);
    new DocExampleRunner("operations.md", "## Monitoring a stream", data).runRemainingBlocks();
  }

  @Test
  void corruptFileRunbookSkipsAndRetriesFile() throws IOException {
    ingestFirstFile();
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(compressed)) {
      gzip.write("{\"id\": 12}\n".getBytes(UTF_8));
    }
    writeJsonRecord(landing.resolve("good.json"), 11);
    TestTables.writeFile(
        landing.resolve("truncated.json.gz"), Arrays.copyOf(compressed.toByteArray(), 15));
    DocExampleRunner runbook = new DocExampleRunner("operations.md", "## One file stops", data);

    runbook.runNextBlock();
    assertIds("delta", table, 10, 11);
    TestTables.writeFile(landing.resolve("truncated.json.gz"), compressed.toByteArray());
    runbook.runRemainingBlocks();

    assertIds("delta", table, 10, 11, 12);
  }

  @Test
  void restoreRunbookIngestsEachRowOnce() throws IOException {
    ingestFirstFile();
    DocExampleRunner runbook = new DocExampleRunner("operations.md", "## Restoring", data);
    runbook.runNextBlock();
    writeJsonRecord(landing.resolve("saturday.json"), 11);
    runLongshore("ingest", landing, table).assertSuccess();
    writeJsonRecord(landing.resolve("sunday.json"), 12);
    Files.writeString(
        table.resolve("_checkpoint/sources/0/ledger/log-2"), "noise", StandardOpenOption.APPEND);

    runbook.runNextBlock();
    assertIds("delta", table, 10, 11, 12);

    writeJsonRecord(landing.resolve("monday.json"), 13);
    runbook.runNextBlock();
    runbook.runNextBlock();
    assertIds("delta", table, 10, 11, 12, 13);
    runbook.runRemainingBlocks();
    assertIds("delta", table, 10, 11, 12, 13);
  }

  private void ingestFirstFile() throws IOException {
    writeJsonRecord(landing.resolve("friday.json"), 10);
    runLongshore("ingest", landing, table).assertSuccess();
  }
}
