package dev.longshore.cli.status;

import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.state.SourceCheckpoint;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.StreamStatus;
import java.io.IOException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Aggregates computed in one pass over a ledger. */
final class LedgerStatistics {
  private final Map<FileEntry.IngestionState, LongSummaryStatistics> sizes =
      new EnumMap<>(FileEntry.IngestionState.class);
  private final Map<String, ProblemFile> problems = new LinkedHashMap<>();
  private long waitingSince = Long.MAX_VALUE;
  private long firstDiscoveredAt = Long.MAX_VALUE;

  private final Map<String, Long> replacementNumbers = new HashMap<>();
  private RowTotals rows = RowTotals.NONE;
  private final Optional<String> failedKey;

  LedgerStatistics(SourceCheckpoint checkpoint) throws IOException {
    failedKey =
        Optional.ofNullable(checkpoint.status().lastError())
            .map(StreamStatus.LastError::file)
            .filter(path -> !path.isEmpty())
            .map(path -> Location.parse(path).key());
    checkpoint.forEachEntry(this::addEntry);
    if (!replacementNumbers.isEmpty()) {
      // A second pass, since keeping every path's count would take memory for each file.
      rows = RowTotals.NONE;
      checkpoint.forEachEntry(entry -> {
        if (entry.sequenceNumber() >= replacementNumbers.getOrDefault(entry.file().key(), 0L)) {
          rows = rows.addEntry(entry);
        }
      });
    }
  }

  private void addEntry(FileEntry entry) {
    sizes
        .computeIfAbsent(entry.state(), state -> new LongSummaryStatistics())
        .accept(entry.file().size());
    rows = rows.addEntry(entry);
    if (entry.hasReplacedEarlierRows()) {
      replacementNumbers.put(entry.file().key(), entry.sequenceNumber());
    }
    firstDiscoveredAt = Math.min(firstDiscoveredAt, entry.discoveredAt());
    if (isOutstanding(entry)) {
      waitingSince = Math.min(waitingSince, entry.discoveredAt());
    }
    // A later entry for the key, such as a retry, resolves the problem.
    String key = entry.file().key();
    problems.remove(key);
    if (failedKey.filter(key::equals).isPresent()) {
      problems.put(key, new ProblemFile(ProblemFile.Type.FAILED, entry));
    } else {
      ProblemFile.from(entry).ifPresent(problem -> problems.put(key, problem));
    }
  }

  private static boolean isOutstanding(FileEntry entry) {
    return entry.state() == FileEntry.IngestionState.WAITING
        || entry.state() == FileEntry.IngestionState.PROCESSING;
  }

  Map<String, StatusReport.FileTotals> getTotalsByState() {
    Map<String, StatusReport.FileTotals> totals = new LinkedHashMap<>();
    sizes.keySet().forEach(state -> totals.put(Formatters.formatEnum(state), getTotals(state)));
    return totals;
  }

  StatusReport.FileTotals getTotals(FileEntry.IngestionState... states) {
    LongSummaryStatistics sum = new LongSummaryStatistics();
    Stream.of(states).filter(sizes::containsKey).map(sizes::get).forEach(sum::combine);
    return new StatusReport.FileTotals(sum.getCount(), sum.getSum());
  }

  RowTotals getRowTotals() {
    return rows;
  }

  /** Returns the time since the oldest outstanding file was discovered. */
  long getMaxWaitMillis(long now) {
    return now - Math.min(now, waitingSince);
  }

  long getFirstDiscoveryTime(long now) {
    return Math.min(now, firstDiscoveredAt);
  }

  /** Returns the problem files, oldest first. */
  List<ProblemFile> getProblemFiles() {
    return List.copyOf(problems.values());
  }
}
