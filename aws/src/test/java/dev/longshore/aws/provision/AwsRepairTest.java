package dev.longshore.aws.provision;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.aws.testing.Moto;
import dev.longshore.aws.testing.ProxyResponse;
import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.notify.Provisioner.Resources;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AwsRepairTest extends AwsProvisionerFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {"queue", "queue policy", "topic", "topic policy", "subscription", "bucket"})
  void setUpRepairsMissingSnsResource(String resourceType) throws IOException {
    assertSetUpRepairs(createProvisioner(DIRECTORY), resourceType);
  }

  @ParameterizedTest
  @ValueSource(strings = {"queue", "queue policy", "rule", "target", "bucket"})
  void setUpRepairsMissingEventBridgeResource(String resourceType) throws IOException {
    assertSetUpRepairs(createProvisioner(DIRECTORY, EVENT_BRIDGE), resourceType);
  }

  private void assertSetUpRepairs(Provisioner provisioner, String resourceType) throws IOException {
    Resources resources = provisioner.setUpResources(streamId).resources();
    breakResource(resources, resourceType);
    assertThat(provisioner.setUpResources(streamId).hasChanges()).isTrue();
    assertEventIsDelivered(provisioner, resources, DIRECTORY);

    PROXY.reset();
    assertThat(provisioner.setUpResources(streamId).hasChanges()).isFalse();
    assertThat(getWriteRequests()).isEmpty();
  }

  private void breakResource(Resources resources, String resourceType) {
    String topic = resources.details().get("topicArn");
    switch (resourceType) {
      case "queue" -> Moto.SQS.deleteQueue(request -> request.queueUrl(resources.queue()));
      case "queue policy" -> Moto.setQueueAttribute(resources.queue(), "Policy", "");
      case "topic" -> Moto.SNS.deleteTopic(request -> request.topicArn(topic));
      case "topic policy" ->
          Moto.SNS.setTopicAttributes(request ->
              request.topicArn(topic).attributeName("Policy").attributeValue("{\"Statement\":[]}"));
      case "subscription" ->
          Moto.SNS.unsubscribe(
              request -> request.subscriptionArn(resources.details().get("subscriptionArn")));
      case "rule" -> Moto.EVENTS.disableRule(request -> request.name(resourceName));
      case "target" ->
          Moto.EVENTS.removeTargets(request -> request.rule(resourceName).ids("longshore"));
      default -> setRules(rules -> {});
    }
  }

  @Test
  void repeatedSetUpSendsOnlyReadRequests() throws IOException {
    Provisioner provisioner = createProvisioner(DIRECTORY);
    provisioner.setUpResources(streamId);
    PROXY.reset();
    // Unlike AWS, moto always reports 0 confirmed subscriptions.
    PROXY.addInterceptor(
        "GetTopicAttributes",
        1,
        (proxyRequest, next) -> {
          ProxyResponse response = next.sendRequest(proxyRequest);
          return response.withText(
              response
                  .getBodyText()
                  .replaceFirst("(SubscriptionsConfirmed</key>\\s*<value>)0", "$11"));
        });
    assertThat(provisioner.setUpResources(streamId).hasChanges()).isFalse();
    assertThat(PROXY.getRequests())
        .hasSize(4)
        .allMatch(proxyRequest -> proxyRequest.getOperation().startsWith("Get"));
  }

  @Test
  void changingDirectoryOrRouteRemovesOldResources() throws IOException {
    String queue = createProvisioner(DIRECTORY).setUpResources(streamId).resources().queue();
    String foreign =
        "{\"Sid\":\"Theirs\",\"Effect\":\"Deny\",\"Principal\":\"*\",\"Action\":\"sqs:PurgeQueue\"},";
    Moto.setQueueAttribute(
        queue,
        "Policy",
        Moto.getQueueAttribute(queue, "Policy")
            .replaceFirst("\"Statement\": ?\\[", "$0" + foreign));

    for (String route : List.of("", EVENT_BRIDGE, "")) {
      Provisioner provisioner = createProvisioner("in/", route);
      Provisioner.SetUpResult moved = provisioner.setUpResources(streamId);
      assertThat(moved.hasChanges()).isTrue();
      assertEventIsDelivered(provisioner, moved.resources(), "in/");
      assertThat(provisioner.listResources()).containsExactly(moved.resources());
    }
    assertThat(Moto.getQueueAttribute(queue, "Policy")).contains("Theirs");
    createProvisioner("in/").tearDownResources(streamId);
    assertNoResourcesRemain();
  }

  @Test
  void tearDownIgnoresOtherDirectoriesAndQueues() throws IOException {
    Resources resources = createProvisioner(DIRECTORY).setUpResources(streamId).resources();
    String foreign =
        Moto.SQS
            .createQueue(request -> request.queueName("databricks-auto-loader-" + bucket))
            .queueUrl();
    Provisioner other = createProvisioner("other/");
    PROXY.reset();

    assertThat(other.listResources()).isEmpty();
    assertThat(other.tearDownResources(streamId)).isEmpty();
    assertThat(other.tearDownResources(bucket)).isEmpty();
    assertThatThrownBy(() -> other.setUpResources(bucket))
        .hasMessageContainingAll("CF_RESOURCE_NAME_TAKEN", foreign);
    assertThat(getWriteRequests()).isEmpty();
    assertThat(createProvisioner("in/").listResources()).containsExactly(resources);
  }

  @Test
  void deniedTearDownReportsRemedy() throws IOException {
    Provisioner provisioner = createProvisioner(DIRECTORY);
    provisioner.setUpResources(streamId);
    PROXY.failRequests("DeleteTopic", 1, 403, "AuthorizationError");
    assertThatThrownBy(() -> provisioner.tearDownResources(streamId))
        .hasMessageContainingAll("tear down the stream " + streamId, "sns:DeleteTopic");
    assertThat(provisioner.tearDownResources(streamId)).hasSize(1);
    assertNoResourcesRemain();
  }

  @Test
  void tearDownRemovesRuleOfDeletedQueue() throws IOException {
    Provisioner provisioner = createProvisioner(DIRECTORY);
    breakResource(provisioner.setUpResources(streamId).resources(), "queue");
    assertThat(provisioner.listResources())
        .extracting(Resources::streamId)
        .containsExactly(streamId);
    assertThat(provisioner.tearDownResources(streamId)).hasSize(1);
    assertNoResourcesRemain();
  }

  @Test
  void accountListingFindsResourcesOfDeletedBucket() throws IOException {
    Resources resources = createProvisioner(DIRECTORY).setUpResources(streamId).resources();
    ADMIN.deleteBucket(request -> request.bucket(bucket));
    PROXY.failRequests("GetBucketNotification", 1, 404, "NoSuchBucket");
    Provisioner account = createProvisioner(new Location("s3", "", ""), Options.NONE);
    assertThat(account.listResources()).contains(resources);
    assertThat(account.tearDownResources(streamId)).containsExactly(resources);
    assertThat(account.listResources()).doesNotContain(resources);
  }

  @Test
  void missingRuleOfConfiguredQueueIsDetected() throws IOException {
    Resources resources = createProvisioner(DIRECTORY).setUpResources(streamId).resources();
    String queueOption = "cloudFiles.queueUrl=" + resources.queue();
    assertThat(createProvisioner(DIRECTORY, queueOption).isPublishing()).isTrue();
    breakResource(resources, "bucket");
    assertThat(createProvisioner(DIRECTORY, queueOption).isPublishing()).isFalse();
    PROXY.failRequests("GetBucketNotification", 1, 403, "AccessDenied");
    assertThat(createProvisioner(DIRECTORY, queueOption).isPublishing()).isTrue();
  }

  @Test
  void externallyFilledQueueRequiresRuleOnlyAfterHavingOne() throws IOException {
    Provisioner provisioner =
        createProvisioner(DIRECTORY, "cloudFiles.queueUrl=" + Moto.createQueue());
    assertThat(provisioner.isPublishing()).isTrue();
    setRules(
        rules -> rules.queueConfigurations(createForeignRule("r", "in/", "s3:ObjectCreated:*")));
    assertThat(provisioner.isPublishing()).isTrue();
    setRules(rules -> {});
    assertThat(provisioner.isPublishing()).isFalse();
  }
}
