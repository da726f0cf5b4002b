package dev.longshore.e2e.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.longshore.aws.testing.Moto;
import dev.longshore.e2e.system.driver.DriverCommandException;
import dev.longshore.e2e.system.driver.DriverCommands;
import dev.longshore.e2e.system.driver.StreamFactory;
import dev.longshore.e2e.system.driver.StreamingJob;
import dev.longshore.sftp.testing.SftpServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Secrets given as options appear in no log, plan, error, page of the Spark UI or checkpoint. */
@Tag("long")
class SecretsIT {
  private static final String SECRET = "hush-hush";
  private static final List<String> SECRET_OPTIONS =
      List.of(
          "cloudFiles.awsAccessKey",
          "cloudFiles.awsSecretKey",
          "cloudFiles.clientSecret",
          "cloudFiles.connectionString",
          "cloudFiles.privateKey",
          "cloudFiles.privateKeyId",
          "fs.s3a.secret.key");

  @TempDir Path directory;
  private final Map<String, String> outputs = new TreeMap<>();

  @Test
  void notificationStreamLeaksNoSecret() throws IOException {
    TestDeployment deployment = new TestDeployment.S3Deployment(Moto.createBucket());
    deployment.writeFile("source/a.json", "{\"id\":1}");
    try (DriverProcess driver =
        deployment.configureLauncher(createLauncher(SparkRelease.MAIN)).startDriver()) {
      Map<String, String> options = new HashMap<>(deployment.getDiscoveryOptions());
      assertNoSecretInOutputs(driver, deployment, deployment.getUri("source"), options);
    }
  }

  @ParameterizedTest
  @FieldSource("dev.longshore.e2e.system.SparkRelease#LATEST_PATCHES")
  void listingStreamLeaksNoSecret(SparkRelease release) throws IOException {
    TestDeployment deployment = new TestDeployment.LocalDeployment(directory);
    deployment.writeFile("source/a.json", "{\"id\":1}");
    try (DriverProcess driver = createLauncher(release).startDriver()) {
      assertNoSecretInOutputs(driver, deployment, deployment.getUri("source"), new HashMap<>());
    }
  }

  /** The tasks need these secrets, unlike those of notifications. */
  @ParameterizedTest
  @ValueSource(strings = {"3.5", "4.2"})
  void sftpStreamLeaksNoSecret(String sparkVersion, @TempDir Path keyDirectory) throws IOException {
    TestDeployment.LocalDeployment disk = new TestDeployment.LocalDeployment(directory);
    disk.writeFile("source/a.json", "{\"id\":1}");
    try (SftpServer server = new SftpServer(keyDirectory);
        DriverProcess driver =
            createLauncher(SparkRelease.findLatestPatch(sparkVersion)).startDriver()) {
      Map<String, String> options = new HashMap<>(server.getOptions());
      options.put("cloudFiles.sftp.password", SECRET);
      options.put("cloudFiles.sftp.privateKeyPassphrase", SECRET);
      // Text before a PEM block is ignored, and marks the key in any output.
      options.put(
          "cloudFiles.sftp.privateKey", SECRET + server.createUserKey(SECRET, "-t", "ed25519"));
      assertNoSecretInOutputs(
          driver, disk, server.getUrl(SftpServer.USER, directory.resolve("source")), options);
    }
  }

  private DriverLauncher createLauncher(SparkRelease release) throws IOException {
    return new DriverLauncher(release, directory.resolve("machine"))
        .withSetting("spark.log.level", "INFO")
        .withSetting("spark.ui.enabled", "true")
        .withSetting("spark.ui.port", "0")
        .withSetting("spark.eventLog.enabled", "true")
        .withSetting("spark.eventLog.compress", "false")
        .withSetting(
            "spark.eventLog.dir", Files.createDirectories(directory.resolve("kept")).toString());
  }

  private void assertNoSecretInOutputs(
      DriverProcess driver, TestDeployment deployment, String source, Map<String, String> options)
      throws IOException {
    Path outputDirectory = directory.resolve("kept");
    SECRET_OPTIONS.forEach(key -> options.put(key, SECRET));
    options.put("cloudFiles.format", "json");
    options.put("cloudFiles.schemaLocation", outputDirectory + "/checkpoint");
    StreamFactory rows = StreamFactory.of(source, options);
    StreamingJob job =
        new StreamingJob(rows, "json", outputDirectory + "/table", outputDirectory + "/checkpoint");
    outputs.put("progress", driver.runCommand(job.runAvailableNow()).toString());
    deployment.writeFile("source/b.json", "{\"id\":2,\"more\":3}");
    outputs.put("new column", captureStackTrace(() -> driver.runCommand(job.runOnce())));
    outputs.put(
        "bad column",
        captureStackTrace(
            () -> driver.runCommand(DriverCommands.explainPlans(rows.select("missing")))));
    assertThat(driver.runCommand(DriverCommands.countInBatch(source, options))).isEqualTo(2);
    driver.submitCommand(job.runContinuously());
    DriverProcess.awaitWithTimeout()
        .until(() -> driver.runCommand(DriverCommands.processAllAvailable(1)));
    outputs.put("plans", driver.runCommand(DriverCommands.explainPlans(rows)));
    outputs.putAll(SparkUiCrawler.crawlPages(driver));
    driver.shutDown();
    outputs.put("log", driver.readLog());
    for (Path file : LocalFiles.listFiles(outputDirectory)) {
      outputs.put(
          outputDirectory.relativize(file).toString(), new String(Files.readAllBytes(file), UTF_8));
    }

    assertThat(outputs.get("log")).as("the line that prints options").contains("Using Source");
    assertThat(outputs.keySet())
        .contains("/environment/", "checkpoint/sources/0/status.json")
        .anyMatch(page -> page.startsWith("/SQL/execution"))
        .anyMatch(page -> page.startsWith("/StreamingQuery/statistics"));
    outputs.replaceAll((outputName, text) ->
        text.lines().filter(line -> line.contains(SECRET)).findAny().orElse(""));
    outputs.values().removeIf(String::isEmpty);
    assertThat(outputs).isEmpty();
  }

  private static String captureStackTrace(Runnable command) {
    return catchThrowableOfType(DriverCommandException.class, command::run).getCause().getMessage();
  }
}
