package dev.longshore.spark.sql;

import static dev.longshore.format.TestFiles.writeFile;
import static dev.longshore.format.TestRows.assertRows;
import static dev.longshore.spark.TestSpark.getSession;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.spark.source.SourceFixture;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

class ReadFilesTest extends SourceFixture {
  private Dataset<Row> runSql(String query) {
    return getSession().sql(query.replace("$in", sourceDirectory.toString()));
  }

  @Test
  void detectsTheFormatAndInfersTypes() {
    writeFile(sourceDirectory.resolve("day=1/a.csv"), "id,price", "1,2.5");
    Dataset<Row> rows = runSql("SELECT *, _metadata.file_name FROM read_files('$in')");
    assertThat(rows.schema().simpleString())
        .isEqualTo("struct<id:int,price:double,day:int,_rescued_data:string,file_name:string>");
    assertRows(rows, "1|2.5|1|null|a.csv");
  }

  @Test
  void optionsAreNamedConstantsInAnyCaseWithoutThePrefix() {
    writeFile(sourceDirectory.resolve("a.dat"), "1|x");
    writeFile(sourceDirectory.resolve("b.other"), "2|y");
    assertRows(
        runSql(
            "SELECT * FROM read_files('$in', FORMAT => 'csv', sep => chr(124), header => false, fileNamePattern => '*.dat', schema => 'id INT, name STRING')"),
        "1|x");
  }

  @Test
  void formatIsDetectedFromTheEntriesOfAnArchive() throws IOException {
    try (ZipOutputStream zip =
        new ZipOutputStream(Files.newOutputStream(sourceDirectory.resolve("a.zip")))) {
      zip.putNextEntry(new ZipEntry("a.csv"));
      zip.write("id\n1\n".getBytes(StandardCharsets.UTF_8));
    }

    assertRows(runSql("SELECT id FROM read_files('$in')"), "1");
  }

  @Test
  void listFilesHasARowForEachFile() {
    writeFile(sourceDirectory.resolve("day=1/a.json"), "not json");
    writeFile(sourceDirectory.resolve("b.bin"), "x");

    assertThat(runSql("SELECT * FROM list_files('$in')").columns())
        .containsExactly("path", "size", "modification_time", "file");
    assertRows(
        runSql("SELECT substring_index(path, '/', -1), size = file.size FROM list_files('$in')"),
        "a.json|true",
        "b.bin|true");
    assertRows(runSql("SELECT count(*) FROM list_files('$in', fileNamePattern => '*.bin')"), "1");
  }

  @Test
  void cloudFilesIsAStreamWithAMapOfOptions() {
    Dataset<Row> rows = runSql("SELECT * FROM cloud_files('$in', 'csv', map('schema', 'id INT'))");

    assertThat(rows.isStreaming()).isTrue();
    assertThat(rows.schema().simpleString()).isEqualTo("struct<id:int>");
    for (String arguments : List.of("'$in'", "'$in', NULL", "'$in', 'csv', map('sep', NULL)")) {
      assertFailsWith(
          () -> runSql("SELECT * FROM cloud_files(" + arguments + ")"),
          "CF_READ_FILES_INCORRECT_SQL_PARAMS");
    }
  }

  @Test
  void sparkReaderOptionsAreAccepted() {
    writeFile(sourceDirectory.resolve("a.csv"), "id", "1");
    assertRows(
        runSql(
            "SELECT id FROM read_files('$in', inferSchema => true, samplingRatio => 1, recursiveFieldMaxDepth => 2)"),
        "1");
  }

  @Test
  void evolutionModeNoneRemovesTheRescueColumn() {
    writeJsonFile("a.json", 1);
    assertThat(
            runSql(
                    "SELECT * FROM read_files('$in', schemaEvolutionMode => 'none', schemaHints => 'id INT')")
                .schema()
                .simpleString())
        .isEqualTo("struct<id:int>");
  }

  @Test
  void globsAreStrict() {
    writeJsonFile("eu/log/a.json", 1);
    writeJsonFile("eu/login/a.json", 2);
    assertRows(runSql("SELECT id FROM read_files('$in/*/log')"), "1");
  }

  @Test
  void viewListsAgainOnEachUse() {
    writeJsonFile("a.json", 1);
    runSql("CREATE OR REPLACE TEMPORARY VIEW source_files AS SELECT id FROM read_files('$in')");
    writeJsonFile("b.json", 2);
    assertRows(runSql("SELECT * FROM source_files"), "1", "2");
  }

  @Test
  void batchReadWritesNoSchemaLog() throws Exception {
    writeJsonFile("a.json", 1);
    assertRows(
        getSession()
            .read()
            .format("cloudFiles")
            .option("cloudFiles.format", "json")
            .option("cloudFiles.schemaLocation", root + "/schema")
            .load(sourceDirectory.toString()),
        "1|null");
    assertThat(listRelativePaths(root)).containsExactly("in/a.json");
  }

  @Test
  void streamFunctionReadsEachFileOnce() throws Exception {
    writeJsonFile("a.json", 1);
    String query =
        "SELECT id, _metadata.file_name FROM stream_read_files('$in', schemaLocation => '$in/_schema')";
    assertRows(runStream(runSql(query)), "1|a.json");
    writeJsonFile("b.json", 2);
    assertRows(runStream(runSql(query)), "2|b.json");
  }

  @Test
  void streamKeywordPlansStream() throws Exception {
    writeJsonFile("a.json", 1);
    assertRows(
        runStream(runSql("SELECT * FROM STREAM read_files('$in', schema => 'id INT')")), "1");
  }

  @Test
  void invalidArgumentsAreRejected() {
    writeJsonFile("a.json", 1);
    writeJsonFile("b.csv", 1);
    assertFailsWith(
        () -> runSql("SELECT * FROM read_files('$in')"), "CF_UNABLE_TO_DETECT_FILE_FORMAT");
    assertFailsWith(
        () -> runSql("SELECT * FROM read_files('$in/absent')"),
        "CF_PATH_DOES_NOT_EXIST_FOR_READ_FILES");
    assertFailsWith(
        () ->
            runSql("SELECT * FROM read_files('$in/absent', format => 'json', schema => 'id INT')"),
        "CF_PATH_DOES_NOT_EXIST_FOR_READ_FILES");
    assertFailsWith(
        () -> runSql("SELECT * FROM read_files('$in', format => 'json', schemaHint => 'id INT')"),
        "CF_UNKNOWN_OPTION_KEYS_ERROR");
    for (String arguments :
        List.of(
            "",
            "'$in', 'json'",
            "'$in', format => NULL",
            "'$in', format => 'json', Format => 'csv'")) {
      assertFailsWith(
          () -> runSql("SELECT * FROM read_files(" + arguments + ")"),
          "CF_READ_FILES_INCORRECT_SQL_PARAMS");
    }
  }

  @Test
  void twoScansOfOneCallKeepTheirOwnFilters() {
    writeJsonFile("day=1/a.json", 1);
    writeJsonFile("day=2/a.json", 2);
    assertRows(
        runSql(
            "WITH f AS (SELECT * FROM read_files('$in')) SELECT a.id, b.id FROM f a JOIN f b WHERE a.day = 1 AND b.day = 2"),
        "1|2");
  }

  @Test
  void catalogTableReadsInBatchAndStreamAndIsNeverOverwritten() throws Exception {
    writeJsonFile("a.json", 1);
    runSql(
        "CREATE TABLE landing (id INT) USING cloudFiles OPTIONS (cloudFiles.format 'json') LOCATION '$in'");
    try {
      assertRows(runSql("SELECT * FROM landing"), "1");
      assertRows(runStream(getSession().readStream().table("landing")), "1");
      assertThatThrownBy(() -> runSql("INSERT OVERWRITE landing VALUES (2)"))
          .isInstanceOf(AnalysisException.class);
      assertThat(listRelativePaths(sourceDirectory)).containsExactly("a.json");
    } finally {
      runSql("DROP TABLE landing");
    }
  }

  @Test
  void argumentsMayBeParameters() {
    writeJsonFile("a.json", 1);
    assertRows(
        getSession()
            .sql(
                "SELECT f.id, f._metadata.file_name FROM read_files(:path, format => :format) f",
                Map.<String, Object>of("path", sourceDirectory.toString(), "format", "json")),
        "1|a.json");
  }
}
