package dev.longshore.e2e.cloud;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The failure and mode-switch tests that notification mode must pass on every cloud. */
public abstract class NotificationContract {
  protected static final String USE_NOTIFICATIONS = "cloudFiles.useNotifications";

  protected @TempDir Path tempDirectory;
  private final AtomicInteger uploadedCount = new AtomicInteger();

  /** Returns the source directory, which is unique to each test. */
  protected abstract String getSourcePath();

  protected abstract Map<String, String> getHadoopSettings();

  /** Returns the provisioning options, except {@code cloudFiles.useNotifications}. */
  protected abstract Map<String, String> getOptions();

  /** Uploads a file under the source directory and publishes any matching event. */
  protected abstract void uploadFile(String name, String content) throws Exception;

  /** Deletes {@code messages} pending messages from the queue named in the resource record. */
  protected abstract void expireMessages(String queue, int messages) throws Exception;

  /** Moves {@code messages} pending messages to a dead-letter queue, if the cloud has one. */
  protected void deadLetterMessages(String queue, int messages) throws Exception {
    expireMessages(queue, messages);
  }

  /** Variables for a driver in another JVM. */
  protected Map<String, String> getEnvironment() {
    return Map.of();
  }

  @AfterAll
  static void stopSpark() {
    TestStream.startSpark().stop();
  }

  @Test
  void outageWithLostMessagesIngestsEachFileOnce() throws Exception {
    TestStream stream = createNotificationStream();
    uploadFiles(3);
    Process driver = stream.startDriverProcess(getHadoopSettings(), getEnvironment());
    try {
      SparkSession spark = createSession();
      Callable<Boolean> hasCaughtUp =
          () -> {
            assertThat(driver.isAlive()).as("%s", Files.readString(stream.getLogFile())).isTrue();
            return stream.readIds(spark).size() >= uploadedCount.get();
          };
      awaitWithTimeout().until(hasCaughtUp);
      uploadFiles(3);
      awaitWithTimeout().until(hasCaughtUp);
      uploadFiles(3);
    } finally {
      driver.destroyForcibly().waitFor();
    }

    uploadFiles(30);
    expireMessages(stream.readQueueName(), 8);
    deadLetterMessages(stream.readQueueName(), 8);
    stream.runAvailableNow(createSession());

    assertEachFileOnce(stream);
    assertThat(stream.readStateColumn(createSession(), "discovery_mode"))
        .contains("NOTIFICATION", "BACKFILL");
  }

  @Test
  void switchingModesDuringUploadsIngestsEachFileOnce() throws Exception {
    TestStream notificationStream = createNotificationStream();
    TestStream listingStream = notificationStream.withOption(USE_NOTIFICATIONS, "false");
    uploadFiles(3);
    ScheduledExecutorService producer = Executors.newSingleThreadScheduledExecutor();
    Future<?> uploadTask =
        producer.scheduleWithFixedDelay(() -> uploadFiles(1), 0, 200, TimeUnit.MILLISECONDS);
    try {
      runUntilDiscoveredBy(listingStream, "LISTING");
      runUntilDiscoveredBy(notificationStream, "NOTIFICATION");
      runUntilDiscoveredBy(listingStream, "LISTING");
      assertThat(uploadTask).as("the producer").isNotDone();
    } finally {
      producer.shutdown();
      assertThat(producer.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
    }

    // The queue still holds the events for the files that the last listing run discovered.
    uploadFiles(3);
    notificationStream.runAvailableNow(createSession());
    assertEachFileOnce(notificationStream);
  }

  /**
   * Runs until all earlier files are in the table and a later one has discovery mode {@code mode}.
   */
  private void runUntilDiscoveredBy(TestStream stream, String mode) throws Exception {
    SparkSession spark = createSession();
    List<Integer> earlier = IntStream.rangeClosed(0, uploadedCount.get()).boxed().toList();
    String laterMode =
        "if(int(regexp_extract(path, '([0-9]+)[.]json')) > %d, discovery_mode, '')"
            .formatted(uploadedCount.get());
    StreamingQuery query = stream.startQuery(spark, Trigger.ProcessingTime(0));
    try {
      awaitWithTimeout()
          .until(() ->
              query.awaitTermination(1)
                  || (stream.readIds(spark).containsAll(earlier)
                      && stream.readStateColumn(spark, laterMode).contains(mode)));
    } finally {
      query.stop();
    }
  }

  protected final SparkSession createSession() {
    return TestStream.createSession(getHadoopSettings());
  }

  protected final TestStream createNotificationStream() {
    return new TestStream(
            getSourcePath(),
            tempDirectory.resolve("checkpoint").toString(),
            tempDirectory.toString(),
            getOptions())
        .withOption(USE_NOTIFICATIONS, "true");
  }

  /** Uploads {@code files} files, each with one row and the next id. */
  protected final void uploadFiles(int files) {
    for (int i = 0; i < files; i++) {
      int id = uploadedCount.get();
      try {
        uploadFile("part %d/a+%d.json".formatted(id % 3, id), "{\"id\":" + id + "}\n");
      } catch (Exception e) {
        throw new IllegalStateException("Cannot upload file " + id, e);
      }
      uploadedCount.incrementAndGet();
    }
  }

  /** Uploads a hidden file, because AvailableNow fails on a prefix without any object. */
  protected final void createSourceDirectory() throws Exception {
    uploadFile(".keep", "");
  }

  protected final void assertEachFileOnce(TestStream stream) {
    assertThat(stream.readIds(createSession()))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, uploadedCount.get()).boxed().toList());
  }

  protected static ConditionFactory awaitWithTimeout() {
    return await()
        .atMost(Duration.ofMinutes(5))
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(500));
  }
}
