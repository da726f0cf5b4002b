package dev.longshore.e2e.cloud;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.store.Keys;
import dev.longshore.spark.CloudFilesResourceManager;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** Additional tests for Azure and Google Cloud. AWS has its own equivalents. */
abstract class ResourceManagerContract extends NotificationContract {
  abstract CloudFilesResourceManager.Builder<?> createManagerBuilder();

  /** The option that names an existing queue. */
  abstract String getQueueOptionKey();

  abstract boolean queueExists(String queue);

  /** Every file's key in the source's bucket or container. */
  abstract Collection<String> listKeys();

  private CloudFilesResourceManager.Builder<?> configureManager() {
    SparkSession.setActiveSession(createSession());
    CloudFilesResourceManager.Builder<?> builder = createManagerBuilder();
    getOptions().forEach(builder::option);
    return builder;
  }

  private static List<String> getQueueNames(Dataset<Row> resources) {
    return resources.collectAsList().stream().map(row -> row.<String>getAs("queue")).toList();
  }

  @Test
  void managedQueueDeliversEventsUntilTearDown() throws Exception {
    createSourceDirectory();
    String suffix = UUID.randomUUID().toString();
    String queue =
        configureManager()
            .option("path", getSourcePath())
            .create()
            .setUpNotificationServices(suffix);
    TestStream stream = createNotificationStream().withOption(getQueueOptionKey(), queue);
    stream.runAvailableNow(createSession());
    uploadFiles(3);
    stream.runAvailableNow(createSession());
    assertEachFileOnce(stream);
    assertThat(stream.readStateColumn(createSession(), "discovery_mode"))
        .containsOnly("NOTIFICATION");

    CloudFilesResourceManager withoutPath = configureManager().create();
    assertThat(getQueueNames(withoutPath.listNotificationServices())).contains(queue);
    assertThat(getQueueNames(withoutPath.tearDownNotificationServices(suffix)))
        .containsExactly(queue);
    assertThat(queueExists(queue)).isFalse();
    assertThatThrownBy(() -> stream.runAvailableNow(createSession()))
        .hasMessageContaining(Keys.getName(queue));
  }

  @Test
  void cleanupMovesFilesAndTearDownDeletesQueue() throws Exception {
    TestStream stream =
        createNotificationStream()
            .withOption("cloudFiles.cleanSource", "MOVE")
            .withOption("cloudFiles.cleanSource.retentionDuration", "0 seconds")
            .withOption(
                "cloudFiles.cleanSource.moveDestination",
                getSourcePath().replace("/in/", "/done/"));
    uploadFiles(2);
    awaitWithTimeout()
        .untilAsserted(() -> {
          stream.runAvailableNow(createSession());
          assertThat(listKeys())
              .containsExactlyInAnyOrder("done/part 0/a+0.json", "done/part 1/a+1.json");
        });
    assertEachFileOnce(stream);

    Dataset<Row> removed =
        createSession()
            .read()
            .format("cloudFiles")
            .options(getOptions())
            .option("cloudFiles.teardown", "true")
            .load(getSourcePath());
    assertThat(getQueueNames(removed)).containsExactly(stream.readQueueName());
    assertThat(queueExists(stream.readQueueName())).isFalse();
  }

  @Test
  void parquetWrittenByHadoopsConnectorIsRead() {
    SparkSession spark = createSession();
    spark.range(0, 100, 1, 2).write().parquet(getSourcePath());
    Dataset<Row> rows =
        spark
            .read()
            .format("cloudFiles")
            .option("cloudFiles.format", "parquet")
            .load(getSourcePath());
    assertThat(rows.select("id").collectAsList())
        .map(row -> row.getLong(0))
        .containsExactlyInAnyOrderElementsOf(LongStream.range(0, 100).boxed().toList());
  }
}
