package dev.longshore.e2e.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class CopyIntoIT extends SqlFixture {
  private static final String COPY_JSON = "COPY INTO $table FROM '$source' FILEFORMAT = JSON ";
  private static final String MERGE_SCHEMA = "COPY_OPTIONS ('mergeSchema' = 'true')";

  private void writeRecord(String name, int id) throws IOException {
    writeFile(name, "{\"id\":" + id + "}\n");
  }

  @Test
  void eachFileIsLoadedOnceAcrossPathsNamesAndPatterns() throws IOException {
    runSql("CREATE TABLE $table (id INT, day INT) USING delta PARTITIONED BY (day)");
    writeRecord("day=1/a.json", 1);
    writeRecord("day=1/b.json", 2);
    writeRecord("day=2/c.json", 3);
    Path link = Files.createSymbolicLink(root.resolve("link"), source);

    assertThat(runSql(COPY_JSON + "FILES = ('day=1/a.json', './day=1/a.json')"))
        .containsExactly("1|1|0");
    assertThat(runSql(COPY_JSON + "PATTERN = 'day=1/*.json'")).containsExactly("1|1|0");
    assertThat(runSql(COPY_JSON.replace("$source", "file:" + link))).containsExactly("1|1|0");
    writeRecord("day=1/a.json", 100);
    runSql(COPY_JSON + "FILES = ('day=1/a.json') COPY_OPTIONS ('force' = 'true')");

    assertThat(runSql("SELECT * FROM $table"))
        .containsExactlyInAnyOrder("1|1", "2|1", "3|2", "100|1");
    assertFails(COPY_JSON + "FILES = ('absent.json')", "CF_FILE_MISSING");
  }

  @Test
  void changedFileFailsUnlessAllowOverwritesIsSet() throws IOException {
    runSql("CREATE TABLE $table (id INT) USING delta");
    writeRecord("a.json", 1);
    runSql(COPY_JSON);
    Files.setLastModifiedTime(source.resolve("a.json"), FileTime.fromMillis(1000));
    assertThat(runSql(COPY_JSON)).containsExactly("0|0|0");
    writeRecord("a.json", 100);
    String copy = COPY_JSON + "FORMAT_OPTIONS ('allowOverwrites' = '%s')";

    assertFails(COPY_JSON, "CF_FILE_CHANGED_AFTER_READ").hasMessageContaining("a.json");
    assertThat(runSql(copy.formatted(false))).containsExactly("0|0|0");
    assertThat(runSql(copy.formatted(true))).containsExactly("1|1|0");

    assertThat(runSql(copy.formatted(true))).containsExactly("0|0|0");
    assertThat(runSql(COPY_JSON)).containsExactly("0|0|0");
    assertThat(runSql("SELECT * FROM $table")).containsExactlyInAnyOrder("1", "100");
  }

  @Test
  void manualExampleRuns() throws IOException {
    writeRecord("a.json", 1);

    assertThat(runManualExample("copy-into.md")).containsExactly("1|1|0");
  }

  @Test
  void stateFollowsTheTable() throws IOException {
    writeRecord("a.json", 1);
    runSql("CREATE TABLE $table USING delta");
    assertThat(runSql(COPY_JSON + MERGE_SCHEMA)).containsExactly("1|1|0");
    String byPath = "delta.`" + warehouse.resolve(table) + "`";
    writeRecord("b.json", 2);
    assertThat(runSql(COPY_JSON.replace("$table", byPath))).containsExactly("1|1|0");

    runSql("CREATE OR REPLACE TABLE $table (id INT) USING delta");
    assertThat(runSql(COPY_JSON)).containsExactly("2|2|0");
    runSql("DROP TABLE $table");
    assertFails(COPY_JSON, "CF_SQL_INVALID_TARGET");
    runSql("CREATE TABLE $table (id INT) USING delta");
    assertThat(runSql(COPY_JSON)).containsExactly("2|2|0");
  }

  @Test
  void crashBeforeOrAfterTheCommitLosesAndRepeatsNothing() throws IOException {
    runSql("CREATE TABLE $table (id INT) USING delta");
    writeFile("bad.json", "{\"id\":\"x\"}");
    assertFails(COPY_JSON, "CF_SQL_VALUE_NOT_CONVERTIBLE").hasMessageContaining("bad.json");
    Path failedAttempt = findStateFile("pending");
    byte[] failedContent = Files.readAllBytes(failedAttempt);
    writeRecord("a.json", 1);
    runSql(COPY_JSON + "FILES = ('a.json')");

    // Restores the state directory as a crash right after the commit leaves it.
    String marker =
        spark.sql("DESCRIBE HISTORY " + table + " LIMIT 1").first().getAs("userMetadata");
    Path attempt = failedAttempt.resolveSibling(marker.substring(marker.indexOf('/') + 1));
    Files.move(findStateFile("loads"), attempt);
    Files.write(failedAttempt, failedContent);
    runSql("INSERT INTO $table VALUES (0)");
    writeRecord("bad.json", 2);

    assertThat(runSql(COPY_JSON)).containsExactly("1|1|0");
    assertThat(runSql("SELECT * FROM $table")).containsExactlyInAnyOrder("0", "1", "2");
    Files.delete(findStateFile("loads"));
    assertFails(COPY_JSON, "CF_COPY_INTO_STATE_DAMAGED");
  }

  private Path findStateFile(String directoryName) throws IOException {
    return listTableFiles().stream()
        .filter(file -> file.getParent().endsWith(directoryName))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void concurrentRunsLoadEachFileOnce() throws IOException {
    runSql("CREATE TABLE $table (id INT) USING delta");
    writeRecord("a.json", 1);
    writeRecord("b.json", 2);
    writeRecord("c.json", 3);

    List<CompletableFuture<List<String>>> runs =
        Stream.of("{a,b}", "{b,c}", "c")
            .map(names -> COPY_JSON + "PATTERN = '" + names + ".json'")
            .map(sql ->
                CompletableFuture.supplyAsync(() -> runSql(sql), task -> new Thread(task).start()))
            .toList();

    assertThat(runs.stream().mapToInt(run -> run.join().getFirst().charAt(0) - '0').sum())
        .isEqualTo(3);
    assertThat(runSql("SELECT * FROM $table")).containsExactlyInAnyOrder("1", "2", "3");
  }

  @Test
  void corruptFileAddsNoRowsAndIsTriedAgain() throws IOException {
    runSql("CREATE TABLE $table (id BIGINT) USING delta");
    writeRecord("a.json", 1);
    spark.range(2, 200_002).coalesce(1).write().option("compression", "gzip").json(root + "/out");
    byte[] complete;
    try (Stream<Path> files = Files.list(root.resolve("out"))) {
      complete =
          Files.readAllBytes(files.filter(it -> it.toString().endsWith(".gz")).findAny().get());
    }
    Files.write(source.resolve("b.json.gz"), Arrays.copyOf(complete, complete.length / 2));
    Files.write(source.resolve("c.json.gz"), Arrays.copyOf(complete, 12));
    String copy = COPY_JSON + "FORMAT_OPTIONS ('ignoreCorruptFiles' = 'true')";

    assertFails(COPY_JSON, "CF_FILE_CORRUPT");
    assertThat(runSql(copy)).containsExactly("1|1|2");
    Files.write(source.resolve("b.json.gz"), complete);
    assertThat(runSql(copy)).containsExactly("200000|200000|1");
    assertThat(runSql(copy)).containsExactly("0|0|1");
  }

  @Test
  void badRecordStopsTheLoadOrIsLoggedOnce() throws IOException {
    runSql("CREATE TABLE $table (id INT) USING delta");
    writeFile("a.json", "not json\n");
    assertFails(COPY_JSON, "CF_BAD_RECORD");
    writeRecord("b.json", 1);
    String options = "FORMAT_OPTIONS ('badRecordsPath' = '" + root + "/bad')";

    assertThat(runSql(COPY_JSON + "VALIDATE " + options)).containsExactly("1");
    assertThat(root.resolve("bad")).doesNotExist();
    assertThat(runSql(COPY_JSON + options)).containsExactly("1|1|0");

    assertThat(runSql("SELECT record FROM read_files('" + root + "/bad', format => 'json')"))
        .containsExactly("not json");
  }

  @Test
  void csvIsMatchedByPositionByListOrByHeader() throws IOException {
    runSql(
        "CREATE TABLE $table (id INT, name STRING DEFAULT 'none', price DECIMAL(5,2)) USING delta"
            + " TBLPROPERTIES ('delta.feature.allowColumnDefaults' = 'supported')");
    writeFile("1.csv", "1,007,1.50\n");
    writeFile("2.csv", "2.5,2\n");
    writeFile("3.csv", "\uFEFFName;ID\r\nc;3\r\n");
    writeFile("4.csv", "4,d,1.234\n");
    String copy = "COPY INTO $table %s FROM '$source/%d.csv' FILEFORMAT = CSV ";

    assertFails(copy.formatted("", 1), "CF_SQL_SCHEMA_MISMATCH").hasMessageContaining("_c0");
    assertFails(copy.formatted("BY POSITION", 2), "CF_SQL_SCHEMA_MISMATCH");
    assertFails(copy.formatted("BY POSITION", 4), "CF_SQL_VALUE_NOT_CONVERTIBLE")
        .hasMessageContainingAll("1.234", "price");
    runSql(copy.formatted("BY POSITION", 1));
    runSql(copy.formatted("(price, id)", 2));
    writeFile("5.csv", "id,name\n");
    assertThat(runSql(copy.formatted("", 5) + "FORMAT_OPTIONS ('header' = 'true')"))
        .containsExactly("0|0|0");
    runSql(copy.formatted("", 3) + "FORMAT_OPTIONS ('header' = 'true')");

    assertThat(runSql("SELECT * FROM $table"))
        .containsExactlyInAnyOrder("1|007|1.50", "2|none|2.50", "3|c|null");
  }

  @Test
  void selectAndMergeSchemaAddFieldsAndMatchStructsByName() throws IOException {
    runSql(
        "CREATE TABLE $table (buyer STRUCT<zip: INT, age: INT>, items ARRAY<STRUCT<n: INT>>)"
            + " USING delta");
    writeFile("a.json", "{\"buyer\":{\"age\":30,\"zip\":99,\"vip\":true},\"items\":[{\"n\":1}]}");
    String copy =
        "COPY INTO $table FROM (SELECT *, _metadata.file_name AS `from` FROM '$source')"
            + " FILEFORMAT = JSON ";

    assertFails(copy, "CF_SQL_SCHEMA_MISMATCH").hasMessageContaining("buyer.vip, from");
    runSql(copy + MERGE_SCHEMA);

    assertThat(runSql("SELECT buyer.*, items[0].n, `from` FROM $table"))
        .containsExactly("99|30|true|1|a.json");
  }

  @Test
  void validateChecksConstraintsAndWritesNothing() throws IOException {
    runSql("CREATE TABLE $table (id INT NOT NULL, note STRING) USING delta");
    runSql("ALTER TABLE $table ADD CONSTRAINT small CHECK (id < 100)");
    writeFile("a.json", "{\"id\":1}\n".repeat(60));
    writeRecord("b.json", 100);
    writeFile("c.json", "{\"note\":\"no id\"}");
    List<Path> tableFiles = listTableFiles();

    assertThat(runSql(COPY_JSON + "VALIDATE ALL FILES = ('a.json')"))
        .hasSize(50)
        .containsOnly("1|null");
    assertThat(runSql(COPY_JSON + "VALIDATE 3 ROWS FILES = ('a.json')")).hasSize(3);
    assertFails(COPY_JSON + "VALIDATE PATTERN = '{a,b}.json'", "CF_SQL_CONSTRAINT_VIOLATED")
        .hasMessageContainingAll("small", "100");
    assertFails(COPY_JSON + "VALIDATE FILES = ('c.json')", "CF_SQL_CONSTRAINT_VIOLATED")
        .hasMessageContaining("NOT NULL");

    assertThat(listTableFiles()).hasSameElementsAs(tableFiles);
  }

  @Test
  void parquetAndBinaryFilesAreLoaded() {
    runSql("INSERT OVERWRITE DIRECTORY '$source' USING parquet SELECT 7L AS id");
    runSql("CREATE TABLE $table USING delta");
    String copy = "COPY INTO $table FROM '$source' FILEFORMAT = ";

    runSql(copy + "PARQUET FORMAT_OPTIONS ('mergeSchema' = 'true') " + MERGE_SCHEMA);
    runSql(copy + "BINARYFILE COPY_OPTIONS (force = true, mergeSchema = true)");

    assertThat(runSql("SELECT id, string(substring(content, 1, 4)) FROM $table"))
        .containsExactlyInAnyOrder("7|null", "null|PAR1");
  }
}
