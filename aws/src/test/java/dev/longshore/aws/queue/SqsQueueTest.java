package dev.longshore.aws.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.aws.testing.Moto;
import dev.longshore.aws.testing.MotoProxy;
import dev.longshore.aws.testing.ProxyRequest;
import dev.longshore.core.notify.EventQueue;
import dev.longshore.core.notify.EventQueue.Message;
import dev.longshore.core.notify.EventQueueContract;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.sqs.SqsClient;

class SqsQueueTest extends EventQueueContract {
  private static final MotoProxy PROXY = new MotoProxy();
  private static final SqsClient SQS = Moto.createClient(SqsClient.builder(), PROXY.getEndpoint());

  private final String url = Moto.createQueue();
  private final EventQueue queue = new SqsQueue(SQS, url);

  @BeforeEach
  void resetProxy() {
    PROXY.reset();
  }

  @Override
  protected EventQueue getQueue() {
    return queue;
  }

  @Override
  protected Location getDirectory() {
    return Location.parse("s3a://bucket/in/");
  }

  @Override
  protected void publishCreatedEvent(Location file, long size) {
    sendMessage(S3EventBodies.wrapInSnsEnvelope(S3EventBodies.createPutEvent(file.key(), size)));
  }

  @Override
  protected void publishOtherEvent() {
    sendMessage(S3EventBodies.TEST_EVENT);
  }

  @Override
  protected void sendMessage(String body) {
    Moto.SQS.sendMessage(request -> request.queueUrl(url).messageBody(body));
  }

  @Override
  protected void expireDeliveries(List<Message> received) {
    for (Message message : received) {
      Moto.SQS.changeMessageVisibility(
          request -> request.queueUrl(url).receiptHandle(message.receipt()).visibilityTimeout(0));
    }
  }

  @Override
  protected void deleteQueue() {
    Moto.SQS.deleteQueue(request -> request.queueUrl(url));
  }

  @Test
  void tenMessagesUseOneReceiveAndOneDeleteRequest() throws IOException {
    IntStream.range(0, 10).forEach(i -> publishCreatedEvent(getDirectory().resolve("f" + i), 1));
    queue.acknowledgeMessages(queue.receiveMessages(Duration.ZERO));
    assertThat(PROXY.getRequests())
        .extracting(ProxyRequest::getOperation)
        .containsExactly("ReceiveMessage", "DeleteMessageBatch");
    assertThat(queue.getHealth().depth()).hasValue(0);
  }

  @Test
  void deadLettersAreCounted() throws IOException {
    Moto.addDeadLetterQueue(url);
    publishOtherEvent();
    expireDeliveries(receiveMessages(1));
    assertThat(queue.receiveMessages(Duration.ZERO)).isEmpty();
    assertThat(queue.getHealth().deadLetterCount()).hasValue(1);
  }

  @Test
  void inaccessibleDeadLetterQueueHasUnknownCount() throws IOException {
    String deadLetters = Moto.addDeadLetterQueue(url);
    PROXY.failRequests("GetQueueUrl", 1, 403, "AccessDenied");
    assertThat(queue.getHealth().deadLetterCount()).isEmpty();
    Moto.SQS.deleteQueue(request -> request.queueUrl(deadLetters));
    assertThat(queue.getHealth().deadLetterCount()).isEmpty();
  }

  @Test
  void deniedBatchDeleteReportsIamAction() {
    publishOtherEvent();
    List<Message> received = receiveMessages(1);
    PROXY.failRequests("DeleteMessageBatch", 1, 403, "AccessDenied");
    assertThatThrownBy(() -> queue.acknowledgeMessages(received))
        .hasMessageContainingAll("CF_PERMISSION_DENIED", "sqs:DeleteMessage on " + url);
  }
}
