package dev.longshore.core.feed;

import dev.longshore.core.Clock;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a feed's head for one stream, and decides whether the stream can rely on the feed. */
public final class FeedMonitor {
  /** A feed whose head has not changed for this long has stopped. */
  public static final Duration HEARTBEAT_TIMEOUT = Duration.ofSeconds(30);

  static final Duration MAX_LAG = Duration.ofMinutes(5);

  private final FeedDirectory directory;
  private final FileFilter filter;
  private final String hiddenNameRegex;
  private final Clock clock;

  private @Nullable FeedHead head;
  private String readFailure = "";
  private long readAt;

  /** When the head last changed, on this machine's clock. */
  private long changedAt;

  public FeedMonitor(FeedDirectory directory, FileFilter filter, Options options, Clock clock) {
    this.directory = directory;
    this.filter = filter;
    this.clock = clock;
    hiddenNameRegex = getHiddenNameRegex(options);
  }

  public static String getHiddenNameRegex(Options options) {
    // Parenthesized, because an empty expression is not the default rule.
    return options
        .find(SourceOptions.IGNORED_PATH_SEGMENT_REGEX)
        .map(Pattern::pattern)
        .map("(%s)"::formatted)
        .orElse("");
  }

  /** Reads the head again. After a failure the previous one stays, and times out. */
  public void refreshHead() throws IOException {
    try {
      FeedHead latest = directory.readHead().orElse(null);
      readFailure = latest == null ? "it does not exist or is damaged" : "";
      if (latest != null && !latest.equals(head)) {
        // It changed between the last two reads, whatever the writer's clock says.
        changedAt = Math.max(readAt, Math.min(clock.getMillis(), latest.writtenAt()));
        head = latest;
      }
      readAt = clock.getMillis();
    } catch (IOException e) {
      rethrowInterrupt(e);
      readFailure = "it cannot be read: " + e.getMessage();
    }
  }

  /** Lets a requested stop through code that tolerates a failure of the feed. */
  public static void rethrowInterrupt(IOException failure) throws IOException {
    if (failure instanceof InterruptedIOException && Thread.currentThread().isInterrupted()) {
      throw failure;
    }
  }

  /** Returns the latest head that was read, however old, if it covers the stream's files. */
  public Optional<FeedHead> findHead() {
    return Optional.ofNullable(head).filter(latest -> findCoverageGap(latest).isEmpty());
  }

  /** Returns why the stream must list for itself; empty if the feed is current. */
  public Optional<String> findProblem() {
    if (head == null) {
      return Optional.of(readFailure);
    } else if (clock.getMillis() - changedAt > HEARTBEAT_TIMEOUT.toMillis()) {
      return Optional.of(readFailure.isEmpty() ? "it has stopped" : readFailure);
    } else if (head.lagMillis() > MAX_LAG.toMillis()) {
      return Optional.of("it is more than %d minutes behind".formatted(MAX_LAG.toMinutes()));
    }
    return findCoverageGap(head);
  }

  /** Returns why the feed may omit a file that the stream selects. */
  private Optional<String> findCoverageGap(FeedHead latest) {
    if (!latest.source().contains(filter.getBase())) {
      return Optional.of("its source is " + latest.source());
    } else if (!latest.hiddenNameRegex().equals(hiddenNameRegex)) {
      return Optional.of("it has another " + SourceOptions.IGNORED_PATH_SEGMENT_REGEX);
    } else if (filter.namesHiddenSegment(latest.source().key())) {
      return Optional.of("it skips a hidden name that the load path selects");
    } else if (latest.hasLinks()) {
      return Optional.of("its source has symbolic links, which each stream must resolve itself");
    }
    return Optional.empty();
  }
}
