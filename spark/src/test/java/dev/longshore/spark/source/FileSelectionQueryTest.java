package dev.longshore.spark.source;

import static dev.longshore.format.TestRows.assertRows;
import static dev.longshore.spark.TestSpark.getSession;
import static dev.longshore.spark.TestSpark.newStreamReader;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileSelectionQueryTest extends SourceFixture {
  @ParameterizedTest
  @CsvSource({"false, 1 2 3", "true, 1"})
  void globIsAPrefixUnlessStrict(boolean isStrict, String expected) throws Exception {
    writeJsonFile("eu/log/a.json", 1);
    writeJsonFile("eu/x/log/a.json", 2);
    writeJsonFile("eu/login/a.json", 3);
    writeJsonFile("eu/other/a.json", 4);
    assertRows(
        runStream(
            newIdReader()
                .option("cloudFiles.useStrictGlobber", isStrict)
                .load(sourceDirectory + "/*/log")),
        expected.split(" "));
  }

  @Test
  void partitionDirectoriesInGlobBecomeColumns() throws Exception {
    writeJsonFile("year=2026/month=09/a.json", 1);
    writeJsonFile("year=2027/month=10/a.json", 2);
    Dataset<Row> rows = newInferringReader("json").load(sourceDirectory + "/year=*/month=*/");
    assertThat(rows.columns()).containsExactly("id", "year", "month", "_rescued_data");
    assertRows(runStream(rows), "1|2026|09|null", "2|2027|10|null");
  }

  @Test
  void hiddenAndFilteredFilesAreExcluded() throws Exception {
    writeJsonFile("a.json", 1);
    Stream.of(".b.json", "_tmp/c.json", "d.json._COPYING_", "e.txt")
        .forEach(name -> writeJsonFile(name, 0));
    setModificationTime(writeJsonFile("early.json", 0), "2001-01-01T00:00:00Z");
    setModificationTime(writeJsonFile("late.json", 0), "2091-01-01T00:00:00Z");
    assertRows(
        runStream(
            newIdReader()
                .option("pathGlobFilter", "*.json*")
                .option("modifiedAfter", "2002-01-01T00:00:00")
                .option("modifiedBefore", "2090-01-01T00:00:00")),
        "1");
  }

  @Test
  void anyLegalFileNameIsReadOnce() throws Exception {
    List<String> names =
        List.of(
            "a b",
            "100%",
            "%41",
            "a+b",
            "12:30:00",
            "[x]",
            "{a,b}",
            "*",
            "?",
            "a#b",
            "a\\b",
            "é",
            "e\u0301",
            "日本語",
            "😀",
            "a\nb",
            "'\"",
            " ",
            "a=b",
            "x".repeat(255));
    for (int id = 0; id < names.size(); id++) {
      writeJsonFile(names.get(id) + "/" + names.get(id), id);
    }
    List<Row> rows =
        runStream(
            loadSource(newIdReader()).selectExpr("id", "_metadata.file_path", "input_file_name()"));
    assertThat(rows)
        .hasSameSizeAs(names)
        .allSatisfy(row -> {
          String name = names.get(row.getInt(0));
          assertThat(Stream.of(1, 2).map(i -> URI.create(row.getString(i)).getPath()))
              .containsOnly(sourceDirectory + "/" + name + "/" + name);
        });
    assertRows(runStream(newIdReader()));
  }

  @Test
  void modificationTimeIsNoWatermark() throws Exception {
    setModificationTime(writeJsonFile("m.json", 1), "2020-01-01T00:00:00Z");
    setModificationTime(writeJsonFile("future.json", 2), "2099-01-01T00:00:00Z");
    assertRows(runStream(newIdReader()), "1", "2");
    setModificationTime(writeJsonFile("equal.json", 3), "2020-01-01T00:00:00Z");
    setModificationTime(writeJsonFile("ancient.json", 4), "1970-01-01T00:00:00Z");
    assertRows(runStream(newIdReader()), "3", "4");
  }

  @Test
  void emptyFileIsReadAfterContentIsWritten() throws Exception {
    writeJsonFile("a.json");
    assertRows(runStream(newIdReader()));
    writeJsonFile("a.json", 1);
    assertRows(runStream(newIdReader()), "1");
  }

  @Test
  void overwrittenFileIsReadAgainOnlyIfAllowed() throws Exception {
    writeJsonFile("a.json", 1);
    runStream(newIdReader());
    writeJsonFile("a.json", 22);
    assertFailsWith(() -> runStream(newIdReader()), "CF_FILE_GREW_AFTER_READ");
    assertRows(runStream(newIdReader().option("cloudFiles.allowOverwrites", false)));
    assertRows(runStream(newIdReader().option("cloudFiles.allowOverwrites", true)), "22");
  }

  @Test
  void invalidOptionsAreRejected() {
    assertFailsWith(
            () -> loadSource(newIdReader().option("cloudFiles.maxFilesPerTriger", 1)),
            "CF_UNKNOWN_OPTION_KEYS_ERROR")
        .hasMessageContaining("cloudFiles.maxFilesPerTrigger?");
    assertFailsWith(
        () -> loadSource(newIdReader().option("cloudFiles.maxFilesPerTrigger", 0)),
        "CF_MAX_MUST_BE_POSITIVE");
    assertFailsWith(
        () -> loadSource(newIdReader().option("cloudFiles.teardown", true)),
        "CF_INVALID_OPTION_VALUE");
    assertFailsWith(() -> loadSource(newStreamReader("yaml")), "CF_FAILED_TO_FIND_PROVIDER");
    assertFailsWith(
        () -> loadSource(getSession().readStream().format("cloudfiles")),
        "CF_FILE_FORMAT_REQUIRED");
    assertFailsWith(() -> newIdReader().load(), "CF_SOURCE_DIRECTORY_PATH_REQUIRED");
  }

  @Test
  void unknownKeyIsAcceptedWithoutValidation() throws Exception {
    writeJsonFile("a.json", 1);
    assertRows(
        runStream(
            newIdReader()
                .option("cloudFiles.future", 1)
                .option("CLOUDFILES.VALIDATEOPTIONS", false)),
        "1");
  }

  @Test
  void missingSourceFailsAvailableNowUntilItExists() throws Exception {
    assertFailsWith(
        () -> runStream(newIdReader().load(sourceDirectory + "/later")), "CF_SOURCE_NOT_FOUND");
    writeJsonFile("later/a.json", 1);
    assertRows(runStream(newIdReader().load(sourceDirectory + "/later")), "1");
  }

  private static void setModificationTime(Path file, String time) throws IOException {
    Files.setLastModifiedTime(file, FileTime.from(Instant.parse(time)));
  }
}
