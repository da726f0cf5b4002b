package dev.longshore.e2e.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.core.testing.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's pipeline, with a Python and a SQL flow, run by {@code spark-pipelines}. */
@Tag("long")
class DeclarativePipelinesIT {
  @TempDir Path directory;

  @Test
  void updateSucceedsAcrossANewColumn() throws IOException {
    Files.copy(BuildOutputs.BUNDLE, directory.resolve("longshore-bundle.jar"));
    writeFile(
        "conf/spark-defaults.conf",
        findExample("properties").replace("/data/", directory + "/")
            + "spark.ui.enabled=false\nspark.connect.grpc.binding.address=127.0.0.1\n");
    writeFile("spark-pipeline.yml", findExample("yaml").replace("/data/", directory + "/"));
    writeFile("flows/orders.py", findExample("python").replace("/data/", directory + "/"));
    writeFile("flows/orders.sql", findExample("sql").replace("/data/", directory + "/"));
    writeFile("landing/orders/a.json", "{\"id\": 1}");
    runUpdate();
    // An old modification time, as a copy that preserves times gives.
    Files.setLastModifiedTime(
        writeFile("landing/orders/b.json", "{\"id\": 2, \"tier\": \"gold\"}"),
        FileTime.fromMillis(1_000_000));
    assertThat(runUpdate()).doesNotContain("UNKNOWN_FIELD_EXCEPTION");

    String script =
        """
        from pyspark.sql import SparkSession
        spark = SparkSession.builder.enableHiveSupport().getOrCreate()
        for table in ("orders", "typed_orders"):
            print(table, sorted(map(tuple, spark.table(table).select("id", "tier").collect())))
        """;
    assertThat(runTool("python", "-c", script).lines())
        .contains("orders [('1', None), ('2', 'gold')]", "typed_orders [(1, None), (2, 'gold')]");
    assertThat(LocalFiles.listFiles(directory.resolve("schemas")))
        .as("two versions for each flow")
        .filteredOn(file -> file.getParent().endsWith("_schemas"))
        .hasSize(4);
  }

  private String runUpdate() throws IOException {
    return runTool("spark-pipelines", "run");
  }

  private String runTool(String name, String... arguments) throws IOException {
    ProcessBuilder command = new ProcessBuilder(ServerProcess.getToolPath("python/bin/" + name));
    command.environment().put("SPARK_CONF_DIR", directory + "/conf");
    command.command().addAll(List.of(arguments));
    return PythonEnvironment.runWithSpark(command.directory(directory.toFile()));
  }

  private static String findExample(String language) throws IOException {
    return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
        .matcher(Files.readString(BuildOutputs.ROOT.resolve("docs/pipelines.md")))
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }

  private Path writeFile(String name, String content) throws IOException {
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, content);
  }
}
