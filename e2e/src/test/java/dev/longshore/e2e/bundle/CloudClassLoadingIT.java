package dev.longshore.e2e.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.aws.testing.Moto;
import dev.longshore.aws.testing.MotoProxy;
import dev.longshore.azure.testing.Azurite;
import dev.longshore.azure.testing.AzuriteContainer;
import dev.longshore.azure.testing.FakeEventGrid;
import dev.longshore.core.store.RemovalResult;
import dev.longshore.core.testing.ServerProcess;
import dev.longshore.gcp.testing.FakeGoogleCloud;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Verifies that using one cloud loads no class of another, except its provider class. */
class CloudClassLoadingIT {
  private static final Map<String, String> CLASS_PATTERNS =
      Map.of(
          "aws", "dev\\.longshore\\.aws\\.(?!AwsCloudProvider$).*|software\\.amazon\\..*",
          "azure",
              "dev\\.longshore\\.(azure\\.(?!AzureCloudProvider$)|shaded\\.(azure|reactor|reactivestreams)\\.).*",
          "sftp", "dev\\.longshore\\.(sftp\\.(?!SftpProvider$)|shaded\\.(sshd|bouncycastle)\\.).*",
          "gcp",
              "dev\\.longshore\\.(gcp\\.(?!GcpCloudProvider$)|shaded\\.(google|opencensus|grpc)\\.).*");

  private @TempDir Path tempDirectory;

  /** Uses the oldest supported Spark, which has the oldest Jackson and Hadoop and no connectors. */
  private static String getClassPath(String cloud) {
    return cloud.equals("aws")
        ? System.getProperty("java.class.path")
        : String.join(
            File.pathSeparator,
            ServerProcess.getToolPath("spark-3.5.10/jars") + "/*",
            BundleIT.JAR.toString(),
            "target/test-classes");
  }

  private void assertLoadsOnly(
      String cloud, String path, Map<String, String> hadoop, Map<String, String> options)
      throws Exception {
    Path classes = tempDirectory.resolve("classes.log");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            "-Xmx256m", "-XX:TieredStopAtLevel=1", "-Xlog:class+load:file=" + classes + ":none"));
    command.add("-Dorg.apache.logging.log4j.level=WARN");
    command.addAll(List.of("-cp", getClassPath(cloud), FileStoreExerciser.class.getName(), path));
    Stream.of(hadoop, options)
        .forEach(
            settings -> settings.entrySet().forEach(setting -> command.add(setting.toString())));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as("%s", output).isZero();
    assertThat(output)
        .contains("read 1, move " + RemovalResult.DONE)
        .doesNotContain("dev.longshore.shaded");

    List<String> names =
        Files.readAllLines(classes).stream().map(line -> line.split(" ")[0]).toList();
    CLASS_PATTERNS.forEach((owner, pattern) -> {
      List<String> loaded = names.stream().filter(name -> name.matches(pattern)).toList();
      assertThat(loaded.isEmpty()).as("%s: %s", owner, loaded).isEqualTo(!owner.equals(cloud));
    });
  }

  @Test
  void localSourceLoadsNoCloudClasses() throws Exception {
    assertLoadsOnly("none", tempDirectory.resolve("in").toString(), Map.of(), Map.of());
  }

  @Test
  void s3SourceLoadsOnlyAwsClasses() throws Exception {
    try (MotoProxy proxy = new MotoProxy()) {
      assertLoadsOnly(
          "aws",
          "s3://" + Moto.createBucket() + "/in",
          proxy.getS3aSettings(),
          Map.of("cloudFiles.region", Moto.REGION));
    }
  }

  @Test
  void azureSourceLoadsOnlyAzureClasses() throws Exception {
    AzuriteContainer blobs = Azurite.getHttpInstance().createContainer();
    try (FakeEventGrid eventGrid = new FakeEventGrid(Azurite.getHttpInstance())) {
      assertLoadsOnly(
          "azure",
          blobs.toLocation("in").toString(),
          blobs.getHadoopSettings(),
          eventGrid.getOptions());
    }
  }

  @Test
  void gcsSourceLoadsOnlyGoogleClasses() throws Exception {
    try (FakeGoogleCloud google = new FakeGoogleCloud()) {
      assertLoadsOnly(
          "gcp",
          google.createBucket().toLocation("in").toString(),
          google.createHadoopSettings(tempDirectory),
          Map.of("cloudFiles.pubsubEndpoint", google.getUrl()));
    }
  }
}
