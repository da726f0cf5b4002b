package dev.longshore.gcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.longshore.core.notify.EventQueue;
import dev.longshore.core.notify.EventQueue.Message;
import dev.longshore.core.notify.EventQueueContract;
import dev.longshore.core.notify.FileEvent;
import dev.longshore.core.notify.QueueNotFoundException;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import dev.longshore.gcp.testing.FakeBucket;
import dev.longshore.gcp.testing.FakePubSub;
import dev.longshore.gcp.testing.FakeSubscription;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PubSubQueueTest extends EventQueueContract {
  @RegisterExtension final GcpFixture fixture = new GcpFixture();
  private final FakeBucket bucket = fixture.google.createBucket();
  private final FakePubSub pubsub = fixture.google.getPubSub();
  private final String subscription = pubsub.subscribeToBucket(bucket, "in/", "JSON_API_V1");
  private final FakeSubscription backlog = pubsub.getSubscription(subscription);
  private EventQueue queue;

  @BeforeEach
  void openQueue() throws IOException {
    queue =
        fixture.createProvisioner(getDirectory(), Map.of()).openQueue(Keys.getName(subscription));
  }

  @AfterEach
  void closeQueue() throws IOException {
    queue.close();
  }

  @Override
  protected EventQueue getQueue() {
    return queue;
  }

  @Override
  protected Location getDirectory() {
    return bucket.toLocation("in/");
  }

  @Override
  protected void publishCreatedEvent(Location file, long size) {
    bucket.putObject(file.key(), "x".repeat((int) size));
  }

  @Override
  protected void publishOtherEvent() {
    bucket.putObject("in/marker/", "");
  }

  @Override
  protected void sendMessage(String body) {
    String data = Base64.getEncoder().encodeToString(body.getBytes(UTF_8));
    pubsub.publishMessage(pubsub.getTopic(subscription), Map.of(), data);
  }

  @Override
  protected void expireDeliveries(List<Message> received) {
    backlog.expireLeases();
  }

  @Override
  protected void deleteQueue() {
    pubsub.deleteResource(subscription);
  }

  @Override
  protected boolean reportsDepth() {
    return false;
  }

  @Test
  void eventAndListingAgreeOnTheVersion() throws IOException {
    bucket.putObject("in/a", "123");
    FileInfo file = fixture.openStore(getDirectory()).statFile("in/a").orElseThrow();
    assertThat(receiveMessages(1).get(0).events())
        .containsExactly(
            new FileEvent.Created(
                bucket.toLocation("in/a"), 3, file.modificationTime(), file.versionTag()));
  }

  @Test
  void shortDefaultDeadlineIsExtended() {
    bucket.putObject("in/a", "1");
    receiveMessages(1);
    assertThat(backlog.getAckDeadlines().get(0)).isAfter(Instant.now().plusSeconds(20));
  }

  @Test
  void lateResponseIsReturnedByNextReceive() throws IOException {
    backlog.setResponseDelay(Duration.ofHours(1));
    bucket.putObject("in/a", "1");
    assertThat(queue.pollMessages(Duration.ofMillis(1))).isEmpty();
    await().until(() -> backlog.getOpenPullCount() == 3);
    backlog.setResponseDelay(Duration.ZERO);
    await().until(() -> backlog.getAckDeadlines().get(0).isAfter(Instant.now()));
    assertThat(receiveMessages(1)).flatMap(Message::events).hasSize(1);
  }

  @Test
  void responseAfterCloseIsNacked() throws IOException {
    backlog.setResponseDelay(Duration.ofHours(1));
    assertThat(queue.pollMessages(Duration.ofMillis(1))).isEmpty();
    queue.close();
    bucket.putObject("in/a", "1");
    backlog.setResponseDelay(Duration.ZERO);
    await()
        .until(
            () -> backlog.getAckDeadlines().get(0),
            deadline -> deadline.isAfter(Instant.MIN) && deadline.isBefore(Instant.now()));
  }

  @Test
  void threeEmptyResponsesLeaveNoPullOpen() throws IOException {
    for (int i = 0; i < 3; i++) {
      assertThat(queue.pollMessages(Duration.ofMinutes(1))).contains(List.of());
    }

    assertThat(backlog.getOpenPullCount()).isZero();
    assertThat(fixture.google.getAccessControl().getUsedPermissions()).hasSize(3);
  }

  @Test
  void inspectFailsAfterTopicDeletion() {
    pubsub.deleteResource(pubsub.getTopic(subscription));
    assertThatThrownBy(queue::getHealth).isInstanceOf(QueueNotFoundException.class);
  }

  @Test
  void deniedInspectReportsMinimumRetention() throws IOException {
    assertThat(queue.getHealth().retention()).hasDays(7);
    fixture.google.getAccessControl().getDeniedPermissions().add("pubsub.subscriptions.get");
    assertThat(queue.getHealth().retention()).hasMinutes(10);
    assertThat(queue.getHealth().deadLetterCount()).isEmpty();
  }
}
