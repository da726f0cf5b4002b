package dev.longshore.gcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.notify.Provisioner.Resources;
import dev.longshore.core.store.Location;
import dev.longshore.gcp.testing.FakeAccessControl;
import dev.longshore.gcp.testing.FakeBucket;
import dev.longshore.gcp.testing.FakeGoogleCloud;
import dev.longshore.gcp.testing.FakePubSub;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GcpProvisionerTest {
  private static final String STREAM = UUID.randomUUID().toString();

  @RegisterExtension final GcpFixture fixture = new GcpFixture();
  private final FakeBucket bucket = fixture.google.createBucket();
  private final FakePubSub pubsub = fixture.google.getPubSub();
  private final FakeAccessControl accessControl = fixture.google.getAccessControl();

  private Provisioner createProvisioner(String directory) {
    return fixture.createProvisioner(bucket.toLocation(directory), Map.of());
  }

  private Provisioner createProvisionerWithOptions(Map<String, String> options) {
    return fixture.createProvisioner(bucket.toLocation("in/"), options);
  }

  private void assertOneEventIsDelivered(Resources resources) {
    bucket.putObject("in/" + UUID.randomUUID(), "1");
    bucket.putObject("input/other", "1");
    assertThat(pubsub.getSubscription(resources.queue()).countMessages()).isOne();
  }

  @Test
  void setUpDisablesExpirationAndSetsLabels() throws IOException {
    Resources resources =
        createProvisionerWithOptions(Map.of("cloudFiles.resourceTag.Team", "data"))
            .setUpResources(STREAM)
            .resources();
    JsonNode subscription = pubsub.getResources().get(resources.queue());
    assertThat(subscription.path("expirationPolicy")).hasToString("{}");
    assertThat(subscription.at("/labels/team").asText()).isEqualTo("data");
    assertThat(resources.queue())
        .startsWith("projects/harbour/subscriptions/databricks-auto-loader-");
    assertOneEventIsDelivered(resources);
  }

  @Test
  void setUpGrantsServiceAgentOfBucketInAnotherProject() throws IOException {
    bucket.setProjectNumber("2");

    assertOneEventIsDelivered(createProvisioner("in/").setUpResources(STREAM).resources());
  }

  @Test
  void secondSetUpOnlyReads() throws IOException {
    assertThat(createProvisioner("in/").setUpResources(STREAM).hasChanges()).isTrue();
    accessControl.getUsedPermissions().clear();
    assertThat(createProvisioner("in/").setUpResources(STREAM).hasChanges()).isFalse();
    assertThat(accessControl.getUsedPermissions())
        .allMatch(permission -> permission.matches(".*\\.get\\w*"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "storage.buckets.get",
        "pubsub.topics.create",
        "pubsub.topics.setIamPolicy",
        "pubsub.subscriptions.create",
        "storage.buckets.update"
      })
  void deniedRequestIsReportedAndSetUpCanBeRepeated(String permission) throws IOException {
    accessControl.getDeniedPermissions().add(permission);
    assertThatThrownBy(() -> createProvisioner("in/").setUpResources(STREAM))
        .hasMessageContainingAll("CF_PERMISSION_DENIED", "Grant " + permission);
    accessControl.getDeniedPermissions().clear();
    assertOneEventIsDelivered(createProvisioner("in/").setUpResources(STREAM).resources());
  }

  @ParameterizedTest
  @ValueSource(strings = {"topic", "subscription", "notification"})
  void setUpRepairsDeletedResource(String resourceType) throws IOException {
    Resources resources = createProvisioner("in/").setUpResources(STREAM).resources();
    switch (resourceType) {
      case "topic" -> pubsub.deleteResource(resources.details().get("topic"));
      case "subscription" -> pubsub.deleteResource(resources.queue());
      default -> bucket.getNotifications().clear();
    }
    assertThat(createProvisioner("in/").listResources()).containsExactly(resources);
    assertThat(createProvisioner("in/").setUpResources(STREAM).hasChanges()).isTrue();
    assertOneEventIsDelivered(resources);
  }

  @Test
  void tearDownRemovesOnlyThatStreamsResources() throws IOException {
    String foreignSubscription = pubsub.subscribeToBucket(bucket, "in/", "NONE");
    Resources first =
        createProvisioner("in/한글 Folder/" + "deep/".repeat(40)).setUpResources(STREAM).resources();
    Resources second = createProvisioner("in/b/").setUpResources("Second_stream").resources();
    Resources outside = createProvisioner("input/").setUpResources(STREAM).resources();
    assertThat(createProvisioner("in/").listResources()).containsExactlyInAnyOrder(first, second);
    assertThat(createProvisioner("in/").tearDownResources(STREAM)).containsExactly(first);
    assertThat(createProvisioner("in/").tearDownResources(STREAM)).isEmpty();
    assertThat(fixture.createProvisioner(new Location("gs", "", ""), Map.of()).listResources())
        .containsExactlyInAnyOrder(second, outside);
    assertThat(pubsub.getResources()).hasSize(6).containsKey(foreignSubscription);
    assertThat(bucket.getNotifications()).hasSize(3);
  }

  @Test
  void notificationLimitFailsBeforeAnyWrite() {
    IntStream.range(0, 10).forEach(i -> bucket.addNotification("other", i + "/", "NONE"));
    assertThatThrownBy(() -> createProvisioner("in/").setUpResources(STREAM))
        .hasMessageContainingAll("CF_NOTIFICATION_LIMIT", "cloudFiles.subscription");
    assertThat(pubsub.getResources()).isEmpty();
  }

  @Test
  void missingNotificationOfConfiguredSubscriptionIsDetected() throws IOException {
    pubsub.subscribeToBucket(bucket, "in/", "NONE");
    assertThat(createProvisioner("in/a/").isPublishing()).isTrue();
    assertThat(createProvisioner("other/").isPublishing()).isFalse();
    accessControl.getDeniedPermissions().add("storage.buckets.get");
    assertThat(createProvisioner("other/").isPublishing()).isTrue();
  }

  @Test
  void serviceAccountOptionsTakePrecedence() throws IOException {
    fixture.hadoop.set("fs.gs.auth.type", "UNAUTHENTICATED");
    Provisioner provisioner =
        createProvisionerWithOptions(
            Map.of(
                "cloudFiles.projectId", FakeGoogleCloud.PROJECT,
                "cloudFiles.clientEmail", FakeGoogleCloud.EMAIL,
                "cloudFiles.privateKey", FakeGoogleCloud.getPrivateKey().replace("\n", "\\n")));
    assertOneEventIsDelivered(provisioner.setUpResources(STREAM).resources());
  }

  @Test
  void invalidOptionsAreReportedWithoutSecrets() {
    assertThatThrownBy(() ->
            createProvisionerWithOptions(Map.of("cloudFiles.privateKey", "hush")).listResources())
        .hasMessageContainingAll("CF_GCP_AUTHENTICATION", "cloudFiles.clientEmail");
    assertThatThrownBy(() ->
            createProvisionerWithOptions(
                    Map.of("cloudFiles.privateKey", "hush", "cloudFiles.clientEmail", "a"))
                .listResources())
        .hasMessageContaining("PKCS#8")
        .hasMessageNotContaining("hush");
    assertThatThrownBy(() ->
            createProvisionerWithOptions(Map.of("cloudFiles.resourceTag.team", "A B"))
                .setUpResources(STREAM))
        .hasMessageContaining("CF_INVALID_GCP_RESOURCE_TAG_VALUE");
    assertThatThrownBy(
            () -> createProvisionerWithOptions(Map.of()).openQueue("projects/p/topics/t"))
        .hasMessageContaining("projects/PROJECT/subscriptions/NAME");
  }
}
