package dev.longshore.cli;

import static dev.longshore.cli.testing.TestTables.collectRows;
import static dev.longshore.cli.testing.TestTables.readTable;
import static dev.longshore.cli.testing.TestTables.writeFile;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.cli.testing.ChildProcess;
import dev.longshore.cli.testing.CommandResult;
import dev.longshore.core.Futures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The loader under {@code spark-submit}, on JDK 17 and with executors in their own processes. */
@Tag("long")
class SparkSubmitIT {
  private static final int ROW_COUNT = 2_000_000;

  @TempDir Path directory;

  @Test
  void killedExecutorLosesAndRepeatsNoRow() throws IOException {
    Path table = directory.resolve("table");
    writeFile(
        directory.resolve("in/1.json"),
        IntStream.range(0, ROW_COUNT)
            .mapToObj(id -> "{\"id\": " + id + "}\n")
            .collect(Collectors.joining()));

    try (ChildProcess submit = submitIngest("in", "table")) {
      submit.waitUntil(() -> countMarkers(table) == 2);
      submit
          .process
          .descendants()
          .filter(SparkSubmitIT::isExecutor)
          .findFirst()
          .orElseThrow()
          .destroyForcibly();
      CommandResult run = submit.waitForExit().assertSuccess();
      assertThat(run.out()).contains("Loaded 2,000,000 rows from 1 file");
      assertThat(run.err()).contains("ExecutorLostFailure");
    }

    Dataset<Row> rows = readTable("delta", table);
    assertThat(collectRows(rows, "count(*)", "count(DISTINCT id)", "max(id)"))
        .containsExactly("2000000|2000000|1999999");
    assertThat(table.toFile().list((parent, name) -> name.endsWith(".parquet")))
        .hasSize(rows.inputFiles().length);
    assertThat(countMarkers(table)).isZero();
  }

  private static boolean isExecutor(ProcessHandle process) {
    return Futures.callUnchecked(
            () -> Files.readString(Path.of("/proc/" + process.pid() + "/cmdline")))
        .contains("CoarseGrainedExecutorBackend");
  }

  private static int countMarkers(Path table) {
    String[] names =
        table
            .resolve("_checkpoint/attempts")
            .toFile()
            .list((parent, name) -> name.startsWith("part-"));
    return names == null ? 0 : names.length;
  }

  private ChildProcess submitIngest(String source, String table) throws IOException {
    Path root = CommandResult.ROOT;
    Path home = root.resolve(".tools/python/lib/python3.12/site-packages/pyspark");
    Stream<String> delta =
        Stream.of(Files.readString(root.resolve("cli/target/libraries")).strip().split(":"))
            .filter(jar -> jar.matches(".*/io/(delta|unitycatalog)/.*"));
    String jars =
        Stream.concat(Stream.of(root + "/bundle/target/longshore-bundle.jar"), delta)
            .collect(Collectors.joining(","));
    Map<String, String> environment =
        Map.of(
            "SPARK_HOME",
            home.toString(),
            "SPARK_SCALA_VERSION",
            "2.13",
            "SPARK_LOCAL_IP",
            "127.0.0.1",
            "JAVA_HOME",
            root + "/.tools/jdk-17/lib/jvm");
    return new ChildProcess(
        directory,
        environment,
        home.resolve("bin/spark-submit"),
        "--master",
        "local-cluster[2,1,1024]",
        "--conf",
        "spark.ui.enabled=false",
        "--conf",
        "spark.scheduler.minRegisteredResourcesRatio=1",
        "--conf",
        "spark.cores.max=2",
        "--jars",
        jars,
        root.resolve("cli/target/longshore-cli.jar"),
        "ingest",
        source,
        table);
  }
}
