package dev.longshore.gcp;

import com.google.api.services.pubsub.Pubsub;
import com.google.api.services.pubsub.model.ModifyAckDeadlineRequest;
import com.google.api.services.pubsub.model.PullRequest;
import com.google.api.services.pubsub.model.ReceivedMessage;
import dev.longshore.core.Futures;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Pulls messages with a client-side timeout, which the service does not offer. Cancelling a pull
 * would leave its messages leased, so it continues and a later call returns its response.
 */
final class MessagePuller implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(MessagePuller.class);
  private static final int MAX_MESSAGES = 1000;
  private static final int ACK_DEADLINE_SECONDS = 60;

  /** A single pull may return nothing despite a backlog, so several are kept open together. */
  private static final int CONCURRENT_PULLS = 3;

  private final Pubsub.Projects.Subscriptions service;
  private final String name;
  private final ExecutorService executor = Futures.createThreadPool("pull", CONCURRENT_PULLS);
  private final BlockingQueue<CompletableFuture<List<ReceivedMessage>>> responses =
      new LinkedBlockingQueue<>();

  /** Pulls that are open, or whose response is still in {@link #responses}. */
  private int pendingPullCount;

  private boolean lastResponseHadMessages;
  private boolean isClosed;

  MessagePuller(Pubsub.Projects.Subscriptions service, String name) {
    this.service = service;
    this.name = name;
  }

  /** Returns the next response, or empty if the service sent none within {@code timeout}. */
  Optional<List<ReceivedMessage>> pollResponse(Duration timeout) throws IOException {
    if (!timeout.isZero()) {
      startPulls();
    }
    CompletableFuture<List<ReceivedMessage>> response;
    try {
      response = responses.poll(timeout.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      throw Futures.toInterruptedIoException(e);
    }
    if (response == null) {
      return timeout.isZero()
          ? Optional.of(pullMessages(new PullRequest().setReturnImmediately(true)))
          : Optional.empty();
    }
    List<ReceivedMessage> messages = List.of();
    try {
      messages = Futures.awaitResult(response);
      return Optional.of(messages);
    } finally {
      recordResponse(messages);
    }
  }

  /** Nacks the messages that no caller has received, so that the next run gets them at once. */
  @Override
  public synchronized void close() {
    isClosed = true;
    for (var response = responses.poll(); response != null; response = responses.poll()) {
      response.thenAcceptAsync(this::nackMessages, executor).exceptionally(failure -> null);
    }
    executor.shutdown();
  }

  /**
   * Replaces an empty pull only when the others have also returned, so that a run which ends after
   * those empty responses leaves no pull open to lease later messages.
   */
  private synchronized void startPulls() {
    if (pendingPullCount == 0 || lastResponseHadMessages) {
      for (; pendingPullCount < CONCURRENT_PULLS; pendingPullCount++) {
        executor.execute(this::pullInBackground);
      }
    }
  }

  private synchronized void recordResponse(List<ReceivedMessage> messages) {
    pendingPullCount--;
    lastResponseHadMessages = !messages.isEmpty();
  }

  private void pullInBackground() {
    try {
      List<ReceivedMessage> messages = pullMessages(new PullRequest());
      if (!offerResponse(CompletableFuture.completedFuture(messages))) {
        nackMessages(messages);
      }
    } catch (IOException | RuntimeException e) {
      offerResponse(CompletableFuture.failedFuture(e));
    }
  }

  private synchronized boolean offerResponse(CompletableFuture<List<ReceivedMessage>> response) {
    return !isClosed && responses.add(response);
  }

  private List<ReceivedMessage> pullMessages(PullRequest request) throws IOException {
    List<ReceivedMessage> messages =
        Objects.requireNonNullElse(
            GoogleErrors.executeRequest(
                    "pull from " + name,
                    service.pull(name, request.setMaxMessages(MAX_MESSAGES))::execute)
                .getReceivedMessages(),
            List.of());
    // A user's subscription may have the default ack deadline of 10 seconds.
    setAckDeadline(messages, ACK_DEADLINE_SECONDS);
    return messages;
  }

  private void nackMessages(List<ReceivedMessage> messages) {
    try {
      setAckDeadline(messages, 0);
    } catch (IOException e) {
      LOG.debug("Messages of {} will be redelivered only after their ack deadline", name, e);
    }
  }

  private void setAckDeadline(List<ReceivedMessage> messages, int seconds) throws IOException {
    if (!messages.isEmpty()) {
      ModifyAckDeadlineRequest request =
          new ModifyAckDeadlineRequest()
              .setAckIds(messages.stream().map(ReceivedMessage::getAckId).toList())
              .setAckDeadlineSeconds(seconds);
      GoogleErrors.executeRequest(
          "modify the ack deadline on " + name, service.modifyAckDeadline(name, request)::execute);
    }
  }
}
