package dev.longshore.core.notify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.longshore.core.notify.EventQueue.Message;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

/** The contract of {@link EventQueue}. Each test needs a new, empty queue. */
public abstract class EventQueueContract {
  private static final Duration TIMEOUT = Duration.ofMinutes(1);

  protected abstract EventQueue getQueue();

  /** Returns the directory whose events the queue receives. */
  protected abstract Location getDirectory();

  /** Publishes one message for a finished file, in the cloud's own format. */
  protected abstract void publishCreatedEvent(Location file, long size) throws Exception;

  /**
   * Publishes one well-formed message that refers to no new file, such as a test or delete event.
   */
  protected abstract void publishOtherEvent() throws Exception;

  protected abstract void sendMessage(String body) throws Exception;

  /** Expires the visibility timeout of {@code received}; deleted messages are not redelivered. */
  protected abstract void expireDeliveries(List<Message> received) throws Exception;

  protected abstract void deleteQueue() throws Exception;

  /** Returns whether the service reports its message count. */
  protected boolean reportsDepth() {
    return true;
  }

  protected final List<Message> receiveMessages(int count) {
    List<Message> received = new ArrayList<>();
    await()
        .atMost(TIMEOUT)
        .pollDelay(Duration.ZERO)
        .until(() -> {
          received.addAll(getQueue().receiveMessages(Duration.ofSeconds(1)));
          return received.size() >= count;
        });
    assertThat(received).hasSize(count);
    return received;
  }

  @Test
  void createdEventPreservesKey() throws Exception {
    Location file = getDirectory().resolve("d=1/a b+c%20한글.json");
    publishCreatedEvent(file, 7);
    Message message = receiveMessages(1).get(0);
    assertThat(message.isMalformed()).isFalse();
    assertThat(Instant.ofEpochMilli(message.sentAt()))
        .isBetween(Instant.now().minusSeconds(600), Instant.now().plusSeconds(600));
    assertThat(message.events())
        .singleElement()
        .isInstanceOfSatisfying(
            FileEvent.Created.class,
            created -> {
              assertThat(created.location().getFileSystemUri()).isEqualTo(file.getFileSystemUri());
              assertThat(created.location().key()).isEqualTo(file.key());
              assertThat(created.size()).isEqualTo(7);
              assertThat(created.versionTag()).isNotEmpty().doesNotContain("\"");
            });
  }

  @Test
  void emptyQueueReturnsNoMessages() throws IOException {
    assertThat(getQueue().receiveMessages(Duration.ZERO)).isEmpty();
    getQueue().acknowledgeMessages(List.of());
  }

  @Test
  void onlyUnacknowledgedMessagesAreRedelivered() throws Exception {
    publishCreatedEvent(getDirectory().resolve("a"), 1);
    publishCreatedEvent(getDirectory().resolve("b"), 1);
    List<Message> first = receiveMessages(2);
    assertThat(getQueue().receiveMessages(Duration.ZERO)).isEmpty();
    getQueue().acknowledgeMessages(first.subList(0, 1));
    expireDeliveries(first.subList(1, 2));
    Message redelivered = receiveMessages(1).get(0);
    assertThat(redelivered.id()).isEqualTo(first.get(1).id()).isNotEqualTo(first.get(0).id());
    assertThat(redelivered.events()).isEqualTo(first.get(1).events());
  }

  @Test
  void acknowledgeIsIdempotent() throws Exception {
    publishCreatedEvent(getDirectory().resolve("a"), 1);
    List<Message> received = receiveMessages(1);
    getQueue().acknowledgeMessages(received);
    getQueue().acknowledgeMessages(received);
    assertThat(getQueue().receiveMessages(Duration.ZERO)).isEmpty();
  }

  @Test
  void otherEventsAreNeitherFilesNorMalformed() throws Exception {
    publishOtherEvent();
    Message message = receiveMessages(1).get(0);
    assertThat(message.events()).allMatch(FileEvent.Other.class::isInstance);
    assertThat(message.isMalformed()).isFalse();
  }

  @Test
  void malformedMessagesAreFlaggedAndDoNotBlockQueue() throws Exception {
    List<String> malformedBodies = List.of("not json", "{\"hello\":1}", "[1,", "null");
    for (String body : malformedBodies) {
      sendMessage(body);
    }
    publishCreatedEvent(getDirectory().resolve("a"), 1);
    List<Message> received = receiveMessages(malformedBodies.size() + 1);
    assertThat(received).filteredOn(Message::isMalformed).hasSameSizeAs(malformedBodies);
    assertThat(received).flatMap(Message::events).hasSize(1);
  }

  @Test
  void healthCountsVisibleAndInFlightMessages() throws Exception {
    publishCreatedEvent(getDirectory().resolve("a"), 1);
    List<Message> inFlight = receiveMessages(1);
    publishCreatedEvent(getDirectory().resolve("b"), 1);
    EventQueue.Health health = getQueue().getHealth();
    assertThat(health.depth())
        .isEqualTo(reportsDepth() ? OptionalLong.of(2) : OptionalLong.empty());
    assertThat(health.inFlightCount()).isBetween(0L, (long) inFlight.size());
    assertThat(health.deadLetterCount()).hasValue(0);
    assertThat(health.retention()).isPositive();
  }

  @Test
  void deletedQueueThrowsQueueNotFound() throws Exception {
    deleteQueue();
    assertThatThrownBy(() -> getQueue().receiveMessages(Duration.ZERO))
        .isInstanceOf(QueueNotFoundException.class);
    assertThatThrownBy(() -> getQueue().getHealth()).isInstanceOf(QueueNotFoundException.class);
  }
}
