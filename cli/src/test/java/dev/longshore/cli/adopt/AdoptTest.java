package dev.longshore.cli.adopt;

import static dev.longshore.cli.testing.CommandResult.runLongshore;
import static dev.longshore.cli.testing.TestTables.assertIds;
import static dev.longshore.cli.testing.TestTables.writeJsonRecord;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.cli.console.ExitCode;
import dev.longshore.cli.testing.TestTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamReader;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdoptTest {
  @TempDir Path directory;
  private Path source;
  private Path table;
  private Path oldCheckpoint;
  private Path newCheckpoint;

  @BeforeEach
  void writeSourceFiles() throws IOException {
    source = directory.resolve("in");
    table = directory.resolve("table");
    oldCheckpoint = directory.resolve("old");
    newCheckpoint = directory.resolve("new");
    writeJsonRecord(source.resolve("a 100%.json"), 10);
    writeJsonRecord(source.resolve("b+é.json"), 11);
  }

  @ParameterizedTest
  @CsvSource({
    "json, parquet, false",
    "json, parquet, true",
    "json, delta, true",
    "cloudFiles, parquet, true",
    "cloudFiles, parquet, false"
  })
  void adoptedStreamWritesEachRowOnce(String oldFormat, String sink, boolean crashedBeforeCommit)
      throws Exception {
    runQuery(oldFormat, sink, oldCheckpoint);
    if (crashedBeforeCommit) {
      Files.delete(oldCheckpoint.resolve("commits/1"));
    }
    writeJsonRecord(source.resolve("c.json"), 12);
    Map<Path, String> before = TestTables.readAllFiles(oldCheckpoint);

    JsonNode adoption =
        runLongshore("adopt", source, newCheckpoint, "--from", oldCheckpoint, "--json")
            .assertSuccess()
            .parseJson();
    runQuery("cloudFiles", sink, newCheckpoint);

    assertThat(adoption.get("replayedFiles").asInt()).isEqualTo(crashedBeforeCommit ? 1 : 0);
    assertThat(adoption.get("newFiles").asInt()).isOne();
    assertIds(sink, table, 10, 11, 12);
    // Spark's file source records no reads, and the sink does not read a batch that it already has.
    boolean hasUnreadFile = crashedBeforeCommit && oldFormat.equals("json");
    assertThat(
            runLongshore("verify", newCheckpoint, "--json").parseJson().findValuesAsText("problem"))
        .isEqualTo(hasUnreadFile ? List.of("unread") : List.of());
    assertThat(TestTables.readAllFiles(oldCheckpoint)).isEqualTo(before);
  }

  @Test
  void copiesStateAndReadsCompactedLog() throws Exception {
    SparkSession spark = TestTables.getSparkSession().newSession();
    spark.conf().set("spark.sql.streaming.fileSource.log.compactInterval", 2);
    writeJsonRecord(source.resolve("c.json"), 12);
    writeStream(
        createReader(spark, "json").load(source.toString()).dropDuplicates("id"),
        "parquet",
        oldCheckpoint);
    assertThat(oldCheckpoint.resolve("sources/0/1.compact")).exists();
    writeJsonRecord(source.resolve("repeat.json"), 10);
    writeJsonRecord(source.resolve("d.json"), 13);

    assertThat(
            runLongshore("adopt", source, newCheckpoint, "--from", oldCheckpoint)
                .assertSuccess()
                .out())
        .contains("Adopted 3 files", "batch 3", "2 new files");
    writeStream(
        createReader(spark, "cloudFiles").load(source.toString()).dropDuplicates("id"),
        "parquet",
        newCheckpoint);

    assertIds("parquet", table, 10, 11, 12, 13);
  }

  @Test
  void rejectsUnsafeAdoptionBeforeWriting() throws Exception {
    runQuery("json", "parquet", oldCheckpoint);
    runLongshore("adopt", directory.resolve("other"), newCheckpoint, "--from", oldCheckpoint)
        .assertError(ExitCode.FAILED, "which is not in");
    runLongshore("adopt", source, table, "--from", oldCheckpoint)
        .assertError(ExitCode.FAILED, "is not empty");
    runLongshore("adopt", source, oldCheckpoint, "--from", oldCheckpoint)
        .assertError(ExitCode.USAGE, "old checkpoint");
    runLongshore("adopt", source, newCheckpoint, "--from", source)
        .assertError(ExitCode.FAILED, "is not a checkpoint");
    Files.delete(oldCheckpoint.resolve("commits/1"));
    runLongshore("adopt", source, newCheckpoint, "--from", oldCheckpoint, "--last-batch", 5)
        .assertError(ExitCode.FAILED, "within batch 1");
    Files.delete(oldCheckpoint.resolve("sources/0/0"));
    runLongshore("adopt", source, newCheckpoint, "--from", oldCheckpoint)
        .assertError(ExitCode.FAILED, "is missing");
    assertThat(newCheckpoint).doesNotExist();
  }

  @Test
  void importsDatabricksExportAndSchemas() throws Exception {
    writeJsonRecord(source.resolve("c.json"), 12);
    Path export =
        TestTables.writeFile(
            directory.resolve("state.csv"),
            "\uFEFF"
                + """
                path,size,discovery_time,commit_time,ingestion_state
                "%1$s/a 100%%.json",11,2025-03-01,2025-03-01,INGESTED
                file:%1$s/b+%%C3%%A9.json,11,2025-03-01,null,INGESTED
                %1$s/c.json,11,2025-03-01,null,null
                """
                    .formatted(source)
                    .replace("\n", "\r\n"));
    String schema =
        new ObjectMapper()
            .writeValueAsString(
                Map.of("dataSchemaJson", StructType.fromDDL("id INT, kept STRING").json()));
    TestTables.writeFile(directory.resolve("schemas/_schemas/0"), "v1\n" + schema);
    runLongshore("adopt", source, newCheckpoint, "--state", export)
        .assertError(ExitCode.USAGE, "--last-batch");

    runLongshore(
            "adopt",
            source,
            table.resolve("_checkpoint"),
            "--state",
            export,
            "--schemas",
            directory.resolve("schemas"),
            "--last-batch",
            -1)
        .assertSuccess();
    runLongshore("ingest", source, table, "--sink", "parquet").assertSuccess();

    assertThat(TestTables.collectRows(TestTables.readTable("parquet", table), "id", "kept"))
        .containsExactly("12|null");
    runLongshore("verify", table).assertSuccess();
  }

  @Test
  void exportWithoutStatesRequiresAllIngestedAndKeepsBatchIds() throws Exception {
    runQuery("json", "parquet", oldCheckpoint);
    Path export =
        TestTables.writeFile(
                directory.resolve("export/part-0.json"),
                "{\"path\": \"%1$s/a 100%%.json\"}\n{\"path\": \"%1$s/b+é.json\"}"
                    .formatted(source))
            .getParent();
    writeJsonRecord(source.resolve("c.json"), 12);
    runLongshore("adopt", source, newCheckpoint, "--state", export, "--last-batch", 1)
        .assertError(ExitCode.FAILED, "--all-ingested");

    runLongshore(
            "adopt", source, newCheckpoint, "--state", export, "--last-batch", 1, "--all-ingested")
        .assertSuccess();
    runQuery("cloudFiles", "parquet", newCheckpoint);

    assertIds("parquet", table, 10, 11, 12);
  }

  private void runQuery(String format, String sink, Path checkpoint) throws Exception {
    writeStream(
        createReader(TestTables.getSparkSession(), format).load(source.toString()),
        sink,
        checkpoint);
  }

  /** One file a batch. */
  private static DataStreamReader createReader(SparkSession spark, String format) {
    return spark
        .readStream()
        .format(format)
        .schema("id INT")
        .option("cloudFiles.format", "json")
        .option(format.equals("json") ? "maxFilesPerTrigger" : "cloudFiles.maxFilesPerTrigger", 1);
  }

  private void writeStream(Dataset<Row> rows, String sink, Path checkpoint) throws Exception {
    rows.writeStream()
        .format(sink)
        .option("checkpointLocation", checkpoint.toString())
        .trigger(Trigger.AvailableNow())
        .start(table.toString())
        .awaitTermination();
  }
}
