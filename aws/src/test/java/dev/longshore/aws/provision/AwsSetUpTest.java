package dev.longshore.aws.provision;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.aws.IamPolicy;
import dev.longshore.aws.testing.IamPolicyEnforcer;
import dev.longshore.aws.testing.Moto;
import dev.longshore.aws.testing.ProxyResponse;
import dev.longshore.core.Futures;
import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.notify.Provisioner.Resources;
import dev.longshore.core.options.Options;
import dev.longshore.hadoop.HadoopFileStoreFactory;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.s3.model.QueueConfiguration;

class AwsSetUpTest extends AwsProvisionerFixture {
  @Test
  void lifecycleUsesExactlyTheMinimalPolicy() throws IOException {
    assertLifecycleUsesExactly(
        new IamPolicyEnforcer(IamPolicyEnforcer.createMinimalPolicy(bucket)),
        parseOptions("cloudFiles.region=us-east-1"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", EVENT_BRIDGE})
  void lifecycleUsesExactlyTheGeneratedPolicy(String route) throws IOException {
    Options options =
        parseOptions(
            route,
            "cloudFiles.useNotifications=true",
            "cloudFiles.resourceTag.Team=data",
            "cloudFiles.resourcePrefix=acme");
    IamPolicyEnforcer iam =
        new IamPolicyEnforcer(
            IamPolicy.generateMinimalPolicy(
                toLocation(DIRECTORY),
                options,
                new HadoopFileStoreFactory(hadoop, options),
                List.of()));
    assertLifecycleUsesExactly(
        iam,
        options,
        Stream.of("s3:GetObject", "s3:ListBucket", "sns:SetTopicAttributes")
            .limit(route.isEmpty() ? 3 : 2)
            .toArray(String[]::new));
  }

  private void assertLifecycleUsesExactly(
      IamPolicyEnforcer iam, Options options, String... unusedActions) throws IOException {
    PROXY.addInterceptor(iam);
    Provisioner provisioner = createProvisioner(toLocation(DIRECTORY), options);
    provisioner.checkConflicts();
    Resources resources = provisioner.setUpResources(streamId).resources();
    Moto.putObject(bucket, "elsewhere/a.json", "{}");
    assertEventIsDelivered(provisioner, resources, DIRECTORY);
    assertThat(provisioner.setUpResources(streamId))
        .isEqualTo(new Provisioner.SetUpResult(resources, false));
    assertThat(provisioner.openQueue(resources.queue()).getHealth().retention()).hasDays(14);
    assertThat(provisioner.listResources()).containsExactly(resources);
    assertThat(provisioner.tearDownResources(streamId)).containsExactly(resources);
    assertThat(provisioner.listResources()).isEmpty();

    assertThat(iam.getDeniedPermissions()).isEmpty();
    assertThat(iam.getUnusedActions()).containsExactlyInAnyOrder(unusedActions);
    assertNoResourcesRemain();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", EVENT_BRIDGE})
  void setUpResumesAfterCrashAtAnyRequest(String route) throws IOException {
    Provisioner provisioner = createProvisioner(DIRECTORY, route);
    int requestCount = 0;
    while (runWithCrashAfter(++requestCount, () -> provisioner.setUpResources(streamId))) {
      assertEventIsDelivered(
          provisioner, provisioner.setUpResources(streamId).resources(), DIRECTORY);
      provisioner.tearDownResources(streamId);
      setRules(rules -> {});
    }
    assertThat(requestCount).isGreaterThan(8);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", EVENT_BRIDGE})
  void tearDownRemovesAllResourcesAfterCrash(String route) throws IOException {
    Provisioner provisioner = createProvisioner(DIRECTORY, route);
    int requestCount = 0;
    while (runWithCrashAfter(
        ++requestCount,
        () ->
            List.of(
                provisioner.setUpResources(streamId), provisioner.tearDownResources(streamId)))) {
      provisioner.tearDownResources(streamId);
      assertNoResourcesRemain();
    }
    assertThat(requestCount).isGreaterThan(12);
  }

  /** The last request takes effect, but its caller receives an error. */
  private static boolean runWithCrashAfter(int requestCount, Futures.IoSupplier<?> operation) {
    PROXY.reset();
    PROXY.addInterceptor((proxyRequest, next) -> {
      ProxyResponse response = next.sendRequest(proxyRequest);
      return PROXY.getRequests().size() < requestCount
          ? response
          : ProxyResponse.createError(proxyRequest, 400, "Crash", "Gone");
    });
    Throwable crash = catchThrowable(operation::get);
    PROXY.reset();
    if (crash != null) {
      assertThat(crash).hasMessageContaining("Crash");
    }
    return crash != null;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s3:GetBucketNotification",
        "s3:PutBucketNotification",
        "sqs:GetQueueUrl",
        "sqs:CreateQueue",
        "sqs:GetQueueAttributes",
        "sqs:SetQueueAttributes",
        "sns:GetTopicAttributes",
        "sns:CreateTopic",
        "sns:Subscribe"
      })
  void deniedRequestReportsPermission(String action) throws IOException {
    PROXY.addInterceptor(
        new IamPolicyEnforcer(
            IamPolicyEnforcer.createMinimalPolicy(bucket).replace(action, "other")));
    assertThatThrownBy(() -> createProvisioner(DIRECTORY).setUpResources(streamId))
        .hasMessageContainingAll("CF_PERMISSION_DENIED", "denied " + action + " on ");
  }

  @Test
  void tagsAreAppliedAndTheirPermissionIsReported() throws IOException {
    Provisioner provisioner = createProvisioner(DIRECTORY, "cloudFiles.resourceTag.CostCentre=a b");
    PROXY.addInterceptor(new IamPolicyEnforcer(IamPolicyEnforcer.createMinimalPolicy(bucket)));
    assertThatThrownBy(() -> provisioner.setUpResources(streamId))
        .hasMessageContaining("sqs:TagQueue");
    PROXY.reset();

    Resources resources = provisioner.setUpResources(streamId).resources();
    assertThat(Moto.SQS.listQueueTags(request -> request.queueUrl(resources.queue())).tags())
        .isEqualTo(Map.of("CostCentre", "a b"));
    assertThat(
            Moto.SNS
                .listTagsForResource(
                    request -> request.resourceArn(resources.details().get("topicArn")))
                .tags())
        .extracting(tag -> tag.key() + "=" + tag.value())
        .containsExactly("CostCentre=a b");
  }

  @Test
  void resourcePoliciesAllowOnlyTheUpstreamResource() throws IOException {
    Resources resources =
        createProvisioner(DIRECTORY, "cloudFiles.restrictNotificationSetupToSameAWSAccountId=true")
            .setUpResources(streamId)
            .resources();
    String topic = "arn:aws:sns:us-east-1:123456789012:" + resourceName;
    assertStatement(
        Moto.SNS.getTopicAttributes(request -> request.topicArn(topic)).attributes().get("Policy"),
        """
        {"Effect": "Allow", "Principal": {"Service": "s3.amazonaws.com"}, "Action": "sns:Publish",
         "Resource": "%s", "Condition": {"ArnLike": {"aws:SourceArn": "arn:aws:s3:::%s"},
         "StringEquals": {"aws:SourceAccount": "123456789012"}}}\
        """
            .formatted(topic, bucket));
    assertStatement(
        Moto.getQueueAttribute(resources.queue(), "Policy"),
        """
        {"Sid": "Longshore", "Effect": "Allow", "Principal": {"Service": "sns.amazonaws.com"},
         "Action": "sqs:SendMessage", "Resource": "arn:aws:sqs:us-east-1:123456789012:%s",
         "Condition": {"ArnEquals": {"aws:SourceArn": "%s"}}}\
        """
            .formatted(resourceName, topic));
  }

  private static void assertStatement(String policy, String statement) throws IOException {
    ObjectMapper json = new ObjectMapper();
    assertThat(json.readTree(policy).path("Statement")).containsExactly(json.readTree(statement));
  }

  @Test
  void bucketKeepsItsOtherRules() throws IOException {
    setRules(rules ->
        rules
            .queueConfigurations(
                createForeignRule("deletes", "in/", "s3:ObjectRemoved:*"),
                createForeignRule("beside", "in2/", "s3:ObjectCreated:Put"))
            .topicConfigurations(rule ->
                rule.id("longshore-theirs")
                    .topicArn("arn:aws:sns:us-east-1:123456789012:t")
                    .eventsWithStrings("s3:ObjectRestore:Post"))
            .lambdaFunctionConfigurations(rule ->
                rule.id("f")
                    .lambdaFunctionArn("arn:aws:lambda:us-east-1:123456789012:function:f")
                    .eventsWithStrings("s3:ObjectAcl:Put"))
            .eventBridgeConfiguration(on -> {}));
    var before = getRules();
    Provisioner provisioner = createProvisioner(DIRECTORY);
    provisioner.setUpResources(streamId);
    assertThat(getRules().topicConfigurations()).hasSize(2);
    assertThat(provisioner.listResources())
        .extracting(Resources::streamId)
        .containsExactly(streamId);
    assertThat(provisioner.tearDownResources("theirs")).isEmpty();
    provisioner.tearDownResources(streamId);
    assertThat(getRules().equalsBySdkFields(before)).as("%s", getRules()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"i", "in/", "in/d%3D1+a/", "in/d%3D1+a/below/"})
  void overlappingRuleFailsBeforeAnyWrite(String prefix) throws IOException {
    setRules(rules ->
        rules.queueConfigurations(createForeignRule("thumbnails", prefix, "s3:ObjectCreated:Put")));
    PROXY.reset();
    Provisioner provisioner = createProvisioner(DIRECTORY);
    assertThatThrownBy(() -> provisioner.setUpResources(streamId))
        .hasMessageContainingAll(
            "CF_NOTIFICATION_OVERLAP",
            "'thumbnails'",
            ":theirs",
            "cloudFiles.queueUrl",
            EVENT_BRIDGE);
    assertThatThrownBy(provisioner::checkConflicts).hasMessageContaining("'thumbnails'");
    assertThat(getWriteRequests()).isEmpty();
  }

  @Test
  void eventBridgeAllowsOverlappingDirectories() throws IOException {
    Provisioner outer = createProvisioner("");
    Resources ofOuter = outer.setUpResources("outer" + bucket).resources();
    assertThatThrownBy(() -> createProvisioner(DIRECTORY).setUpResources(streamId))
        .hasMessageContainingAll("stream outer", "teardown");

    Provisioner inner = createProvisioner(DIRECTORY, EVENT_BRIDGE);
    Resources ofInner = inner.setUpResources(streamId).resources();
    assertEventIsDelivered(outer, ofOuter, "elsewhere/");
    assertEventIsDelivered(inner, ofInner, DIRECTORY);
    assertThat(outer.listResources()).containsExactlyInAnyOrder(ofOuter, ofInner);
  }

  @Test
  void setUpFailsAtRuleLimit() {
    List<QueueConfiguration> foreignRules =
        IntStream.range(0, 100)
            .mapToObj(i -> createForeignRule("r" + i, i + "/", "s3:ObjectCreated:*"))
            .toList();
    setRules(rules -> rules.queueConfigurations(foreignRules));
    assertThatThrownBy(() -> createProvisioner(DIRECTORY).setUpResources(streamId))
        .hasMessageContainingAll("CF_NOTIFICATION_LIMIT", EVENT_BRIDGE);
  }

  @Test
  void setUpRetriesEventuallyConsistentRequests() throws IOException {
    PROXY.failRequests("CreateQueue", 3, 400, "QueueDeletedRecently");
    PROXY.failRequests("GetQueueAttributes", 2, 400, "QueueDoesNotExist");
    PROXY.failRequests("Subscribe", 1, 500, "InternalError");
    PROXY.addInterceptor(
        "PutBucketNotification", 1, (proxyRequest, skippedHandler) -> ProxyResponse.of(200, ""));
    PROXY.failRequests("PutBucketNotification", 2, 409, "OperationAborted");
    rejectDestinations(3);
    Provisioner provisioner = createProvisioner(DIRECTORY);
    assertEventIsDelivered(
        provisioner, provisioner.setUpResources(streamId).resources(), DIRECTORY);
  }

  @Test
  void invalidDestinationOfForeignRuleIsReported() {
    setRules(rules ->
        rules.queueConfigurations(createForeignRule("dead", "other/", "s3:ObjectCreated:*")));
    rejectDestinations(Integer.MAX_VALUE);
    assertThatThrownBy(() -> createProvisioner(DIRECTORY).setUpResources(streamId))
        .hasMessageContainingAll("CF_NOTIFICATION_REFUSED", ":theirs");
  }

  private static void rejectDestinations(int times) {
    String reason = "Unable to validate the following destination configurations";
    PROXY.addInterceptor(
        "PutBucketNotification",
        times,
        (proxyRequest, next) ->
            ProxyResponse.createError(proxyRequest, 400, "InvalidArgument", reason));
  }

  @Test
  void failedPutTargetsEntryFailsSetUp() {
    String failed = "{\"FailedEntryCount\":1,\"FailedEntries\":[{\"ErrorMessage\":\"No room\"}]}";
    PROXY.addInterceptor("PutTargets", 1, (proxyRequest, next) -> ProxyResponse.of(200, failed));
    assertThatThrownBy(() -> createProvisioner(DIRECTORY, EVENT_BRIDGE).setUpResources(streamId))
        .hasMessageContaining("No room");
  }

  @Test
  void concurrentSetUpsKeepAllRules() throws IOException {
    List<String> names = List.of("a", "b", "c", "d");
    Map<String, Provisioner> provisioners = new HashMap<>();
    for (String each : names) {
      provisioners.put(each, createProvisioner(each));
    }
    Futures.forEach(
        Futures.createThreadPool("test", 4),
        names,
        each -> provisioners.get(each).setUpResources(each + bucket));
    assertThat(getRules().topicConfigurations()).hasSize(4);
  }

  @Test
  void lifecycleSucceedsOnUnproxiedMoto() throws IOException {
    hadoop.set("fs.s3a.endpoint", Moto.getEndpoint().toString());
    Provisioner provisioner = createProvisioner("in/");
    Resources resources = provisioner.setUpResources(streamId).resources();
    assertEventIsDelivered(provisioner, resources, "in/");
    assertThat(provisioner.setUpResources(streamId).hasChanges()).isFalse();
    assertThat(provisioner.tearDownResources(streamId)).containsExactly(resources);
    assertNoResourcesRemain();
  }

  @Test
  void invalidSuffixIsRejected() throws IOException {
    Provisioner provisioner = createProvisioner(DIRECTORY);
    assertThatThrownBy(() -> provisioner.setUpResources("a.b"))
        .hasMessageContaining("CF_RESOURCE_SUFFIX_INVALID_CHAR_AWS");
    assertThatThrownBy(() -> provisioner.setUpResources("a".repeat(58)))
        .hasMessageContaining("CF_RESOURCE_SUFFIX_LIMIT");
    provisioner.setUpResources(bucket);
    assertThatThrownBy(() -> createProvisioner("other/").setUpResources(bucket))
        .hasMessageContainingAll("CF_RESOURCE_NAME_TAKEN", DIRECTORY);
  }
}
