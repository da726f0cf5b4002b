package dev.longshore.spark.source;

import static dev.longshore.format.TestFiles.writeFile;
import static dev.longshore.format.TestRows.assertRows;
import static dev.longshore.spark.TestSpark.getSession;
import static dev.longshore.spark.TestSpark.newStreamReader;
import static dev.longshore.spark.TestSpark.runAvailableNow;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;

class CheckpointTest extends SourceFixture {
  @Test
  void checkpointPathAcceptsSpecialCharacters() throws Exception {
    checkpoint = root.resolve("check point %20 é#1");
    writeJsonFile("a.json", 1);
    assertRows(runStream(newIdReader()), "1");
    assertRows(runStream(newIdReader()));
    assertThat(checkpoint.resolve("sources/0/ledger")).isNotEmptyDirectory();
    assertRows(queryState("name", "commit_time IS NOT NULL"), "a.json|true");
  }

  @Test
  void deletedIndexIsRebuiltInIndexDirectory() throws Exception {
    writeJsonFile("a.json", 1);
    runWithHook(
        loadSource(newIdReader()), () -> assertThat(root.resolve("index")).isNotEmptyDirectory());
    FileUtils.deleteDirectory(root.resolve("index").toFile());
    writeJsonFile("b.json", 2);
    assertRows(runStream(newIdReader()), "2");
  }

  @Test
  void missingLedgerFailsStream() throws Exception {
    writeJsonFile("a.json", 1);
    runStream(newIdReader());
    FileUtils.deleteDirectory(checkpoint.resolve("sources").toFile());
    assertFailsWith(() -> runStream(newIdReader()), "CF_CHECKPOINT_MISMATCH");
  }

  @Test
  void sparkFileSourceCheckpointIsRejected() throws Exception {
    writeJsonFile("a.json", 1);
    runStream(getSession().readStream().schema("id INT").json(sourceDirectory.toString()));
    assertThatThrownBy(() -> runStream(newIdReader())).hasMessageContaining("[CF_");
  }

  @Test
  void databricksPathsResolveInEveryOption() throws Exception {
    setSessionConf("spark.longshore.pathMap./Volumes/main/raw", root);
    // Inside the temporary directory, because an unmapped checkpoint is created where it points.
    setSessionConf("spark.longshore.pathMap." + root + "/alias", root);
    writeJsonFile("a.json", 1);
    writeFile(sourceDirectory.resolve("b.json"), "{\"id\":2}", "{broken");
    Dataset<Row> rows =
        newStreamReader("json")
            .option("cloudFiles.schemaLocation", "dbfs:/Volumes/main/raw/schema")
            .option("badRecordsPath", "/Volumes/main/raw/bad")
            .option("cloudFiles.cleanSource", "MOVE")
            .option("cloudFiles.cleanSource.retentionDuration", "0 seconds")
            .option("cloudFiles.cleanSource.waitForCompletion", true)
            .option("cloudFiles.cleanSource.moveDestination", "/Volumes/main/raw/done")
            .load("/Volumes/main/raw/in")
            .select("id");
    assertRows(runAvailableNow(rows, root.resolve("alias/checkpoint")), "1", "2");
    assertThat(root.resolve("schema/_schemas/0")).exists();
    assertThat(checkpoint.resolve("commits/0")).exists();
    assertThat(listRelativePaths(root.resolve("bad"))).hasSize(1);
    assertThat(listRelativePaths(root.resolve("done")))
        .containsExactlyInAnyOrder("a.json", "b.json");
    assertRows(
        getSession()
            .sql("SELECT count(*) FROM cloud_files_state('dbfs:/Volumes/main/raw/checkpoint')"),
        "2");
    assertRows(getSession().sql("SELECT id FROM read_files('/Volumes/main/raw/done/a.json')"), "1");
  }

  @Test
  void sessionCheckpointRootIsMappedOnce() throws Exception {
    setSessionConf("spark.longshore.pathMap." + root + "/mnt", root + "/mnt/real");
    setSessionConf("spark.sql.streaming.checkpointLocation", root + "/mnt");
    writeJsonFile("a.json", 1);
    loadSource(newIdReader())
        .writeStream()
        .format("parquet")
        .queryName("orders")
        .trigger(Trigger.AvailableNow())
        .start(root + "/mnt/real/table")
        .awaitTermination();
    assertThat(root.resolve("mnt/real/orders/commits/0")).exists();
  }

  @Test
  void sinkUnderMappedPrefixIsRejected() {
    setSessionConf("spark.longshore.pathMap." + root + "/Volumes", root + "/lake");
    assertFailsWith(
            () ->
                newWriter(loadSource(newIdReader()))
                    .format("parquet")
                    .start(root + "/Volumes/orders"),
            "CF_UNMAPPED_PATH")
        .hasMessageContaining(root + "/lake/orders");
  }

  @Test
  void unmappedDbfsPathErrorNamesSetting() {
    assertFailsWith(() -> newIdReader().load("dbfs:/landing"), "CF_UNMAPPED_PATH")
        .hasMessageContaining("spark.longshore.pathMap.dbfs");
  }
}
