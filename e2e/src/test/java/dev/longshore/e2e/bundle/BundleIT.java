package dev.longshore.e2e.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

class BundleIT {
  private static final Path MODULE = Path.of(System.getProperty("longshore.root"), "bundle");
  static final Path JAR = MODULE.resolve("target/longshore-bundle.jar");

  @Test
  void staysUnderFiftyMegabytes() throws IOException {
    assertThat(Files.size(JAR)).isLessThan(50_000_000);
  }

  @Test
  void containsOnlyRelocatedClasses() throws IOException {
    try (ZipFile jar = new ZipFile(JAR.toFile())) {
      assertThat(
              jar.stream()
                  .map(ZipEntry::getName)
                  .filter(name ->
                      !name.matches(
                          "(dev/longshore/|META-INF/(longshore/|services/dev\\.longshore\\.)).*|.*/")))
          .containsExactlyInAnyOrder(
              "longshore/__init__.py",
              "longshore/_restarts.py",
              "longshore/_session.py",
              "longshore/pytest_plugin.py",
              "META-INF/LICENSE",
              "META-INF/LICENSE.md",
              "META-INF/NOTICE",
              "META-INF/services/org.apache.spark.sql.SparkSessionExtensionsProvider",
              "META-INF/services/org.apache.spark.sql.sources.DataSourceRegister",
              // Users' code catches it under this name.
              "org/apache/spark/sql/catalyst/util/UnknownFieldException.class",
              "org/apache/spark/sql/catalyst/util/package-info.class");
    }
  }

  @Test
  void dependencyListMatchesResolvedDependencies() throws IOException {
    List<String> resolved =
        Files.readAllLines(MODULE.resolve("target/resolved-dependencies.txt")).stream()
            .filter(line -> line.contains(":jar:"))
            .map(line -> line.strip().replaceFirst(":jar(:[^:]+):.*", "$1"))
            .toList();
    try (ZipFile jar = new ZipFile(JAR.toFile())) {
      String list =
          new String(
              jar.getInputStream(jar.getEntry("META-INF/longshore/dependencies.txt"))
                  .readAllBytes(),
              UTF_8);
      assertThat(list.lines().filter(line -> !line.startsWith("#")).map(line -> line.split(" ")[0]))
          .as("bundle/src/main/resources/META-INF/longshore/dependencies.txt")
          .containsExactlyInAnyOrderElementsOf(resolved);
    }
  }
}
