package dev.longshore.core.discovery;

import dev.longshore.core.Clock;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.Futures;
import dev.longshore.core.ledger.FileEntry.DiscoveryMode;
import dev.longshore.core.ledger.ListingState;
import dev.longshore.core.ledger.QueueState;
import dev.longshore.core.metrics.Counters;
import dev.longshore.core.metrics.Counters.Counter;
import dev.longshore.core.notify.EventQueue;
import dev.longshore.core.notify.QueueNotFoundException;
import java.io.IOException;
import java.time.Duration;

/** Finds files from a queue, and lists the source whenever the queue may have lost events. */
final class NotificationFileEnumerator implements FileEnumerator {
  private static final Duration LONG_POLL = Duration.ofSeconds(1);
  private static final long HEALTH_CHECK_INTERVAL_MILLIS = Duration.ofMinutes(1).toMillis();

  /** The listing interval for a queue whose dead-letter count cannot be read. */
  private static final long BLIND_LISTING_INTERVAL_MILLIS = Duration.ofHours(1).toMillis();

  /** A queue may return an empty response although it holds messages. */
  private static final int EMPTY_RESPONSES_TO_DRAIN = 3;

  private final QueueState queueState;
  private final ListingState listingState;
  private final FullListing fullListing;
  private final NotificationQueueManager queueManager;
  private final QueueReader.Factory readerFactory;
  private final Clock clock;
  private final Counters counters;
  private final long backfillMillis;

  private QueueReader reader;
  private long listingIntervalMillis;
  private long retentionMillis = Long.MAX_VALUE;
  private long healthCheckedAt;
  private long drainedAt;
  private long drainStartedAt;
  private int emptyResponseCount;

  /** The listing requests that a drain must complete. Later ones are left to the next run. */
  private long requiredListingCount;

  NotificationFileEnumerator(
      long backfillMillis,
      QueueState queueState,
      ListingState listingState,
      FullListing fullListing,
      NotificationQueueManager queueManager,
      QueueReader.Factory readerFactory,
      Clock clock,
      Counters counters)
      throws IOException {
    this.backfillMillis = backfillMillis;
    this.queueState = queueState;
    this.listingState = listingState;
    this.fullListing = fullListing;
    this.queueManager = queueManager;
    this.readerFactory = readerFactory;
    this.clock = clock;
    this.counters = counters;
    listingIntervalMillis = backfillMillis;

    drainedAt = queueState.getDrainedAt();
    if (drainedAt == 0) {
      // After a crash, received messages stay invisible for a while and may become dead letters.
      listingState.requestFullListing();
      drainedAt = clock.getMillis();
    }
    queueState.recordStart();
    reader = openReader();
  }

  private QueueReader openReader() throws IOException {
    return readerFactory.createReader(queueManager.openQueue(queueManager.ensureQueue()));
  }

  @Override
  public void pollFiles(boolean mayWait) throws IOException {
    pollQueue(mayWait && !fullListing.isRunning() ? LONG_POLL : Duration.ZERO, true);
  }

  @Override
  public void awaitPoll(long timeoutMillis) throws IOException {
    reader.awaitFetchers(timeoutMillis);
  }

  @Override
  public void startDrain() throws IOException {
    drainStartedAt = clock.getMillis();
    emptyResponseCount = 0;
    reader.setBacklogEnd(drainStartedAt);
    pollQueue(LONG_POLL, true);
    requiredListingCount = listingState.getRequestedCount();
  }

  @Override
  public void continueDrain() throws IOException {
    reader.setBacklogEnd(drainStartedAt);
    if (!isDrained()) {
      pollQueue(isQueueEmpty() ? Duration.ZERO : LONG_POLL, isListingRequired());
    }
  }

  @Override
  public boolean isDrained() {
    return isQueueEmpty() && !fullListing.isRunning() && !isListingRequired();
  }

  /** The long poll limits the rate. */
  @Override
  public long getIdleIntervalMillis() {
    return 0;
  }

  private boolean isQueueEmpty() {
    return emptyResponseCount >= EMPTY_RESPONSES_TO_DRAIN;
  }

  private boolean isListingRequired() {
    return listingState.getCompletedCount() < requiredListingCount;
  }

  private void pollQueue(Duration wait, boolean mayList) throws IOException {
    try {
      if (clock.getMillis() - healthCheckedAt >= HEALTH_CHECK_INTERVAL_MILLIS) {
        checkHealth();
      }
      if (mayList) {
        startListingIfDue();
      }
      // Until the pre-existing files are recorded, an event could make one of them look new.
      if (listingState.getState().preExistingBefore() == 0) {
        readQueue(wait);
      }
    } catch (QueueNotFoundException e) {
      replaceQueue(e);
    }
  }

  private void readQueue(Duration wait) throws IOException {
    long readAt = clock.getMillis();
    emptyResponseCount =
        switch (reader.readMessages(wait)) {
          case BACKLOG -> 0;
          case EMPTY -> emptyResponseCount + 1;
          case NO_RESPONSE -> emptyResponseCount;
        };
    drainedAt = isQueueEmpty() ? readAt : drainedAt;
  }

  private void checkHealth() throws IOException {
    if (healthCheckedAt != 0) {
      queueManager.ensureQueue();
    }
    healthCheckedAt = clock.getMillis();
    EventQueue.Health health = reader.getQueue().getHealth();
    retentionMillis = health.retention().toMillis();
    health.depth().ifPresent(depth -> counters.setValue(Counter.QUEUE_DEPTH, depth));
    if (health.deadLetterCount().isEmpty()) {
      listingIntervalMillis = Math.min(backfillMillis, BLIND_LISTING_INTERVAL_MILLIS);
      return;
    }
    long deadLetterCount = health.deadLetterCount().getAsLong();
    counters.setValue(Counter.DEAD_LETTERS, deadLetterCount);
    if (deadLetterCount != queueState.getDeadLetterCount()) {
      listingState.requestFullListing();
      queueState.setDeadLetterCount(deadLetterCount);
    }
  }

  private void startListingIfDue() throws IOException {
    long now = clock.getMillis();
    long propagatedAt = queueState.getPropagatedAt();
    if (propagatedAt != 0 && now >= propagatedAt) {
      listingState.requestFullListing();
      queueState.setPropagatedAt(0);
    }
    if (now - drainedAt >= retentionMillis / 2) {
      listingState.requestFullListing();
      drainedAt = now;
    }
    if (!fullListing.isRunning() && fullListing.isDue(listingIntervalMillis)) {
      boolean isFirst = listingState.getState().firstListedAt() == 0;
      fullListing.startListing(isFirst ? DiscoveryMode.LISTING : DiscoveryMode.BACKFILL);
    }
  }

  private void replaceQueue(QueueNotFoundException cause) throws IOException {
    listingState.requestFullListing();
    if (!queueManager.isManaged()) {
      throw new CloudFilesException(
          ErrorCode.CF_QUEUE_NOT_FOUND,
          cause.getMessage() + ". Create it again and restart; the source is then listed once.",
          cause);
    }
    reader.stopFetchers();
    reader = openReader();
    emptyResponseCount = 0;
    requiredListingCount = listingState.getRequestedCount();
  }

  @Override
  public void stopEnumerating(Futures.IoSupplier<Boolean> flushAll) throws IOException {
    try {
      // Otherwise the next start lists, for the files that are in no message any more.
      if (reader.stopFetchers() && flushAll.get()) {
        queueState.recordGracefulStop(drainedAt);
      }
    } finally {
      queueManager.closeProvisioner();
    }
  }
}
