package dev.longshore.spark.source;

import static dev.longshore.format.TestFiles.writeFile;
import static dev.longshore.format.TestRows.assertRows;
import static dev.longshore.spark.TestSpark.newStreamReader;
import static dev.longshore.spark.TestSpark.runAvailableNow;
import static dev.longshore.spark.TestSpark.startQuery;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.DataStreamReader;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceEdgeCaseTest extends SourceFixture {
  @Test
  void excludingExistingFilesReadsLaterFilesWithOldTimestamps() throws Exception {
    writeJsonFile("before.json", 1);
    assertRows(runStream(newIdReader().option("cloudFiles.includeExistingFiles", false)));
    writeJsonFile("after.json", 2);
    assertRows(runStream(newIdReader()), "2");
    assertRows(
        queryState("name", "ingestion_state"), "before.json|PRE_EXISTING", "after.json|INGESTED");
  }

  @Test
  void increasingMaxFileAgeCausesNoDuplicates() throws Exception {
    setSessionConf("spark.databricks.cloudFiles.maxFileAge.unsafe", true);
    writeJsonFile("hour-old.json", 1);
    assertRows(runStream(newIdReader()), "1");
    StreamingQuery expiringQuery =
        startQuery(
            loadSource(newIdReader().option("cloudFiles.maxFileAge", "1 millisecond")),
            checkpoint,
            Trigger.ProcessingTime(0),
            rows -> {});
    await().untilAsserted(() -> assertRows(queryState("name")));
    expiringQuery.stop();
    assertRows(runStream(newIdReader().option("cloudFiles.maxFileAge", "90 days")));
  }

  @Test
  void processAllAvailableFindsFileOutsideActiveRanges() throws Exception {
    for (int id = 0; id < 300; id++) {
      writeJsonFile("%03d/a.json".formatted(id), id);
    }
    StreamingQuery query =
        newWriter(loadSource(newIdReader().option("cloudFiles.useIncrementalListing", true)))
            .format("noop")
            .trigger(Trigger.ProcessingTime(0))
            .start();
    query.processAllAvailable();
    writeJsonFile("001/late.json", 300);
    query.processAllAvailable();
    query.stop();
    assertRows(
        queryState("name", "ingestion_state")
            .where("name LIKE '%late.json'")
            .select("ingestion_state"),
        "INGESTED");
  }

  @Test
  void declaredPartitionColumnUsesDirectoriesCreatedAfterLoad() throws Exception {
    Dataset<Row> loadedWhileEmpty = loadSource(newIdReader().schema("day INT, id INT"));
    writeJsonFile("day=5/hour=2/a.json", 1);
    assertRows(runStream(loadedWhileEmpty), "5|1");
  }

  @Test
  void parentLoadPathCausesNoDuplicates() throws Exception {
    writeJsonFile("eu/a.json", 1);
    writeJsonFile("us/a.json", 2);
    assertRows(runStream(newIdReader().load(sourceDirectory + "/eu")), "1");
    assertRows(runStream(newIdReader().load("file://" + sourceDirectory)), "2");
  }

  @Test
  void differentBucketIsRejected() throws Exception {
    writeJsonFile("a.json", 1);
    runStream(newIdReader());
    assertFailsWith(
        () -> runStream(newIdReader().load(InMemoryCloudProvider.newBucket().getRoot() + "in")),
        "CF_BUCKET_MISMATCH");
  }

  @Test
  void metadataDirectoriesInsideSourceAreExcluded() throws Exception {
    checkpoint = sourceDirectory.resolve("checkpoint");
    writeFile(sourceDirectory.resolve("a.json"), "{\"id\":1}", "{broken");
    Function<String, DataStreamReader> reader =
        schema ->
            newStreamReader("json")
                .option("cloudFiles.schemaLocation", sourceDirectory + schema)
                .option("badRecordsPath", sourceDirectory + "/bad");
    assertRows(runStream(reader.apply("/schema")), "1|null");
    writeJsonFile("b.json", 2);
    assertRows(runStream(reader.apply("/inferred-again")), "2|null");
  }

  @ParameterizedTest
  @CsvSource({
    "_delta_log/00000000000000000000.json, delta",
    ".hoodie/hoodie.properties, hudi",
    "metadata/v1.metadata.json, iceberg"
  })
  void tableDirectoryIsRejectedWithItsFormatName(String marker, String format) {
    writeJsonFile("data/a.json", 1);
    writeJsonFile(marker, 0);
    assertThatThrownBy(() -> runStream(newIdReader().option("cloudFiles.partitionColumns", "")))
        .hasMessageContaining("format(\"" + format + "\")");
    assertThatThrownBy(() -> loadSource(newInferringReader("json")))
        .hasMessageContaining("format(\"" + format + "\")");
  }

  @Test
  void fileSinkOutputYieldsOnlyCommittedFiles() throws Exception {
    writeJsonFile("a.json", 1);
    Path out = root.resolve("out");
    newWriter(loadSource(newIdReader())).format("json").start(out.toString()).awaitTermination();
    writeFile(out.resolve("part-of-a-failed-task.json"), "{\"id\":1}");
    assertRows(
        runAvailableNow(newIdReader().load(out.toString()), root.resolve("downstream")), "1");
  }

  @Test
  void appendAfterReadFailsStream() throws Exception {
    Path file = Files.writeString(sourceDirectory.resolve("a.json"), toJsonLines(1));
    assertRows(runStream(newIdReader()), "1");
    Files.writeString(file, toJsonLines(2), StandardOpenOption.APPEND);
    assertFailsWith(() -> runStream(newIdReader()), "CF_FILE_GREW_AFTER_READ")
        .hasMessageContaining("a.json");
    assertRows(runStream(newIdReader().option("cloudFiles.allowOverwrites", false)));
  }

  @Test
  void cloudOptionsAreAcceptedForLocalDirectory() throws Exception {
    writeJsonFile("a.json", 1);
    assertRows(
        runStream(
            newIdReader()
                .option("cloudFiles.useNotifications", true)
                .option("cloudFiles.region", "eu-west-1")),
        "1");
  }
}
