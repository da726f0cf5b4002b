package dev.longshore.e2e.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.e2e.system.driver.DriverCommands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive and the Maven artifact work outside this checkout. */
@Tag("long")
class InstallationIT {
  private static final String NOBODY = "65534";

  @TempDir Path directory;

  /** The user has an empty home, so Maven downloads all that the build needs. */
  @Test
  void freshCloneAndItsArchiveRunForAUserWhoIsNotRoot() throws IOException {
    Processes.runToCompletion(
        new ProcessBuilder(
            "git", "clone", BuildOutputs.ROOT.toUri().toString(), directory + "/clone"));
    if (isRoot()) {
      Processes.runToCompletion(new ProcessBuilder("chown", "-R", NOBODY, directory.toString()));
    }
    assertThat(runAsUser("id -u").strip()).isNotEqualTo("0");

    assertThat(runAsUser("cd clone && bin/longshore ingest samples/orders ../first"))
        .contains("Loaded 10 rows from 3 files");

    runAsUser("clone/bin/archive \"$PWD/longshore.tar\" && rm -rf clone .m2");
    runAsUser("mkdir 'my tools' && tar -xf longshore.tar -C 'my tools'");
    String ingest = "'my tools/longshore/bin/longshore' ingest orders second";
    assertThat(runAsUser("cp -r 'my tools/longshore/samples/orders' . && " + ingest))
        .contains("Loaded 10 rows from 3 files");
    assertThat(runAsUser("cp orders/*02/morning.json orders/late.json && " + ingest))
        .contains("Loaded 3 rows from 1 file");
  }

  private String runAsUser(String script) throws IOException {
    List<String> command = new ArrayList<>();
    if (isRoot()) {
      command.addAll(List.of("setpriv", "--reuid", NOBODY, "--regid", NOBODY, "--clear-groups"));
    }
    command.addAll(List.of("bash", "-c", script));
    ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
    String jvm = "-Xmx1500m -XX:TieredStopAtLevel=1 -Duser.home=" + directory;
    builder
        .environment()
        .putAll(
            Map.of(
                "HOME",
                directory.toString(),
                "MAVEN_OPTS",
                jvm,
                "LONGSHORE_JAVA_OPTS",
                jvm,
                "LONGSHORE_CACHE",
                "off"));
    return Processes.runToCompletion(builder);
  }

  private static boolean isRoot() {
    return System.getProperty("user.name").equals("root");
  }

  /** The other tests use {@code --jars}. */
  @Test
  void packagesFindsTheBundleInAMavenRepositoryAndNeedsNothingElse() throws IOException {
    Matcher project =
        Pattern.compile("<version>(.+)</version>")
            .matcher(Files.readString(BuildOutputs.ROOT.resolve("pom.xml")));
    String version = project.results().findFirst().orElseThrow().group(1);
    installArtifact("longshore-parent", version, BuildOutputs.ROOT.resolve("pom.xml"), "pom");
    installArtifact(
        "longshore-bundle", version, BuildOutputs.ROOT.resolve("bundle/pom.xml"), "pom");
    installArtifact("longshore-bundle", version, BuildOutputs.BUNDLE, "jar");
    // The BOMs that the parent POM imports are in the user's local repository.
    String settings =
        """
        <ivysettings><settings defaultResolver="local"/><resolvers><chain name="local">
          <ibiblio name="ours" m2compatible="true" root="%s"/>
          <ibiblio name="users" m2compatible="true" root="file:%s"/>
        </chain></resolvers></ivysettings>
        """
            .formatted(
                directory.resolve("repository").toUri(), System.getProperty("localRepository"));
    DriverLauncher launcher =
        new DriverLauncher(SparkRelease.MAIN, directory.resolve("machine"))
            .withSetting("spark.jars.ivy", directory.resolve("ivy").toString())
            .withSetting(
                "spark.jars.ivySettings",
                Files.writeString(directory.resolve("ivy.xml"), settings).toString())
            .withBundleArguments("--packages", "dev.longshore:longshore-bundle:" + version);
    PipelineFixture pipeline = new PipelineFixture(directory, "json").writeFiles(2);

    try (DriverProcess driver = launcher.startDriver()) {
      driver.runCommand(pipeline.createJob().runAvailableNow());
      pipeline.assertEachRowOnce(driver);
      assertThat(
              driver.runCommand(
                  DriverCommands.runSql(
                      "SELECT id FROM read_files('" + pipeline.getSourceDirectory() + "')")))
          .hasSize(4);
    }
    assertThat(LocalFiles.listFiles(directory.resolve("ivy/jars"))).hasSize(1);
  }

  private void installArtifact(String artifact, String version, Path file, String type)
      throws IOException {
    Path release = directory.resolve("repository/dev/longshore/" + artifact + "/" + version);
    Files.createDirectories(release);
    Files.copy(file, release.resolve("%s-%s.%s".formatted(artifact, version, type)));
  }
}
