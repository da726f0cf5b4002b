package dev.longshore.cli.ingest;

import static dev.longshore.cli.testing.CommandResult.runLongshore;
import static dev.longshore.cli.testing.TestTables.assertIds;
import static dev.longshore.cli.testing.TestTables.writeJsonRecord;

import dev.longshore.cli.testing.TestTables;
import dev.longshore.table.commit.TableFormat;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A table passes between the loader and a Spark query, which is how release 0.1.0 wrote it. */
class HandoverTest {
  @TempDir Path directory;
  private Path source;
  private Path table;

  @BeforeEach
  void resolvePaths() {
    source = directory.resolve("in");
    table = directory.resolve("table");
  }

  private void runSparkQuery(TableFormat sink) throws Exception {
    String checkpoint = table.resolve("_checkpoint").toString();
    TestTables.getSparkSession()
        .readStream()
        .format("cloudFiles")
        .option("cloudFiles.format", "json")
        .option("cloudFiles.inferColumnTypes", "true")
        .option("cloudFiles.schemaLocation", checkpoint)
        .load(source.toString())
        .writeStream()
        .format(sink.toString())
        .option("checkpointLocation", checkpoint)
        .trigger(Trigger.AvailableNow())
        .start(table.toString())
        .awaitTermination();
  }

  @ParameterizedTest
  @EnumSource(TableFormat.class)
  void enginesAlternateOnOneCheckpoint(TableFormat sink) throws Exception {
    writeJsonRecord(source.resolve("1.json"), 10);
    runLongshore("ingest", source, table, "--sink", sink, "--provenance=none").assertSuccess();
    writeJsonRecord(source.resolve("2.json"), 11);
    runSparkQuery(sink);
    // As if the query had died between the table's commit and its own.
    Files.delete(table.resolve("_checkpoint/commits/1"));
    writeJsonRecord(source.resolve("3.json"), 12);
    runLongshore("ingest", source, table).assertSuccess();
    writeJsonRecord(source.resolve("4.json"), 13);
    runSparkQuery(sink);

    assertIds(sink.toString(), table, 10, 11, 12, 13);
    runLongshore("verify", table).assertSuccess();
  }
}
