package dev.longshore.azure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.longshore.azure.testing.Azurite;
import dev.longshore.azure.testing.AzuriteQueue;
import dev.longshore.azure.testing.FakeEventGrid;
import dev.longshore.azure.testing.StorageEvent;
import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.notify.Provisioner.Resources;
import dev.longshore.core.store.Location;
import dev.longshore.core.testing.LoopbackHttpServer;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AzureProvisionerTest {
  private final String streamId = UUID.randomUUID().toString();
  private final AzureFixture fixture = AzureFixture.createForHttp();
  @AutoClose private final FakeEventGrid eventGrid = new FakeEventGrid(fixture.azurite);
  private final Map<String, String> options = new HashMap<>(eventGrid.getOptions());

  private Provisioner createProvisioner(String directory) {
    return fixture.createProvisioner(fixture.container.toLocation(directory), options);
  }

  private AzuriteQueue getQueue(Resources resources) {
    return fixture.azurite.getQueue(resources.queue());
  }

  private void assertOneEventIsDelivered(Resources resources) {
    for (String key : List.of("in/a", "other/a", "IN/other")) {
      eventGrid.uploadBlob(fixture.container, key, "1");
    }
    assertThat(getQueue(resources).countMessages()).isOne();
  }

  @Test
  void setUpSetsUnlimitedTtlAndTags() throws IOException {
    options.put("cloudFiles.resourceTag.cost-centre", "data");
    Resources resources = createProvisioner("in/").setUpResources(streamId).resources();
    assertThat(resources.queue()).startsWith("databricks-auto-loader-");
    assertThat(getQueue(resources).findMetadata("cost_centre")).contains("data");
    assertThat(
            eventGrid
                .getSubscriptions()
                .get(resources.queue())
                .findValue("queueMessageTimeToLiveInSeconds")
                .asInt())
        .isEqualTo(-1);
    assertOneEventIsDelivered(resources);
  }

  @Test
  void renamesAreSubscribedToAndDeletesAreNot() throws IOException {
    Resources resources = createProvisioner("in/").setUpResources(streamId).resources();
    eventGrid.publishEvent(StorageEvent.ofRename(fixture.container.getName(), "in/a"));
    eventGrid.publishEvent(StorageEvent.ofRename(fixture.container.getName(), "in/b/"));
    eventGrid.publishEvent(StorageEvent.ofDeletion(fixture.container.getName(), "in/a"));
    assertThat(getQueue(resources).countMessages()).isEqualTo(2);
  }

  @Test
  void secondSetUpOnlyReadsWithTheSameToken() throws IOException {
    Provisioner provisioner = createProvisioner("in/");
    assertThat(provisioner.setUpResources(streamId).hasChanges()).isTrue();
    eventGrid.getRequestMethods().clear();
    assertThat(provisioner.setUpResources(streamId).hasChanges()).isFalse();
    assertThat(eventGrid.getRequestMethods()).containsExactly("GET");
    assertThat(eventGrid.getTokenService().getIssuedTokenCount()).isOne();
  }

  @ParameterizedTest
  @ValueSource(strings = {"queue", "subscription", "filter"})
  void setUpRepairsDeletedResource(String resourceType) throws IOException {
    Resources resources = createProvisioner("in/").setUpResources(streamId).resources();
    switch (resourceType) {
      case "queue" -> getQueue(resources).deleteQueue();
      case "subscription" -> eventGrid.getSubscriptions().clear();
      default -> eventGrid.getSubscriptions().get(resources.queue()).remove("filter");
    }
    assertThat(createProvisioner("in/").listResources())
        .extracting(Resources::queue)
        .containsExactly(resources.queue());
    assertThat(createProvisioner("in/").setUpResources(streamId).hasChanges()).isTrue();
    assertOneEventIsDelivered(resources);
  }

  @Test
  void deniedWriteIsReportedAndSetUpCanBeRepeated() throws IOException {
    eventGrid.getDeniedMethods().add("PUT");
    assertThatThrownBy(() -> createProvisioner("in/").setUpResources(streamId))
        .hasMessageContainingAll("CF_EVENT_GRID_AUTH_ERROR", "eventSubscriptions/write");
    eventGrid.getDeniedMethods().clear();
    assertOneEventIsDelivered(createProvisioner("in/").setUpResources(streamId).resources());
  }

  @Test
  void deniedDestinationAccessReportsRoleAndDeletesNewQueue() throws IOException {
    eventGrid.setAccountWritable(false);

    assertThatThrownBy(() -> createProvisioner("in/").setUpResources(streamId))
        .hasMessageContainingAll(
            "CF_EVENT_GRID_AUTH_ERROR", "LinkedAuthorizationFailed", "Storage Account Contributor");
    assertThat(createProvisioner("in/").listResources()).isEmpty();
  }

  @Test
  void failedRepairKeepsExistingQueueAndItsMessages() throws IOException {
    Resources resources = createProvisioner("in/").setUpResources(streamId).resources();
    assertOneEventIsDelivered(resources);
    eventGrid.getSubscriptions().clear();
    eventGrid.setAccountWritable(false);

    assertThatThrownBy(() -> createProvisioner("in/").setUpResources(streamId))
        .hasMessageContaining("CF_EVENT_GRID_AUTH_ERROR");
    assertThat(getQueue(resources).countMessages()).isOne();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"networkAcls\":{\"defaultAction\":\"Deny\"}}",
        "{\"publicNetworkAccess\":\"Disabled\"}"
      })
  void accountWithFirewallFailsBeforeAnyWrite(String properties) throws IOException {
    eventGrid
        .getAccountProperties()
        .setAll((ObjectNode) LoopbackHttpServer.JSON.readTree(properties));

    assertThatThrownBy(() -> createProvisioner("in/").setUpResources(streamId))
        .hasMessageContainingAll(
            "managed identity", "Storage Queue Data Message Sender", "cloudFiles.queueName");
    assertThat(createProvisioner("in/").listResources()).isEmpty();
  }

  @Test
  void renameToSourceDirectoryIsDelivered() throws IOException {
    Resources resources = createProvisioner("in/").setUpResources(streamId).resources();

    eventGrid.publishEvent(StorageEvent.ofRename(fixture.container.getName(), "in/"));

    assertThat(getQueue(resources).countMessages()).isOne();
  }

  @Test
  void subscriptionWithoutQueueIsListedWithItsDirectory() throws IOException {
    Resources resources = createProvisioner("in/").setUpResources(streamId).resources();
    getQueue(resources).deleteQueue();

    assertThat(createProvisioner("in/").listResources())
        .singleElement()
        .matches(found -> found.path().endsWith("/in/"));
  }

  @Test
  void tearDownRemovesOnlyThatStreamsResources() throws IOException {
    AzuriteQueue foreignQueue = fixture.azurite.getQueue("own-" + streamId).createQueue();
    eventGrid.getSubscriptions().put("own", LoopbackHttpServer.JSON.createObjectNode());
    Resources first = createProvisioner("in/한글 Folder/").setUpResources(streamId).resources();
    Resources second = createProvisioner("in/b/").setUpResources("Second_stream").resources();
    Resources outside = createProvisioner("input/").setUpResources(streamId).resources();
    assertThat(createProvisioner("in/").listResources()).containsExactlyInAnyOrder(first, second);

    assertThat(createProvisioner("in/").tearDownResources(streamId)).containsExactly(first);
    assertThat(createProvisioner("in/").tearDownResources(streamId)).isEmpty();
    assertThat(fixture.createProvisioner(new Location("abfss", "", ""), options).listResources())
        .contains(second, outside)
        .doesNotContain(first);
    assertThat(eventGrid.getSubscriptions())
        .containsOnlyKeys("own", second.queue(), outside.queue());
    assertThat(getQueue(first).exists()).isFalse();
    assertThat(foreignQueue.exists()).isTrue();
  }

  @Test
  void subscriptionQuotaErrorIsReported() {
    IntStream.range(0, 500)
        .forEach(i ->
            eventGrid
                .getSubscriptions()
                .put("own-" + i, LoopbackHttpServer.JSON.createObjectNode()));
    assertThatThrownBy(() -> createProvisioner("in/").setUpResources(streamId))
        .hasMessageContainingAll("CF_EVENT_GRID_CREATION_FAILED", "QuotaExceeded");
  }

  @ParameterizedTest
  @CsvSource({
    "clientSecret, CF_INVALID_CREDENTIALS",
    "connectionString, CF_INVALID_CREDENTIALS",
    "resourceGroup, CF_EVENT_GRID_NOT_FOUND_ERROR"
  })
  void invalidOptionIsReportedWithoutItsValue(String option, String errorClass) {
    options.put("cloudFiles." + option, "mistyped");
    assertThatThrownBy(() -> createProvisioner("in/").setUpResources(streamId))
        .hasMessageContainingAll(errorClass, "cloudFiles." + option)
        .satisfies(
            e -> assertThat(Throwables.getStackTrace(e)).doesNotContain("mistyped", Azurite.KEY));
  }

  @Test
  void allMissingOptionsAreReported() {
    options.keySet().removeAll(List.of("cloudFiles.tenantId", "cloudFiles.resourceGroup"));
    assertThatThrownBy(() -> createProvisioner("in/").setUpResources(streamId))
        .hasMessageContainingAll(
            "cloudFiles.tenantId", "cloudFiles.resourceGroup", "cloudFiles.queueName");
  }

  @Test
  void queueUrlAsNameIsRejectedWithoutItsValue() {
    assertThatThrownBy(
            () -> createProvisioner("in/").openQueue("https://harbour.queue.core.test/q?sig=hush"))
        .hasMessageContaining("bare name")
        .hasMessageNotContaining("hush");
  }
}
