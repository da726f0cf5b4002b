package dev.longshore.aws.queue;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.aws.access.Arn;
import dev.longshore.aws.access.IamPermission;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.Futures;
import dev.longshore.core.notify.EventQueue;
import dev.longshore.core.notify.FileEvent;
import dev.longshore.core.notify.QueueNotFoundException;
import dev.longshore.core.store.HttpStatusException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchResponse;
import software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName;
import software.amazon.awssdk.services.sqs.model.ReceiveMessageRequest;

/** A standard or FIFO SQS queue. It does not own its client. */
public final class SqsQueue implements EventQueue {
  private static final Logger LOG = LoggerFactory.getLogger(SqsQueue.class);
  private static final int MAX_BATCH_SIZE = 10;
  private static final int MAX_WAIT_SECONDS = 20;
  private static final int VISIBILITY_TIMEOUT_SECONDS = 60;
  private static final Duration DEFAULT_RETENTION = Duration.ofDays(4);

  private final SqsClient sqs;
  private final String url;
  private final AtomicBoolean hasWarned = new AtomicBoolean();

  public SqsQueue(SqsClient sqs, String url) {
    this.sqs = sqs;
    this.url = url;
  }

  @Override
  @SuppressWarnings("deprecation") // Its replacement is not in the SDK of Hadoop 3.4.1.
  public List<Message> receiveMessages(Duration wait) throws IOException {
    ReceiveMessageRequest request =
        ReceiveMessageRequest.builder()
            .queueUrl(url)
            .maxNumberOfMessages(MAX_BATCH_SIZE)
            .visibilityTimeout(VISIBILITY_TIMEOUT_SECONDS)
            .waitTimeSeconds((int) Math.min(wait.plusMillis(999).toSeconds(), MAX_WAIT_SECONDS))
            .attributeNamesWithStrings(MessageSystemAttributeName.SENT_TIMESTAMP.toString())
            .build();
    return executeRequest("sqs:ReceiveMessage", () -> sqs.receiveMessage(request))
        .messages()
        .stream()
        .map(SqsQueue::toMessage)
        .toList();
  }

  private static Message toMessage(software.amazon.awssdk.services.sqs.model.Message message) {
    String sent =
        message.attributesAsStrings().get(MessageSystemAttributeName.SENT_TIMESTAMP.toString());
    long sentAt = sent == null ? System.currentTimeMillis() : Long.parseLong(sent);
    Optional<List<FileEvent>> events = S3EventParser.parse(message.body(), sentAt);
    return new Message(
        message.receiptHandle(),
        message.messageId(),
        sentAt,
        events.orElse(List.of()),
        events.isEmpty());
  }

  @Override
  public void acknowledgeMessages(List<Message> messages) throws IOException {
    for (List<Message> batch : Futures.partitionList(messages, MAX_BATCH_SIZE)) {
      List<DeleteMessageBatchRequestEntry> entries =
          IntStream.range(0, batch.size())
              .mapToObj(i ->
                  DeleteMessageBatchRequestEntry.builder()
                      .id("m" + i)
                      .receiptHandle(batch.get(i).receipt())
                      .build())
              .toList();
      DeleteMessageBatchResponse response =
          executeRequest(
              "sqs:DeleteMessage",
              () -> sqs.deleteMessageBatch(request -> request.queueUrl(url).entries(entries)));
      if (!response.failed().isEmpty() && !hasWarned.getAndSet(true)) {
        LOG.warn(
            "Cannot delete a message from {}; it will be redelivered: {}",
            url,
            response.failed().get(0));
      }
    }
  }

  @Override
  public Health getHealth() throws IOException {
    QueueAttributes queue =
        QueueAttributes.findByUrl(sqs, url).orElseThrow(this::createQueueNotFoundException);
    long retention = queue.getLong("MessageRetentionPeriod", DEFAULT_RETENTION.toSeconds());
    return new Health(
        OptionalLong.of(queue.getMessageCount()),
        queue.getInFlightCount(),
        countDeadLetters(queue),
        Duration.ofSeconds(retention));
  }

  private OptionalLong countDeadLetters(QueueAttributes queue) throws IOException {
    String target =
        new ObjectMapper()
            .readTree(queue.getString("RedrivePolicy"))
            .path("deadLetterTargetArn")
            .asText();
    if (target.isEmpty()) {
      return OptionalLong.of(0);
    }
    Arn arn = Arn.parse(target);
    try {
      return QueueAttributes.findByName(sqs, arn.name(), arn.account()).stream()
          .mapToLong(QueueAttributes::getMessageCount)
          .findAny();
    } catch (CloudFilesException | HttpStatusException e) {
      LOG.debug("Cannot inspect the dead-letter queue {}", target, e);
      return OptionalLong.empty();
    }
  }

  private <T> T executeRequest(String action, Supplier<T> request) throws IOException {
    return new IamPermission(action, url)
        .executeIfExists(request)
        .orElseThrow(this::createQueueNotFoundException);
  }

  private QueueNotFoundException createQueueNotFoundException() {
    return new QueueNotFoundException(url, null);
  }

  @Override
  public void close() {}
}
