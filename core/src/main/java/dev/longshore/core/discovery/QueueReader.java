package dev.longshore.core.discovery;

import dev.longshore.core.Futures;
import dev.longshore.core.discovery.EventRouter.Result;
import dev.longshore.core.metrics.Counters;
import dev.longshore.core.metrics.Counters.Counter;
import dev.longshore.core.notify.EventQueue;
import dev.longshore.core.notify.EventQueue.Message;
import dev.longshore.core.notify.FileEvent;
import dev.longshore.core.options.NotificationOptions;
import dev.longshore.core.options.Options;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves events from a queue into the ledger, and deletes a message only when its files are durable.
 */
final class QueueReader {
  private static final Logger LOG = LoggerFactory.getLogger(QueueReader.class);
  private static final int FULL_RESPONSE_SIZE = 10;
  private static final int RESPONSES_PER_WRITE = 25;
  private static final int MAX_WRITES_PER_FETCHER = 40;
  private static final int MAX_RETAINED_MESSAGE_IDS = 200_000;

  /** The outcome of reading one response. */
  enum ReadResult {
    BACKLOG,
    EMPTY,
    /** The wait elapsed before the service responded, which shows nothing about the queue. */
    NO_RESPONSE
  }

  @FunctionalInterface
  interface Factory {
    QueueReader createReader(EventQueue queue);
  }

  private final Executor executor;
  private final Counters counters;
  private final FileDeduplicator deduplicator;
  private final EventRouter router;
  private final EventQueue queue;
  private final boolean deletesForeign;
  private final int parallelism;
  private final List<CompletableFuture<?>> fetchers = new ArrayList<>();

  /** Messages left in the queue, so that they count once however often they come back. */
  private final Set<String> retainedMessageIds = new LinkedHashSet<>();

  private final AtomicLong backlogSeen = new AtomicLong();
  private volatile long backlogEnd = Long.MAX_VALUE;
  private volatile boolean closed;

  QueueReader(
      EventQueue queue,
      boolean isManaged,
      Options options,
      EventRouter router,
      FileDeduplicator deduplicator,
      Executor executor,
      Counters counters) {
    this.executor = executor;
    this.counters = counters;
    this.deduplicator = deduplicator;
    this.router = router;
    this.queue = queue;
    deletesForeign = isManaged || options.get(NotificationOptions.DELETE_FOREIGN_EVENTS);
    parallelism = options.find(NotificationOptions.FETCH_PARALLELISM).orElse(16);
  }

  EventQueue getQueue() {
    return queue;
  }

  /** From now on, only messages sent by this time count as backlog. */
  void setBacklogEnd(long time) {
    backlogEnd = time;
  }

  /** Reads one response, and leaves fetchers running if the queue holds more. */
  ReadResult readMessages(Duration wait) throws IOException {
    long seenBefore = backlogSeen.get();
    for (int i = fetchers.size() - 1; i >= 0; i--) {
      if (fetchers.get(i).isDone()) {
        Futures.awaitResult(fetchers.remove(i));
      }
    }
    // On the pool, because SDKs turn an interrupt into an error that Spark treats as a failure.
    CompletableFuture<OptionalLong> first =
        Futures.supplyAsync(executor, () -> fetchMessages(wait, 1));
    fetchers.add(first);
    OptionalLong response = Futures.awaitResult(first);
    long backlog = response.orElse(0);
    fetchers.remove(fetchers.size() - 1);
    // A queue that is nearly empty gives short responses although it holds more.
    long fetcherCount = backlog >= FULL_RESPONSE_SIZE ? parallelism : Math.min(1, backlog);
    while (fetchers.size() < fetcherCount) {
      fetchers.add(Futures.supplyAsync(executor, this::fetchUntilEmpty));
    }
    if (backlogSeen.get() > seenBefore || !fetchers.isEmpty()) {
      return ReadResult.BACKLOG;
    }
    return response.isPresent() ? ReadResult.EMPTY : ReadResult.NO_RESPONSE;
  }

  private boolean fetchUntilEmpty() throws IOException {
    boolean hasMore = true;
    for (int writes = 0; hasMore && writes < MAX_WRITES_PER_FETCHER && !closed; writes++) {
      hasMore = fetchMessages(Duration.ZERO, RESPONSES_PER_WRITE).orElse(0) > 0;
    }
    return hasMore;
  }

  /** Returns the backlog messages in the last response; empty if the service did not respond. */
  private OptionalLong fetchMessages(Duration wait, int maxResponses) throws IOException {
    List<List<Message>> deletable = new ArrayList<>();
    long backlog = 1;
    boolean hasResponded = true;
    for (int responseCount = 0;
        backlog > 0 && responseCount < maxResponses && !closed;
        responseCount++) {
      Optional<List<Message>> received = queue.pollMessages(wait);
      hasResponded = received.isPresent();
      List<Message> response = received.orElse(List.of());
      backlog = response.stream().filter(this::isBacklog).count();
      backlogSeen.addAndGet(backlog);

      List<Message> handled = new ArrayList<>();
      for (Message message : response) {
        if (processMessage(message)) {
          handled.add(message);
        }
      }
      if (!handled.isEmpty()) {
        deletable.add(handled);
      }
    }
    if (!deletable.isEmpty()) {
      deduplicator.flush();
    }
    for (List<Message> messages : deletable) {
      queue.acknowledgeMessages(messages);
    }
    return hasResponded ? OptionalLong.of(backlog) : OptionalLong.empty();
  }

  private synchronized boolean isBacklog(Message message) {
    return message.sentAt() <= backlogEnd && !retainedMessageIds.contains(message.id());
  }

  /** Proposes a message's files, and returns whether it may be deleted once they are durable. */
  private boolean processMessage(Message message) throws IOException {
    Result result = message.isMalformed() ? Result.FOREIGN : Result.HANDLED;
    for (FileEvent event : message.events()) {
      result = Collections.max(List.of(result, router.routeEvent(event)));
    }
    if (result == Result.HANDLED) {
      return true;
    }
    boolean isFirstTime = addRetainedMessage(message);
    if (isFirstTime && result == Result.FOREIGN) {
      Counter kind = message.isMalformed() ? Counter.MALFORMED_MESSAGES : Counter.FOREIGN_MESSAGES;
      if (counters.addValue(kind, 1) == 1 && !deletesForeign) {
        LOG.warn(
            "The queue holds messages that are not for {}, such as {}. They are left there; see {}.",
            router.getLoadPath(),
            message.id(),
            NotificationOptions.DELETE_FOREIGN_EVENTS);
      }
    }
    return result == Result.FOREIGN && deletesForeign;
  }

  private synchronized boolean addRetainedMessage(Message message) {
    if (retainedMessageIds.size() >= MAX_RETAINED_MESSAGE_IDS) {
      retainedMessageIds.remove(retainedMessageIds.iterator().next());
    }
    return retainedMessageIds.add(message.id());
  }

  /** Returns whether no fetcher can still hold messages that are not in the ledger. */
  boolean stopFetchers() throws IOException {
    closed = true;
    try (queue) {
      return awaitFetchers(2000);
    }
  }

  /**
   * Returns whether all have succeeded within the timeout. A failure is thrown by the next read.
   */
  boolean awaitFetchers(long millis) throws IOException {
    CompletableFuture<?> all =
        CompletableFuture.allOf(fetchers.toArray(CompletableFuture<?>[]::new));
    return Futures.awaitCompletion(all.handle((none, failure) -> failure == null), millis)
        && !all.isCompletedExceptionally();
  }
}
