package dev.longshore.e2e.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.gcp.testing.FakeBucket;
import dev.longshore.gcp.testing.FakeGoogleCloud;
import dev.longshore.hadoop.FileSystems;
import dev.longshore.spark.CloudFilesGCPResourceManager;
import dev.longshore.spark.CloudFilesResourceManager;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GoogleIT extends ResourceManagerContract {
  @AutoClose private final FakeGoogleCloud google = new FakeGoogleCloud();
  private final FakeBucket bucket = google.createBucket();
  private Map<String, String> hadoop;

  @BeforeEach
  void configureHadoop() throws IOException {
    google
        .getFallbackSettings()
        .forEach(TestStream.startSpark().sparkContext().hadoopConfiguration()::set);
    // As bin/longshore does for its session.
    FileSystems.addS3Schemes(TestStream.startSpark().sparkContext().hadoopConfiguration());
    hadoop = google.createHadoopSettings(tempDirectory);
  }

  @Override
  protected String getSourcePath() {
    return bucket.toLocation("in/").toString();
  }

  @Override
  protected Map<String, String> getHadoopSettings() {
    return hadoop;
  }

  @Override
  protected Map<String, String> getOptions() {
    return Map.of("cloudFiles.pubsubEndpoint", google.getUrl());
  }

  @Override
  protected void uploadFile(String name, String content) {
    bucket.putObject("in/" + name, content);
  }

  /** A long outage also expires every lease. */
  @Override
  protected void expireMessages(String queue, int messages) {
    google.getPubSub().getSubscription(queue).dropMessages(messages);
    google.getPubSub().getSubscription(queue).expireLeases();
  }

  @Override
  CloudFilesResourceManager.Builder<?> createManagerBuilder() {
    return CloudFilesGCPResourceManager.newManager();
  }

  @Override
  String getQueueOptionKey() {
    return "cloudFiles.subscription";
  }

  @Override
  boolean queueExists(String queue) {
    return google.getPubSub().getResources().containsKey(queue);
  }

  @Override
  Collection<String> listKeys() {
    return bucket.listKeys();
  }

  @Test
  void availableNowWaitsForSlowPullResponses() throws Exception {
    TestStream stream = createNotificationStream();
    createSourceDirectory();
    stream.runAvailableNow(createSession());
    // Longer than three of the stream's one-second polls.
    google
        .getPubSub()
        .getSubscription(stream.readQueueName())
        .setResponseDelay(Duration.ofSeconds(4));
    uploadFiles(2);

    stream.runAvailableNow(createSession());

    assertEachFileOnce(stream);
    assertThat(stream.readStateColumn(createSession(), "discovery_mode"))
        .containsOnly("NOTIFICATION");
  }

  @Test
  void metadataUpdateThroughConnectorIsNotAnOverwrite() throws Exception {
    SparkSession spark = createSession();
    spark.conf().set("fs.gs.longshore.sdk.enabled", "false");
    TestStream stream =
        createNotificationStream()
            .withOption(USE_NOTIFICATIONS, "false")
            .withOption("cloudFiles.allowOverwrites", "true")
            .withOption("cloudFiles.settleTime", "0 seconds");
    bucket.putObject("in/a.json", "{\"id\":1}");
    bucket.putObject("in/day=1/b c.json", "{\"id\":2}");
    stream.runAvailableNow(spark);

    bucket.updateMetadata("in/a.json");
    bucket.putObject("in/day=1/b c.json", "{\"id\":3}");
    stream.runAvailableNow(spark);
    assertThat(stream.readIds(spark)).containsExactlyInAnyOrder(1, 2, 3);

    // The direct store reports the same versions.
    stream.runAvailableNow(createSession());
    assertThat(stream.readIds(spark)).containsExactlyInAnyOrder(1, 2, 3);
  }

  @Test
  void objectWithGzipContentEncodingIsDecompressed() throws Exception {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (GZIPOutputStream gzip = new GZIPOutputStream(compressed)) {
      gzip.write("{\"id\":7}".getBytes(UTF_8));
    }
    bucket.putObject("in/a.json", compressed.toByteArray(), "gzip");
    TestStream stream = createNotificationStream().withOption(USE_NOTIFICATIONS, "false");

    stream.runAvailableNow(createSession());

    assertThat(stream.readIds(createSession())).containsExactly(7);
  }
}
