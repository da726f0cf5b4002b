package dev.longshore.format.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.batch.SplitReport;
import dev.longshore.format.ScanFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads archives that Python's standard library wrote. */
class ArchiveFormatTest {
  private static final String[] RECORDS = {
    "a.json:1|null|null", "a.json:2|null|null", "sub/b.json:3|c|null"
  };

  @TempDir static Path samples;
  @TempDir Path directory;

  @BeforeAll
  static void writeArchives() throws IOException, InterruptedException {
    ScanFixture.writeSamples("write_archives.py", samples);
  }

  private ScanFixture createSource(String format, String... options) throws IOException {
    return new ScanFixture(samples, directory, format, options);
  }

  private ScanFixture createDeclaredSource(String... options) throws IOException {
    return createSource("json", options).declareSchema("id INT");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "deflated.zip", "UPPER.ZIP", "streamed.zip", "macos.zip", "plain.tar", "compressed.tar",
        "decompressed.tar.gz", "a.tgz", "a.tar.gz", "a.tar.bz2", "a.tar.xz", "a.tar.zst"
      })
  void infersAndReadsEveryVisibleEntry(String name) throws IOException {
    ScanFixture source = createSource("json").addBatch(name);
    assertThat(source.formatColumns()).isEqualTo("id:string,name:string");
    assertThat(source.readRows()).containsExactlyInAnyOrder(RECORDS);
    assertThat(source.getReports())
        .singleElement()
        .satisfies(report -> assertThat(report.statistics().rowCount()).isEqualTo(3));
  }

  @ParameterizedTest
  @CsvSource({
    "csv, csv, id",
    "xml, xml, id",
    "text, text, value",
    "parquet, parquet, id",
    "orc, orc, id",
    "parquet, large-parquet, id",
    "xml, large-xml, id"
  })
  void readsEntriesOfEachFormat(String format, String name, String column) throws IOException {
    assertThat(
            createSource(format, "rowTag=row")
                .addBatch(name + ".zip", name + ".tar")
                .readRows(column))
        .containsExactlyInAnyOrder("1:7", "2:7", "1:7", "2:7");
  }

  @Test
  void plainFileAfterArchiveHasNoEntry() throws IOException {
    assertThat(createDeclaredSource().addBatch("a.tgz", "linked.json").readRows())
        .containsExactlyInAnyOrder("a.json:1", "a.json:2", "sub/b.json:3", "99");
  }

  @Test
  void pathFilterSelectsEntriesOfNestedArchives() throws IOException {
    assertThat(
            createSource("json", "archivePathFilter=*.json*").addBatch("nested.zip").readRows("id"))
        .containsExactlyInAnyOrder(
            "inner.tgz!/c.json.gz:4",
            "inner.tgz!/d.zip!/a.json:1",
            "inner.tgz!/d.zip!/a.json:2",
            "inner.tgz!/d.zip!/sub/b.json:3");
  }

  @Test
  void entryNamesAndLinksNeverReachTheFileSystem() throws IOException {
    assertThat(createDeclaredSource().addBatch("names.tar").readRows())
        .containsExactlyInAnyOrder("../escaped.json:1", "é".repeat(120) + "/long.json:2");
    try (Stream<Path> files = Files.walk(directory)) {
      assertThat(files.filter(Files::isRegularFile)).singleElement().asString().endsWith(".tar");
    }
  }

  @Test
  void newFieldInEntryEvolvesSchema() throws IOException {
    ScanFixture source = createSource("json").addBatch("linked.json");
    assertThat(source.formatColumns()).isEqualTo("id:string");
    assertThatThrownBy(source.addBatch("deflated.zip")::readRows)
        .hasMessageContainingAll("NEW_FIELDS", "deflated.zip!/sub/b.json");
    assertThat(source.evolveSchema().readRows()).containsExactlyInAnyOrder(RECORDS);
  }

  @Test
  void binaryFileReadsEntriesOnlyOnRequest() throws IOException {
    assertThat(createSource("binaryFile").addBatch("csv.zip").readRows("length"))
        .containsExactly(String.valueOf(Files.size(samples.resolve("csv.zip"))));
    assertThat(
            createSource("binaryFile", "wholeFile=false")
                .addBatch("csv.zip")
                .readRows("path", "length", "content"))
        .hasSize(2)
        .allMatch(row -> row.matches("([12]):file:.*/csv.zip!/\\1\\|5\\|69640a370a"));
  }

  @ParameterizedTest
  @CsvSource({"deflated.zip, 7", "a.tgz, 5", "a.tar.xz, 11", "plain.tar, 256"})
  void truncatedArchiveFailsAtEveryLength(String name, int step) throws IOException {
    // A tar is complete at its first end marker, and the rest is padding.
    long completeLength = name.equals("plain.tar") ? 6 * 512 : Files.size(samples.resolve(name));
    for (int length = step; length < completeLength; length += step) {
      int truncatedLength = length;
      ScanFixture source =
          createDeclaredSource().addFile(name, bytes -> Arrays.copyOf(bytes, truncatedLength));
      assertThatThrownBy(source::readRows, "length %d", length)
          .hasMessageContaining("CF_FILE_CORRUPT");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "flipped.zip | in its entry a.json, its size or CRC-32 differs",
        "damaged-directory.zip | its central directory does not describe the whole file",
        "truncated-outer.zip | its central directory does not describe the whole file",
        "concatenated.tgz | data follows its end marker",
        "renamed-entry.tar | a header has a wrong checksum"
      })
  void corruptArchiveFailsWithItsCause(String name, String expected) throws IOException {
    assertThatThrownBy(createDeclaredSource().addBatch(name)::readRows)
        .hasMessageContainingAll("CF_FILE_CORRUPT", name, expected);
  }

  @Test
  void ignoreCorruptFilesReadsIntactEntriesAndReportsTheArchive() throws IOException {
    ScanFixture source = createSource("json", "ignoreCorruptFiles=true").addBatch("flipped.zip");
    assertThat(source.readRows()).containsExactly("sub/b.json:3|c|null");
    assertThat(source.getReports())
        .extracting(SplitReport::outcome)
        .containsExactly(SplitReport.Outcome.SKIPPED_CORRUPTED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "encrypted.zip | 100 | CF_FILE_UNSUPPORTED | its entry a.json is encrypted",
        "too-deep.zip | 100 | CF_ARCHIVE_LIMIT_EXCEEDED | nested more than 3 deep",
        "deflated.zip | 1 | CF_ARCHIVE_LIMIT_EXCEEDED | more than 1 entries",
        "a.tgz | 1 | CF_ARCHIVE_LIMIT_EXCEEDED | more than 1 entries",
        "many.zip | 100 | CF_ARCHIVE_LIMIT_EXCEEDED | central directory is too large",
        "long-name.tgz | 100 | CF_ARCHIVE_LIMIT_EXCEEDED | header exceeds",
        "expanding.tgz | 100 | CF_ARCHIVE_LIMIT_EXCEEDED | maxArchiveExpansionRatio",
        "expanding-entry.zip | 100 | CF_ARCHIVE_LIMIT_EXCEEDED | maxArchiveExpansionRatio"
      })
  void refusedArchiveIsNotSkippedAsCorrupt(
      String name, int maxEntries, String errorClass, String expected) throws IOException {
    ScanFixture source =
        createDeclaredSource("ignoreCorruptFiles=true", "maxArchiveEntries=" + maxEntries);
    assertThatThrownBy(source.addBatch(name)::readRows)
        .hasMessageContainingAll(errorClass, name, expected);
  }
}
