package dev.longshore.e2e.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.core.testing.ServerProcess;
import dev.longshore.e2e.system.driver.SqlQueryJob;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** The packaged jar reads workbooks and archives with the libraries that each Spark supplies. */
class ExcelAndArchivesIT {
  private static final Pattern LAZY_CLASSES =
      Pattern.compile(
          "(dev\\.longshore\\.(shaded\\.(poi|aalto|stax2)|format\\.excel)"
              + "|org\\.apache\\.commons\\.compress\\.archivers\\.(zip|tar))\\..*");

  @TempDir static Path samples;
  @TempDir Path directory;

  @BeforeAll
  static void writeSamples() throws IOException {
    for (String script : List.of("write_workbooks.py", "write_archives.py")) {
      Processes.runToCompletion(
          new ProcessBuilder(
              ServerProcess.getToolPath("pydata/bin/python"),
              BuildOutputs.ROOT.resolve("format/src/test/python").resolve(script).toString(),
              samples.toString()));
    }
  }

  /** It has the oldest Commons Compress, Commons IO, Log4j and Jackson. */
  @Test
  void oldestSparkReadsThemAndLoadsTheirLibrariesOnDemand() throws IOException {
    latestSparkReadsThemAndLoadsTheirLibrariesOnDemand(SparkRelease.SUPPORTED.getFirst());
  }

  @Tag("long")
  @ParameterizedTest
  @FieldSource("dev.longshore.e2e.system.SparkRelease#LATEST_PATCHES")
  void latestSparkReadsThemAndLoadsTheirLibrariesOnDemand(SparkRelease release) throws IOException {
    List<String> output =
        runQueries(
            release,
            "SELECT id, _metadata.archive_entry FROM read_files('%s/linked.json')",
            """
            SELECT _metadata.file_name, _metadata.archive_entry, zip, price, day
            FROM stream_read_files('%s/workbooks.zip', format => 'excel', headerRows => 1,
                schemaLocation => 'schema')
            """,
            """
            SELECT _metadata.archive_entry, id
            FROM read_files('%s/{a.tar.zst,nested.zip}', format => 'json',
                archivePathFilter => '{sub/*,*c.json.gz}')
            """,
            "SELECT _sheet_name, amount FROM read_files('%s/sheets.xls', headerRows => 1, dataAddress => '*')",
            "SELECT * FROM read_files('%s/errors.xls', headerRows => 1, schema => 'a STRING, b STRING')");

    assertThat(
            output.stream()
                .filter(line -> line.startsWith("RESULT "))
                .map(line -> line.substring(7)))
        .containsExactlyInAnyOrder(
            "99|null",
            "workbooks.zip|openpyxl.xlsx|00123|1.1|2024-02-29",
            "workbooks.zip|openpyxl.xlsx|42|5.0|1904-01-02",
            "workbooks.zip|xlwt.xls|00123|1.1|2024-02-29",
            "workbooks.zip|xlwt.xls|42|5.0|1904-01-02",
            "sub/b.json|3",
            "inner.tgz!/c.json.gz|4",
            "North|10.0",
            "Q1|20.5",
            "1|x",
            "#N/A|#N/A");
    assertThat(output.subList(0, output.indexOf("RESULT 99|null")))
        .noneMatch(LAZY_CLASSES.asMatchPredicate());
    assertThat(output).anyMatch(LAZY_CLASSES.asMatchPredicate());
  }

  /** Returns the lines of the results and of the JVM's class loading log, in order. */
  private List<String> runQueries(SparkRelease release, String... queries) throws IOException {
    List<String> command =
        new ArrayList<>(
            release.buildJavaCommand(
                List.of(BuildOutputs.BUNDLE, BuildOutputs.getApplicationJar())));
    command.addAll(
        List.of("-Xlog:class+load:stdout:none", SqlQueryJob.class.getName(), directory.toString()));
    List.of(queries).forEach(query -> command.add(query.formatted(samples)));
    ProcessBuilder program = new ProcessBuilder(command).directory(directory.toFile());
    program.environment().putAll(release.getEnvironment());
    return Processes.runToCompletion(program).lines().toList();
  }
}
