package dev.longshore.core.notify;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A queue of a store's events. Delivery is unordered and at least once, but an event may never be
 * published. Thread-safe. Methods throw {@link QueueNotFoundException} if the queue does not exist.
 */
public interface EventQueue extends Closeable {
  /**
   * One message.
   *
   * @param receipt the handle that acknowledges this delivery
   * @param id identical across deliveries
   * @param sentAt the enqueue time in milliseconds since the epoch
   * @param events empty if the message refers to no file, as with a test event
   * @param isMalformed whether the body is not an event of this cloud
   */
  record Message(
      String receipt, String id, long sentAt, List<FileEvent> events, boolean isMalformed) {}

  /**
   * The queue's attributes; counts are approximate.
   *
   * @param depth visible and in-flight messages, if the service reports them
   * @param inFlightCount received but unacknowledged messages; 0 if not reported
   * @param deadLetterCount 0 without a dead-letter queue; empty if that queue is inaccessible
   */
  record Health(
      OptionalLong depth, long inFlightCount, OptionalLong deadLetterCount, Duration retention) {}

  /**
   * Sends one receive request, and waits up to {@code timeout} for the first message. The
   * visibility timeout is about a minute. An empty response does not imply an empty queue.
   */
  List<Message> receiveMessages(Duration timeout) throws IOException;

  /** Like {@link #receiveMessages}, but empty if {@code timeout} elapsed without a response. */
  default Optional<List<Message>> pollMessages(Duration timeout) throws IOException {
    return Optional.of(receiveMessages(timeout));
  }

  /** Deletes messages of one response. A message that cannot be deleted is redelivered. */
  void acknowledgeMessages(List<Message> messages) throws IOException;

  Health getHealth() throws IOException;
}
