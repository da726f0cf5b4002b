package dev.longshore.aws.testing;

import dev.longshore.core.testing.ServerProcess;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.eventbridge.EventBridgeClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sqs.SqsClient;

/** The JVM's shared moto server, with clients for producer and administrator requests. */
public final class Moto {
  public static final String REGION = "us-east-1";

  private static final ServerProcess SERVER =
      ServerProcess.startServer(
          Map.of("AWS_EC2_METADATA_DISABLED", "true"),
          port ->
              List.of(
                  ServerProcess.getToolPath("python/bin/moto_server"),
                  "--host=127.0.0.1",
                  "--port=" + port));

  public static final S3Client S3 =
      createClient(S3Client.builder().forcePathStyle(true), getEndpoint());
  public static final SqsClient SQS = createClient(SqsClient.builder(), getEndpoint());
  public static final SnsClient SNS = createClient(SnsClient.builder(), getEndpoint());
  public static final EventBridgeClient EVENTS =
      createClient(EventBridgeClient.builder(), getEndpoint());

  private Moto() {}

  public static URI getEndpoint() {
    return SERVER.getEndpoint();
  }

  public static <C> C createClient(AwsClientBuilder<?, C> builder, URI endpoint) {
    builder.region(Region.of(REGION));
    builder.credentialsProvider(
        StaticCredentialsProvider.create(AwsBasicCredentials.create("admin", "dummy")));
    builder.endpointOverride(endpoint);
    return builder.build();
  }

  public static String createBucket() {
    String name = "bucket-" + UUID.randomUUID().toString().substring(0, 8);
    S3.createBucket(request -> request.bucket(name));
    return name;
  }

  public static String createQueue() {
    return SQS.createQueue(request -> request.queueName("queue-" + UUID.randomUUID())).queueUrl();
  }

  public static String getQueueAttribute(String queueUrl, String name) {
    return SQS.getQueueAttributes(
            request -> request.queueUrl(queueUrl).attributeNamesWithStrings(name))
        .attributesAsStrings()
        .get(name);
  }

  public static void setQueueAttribute(String queueUrl, String name, String value) {
    SQS.setQueueAttributes(
        request -> request.queueUrl(queueUrl).attributesWithStrings(Map.of(name, value)));
  }

  /** Creates a dead-letter queue with a maximum receive count of 1, and returns its URL. */
  public static String addDeadLetterQueue(String queueUrl) {
    String deadLetters = createQueue();
    setQueueAttribute(
        queueUrl,
        "RedrivePolicy",
        "{\"deadLetterTargetArn\":\"%s\",\"maxReceiveCount\":1}"
            .formatted(getQueueAttribute(deadLetters, "QueueArn")));
    return deadLetters;
  }

  public static void putObject(String bucket, String key, String content) {
    S3.putObject(request -> request.bucket(bucket).key(key), RequestBody.fromString(content));
  }

  public static List<String> listKeys(String bucket, String prefix) {
    return S3
        .listObjectsV2Paginator(request -> request.bucket(bucket).prefix(prefix))
        .contents()
        .stream()
        .map(object -> object.key())
        .toList();
  }
}
