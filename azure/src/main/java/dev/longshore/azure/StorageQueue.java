package dev.longshore.azure;

import com.azure.core.util.Context;
import com.azure.storage.queue.QueueClient;
import com.azure.storage.queue.models.QueueMessageItem;
import dev.longshore.core.Clock;
import dev.longshore.core.Futures;
import dev.longshore.core.notify.EventQueue;
import dev.longshore.core.notify.FileEvent;
import dev.longshore.core.notify.QueueNotFoundException;
import dev.longshore.core.store.HttpStatusException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;

/** An Azure storage queue. The service has no long polling, batch delete or dead-letter queue. */
final class StorageQueue implements EventQueue {
  private static final int MAX_BATCH_SIZE = 32;
  private static final Duration VISIBILITY_TIMEOUT = Duration.ofMinutes(1);

  /** The destination of a failed copy, or of an empty source, stays empty permanently. */
  private static final int MAX_PENDING_COPY_DELIVERIES = 60;

  private static final long POLL_MILLIS = 500;
  private static final Duration DEFAULT_RETENTION = Duration.ofDays(7);
  private static final Set<String> QUEUE_NOT_FOUND_CODES =
      Set.of("QueueNotFound", "QueueBeingDeleted");
  private static final Set<String> STALE_RECEIPT_CODES =
      Set.of("MessageNotFound", "PopReceiptMismatch");

  private final QueueClient queue;
  private final ExecutorService deleteExecutor = Futures.createThreadPool("queue-delete", 64);

  StorageQueue(QueueClient queue) {
    this.queue = queue;
  }

  @Override
  public List<Message> receiveMessages(Duration wait) throws IOException {
    long deadline = System.nanoTime() + wait.toNanos();
    while (true) {
      List<Message> messages = executeRequest("receive from", this::receiveBatch);
      long remainingNanos = deadline - System.nanoTime();
      if (!messages.isEmpty() || remainingNanos <= 0) {
        return messages;
      }
      Clock.SYSTEM.sleep(Math.min(TimeUnit.NANOSECONDS.toMillis(remainingNanos) + 1, POLL_MILLIS));
    }
  }

  @Override
  public void acknowledgeMessages(List<Message> messages) throws IOException {
    Futures.forEach(deleteExecutor, messages, this::deleteMessage);
  }

  @Override
  public Health getHealth() throws IOException {
    long depth = executeRequest("inspect", queue::getProperties).getApproximateMessagesCountLong();
    return new Health(OptionalLong.of(depth), 0, OptionalLong.of(0), DEFAULT_RETENTION);
  }

  @Override
  public void close() {
    deleteExecutor.shutdown();
  }

  private List<Message> receiveBatch() {
    return queue.receiveMessages(MAX_BATCH_SIZE, VISIBILITY_TIMEOUT, null, Context.NONE).stream()
        .map(StorageQueue::toMessage)
        .toList();
  }

  private static Message toMessage(QueueMessageItem item) {
    Optional<List<FileEvent>> events =
        BlobEventParser.parse(
            Objects.toString(item.getBody(), ""),
            item.getDequeueCount() <= MAX_PENDING_COPY_DELIVERIES);
    return new Message(
        item.getPopReceipt(),
        item.getMessageId(),
        item.getInsertionTime().toInstant().toEpochMilli(),
        events.orElse(List.of()),
        events.isEmpty());
  }

  private void deleteMessage(Message message) throws IOException {
    try {
      executeRequest(
          "delete a message from",
          () ->
              queue.deleteMessageWithResponse(message.id(), message.receipt(), null, Context.NONE));
    } catch (HttpStatusException e) {
      if (!STALE_RECEIPT_CODES.contains(e.getErrorCode())) {
        throw e;
      }
    }
  }

  private <T> T executeRequest(String verb, Futures.IoSupplier<T> request) throws IOException {
    try {
      return StorageQueueAdmin.executeRequest(verb + " the queue " + queue.getQueueName(), request);
    } catch (HttpStatusException e) {
      if (QUEUE_NOT_FOUND_CODES.contains(e.getErrorCode())) {
        throw new QueueNotFoundException(queue.getQueueName(), e);
      }
      throw e;
    }
  }
}
