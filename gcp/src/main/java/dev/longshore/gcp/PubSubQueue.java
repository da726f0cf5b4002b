package dev.longshore.gcp;

import com.google.api.services.pubsub.Pubsub;
import com.google.api.services.pubsub.model.AcknowledgeRequest;
import com.google.api.services.pubsub.model.PubsubMessage;
import com.google.api.services.pubsub.model.ReceivedMessage;
import com.google.api.services.pubsub.model.Subscription;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.notify.EventQueue;
import dev.longshore.core.notify.FileEvent;
import dev.longshore.core.notify.QueueNotFoundException;
import dev.longshore.core.store.HttpStatusException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;

/** A Pub/Sub pull subscription. The API reports neither backlog size nor dead-letter count. */
final class PubSubQueue implements EventQueue {
  private static final Duration DEFAULT_RETENTION = Duration.ofDays(7);
  private static final Duration MIN_RETENTION = Duration.ofMinutes(10);

  private final Pubsub.Projects.Subscriptions service;
  private final String name;
  private final MessagePuller puller;

  PubSubQueue(Pubsub pubsub, String name) {
    this.service = pubsub.projects().subscriptions();
    this.name = name;
    this.puller = new MessagePuller(service, name);
  }

  /** Returns whether the subscription has no topic, and so will receive no more messages. */
  static boolean isDetached(Subscription subscription) {
    return "_deleted-topic_".equals(subscription.getTopic())
        || Boolean.TRUE.equals(subscription.getDetached());
  }

  @Override
  public List<Message> receiveMessages(Duration timeout) throws IOException {
    return pollMessages(timeout).orElse(List.of());
  }

  @Override
  public Optional<List<Message>> pollMessages(Duration timeout) throws IOException {
    try {
      return puller
          .pollResponse(timeout)
          .map(messages -> messages.stream().map(PubSubQueue::toMessage).toList());
    } catch (HttpStatusException e) {
      throw translateException(e);
    }
  }

  @Override
  public void acknowledgeMessages(List<Message> messages) throws IOException {
    if (messages.isEmpty()) {
      return;
    }
    AcknowledgeRequest request =
        new AcknowledgeRequest().setAckIds(messages.stream().map(Message::receipt).toList());
    try {
      GoogleErrors.executeRequest(
          "acknowledge on " + name, service.acknowledge(name, request)::execute);
    } catch (HttpStatusException e) {
      // With exactly-once delivery, an expired ack id is rejected and its message is redelivered.
      if (e.getStatusCode() != 400) {
        throw translateException(e);
      }
    }
  }

  @Override
  public Health getHealth() throws IOException {
    Subscription subscription;
    try {
      subscription = GoogleErrors.executeRequest("inspect " + name, service.get(name)::execute);
    } catch (HttpStatusException e) {
      if (e.getStatusCode() == 403) {
        // The Subscriber role lacks pubsub.subscriptions.get, so assume the minimum retention.
        return new Health(OptionalLong.empty(), 0, OptionalLong.empty(), MIN_RETENTION);
      }
      throw translateException(e);
    }
    if (isDetached(subscription)) {
      throw new QueueNotFoundException(name + " has lost its topic, so it", null);
    }
    String retention = subscription.getMessageRetentionDuration();
    return new Health(
        OptionalLong.empty(),
        0,
        subscription.getDeadLetterPolicy() == null ? OptionalLong.of(0) : OptionalLong.empty(),
        retention == null ? DEFAULT_RETENTION : Duration.parse("PT" + retention));
  }

  @Override
  public void close() {
    puller.close();
  }

  private static Message toMessage(ReceivedMessage received) {
    PubsubMessage message = received.getMessage();
    Optional<List<FileEvent>> events =
        GcsEventParser.parse(
            Objects.requireNonNullElse(message.getAttributes(), Map.of()),
            Objects.requireNonNullElse(message.getData(), ""));
    return new Message(
        received.getAckId(),
        message.getMessageId(),
        Instant.parse(message.getPublishTime()).toEpochMilli(),
        events.orElse(List.of()),
        events.isEmpty());
  }

  private IOException translateException(HttpStatusException exception) {
    if (exception.getStatusCode() == 403) {
      throw exception.withRemedy(
          ErrorCode.CF_PERMISSION_DENIED, "Grant pubsub.subscriptions.consume.");
    }
    return GoogleErrors.isNotFound(exception)
        ? new QueueNotFoundException(name, exception)
        : exception;
  }
}
