package dev.longshore.aws.provision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.aws.access.AwsClients;
import dev.longshore.aws.access.S3aConnector;
import dev.longshore.aws.testing.Moto;
import dev.longshore.aws.testing.MotoProxy;
import dev.longshore.aws.testing.ProxyRequest;
import dev.longshore.core.notify.EventQueue;
import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.notify.Provisioner.Resources;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetBucketNotificationConfigurationResponse;
import software.amazon.awssdk.services.s3.model.NotificationConfiguration;
import software.amazon.awssdk.services.s3.model.QueueConfiguration;

/** Creates a bucket per test, and provisioners with negligible retry delays. */
abstract class AwsProvisionerFixture {
  static final MotoProxy PROXY = new MotoProxy();
  static final S3Client ADMIN =
      Moto.createClient(S3Client.builder().forcePathStyle(true), PROXY.getEndpoint());
  static final String EVENT_BRIDGE = "cloudFiles.useEventBridge=true";
  static final String DIRECTORY = "in/d=1 a/";

  final String bucket = Moto.createBucket();
  final String streamId = UUID.randomUUID().toString();
  final String resourceName = "databricks-auto-loader-" + streamId;
  final Configuration hadoop = new Configuration();
  private final List<Provisioner> provisioners = new ArrayList<>();

  AwsProvisionerFixture() {
    PROXY.reset();
    PROXY.getS3aSettings().forEach(hadoop::set);
  }

  @AfterEach
  void closeProvisioners() throws IOException {
    for (Provisioner provisioner : provisioners) {
      provisioner.close();
    }
  }

  Location toLocation(String key) {
    return new Location("s3a", bucket, key);
  }

  /** Each setting is {@code key=value}, or empty. */
  static Options parseOptions(String... settings) {
    return Options.of(
        Stream.of(settings)
            .filter(setting -> !setting.isEmpty())
            .map(setting -> setting.split("=", 2))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])));
  }

  Provisioner createProvisioner(String key, String... settings) throws IOException {
    return createProvisioner(toLocation(key), parseOptions(settings));
  }

  Provisioner createProvisioner(Location directory, Options options) throws IOException {

    Provisioner provisioner =
        new AwsProvisioner(
            new AwsClients(new S3aConnector(directory, hadoop), options),
            new PropagationRetrier(Duration.ZERO),
            options,
            directory);
    provisioners.add(provisioner);
    return provisioner;
  }

  /** Uploads a file and asserts that the queue delivers its event and no other. */
  void assertEventIsDelivered(Provisioner provisioner, Resources resources, String directory)
      throws IOException {
    String key = directory + UUID.randomUUID() + ".json";
    Moto.putObject(bucket, key, "{}");
    EventQueue queue = provisioner.openQueue(resources.queue());
    List<EventQueue.Message> messages = queue.receiveMessages(Duration.ofSeconds(1));
    assertThat(messages)
        .flatMap(EventQueue.Message::events)
        .extracting(event -> event.location().key())
        .containsExactly(key);
    queue.acknowledgeMessages(messages);
  }

  void assertNoResourcesRemain() {
    assertThat(Moto.SQS.listQueues(request -> request.queueNamePrefix(resourceName)).queueUrls())
        .isEmpty();
    assertThat(Moto.SNS.listTopicsPaginator().topics())
        .noneMatch(topic -> topic.topicArn().endsWith(resourceName));
    assertThat(Moto.EVENTS.listRules(request -> request.namePrefix(resourceName)).rules())
        .isEmpty();
    assertThat(getRules().topicConfigurations())
        .noneMatch(rule -> rule.topicArn().endsWith(resourceName));
  }

  GetBucketNotificationConfigurationResponse getRules() {
    return ADMIN.getBucketNotificationConfiguration(request -> request.bucket(bucket));
  }

  void setRules(Consumer<NotificationConfiguration.Builder> rules) {
    ADMIN.putBucketNotificationConfiguration(
        request -> request.bucket(bucket).notificationConfiguration(rules));
  }

  static QueueConfiguration createForeignRule(String id, String prefix, String event) {
    return QueueConfiguration.builder()
        .id(id)
        .queueArn("arn:aws:sqs:us-east-1:123456789012:theirs")
        .eventsWithStrings(event)
        .filter(filter ->
            filter.key(key ->
                key.filterRules(
                    rule -> rule.name("prefix").value(prefix),
                    rule -> rule.name("suffix").value(".csv"))))
        .build();
  }

  static List<ProxyRequest> getWriteRequests() {
    return PROXY.getRequests().stream()
        .filter(
            proxyRequest -> proxyRequest.getOperation().matches("(Create|Set|Put|Delete|Remove).*"))
        .toList();
  }
}
