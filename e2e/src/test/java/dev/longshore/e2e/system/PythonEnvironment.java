package dev.longshore.e2e.system;

import dev.longshore.core.testing.ServerProcess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A virtual environment that sees the tools' PySpark and pytest, and no package index. */
record PythonEnvironment(Path directory) {
  private static final Path TOOLS = Path.of(ServerProcess.getToolPath("python/bin"));

  static PythonEnvironment create(Path directory) throws IOException {
    Processes.runToCompletion(
        new ProcessBuilder(
            TOOLS + "/python",
            "-m",
            "venv",
            "--system-site-packages",
            "--without-pip",
            directory + "/venv"));
    return new PythonEnvironment(directory);
  }

  /** Returns a command that runs {@code python -m}, with the JDK of the build. */
  ProcessBuilder buildModuleCommand(String... arguments) {
    List<String> command = new ArrayList<>(List.of(directory + "/venv/bin/python", "-B", "-m"));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
    builder
        .environment()
        .putAll(
            Map.of(
                "PIP_NO_INDEX",
                "1",
                "PIP_NO_CACHE_DIR",
                "1",
                "PIP_DISABLE_PIP_VERSION_CHECK",
                "1",
                "TMPDIR",
                directory.toString()));
    return builder;
  }

  /**
   * Runs the tests of {@code notebook_test.py} that match {@code expression}, and returns the log.
   */
  String runNotebookTests(String expression) throws IOException {
    List<String> deltaJars =
        LocalFiles.listFiles(SparkRelease.findLatestPatch("4.1").getHome().resolve("jars")).stream()
            .filter(jar ->
                jar.getFileName()
                    .toString()
                    .matches("(delta|unitycatalog|jackson-datatype-jdk8)-.*"))
            .map(Path::toString)
            .toList();
    ProcessBuilder pytest =
        buildModuleCommand(
            "pytest",
            "-p",
            "no:cacheprovider",
            "--tb=short",
            "-k",
            expression,
            BuildOutputs.ROOT + "/e2e/src/test/python/notebook_test.py");
    pytest.environment().put("DELTA_JARS", String.join(",", deltaJars));
    return runWithSpark(pytest);
  }

  /** Runs a command with the tools' PySpark and its JDK. */
  static String runWithSpark(ProcessBuilder command) throws IOException {
    Map<String, String> environment = command.environment();
    environment.merge("PATH", TOOLS.toString(), (path, first) -> first + File.pathSeparator + path);
    environment.put("JAVA_HOME", ServerProcess.getToolPath("jdk-17/lib/jvm"));
    environment.put(
        "SPARK_SUBMIT_OPTS",
        "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC -Djava.io.tmpdir="
            + command.directory());
    return Processes.runToCompletion(command);
  }
}
