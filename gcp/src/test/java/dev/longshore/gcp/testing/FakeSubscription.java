package dev.longshore.gcp.testing;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** One subscription's messages and their leases. */
public final class FakeSubscription {
  /** Deliberately below the requested maximum, as the service allows. */
  private static final int MAX_MESSAGES_PER_RESPONSE = 100;

  /** Shorter than the service's, but longer than the stream's own poll timeout. */
  private static final Duration LONG_POLL_TIMEOUT = Duration.ofMillis(1500);

  private static final class LeasedMessage {
    private final Map<String, Object> message;
    private String ackId = "";
    private Instant ackDeadline = Instant.MIN;

    LeasedMessage(Map<String, Object> message) {
      this.message = message;
    }
  }

  private final List<LeasedMessage> entries = new ArrayList<>();
  private final int deadlineSeconds;
  private Duration responseDelay = Duration.ZERO;
  private int openPullCount;
  private boolean deleted;

  FakeSubscription(int deadlineSeconds) {
    this.deadlineSeconds = deadlineSeconds;
  }

  public synchronized int countMessages() {
    return entries.size();
  }

  /** When each message can be pulled again. */
  public synchronized List<Instant> getAckDeadlines() {
    return entries.stream().map(entry -> entry.ackDeadline).toList();
  }

  /** Makes each pull wait this long before it can return messages, and immediate pulls empty. */
  public synchronized void setResponseDelay(Duration delay) {
    responseDelay = delay;
    notifyAll();
  }

  public synchronized int getOpenPullCount() {
    return openPullCount;
  }

  public synchronized void expireLeases() {
    entries.forEach(entry -> entry.ackDeadline = Instant.MIN);
    notifyAll();
  }

  /** Deletes up to {@code count} of the oldest messages, to simulate retention expiry. */
  public synchronized void dropMessages(int count) {
    entries.subList(0, Math.min(count, entries.size())).clear();
  }

  synchronized void addMessage(Map<String, Object> message) {
    entries.add(new LeasedMessage(message));
    notifyAll();
  }

  synchronized void markDeleted() {
    deleted = true;
    notifyAll();
  }

  synchronized Map<String, Object> pullMessages(JsonNode request) throws InterruptedException {
    int maxMessages = request.path("maxMessages").asInt();
    FakeApiException.checkCondition(maxMessages > 0, 400, "maxMessages must be positive.");
    Instant start = Instant.now();
    if (!request.path("returnImmediately").asBoolean()) {
      awaitMessages(start);
    } else if (!responseDelay.isZero()) {
      return Map.of();
    }
    FakeApiException.checkCondition(!deleted, 404, "Resource not found");
    List<Object> received = new ArrayList<>();
    for (LeasedMessage entry :
        streamVisible().limit(Math.min(maxMessages, MAX_MESSAGES_PER_RESPONSE)).toList()) {
      entry.ackId = UUID.randomUUID().toString();
      entry.ackDeadline = Instant.now().plusSeconds(deadlineSeconds);
      received.add(Map.of("ackId", entry.ackId, "message", entry.message));
    }
    return received.isEmpty() ? Map.of() : Map.of("receivedMessages", received);
  }

  private synchronized void awaitMessages(Instant start) throws InterruptedException {
    openPullCount++;
    try {
      while (!deleted
          && Instant.now()
              .isBefore(
                  start
                      .plus(responseDelay)
                      .plus(
                          streamVisible().findAny().isEmpty()
                              ? LONG_POLL_TIMEOUT
                              : Duration.ZERO))) {
        wait(100);
      }
    } finally {
      openPullCount--;
    }
  }

  synchronized void acknowledgeMessages(JsonNode request) {
    entries.removeAll(findByAckIds(request));
  }

  synchronized void modifyDeadline(JsonNode request) {
    int seconds = request.path("ackDeadlineSeconds").asInt();
    FakeApiException.checkCondition(seconds >= 0 && seconds <= 600, 400, "Invalid ack deadline.");
    findByAckIds(request).forEach(entry -> entry.ackDeadline = Instant.now().plusSeconds(seconds));
    notifyAll();
  }

  private Stream<LeasedMessage> streamVisible() {
    Instant now = Instant.now();
    return entries.stream().filter(entry -> !entry.ackDeadline.isAfter(now));
  }

  private List<LeasedMessage> findByAckIds(JsonNode request) {
    Set<String> ids = new HashSet<>();
    request.path("ackIds").forEach(id -> ids.add(id.asText()));
    FakeApiException.checkCondition(
        !ids.isEmpty(), 400, "You have not specified an ack ID in the request.");
    return entries.stream().filter(entry -> ids.contains(entry.ackId)).toList();
  }
}
