package dev.longshore.e2e.system;

import dev.longshore.core.Futures;
import dev.longshore.core.testing.ServerProcess;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A release of Spark that {@code bin/install-tools} has installed as a Spark home. */
record SparkRelease(String version, String scalaVersion, boolean hasAvroModule, boolean hasDelta) {
  /** The first and last patch of each minor version, and in a long run every patch. */
  static final List<SparkRelease> SUPPORTED = readReleases();

  /** The last patch of each minor version. */
  static final List<SparkRelease> LATEST_PATCHES =
      SUPPORTED.stream()
          .map(SparkRelease::getMinorVersion)
          .distinct()
          .map(SparkRelease::findLatestPatch)
          .toList();

  /** The release that the jar is compiled against. */
  static final SparkRelease MAIN = findLatestPatch("4.2");

  static final SparkRelease UNSUPPORTED = new SparkRelease("3.4.4", "2.12", false, false);

  private static List<SparkRelease> readReleases() {
    Path file = BuildOutputs.ROOT.resolve("config/spark-releases.txt");
    return Futures.callUnchecked(() -> Files.readAllLines(file)).stream()
        .filter(line -> !line.startsWith("#"))
        .map(line -> line.split(" +"))
        .filter(columns -> BuildOutputs.IS_LONG_RUN || columns[2].equals("always"))
        .map(columns ->
            new SparkRelease(
                columns[0], columns[1], columns[3].equals("yes"), !columns[4].equals("none")))
        .toList();
  }

  static SparkRelease findLatestPatch(String minorVersion) {
    return SUPPORTED.reversed().stream()
        .filter(release -> release.getMinorVersion().equals(minorVersion))
        .findFirst()
        .orElseThrow();
  }

  String getMinorVersion() {
    return version.substring(0, version.lastIndexOf('.'));
  }

  Path getHome() {
    return Path.of(ServerProcess.getToolPath("spark-" + version));
  }

  boolean isAtLeast(String minorVersion) {
    return getMinorVersion().compareTo(minorVersion) >= 0;
  }

  boolean canReadAvro() {
    return hasAvroModule || isAtLeast("4.0");
  }

  /** Returns the command, up to the main class, of a JVM that is tuned for a short start-up. */
  List<String> buildJavaCommand(List<Path> extraJars) {
    String classPath =
        Stream.concat(Stream.of(getHome().resolve("jars/*")), extraJars.stream())
            .map(Path::toString)
            .collect(Collectors.joining(File.pathSeparator));
    List<String> command = new ArrayList<>(List.of(getJavaHome() + "/bin/java"));
    if (!isAtLeast("4.2")) {
      // The argument file is written for JDK 25.
      command.add("-XX:+IgnoreUnrecognizedVMOptions");
      command.add("--add-opens=java.base/sun.security.action=ALL-UNNAMED");
    }
    command.addAll(
        List.of(
            "@" + BuildOutputs.ROOT.resolve("config/spark-jvm.args"),
            "-Xms256m",
            "-Xmx1g",
            "-XX:TieredStopAtLevel=1",
            "-XX:ReservedCodeCacheSize=256m",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-cp",
            classPath));
    return command;
  }

  /** Returns the variables that Spark's scripts would set. */
  Map<String, String> getEnvironment() {
    return Map.of(
        "SPARK_HOME", getHome().toString(),
        "SPARK_SCALA_VERSION", scalaVersion,
        "JAVA_HOME", getJavaHome());
  }

  private String getJavaHome() {
    return isAtLeast("4.2")
        ? System.getProperty("java.home")
        : ServerProcess.getToolPath("jdk-17/lib/jvm");
  }

  @Override
  public String toString() {
    return "Spark " + version;
  }
}
