package dev.longshore.e2e.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.aws.testing.Moto;
import dev.longshore.aws.testing.MotoProxy;
import dev.longshore.core.testing.ServerProcess;
import dev.longshore.e2e.system.driver.StreamFactory;
import dev.longshore.e2e.system.driver.StreamingJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** S3 on several Spark versions, each with its matching hadoop-aws and AWS SDK. */
@Tag("long")
class S3ConnectorsIT {
  private static final Map<String, String> NOTIFICATION_OPTIONS =
      Map.of("cloudFiles.useNotifications", "true");

  private final MotoProxy proxy = new MotoProxy();
  private final String bucket = Moto.createBucket();
  private final List<String> expectedRows = new ArrayList<>();
  private @TempDir Path directory;

  @AfterEach
  void closeProxy() {
    proxy.close();
  }

  @Test
  void sdkV1SupportsListingAndCleanupButRejectsNotifications() throws IOException {
    try (DriverProcess driver = createLauncher("3.5", "s3-3.3.4").startDriver()) {
      assertIngestsAndMoves(driver, Map.of());
      assertThatThrownBy(() -> driver.runCommand(createJob(NOTIFICATION_OPTIONS).runOnce()))
          .hasMessageContaining("need the AWS SDK v2");
    }
  }

  @Test
  void sdkV2AddedToSdkV1SupportsNotifications() throws IOException {
    try (Stream<Path> jars = Files.list(Path.of(ServerProcess.getToolPath("s3-3.4.1")))) {
      List<Path> sdk =
          jars.filter(jar -> !jar.getFileName().toString().startsWith("hadoop-aws")).toList();
      assertNotificationsWork(createLauncher("3.5", "s3-3.3.4").withJars(sdk));
    }
  }

  @ParameterizedTest
  @CsvSource({"4.0, s3-3.4.1", "4.2, s3-3.5.0"})
  void connectorOnSdkV2SupportsNotifications(String spark, String connector) throws IOException {
    assertNotificationsWork(createLauncher(spark, connector));
  }

  private void assertNotificationsWork(DriverLauncher launcher) throws IOException {
    try (DriverProcess driver = launcher.startDriver()) {
      assertIngestsAndMoves(driver, NOTIFICATION_OPTIONS);
      assertThat(proxy.getRequests("DeleteMessageBatch")).isNotEmpty();
    }
  }

  private void assertIngestsAndMoves(DriverProcess driver, Map<String, String> discovery) {
    for (String id : List.of("a", "b")) {
      expectedRows.add("{\"id\":\"" + id + "\"}");
      Moto.putObject(bucket, "in/" + id + " +é.json", expectedRows.getLast());
      driver.runCommand(createJob(discovery).runOnce());
    }
    assertThat(driver.runCommand(createJob(discovery).readTable()))
        .containsExactlyInAnyOrderElementsOf(expectedRows);
    assertThat(Moto.listKeys(bucket, "done/")).contains("done/a +é.json", "done/b +é.json");
    assertThat(Moto.listKeys(bucket, "in/")).isSubsetOf("in/");
  }

  private StreamingJob createJob(Map<String, String> discovery) {
    String root = "s3://" + bucket;
    Map<String, String> options = new HashMap<>(discovery);
    options.put("cloudFiles.format", "json");
    options.put("cloudFiles.schemaLocation", root + "/schema");
    options.put("cloudFiles.cleanSource", "MOVE");
    options.put("cloudFiles.cleanSource.moveDestination", root + "/done");
    options.put("cloudFiles.cleanSource.retentionDuration", "0 seconds");
    options.put("cloudFiles.cleanSource.waitForCompletion", "true");
    return new StreamingJob(
        StreamFactory.of(root + "/in", options),
        "json",
        directory.resolve("table").toString(),
        root + "/checkpoint");
  }

  private DriverLauncher createLauncher(String spark, String connector) {
    DriverLauncher launcher = new DriverLauncher(SparkRelease.findLatestPatch(spark), directory);
    proxy
        .getS3aSettings()
        .forEach((key, value) -> launcher.withSetting("spark.hadoop." + key, value));
    return launcher.withJars(List.of(Path.of(ServerProcess.getToolPath(connector), "*")));
  }
}
