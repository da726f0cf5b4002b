package dev.longshore.e2e.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.core.testing.ServerProcess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's pages on the source, SQL and metrics, run by stock PySpark with the bundle. */
class PySparkIT {
  private static final Path ROOT = BuildOutputs.ROOT;
  private static final Path PYTHON = ROOT.resolve(".tools/python/bin");
  private static final Pattern SETTINGS =
      Pattern.compile("```properties\n(.*?)```", Pattern.DOTALL);

  @TempDir Path directory;

  @Test
  void documentedExamplesReturnExpectedRows() throws Exception {
    String log =
        submitScript(
            ROOT.resolve("e2e/src/test/python/manual_examples.py"),
            ROOT.resolve("docs").toString());
    assertThat(listResults(log))
        .as(log)
        .containsExactly(
            "table: 1|None|2027-01-01|a.json 2|gold|2027-01-02|b.json",
            "batch: 1",
            "sql: 2027-01-01|2.50|1 2027-01-02|4.00|1",
            "sql: INGESTED|2",
            "stream: 1|2.5 2|4.0",
            "waiting: 0",
            "alerts served: 4 of 4",
            "error: UnknownFieldException: [UNKNOWN_FIELD_EXCEPTION.NEW_FIELDS_IN_RECORD_WITH_FILE_PATH]",
            "evolved: True",
            "manager: CF_EVENT_NOTIFICATION_NOT_SUPPORTED",
            "readme: 2025-03-01|7 2025-03-02|3",
            "moved: 1 2 3",
            "files: archive/orders/day=2027-01-01/a.json archive/orders/day=2027-01-02/b.json"
                + " archive/orders/day=2027-01-03/c.json");
  }

  /** PySpark ships without {@code spark-avro}, and is not the last patch of its minor version. */
  @Test
  void everyFormatReturnsExpectedRows() throws Exception {
    String query =
        FormatSamples.writeTo(directory.resolve("samples")).buildQuery(FormatSamples.FORMATS);

    String log = submitScript(ROOT.resolve("e2e/src/test/python/run_query.py"), query);

    assertThat(listResults(log))
        .as(log)
        .containsExactlyInAnyOrderElementsOf(FormatSamples.listExpectedRows(FormatSamples.FORMATS));
  }

  private static List<String> listResults(String log) {
    return log.lines()
        .filter(line -> line.startsWith("RESULT "))
        .map(line -> line.substring(7))
        .toList();
  }

  private String submitScript(Path script, String argument)
      throws IOException, InterruptedException {
    String bundle = BuildOutputs.BUNDLE.toString();
    Path log = directory.resolve("log");
    ProcessBuilder command =
        new ProcessBuilder(
                PYTHON.resolve("spark-submit").toString(),
                "--master",
                "local[2]",
                "--driver-memory",
                "1g",
                "--properties-file",
                writeSettings().toString(),
                "--jars",
                bundle,
                "--py-files",
                bundle,
                script.toString(),
                argument)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    command
        .environment()
        .merge("PATH", PYTHON.toString(), (path, first) -> first + File.pathSeparator + path);
    command.environment().put("JAVA_HOME", ServerProcess.getToolPath("jdk-17/lib/jvm"));
    Process spark = command.start();
    try {
      assertThat(spark.waitFor(5, TimeUnit.MINUTES)).as("spark-submit exited").isTrue();
    } finally {
      spark.descendants().forEach(ProcessHandle::destroyForcibly);
      spark.destroyForcibly();
    }
    return Files.readString(log);
  }

  private Path writeSettings() throws IOException {
    StringBuilder settings =
        new StringBuilder(
            """
            spark.driver.host=127.0.0.1
            spark.driver.extraJavaOptions=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC
            spark.ui.port=0
            spark.log.level=WARN
            spark.sql.shuffle.partitions=1
            """);
    for (String page : List.of("source.md", "metrics.md")) {
      SETTINGS
          .matcher(Files.readString(ROOT.resolve("docs/" + page)))
          .results()
          .forEach(block -> settings.append(block.group(1)));
    }
    return Files.writeString(directory.resolve("spark.properties"), settings);
  }
}
