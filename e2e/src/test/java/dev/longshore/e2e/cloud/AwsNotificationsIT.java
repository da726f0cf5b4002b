package dev.longshore.e2e.cloud;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.aws.testing.IamPolicyEnforcer;
import dev.longshore.aws.testing.Moto;
import dev.longshore.aws.testing.MotoProxy;
import dev.longshore.aws.testing.ProxyRequest;
import dev.longshore.spark.CloudFilesAWSResourceManager;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.sqs.model.Message;

class AwsNotificationsIT extends NotificationContract {
  private final MotoProxy proxy = new MotoProxy();
  private final String bucket = Moto.createBucket();

  @AfterEach
  void closeProxy() {
    proxy.close();
  }

  @Override
  protected String getSourcePath() {
    return "s3://" + bucket + "/in/";
  }

  @Override
  protected Map<String, String> getHadoopSettings() {
    return proxy.getS3aSettings();
  }

  @Override
  protected Map<String, String> getOptions() {
    return Map.of("cloudFiles.region", Moto.REGION);
  }

  /** Bypasses the proxy, so that the test can verify that this variable is used. */
  @Override
  protected Map<String, String> getEnvironment() {
    return Map.of("AWS_ENDPOINT_URL", Moto.getEndpoint().toString());
  }

  @Override
  protected void uploadFile(String name, String content) {
    Moto.putObject(bucket, "in/" + name, content);
  }

  @Override
  protected void expireMessages(String queue, int messages) {
    assertThat(proxy.getRequests())
        .as("calls that ignored AWS_ENDPOINT_URL")
        .allMatch(proxyRequest -> proxyRequest.service().equals("s3"));
    for (Message message : receiveMessages(queue, messages, 60)) {
      Moto.SQS.deleteMessage(
          request -> request.queueUrl(queue).receiptHandle(message.receiptHandle()));
    }
  }

  /** Receives each message once without deleting it, as a failing consumer would. */
  @Override
  protected void deadLetterMessages(String queue, int messages) {
    String deadLetters = Moto.addDeadLetterQueue(queue);
    receiveMessages(queue, messages, 0);
    awaitWithTimeout()
        .until(() -> {
          receiveMessages(queue, 1, 0);
          return Integer.parseInt(
                  Moto.getQueueAttribute(deadLetters, "ApproximateNumberOfMessages"))
              >= messages;
        });
  }

  private static List<Message> receiveMessages(
      String queue, int messages, int visibilityTimeoutSeconds) {
    return Moto.SQS
        .receiveMessage(request ->
            request
                .queueUrl(queue)
                .maxNumberOfMessages(messages)
                .visibilityTimeout(visibilityTimeoutSeconds))
        .messages();
  }

  @Test
  void streamRunsUnderMinimalPolicyWithoutRelisting() throws Exception {
    IamPolicyEnforcer iam = new IamPolicyEnforcer(IamPolicyEnforcer.createMinimalPolicy(bucket));
    proxy.addInterceptor((proxyRequest, next) ->
        proxyRequest.service().equals("s3") && !proxyRequest.getOperation().endsWith("Notification")
            ? next.sendRequest(proxyRequest)
            : iam.interceptRequest(proxyRequest, next));
    TestStream stream =
        createNotificationStream()
            .withOption("cloudFiles.schemaLocation", createNotificationStream().checkpoint());
    uploadFiles(2);
    stream.runAvailableNow(createSession());

    uploadFiles(12);
    int before = proxy.getRequests().size();
    stream.runAvailableNow(createSession());
    List<ProxyRequest> restart = proxy.getRequests().stream().skip(before).toList();
    assertThat(restart)
        .filteredOn(proxyRequest -> proxyRequest.isOperation("GetObject"))
        .hasSize(12);
    assertThat(restart)
        .extracting(ProxyRequest::getOperation)
        .doesNotContain("HeadObject", "ListObjects");
    assertEachFileOnce(stream);
    assertThat(
            Moto.getQueueAttribute(stream.readQueueName(), "ApproximateNumberOfMessagesNotVisible"))
        .isEqualTo("0");

    uploadFiles(2);
    String queue = stream.readQueueName();
    Moto.SQS.deleteQueue(request -> request.queueUrl(queue));
    stream.runAvailableNow(createSession());
    assertEachFileOnce(stream);

    assertThat(tearDownResources(getSourcePath() + "below/")).isEmpty();
    assertThat(tearDownResources(getSourcePath())).containsExactly(queue);
    assertThat(Moto.SQS.listQueues().queueUrls()).doesNotContain(queue);
    assertThat(tearDownResources(getSourcePath())).isEmpty();
    assertThat(iam.getDeniedPermissions()).isEmpty();
  }

  private List<String> tearDownResources(String path) {
    return getQueueUrls(
        createSession()
            .read()
            .format("cloudFiles")
            .option("cloudFiles.teardown", "true")
            .load(path)
            .collectAsList());
  }

  private static List<String> getQueueUrls(List<Row> resources) {
    return resources.stream().map(row -> row.<String>getAs("queueUrl")).toList();
  }

  @Test
  void sharedQueueKeepsForeignMessages() throws Exception {
    SparkSession.setActiveSession(createSession());
    CloudFilesAWSResourceManager manager =
        CloudFilesAWSResourceManager.newManager().option("path", "s3://" + bucket).create();
    String queue = manager.setUpNotificationServices(bucket);
    assertThat(queue).endsWith("/databricks-auto-loader-" + bucket);
    assertThatThrownBy(() -> createNotificationStream().runAvailableNow(createSession()))
        .hasMessageContainingAll("CF_NOTIFICATION_OVERLAP", "longshore-" + bucket);

    Moto.putObject(bucket, "theirs/1.json", "{\"id\":-1}");
    Moto.SQS.sendMessage(request -> request.queueUrl(queue).messageBody("junk"));
    uploadFiles(3);
    TestStream stream =
        createNotificationStream()
            .withOption("cloudFiles.queueUrl", queue)
            .withOption("cloudFiles.resourceGroup", "accepted");
    StreamingQuery query = stream.startQuery(createSession(), Trigger.AvailableNow());
    query.awaitTermination();
    assertEachFileOnce(stream);
    assertThat(query.lastProgress().sources()[0].metrics())
        .containsEntry("numJunkMessages", "1")
        .containsEntry("numForeignMessages", "1");
    assertThat(Moto.getQueueAttribute(queue, "ApproximateNumberOfMessagesNotVisible"))
        .isEqualTo("2");

    CloudFilesAWSResourceManager ofAccount = CloudFilesAWSResourceManager.newManager().create();
    assertThat(getQueueUrls(ofAccount.listNotificationServices().collectAsList())).contains(queue);
    assertThat(getQueueUrls(manager.tearDownNotificationServices(bucket).collectAsList()))
        .containsExactly(queue);
    assertThat(manager.listNotificationServices().isEmpty()).isTrue();
    assertThatThrownBy(() -> stream.runAvailableNow(createSession()))
        .hasMessageContainingAll("CF_QUEUE_NOT_FOUND", queue);
  }

  @Test
  void eventBridgeDeliversEventsToStream() throws Exception {
    createSourceDirectory();
    TestStream stream = createNotificationStream().withOption("cloudFiles.useEventBridge", "true");
    stream.runAvailableNow(createSession());
    uploadFiles(3);
    stream.runAvailableNow(createSession());
    assertEachFileOnce(stream);
    assertThat(stream.readStateColumn(createSession(), "discovery_mode"))
        .containsOnly("NOTIFICATION");
    assertThat(tearDownResources(getSourcePath())).containsExactly(stream.readQueueName());
  }

  @Test
  void batchReadCreatesNoResources() {
    uploadFiles(2);
    long rows =
        createSession()
            .read()
            .format("cloudFiles")
            .option("cloudFiles.format", "json")
            .option(USE_NOTIFICATIONS, "true")
            .load(getSourcePath())
            .count();
    assertThat(rows).isEqualTo(2);
    assertThat(proxy.getRequests())
        .extracting(ProxyRequest::getOperation)
        .isSubsetOf("ListObjects", "GetObject", "HeadObject");
  }
}
