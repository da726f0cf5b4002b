package dev.longshore.e2e.system;

import static dev.longshore.e2e.system.driver.DriverCommands.runSql;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The statements run on Spark 3.5 and on the main release; in a long run, on each version. */
class SqlStatementsIT {
  @TempDir Path directory;

  static List<SparkRelease> listReleases() {
    return BuildOutputs.IS_LONG_RUN
        ? Stream.concat(
                Stream.of(SparkRelease.SUPPORTED.getFirst()), SparkRelease.LATEST_PATCHES.stream())
            .toList()
        : List.of(SparkRelease.LATEST_PATCHES.getFirst(), SparkRelease.MAIN);
  }

  @ParameterizedTest
  @MethodSource("listReleases")
  void statementsLoadEachFileOnce(SparkRelease release) throws IOException {
    Path source = Files.createDirectory(directory.resolve("source"));
    Files.writeString(source.resolve("a.json"), "{\"id\":1}\n{\"id\":-1}");
    try (DriverProcess driver = new DriverLauncher(release, directory).startDriver()) {
      String create =
          """
          CREATE OR REFRESH STREAMING TABLE bronze
            (CONSTRAINT positive EXPECT (id > 0) ON VIOLATION DROP ROW,
             CONSTRAINT small EXPECT (id < 10) ON VIOLATION FAIL UPDATE)
          AS SELECT * FROM STREAM read_files('%s')
          """;
      assertThat(driver.runCommand(runSql(create.formatted(source))))
          .contains("{\"expectation\":\"positive\",\"failed_row_count\":1}");
      Files.writeString(source.resolve("b.json"), "{\"id\":2,\"tier\":\"gold\"}");
      driver.runCommand(runSql("REFRESH STREAMING TABLE bronze"));
      assertThat(driver.runCommand(runSql("SELECT * FROM bronze")))
          .containsExactlyInAnyOrder("{\"id\":1}", "{\"id\":2,\"tier\":\"gold\"}");
      assertThat(driver.runCommand(runSql("SELECT size FROM cloud_files_state(TABLE(bronze))")))
          .hasSize(2);
      if (release.hasDelta()) {
        checkCopyInto(driver, source);
      }
      if (BuildOutputs.IS_LONG_RUN) {
        checkOtherSources(driver, source);
      }
    }
  }

  private static void checkCopyInto(DriverProcess driver, Path source) {
    driver.runCommand(runSql("CREATE TABLE copied (id INT, tier STRING) USING delta"));
    String copy = "COPY INTO copied FROM '%s' FILEFORMAT = JSON".formatted(source);
    assertThat(driver.runCommand(runSql(copy)).getFirst()).contains("\"num_inserted_rows\":3");
    assertThat(driver.runCommand(runSql(copy)).getFirst()).contains("\"num_inserted_rows\":0");
  }

  private static void checkOtherSources(DriverProcess driver, Path source) {
    String create =
        """
        CREATE OR REFRESH STREAMING TABLE silver (id INT) AS
        SELECT bronze.id FROM STREAM bronze
        UNION ALL SELECT int(id) FROM cloud_files('%s', 'json', map('pathGlobFilter', 'b.*'))
        """;
    driver.runCommand(runSql(create.formatted(source)));
    driver.runCommand(runSql("REFRESH STREAMING TABLE silver FULL"));
    assertThat(driver.runCommand(runSql("SELECT * FROM silver")))
        .containsExactlyInAnyOrder("{\"id\":1}", "{\"id\":2}", "{\"id\":2}");
  }
}
