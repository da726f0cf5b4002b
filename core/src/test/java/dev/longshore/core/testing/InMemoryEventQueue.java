package dev.longshore.core.testing;

import dev.longshore.core.Clock;
import dev.longshore.core.notify.EventQueue;
import dev.longshore.core.notify.FileEvent;
import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.notify.QueueNotFoundException;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** An in-memory event queue with retention and a dead-letter queue, and its provisioner. */
public final class InMemoryEventQueue implements EventQueue, Provisioner {
  private static final class QueuedMessage {
    private Message message;
    private long visibleAt;
    private int receiveCount;
  }

  public volatile FaultInjector faults = FaultInjector.NONE;
  public Duration retention = Duration.ofDays(4);
  public int maxReceives = 10;
  public int maxMessagesPerResponse = 10;
  public long deadLetters;
  public boolean reportsDeadLetters = true;
  public boolean isConfiguredByUser;
  public boolean exists;
  public boolean isAnnounced;
  public BooleanSupplier emptyResponse = () -> false;
  public Consumer<Message> onDelete = message -> {};
  private final List<QueuedMessage> queued = new ArrayList<>();
  private final Clock clock;
  private long publishingFrom;
  private int messageCount;

  public InMemoryEventQueue(Clock clock) {
    this.clock = clock;
  }

  /** Drops the event unless the notification has been set up and has propagated. */
  public void publishCreatedEvent(Location file, FileInfo info, long delayMillis) {
    if (exists && isAnnounced && clock.getMillis() >= publishingFrom) {
      sendMessage(
          List.of(new FileEvent.Created(file, info.size(), clock.getMillis(), info.versionTag())),
          false,
          delayMillis);
    }
  }

  public synchronized void sendMessage(
      List<FileEvent> events, boolean isMalformed, long delayMillis) {
    QueuedMessage next = new QueuedMessage();
    next.visibleAt = clock.getMillis() + delayMillis;
    next.message =
        new Message("r" + ++messageCount, "m" + messageCount, next.visibleAt, events, isMalformed);
    queued.add(next);
  }

  public synchronized void deadLetterAll() {
    deadLetters += queued.size();
    queued.clear();
  }

  public synchronized void deleteQueue() {
    exists = false;
    queued.clear();
  }

  public synchronized int size() {
    return queued.size();
  }

  @Override
  public synchronized List<Message> receiveMessages(Duration wait) throws IOException {
    beginRequest("receive");
    long now = clock.getMillis();
    queued.removeIf(next -> now - next.message.sentAt() > retention.toMillis());
    List<Message> response = new ArrayList<>();
    Iterator<QueuedMessage> all =
        emptyResponse.getAsBoolean() ? Collections.emptyIterator() : queued.iterator();
    while (all.hasNext() && response.size() < maxMessagesPerResponse) {
      QueuedMessage next = all.next();
      if (next.visibleAt <= now && ++next.receiveCount > maxReceives) {
        all.remove();
        deadLetters++;
      } else if (next.visibleAt <= now) {
        next.visibleAt = now + 60_000;
        response.add(next.message);
      }
    }
    clock.sleep(response.isEmpty() ? wait.toMillis() : 1);
    faults.afterRequest("receive", "");
    return response;
  }

  @Override
  public synchronized void acknowledgeMessages(List<Message> messages) throws IOException {
    beginRequest("acknowledge");
    messages.forEach(onDelete);
    queued.removeIf(next -> messages.contains(next.message));
    faults.afterRequest("acknowledge", "");
  }

  @Override
  public synchronized Health getHealth() throws IOException {
    beginRequest("inspect");
    OptionalLong dead = reportsDeadLetters ? OptionalLong.of(deadLetters) : OptionalLong.empty();
    return new Health(OptionalLong.of(queued.size()), 0, dead, retention);
  }

  private void beginRequest(String operation) throws IOException {
    faults.beforeRequest(operation, "");
    if (!exists) {
      throw new QueueNotFoundException("memory", null);
    }
  }

  @Override
  public Optional<String> getConfiguredQueue() {
    return isConfiguredByUser ? Optional.of("named") : Optional.empty();
  }

  @Override
  public SetUpResult setUpResources(String streamId) throws IOException {
    faults.beforeRequest("setUp", "");
    boolean changes = !exists || !isAnnounced;
    if (changes) {
      publishingFrom = clock.getMillis() + getPropagationDelay().toMillis();
    }
    exists = true;
    isAnnounced = true;
    faults.afterRequest("setUp", "");
    return new SetUpResult(new Resources(streamId, "in/", "made", Map.of("topic", "t")), changes);
  }

  @Override
  public boolean isPublishing() {
    return isAnnounced;
  }

  @Override
  public EventQueue openQueue(String queue) {
    return this;
  }

  @Override
  public List<Resources> listResources() {
    throw new UnsupportedOperationException("A stream never lists resources");
  }

  @Override
  public List<Resources> tearDownResources(String streamId) {
    throw new UnsupportedOperationException("A stream never removes resources");
  }

  @Override
  public Duration getPropagationDelay() {
    return Duration.ofMinutes(5);
  }

  @Override
  public void close() {}
}
