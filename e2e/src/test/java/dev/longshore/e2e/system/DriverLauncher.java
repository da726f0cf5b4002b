package dev.longshore.e2e.system;

import dev.longshore.e2e.system.driver.DriverMain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A {@code spark-submit} of {@link DriverMain} with the packaged jar. It can start many drivers.
 */
final class DriverLauncher {
  private final SparkRelease release;
  private final Path directory;
  private final Map<String, String> settings = new TreeMap<>();
  private final List<String> wrapper = new ArrayList<>();
  private final List<Path> classPath = new ArrayList<>();
  private List<String> jvmFlags = List.of();
  private List<String> bundle = List.of("--jars", BuildOutputs.BUNDLE.toString());

  /**
   * {@code directory} simulates one machine: it holds logs, temporary files and the local index.
   */
  DriverLauncher(SparkRelease release, Path directory) {
    this.release = release;
    this.directory = directory;
    withSetting("spark.master", "local[2]");
    withSetting("spark.driver.host", "127.0.0.1");
    withSetting("spark.ui.enabled", "false");
    withSetting("spark.log.level", "WARN");
    withSetting("spark.longshore.indexDir", getIndexDirectory().toString());
    withSetting("spark.sql.shuffle.partitions", "1");
    withSetting("spark.sql.session.timeZone", "UTC");
    // Isolation makes each query compile its generated code again.
    withSetting("spark.sql.artifact.isolation.enabled", "false");
    if (release.hasDelta()) {
      withSetting("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension");
      withSetting(
          "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog");
      withSetting("spark.databricks.delta.snapshotPartitions", "1");
    }
  }

  Path getIndexDirectory() {
    return directory.resolve("index");
  }

  DriverLauncher withSetting(String key, String value) {
    settings.put(key, value);
    return this;
  }

  DriverLauncher withJvmFlags(String... flags) {
    jvmFlags = List.of(flags);
    return this;
  }

  /** Adds jars to the system class path, like Spark's own. */
  DriverLauncher withJars(List<Path> jars) {
    classPath.addAll(jars);
    return this;
  }

  /** Replaces {@code --jars}. */
  DriverLauncher withBundleArguments(String... arguments) {
    bundle = List.of(arguments);
    return this;
  }

  /** Starts the JVM through {@code command}, which must exec its arguments. */
  DriverLauncher withWrapperCommand(String... command) {
    wrapper.addAll(List.of(command));
    return this;
  }

  DriverProcess startDriver() throws IOException {
    Path home = Files.createTempDirectory(Files.createDirectories(directory), "driver");
    List<String> command = new ArrayList<>(wrapper);
    command.addAll(release.buildJavaCommand(classPath));
    command.addAll(jvmFlags);
    command.add("-Djava.io.tmpdir=" + home);
    command.add("org.apache.spark.deploy.SparkSubmit");
    settings.forEach((key, value) -> command.addAll(List.of("--conf", key + "=" + value)));
    command.addAll(bundle);
    command.addAll(
        List.of(
            "--class", DriverMain.class.getName(), BuildOutputs.getApplicationJar().toString()));
    command.add(DriverProcess.getSocketPath(home).toString());
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().putAll(release.getEnvironment());
    return new DriverProcess(builder, home);
  }
}
