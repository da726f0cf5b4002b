package dev.longshore.spark.scan;

import static dev.longshore.format.TestRows.assertRows;
import static dev.longshore.spark.TestSpark.getSession;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.core.ledger.LedgerReader;
import dev.longshore.core.store.LocalStore;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.AdminRequest;
import dev.longshore.spark.source.SourceFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.DataStreamReader;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadErrorHandlingTest extends SourceFixture {
  @BeforeEach
  void writeValidFiles() {
    writeJsonFile("a.json", 1);
    writeJsonFile("z.json", 9);
  }

  @Test
  void missingFileFailsStreamUnlessIgnored() throws Exception {
    Path file = writeJsonFile("m.json", 5);
    assertFailsWith(
            () -> runWithHook(loadSource(newIdReader()), () -> Files.delete(file)),
            "CF_FILE_MISSING")
        .hasMessageContainingAll(file.toString(), "ignoreMissingFiles", "longshore skip");
    setSessionConf("spark.sql.files.ignoreMissingFiles", true);
    assertRows(runStream(newIdReader()), "1", "9");
    assertRows(
        queryState("name", "ingestion_state"),
        "a.json|INGESTED",
        "m.json|SKIPPED_MISSING",
        "z.json|INGESTED");
  }

  @Test
  void corruptFileFailsStreamUnlessIgnored() throws Exception {
    Path file = writeCorruptFile("m.json.gz");
    assertFailsWith(
            () -> runStream(newIdReader().option("ignoreMissingFiles", true)), "CF_FILE_CORRUPT")
        .hasMessageContainingAll(file.toString(), "ignoreCorruptFiles", "longshore skip");
    assertRows(runStream(newIdReader().option("ignoreCorruptFiles", true)), "1", "9");
    assertRows(
        queryState("name", "ingestion_state"),
        "a.json|INGESTED",
        "m.json.gz|SKIPPED_CORRUPTED",
        "z.json|INGESTED");
  }

  @Test
  void skipRequestAppliesToPlannedBatch() throws Exception {
    writeCorruptFile("m.json.gz");
    assertFailsWith(() -> runStream(newIdReader()), "CF_FILE_CORRUPT");
    submitSkipRequest("m.*");
    assertRows(runStream(newIdReader()), "1", "9");
    assertRows(
        queryState("name", "ingestion_state"),
        "a.json|INGESTED",
        "m.json.gz|SKIPPED_BY_OPERATOR",
        "z.json|INGESTED");
  }

  @Test
  void badRecordsPathLogsUnreadableFiles() throws Exception {
    Path file = writeCorruptFile("m.json.gz");
    assertRows(runStream(newIdReader().option("badRecordsPath", root + "/bad")), "1", "9");
    assertRows(getSession().read().json(root + "/bad/*/bad_files").select("path"), "file:" + file);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 400})
  void fileRewrittenAfterPlanningIsReadWholeAndOnlyOnce(int rows) throws Exception {
    setSessionConf("spark.sql.files.maxPartitionBytes", rows == 1 ? 1 << 20 : 1000);
    writeJsonFile("m.json", IntStream.range(0, 200).toArray());
    int[] rewritten = IntStream.range(1000, 1000 + rows).toArray();
    DataStreamReader reader = newIdReader().option("cloudFiles.allowOverwrites", true);
    planWithoutReading(loadSource(reader));
    Path file = writeJsonFile("m.json", rewritten);
    assertRows(
        runStream(loadSource(reader).where("id NOT IN (1, 9) OR _metadata.file_name = 'm.json'")),
        IntStream.of(rewritten).mapToObj(String::valueOf).toArray(String[]::new));
    assertRows(runStream(reader));
    assertRows(queryState("name", "size").where("name = 'm.json'"), "m.json|" + Files.size(file));
  }

  @Test
  void splitFileRewrittenDuringReadFailsBatchAndIsReadNextRun() throws Exception {
    setSessionConf("spark.sql.files.maxPartitionBytes", 20_000);
    writeJsonFile("m.json", IntStream.range(0, 6000).toArray());
    assertFailsWith(
        () ->
            newWriter(loadSource(newIdReader().option("ignoreCorruptFiles", true)))
                .foreachBatch((Dataset<Row> batch, Long id) -> {
                  batch.isEmpty();
                  writeJsonFile("m.json", IntStream.range(100_000, 106_000).toArray());
                  batch.collectAsList();
                })
                .start()
                .awaitTermination(),
        "CF_FILE_CHANGED_WHILE_READ");
    assertThat(runStream(newIdReader()))
        .hasSize(6002)
        .filteredOn(row -> row.getInt(0) >= 100_000)
        .hasSize(6000);
  }

  @Test
  void batchReadErrorNamesSourceFile() {
    Path file = writeCorruptFile("m.json.gz");
    assertFailsWith(
            () ->
                getSession()
                    .read()
                    .format("cloudFiles")
                    .option("cloudFiles.format", "json")
                    .schema("id INT")
                    .load(sourceDirectory.toString())
                    .collectAsList(),
            "CF_FILE_CORRUPT")
        .hasMessageContaining(file.toString())
        .hasMessageNotContainingAny("longshore skip", "scan-task-");
  }

  @Test
  void skipInASecondScanOfTheBatchIsRecordedToo() throws Exception {
    Path file = writeJsonFile("m.json", 5);
    newWriter(loadSource(newIdReader().option("ignoreMissingFiles", true)))
        .foreachBatch((Dataset<Row> batch, Long id) -> {
          batch.count();
          Files.delete(file);
          batch.collectAsList();
        })
        .start()
        .awaitTermination();
    assertRows(
        queryState("name", "ingestion_state"),
        "a.json|INGESTED",
        "m.json|SKIPPED_MISSING",
        "z.json|INGESTED");
  }

  @Test
  void batchOfWhichEveryFileIsSkippedIsCommitted() throws Exception {
    planWithoutReading(loadSource(newIdReader()));
    submitSkipRequest("*");
    assertRows(runStream(newIdReader()));
    writeJsonFile("b.json", 2);
    assertRows(runStream(newIdReader()), "2");
  }

  private void submitSkipRequest(String glob) throws IOException {
    Location source = Location.of(checkpoint.resolve("sources/0"));
    LedgerReader ledger = LedgerReader.read(LocalStore.INSTANCE, source).orElseThrow();
    new AdminRequest(
            AdminRequest.Action.SKIP, glob, false, ledger.getState().lastSequenceNumber(), 0)
        .submitRequest(LocalStore.INSTANCE, source, ledger);
  }
}
