package dev.longshore.cli.status;

import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.state.SourceCheckpoint;
import dev.longshore.core.stream.StreamStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Derives a source's run state, lag and verdict.
 *
 * @param maxLag null if the lag is not checked
 * @param now epoch milliseconds
 */
record HealthCheck(
    SourceCheckpoint checkpoint, LedgerStatistics statistics, @Nullable Duration maxLag, long now) {
  private static final Duration HEARTBEAT_TIMEOUT = Duration.ofMinutes(2);

  /** Returns whether the stream did not stop cleanly and has no recent heartbeat. */
  boolean isSilent() {
    StreamStatus status = checkpoint.status();
    long lastHeartbeat = Math.max(checkpoint.getLastPollTime(), status.startedAt());
    return status.isRunning() && now - lastHeartbeat > HEARTBEAT_TIMEOUT.toMillis();
  }

  /** Returns the larger of the oldest outstanding file's wait and the time since the last poll. */
  long getLagSeconds() {
    long polledAt = checkpoint.getLastPollTime();
    long millisSincePoll = now - (polledAt == 0 ? checkpoint.status().startedAt() : polledAt);
    return Math.max(statistics.getMaxWaitMillis(now), millisSincePoll) / 1000;
  }

  /** Describes the lag if it exceeds {@code maxLag}. */
  Optional<String> findLagFailure() {
    if (maxLag == null || getLagSeconds() <= maxLag.toSeconds()) {
      return Optional.empty();
    }
    String cause =
        statistics.getMaxWaitMillis(now) > maxLag.toMillis()
            ? "a file has waited that long"
            : "the stream has not polled the source";
    return Optional.of(
        "%s behind: %s".formatted(Formatters.formatDuration(getLagSeconds() * 1000), cause));
  }

  Verdict computeVerdict() {
    List<String> failures = new ArrayList<>();
    StreamStatus.LastError error = checkpoint.status().lastError();
    if (error != null) {
      failures.add("the last run failed with " + error.errorClass());
    }
    if (checkpoint.status().isSourceMissing()) {
      failures.add("the source does not exist");
    }
    findLagFailure().ifPresent(failures::add);
    return Verdict.of(failures, findWarnings());
  }

  private List<String> findWarnings() {
    List<String> warnings = new ArrayList<>();
    if (isSilent()) {
      warnings.add("no heartbeat for over " + HEARTBEAT_TIMEOUT.toMinutes() + " minutes");
    }
    if (checkpoint.status().describesFeed() && !checkpoint.status().isRunning()) {
      warnings.add("the feed has stopped, so its streams list for themselves");
    } else if (checkpoint.status().bypassesFeed()) {
      warnings.add("the stream lists its source instead of following its feed");
    }
    Map<ProblemFile.Type, Long> counts =
        statistics.getProblemFiles().stream()
            .collect(Collectors.groupingBy(ProblemFile::type, TreeMap::new, Collectors.counting()));
    counts.remove(ProblemFile.Type.FAILED);
    counts.forEach((type, count) ->
        warnings.add(Formatters.formatCount(count, "file") + " " + type.getDescription()));
    long deadLetterCount = checkpoint.status().metrics().getOrDefault("numDeadLetters", 0L);
    if (deadLetterCount > 0) {
      warnings.add(Formatters.formatCount(deadLetterCount, "dead letter"));
    }
    return warnings;
  }
}
