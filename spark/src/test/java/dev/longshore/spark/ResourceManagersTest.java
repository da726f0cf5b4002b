package dev.longshore.spark;

import static dev.longshore.format.TestRows.assertRows;
import static dev.longshore.spark.TestSpark.getSession;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.core.testing.InMemoryObjectStore;
import dev.longshore.spark.source.InMemoryCloudProvider;
import dev.longshore.spark.source.SourceFixture;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ResourceManagersTest extends SourceFixture {
  private final InMemoryObjectStore bucket = InMemoryCloudProvider.newBucket();

  private CloudFilesResourceManager createManager(String directory) {
    return CloudFilesAWSResourceManager.newManager()
        .option("path", bucket.getRoot() + directory)
        .create();
  }

  static Stream<CloudFilesResourceManager.Builder<?>> builders() {
    return Stream.of(
        CloudFilesAWSResourceManager.newManager(),
        CloudFilesAzureResourceManager.newManager(),
        CloudFilesGCPResourceManager.newManager());
  }

  @ParameterizedTest
  @MethodSource("builders")
  void setsUpListsAndTearsDown(CloudFilesResourceManager.Builder<?> builder) {
    CloudFilesResourceManager manager =
        builder.option("path", bucket.getRoot() + "in/day=*").create();
    assertThat(manager.setUpNotificationServices("orders")).isEqualTo("queue-orders");
    assertRows(
        manager.listNotificationServices().select("streamId", "path", "topicArn"),
        "orders|" + bucket.getRoot() + "in/|topic-orders");
    assertRows(manager.tearDownNotificationServices("orders").select("queue"), "queue-orders");
    assertRows(manager.listNotificationServices());
  }

  @Test
  void awsRequiresPathOnlyForSetUp() {
    String id = UUID.randomUUID().toString();
    createManager("in").setUpNotificationServices(id);
    CloudFilesResourceManager regionManager = CloudFilesAWSResourceManager.newManager().create();
    assertRows(regionManager.tearDownNotificationServices(id).select("streamId"), id);
    assertFailsWith(
        () -> regionManager.setUpNotificationServices(id), "CF_SOURCE_DIRECTORY_PATH_REQUIRED");
  }

  @Test
  void teardownDeletesAndReturnsOnlyThisDirectoryResources() {
    createManager("in").setUpNotificationServices("own");
    createManager("in/below").setUpNotificationServices("below");
    createManager("inbox").setUpNotificationServices("beside");
    assertRows(
        getSession()
            .read()
            .format("cloudFiles")
            .option("cloudFiles.teardown", true)
            .load(bucket.getRoot() + "in")
            .select("streamId"),
        "own");
    assertRows(createManager("").listNotificationServices().select("streamId"), "below", "beside");
  }

  @Test
  void plainBatchReadProvisionsNothing() {
    bucket.putFile("in/a.json", toJsonLines(1));
    assertRows(
        getSession()
            .read()
            .format("cloudFiles")
            .option("cloudFiles.format", "json")
            .option("cloudFiles.useNotifications", true)
            .load(bucket.getRoot() + "in"),
        "1|null");
    assertRows(createManager("").listNotificationServices());
  }

  @Test
  void invalidArgumentsAreRejected() {
    assertFailsWith(
        () -> createManager("in").setUpNotificationServices(" "), "CF_RESOURCE_SUFFIX_EMPTY");
    assertFailsWith(
        () ->
            CloudFilesGCPResourceManager.newManager()
                .option("path", sourceDirectory.toString())
                .create()
                .listNotificationServices(),
        "CF_EVENT_NOTIFICATION_NOT_SUPPORTED");
  }
}
