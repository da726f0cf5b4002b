package dev.longshore.core.ledger;

import dev.longshore.core.ledger.FileEntry.IngestionState;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One state transition of all entries in {@code (after, upTo]}, stored once for the range.
 *
 * @param statistics one for each sequence number if the kind is {@code INGESTED}, else empty
 */
record RangeTransition(
    Kind kind, long after, long upTo, long time, List<ReadStatistics> statistics) {
  /** Stored by ordinal: add new constants last. */
  enum Kind {
    PLANNED,
    /** Occurs only in log files of format 1. */
    FULLY_READ,
    COMMITTED,
    REMOVED,
    INGESTED
  }

  static RangeTransition of(Kind kind, long after, long upTo, long time) {
    return new RangeTransition(kind, after, upTo, time, List.of());
  }

  /** Returns the part of this transition in {@code (start, end]}, which it must overlap. */
  RangeTransition restrictTo(long start, long end) {
    long newAfter = Math.max(after, start);
    long newUpTo = Math.min(upTo, end);
    return new RangeTransition(
        kind,
        newAfter,
        newUpTo,
        time,
        statistics.isEmpty()
            ? statistics
            : statistics.subList((int) (newAfter - after), (int) (newUpTo - after)));
  }

  /** Returns the entry's next state, or null if it is removed. */
  @Nullable FileEntry applyTo(FileEntry entry) {
    if (entry.sequenceNumber() <= after || entry.sequenceNumber() > upTo) {
      return entry;
    }
    return switch (kind) {
      case PLANNED -> entry.isPending() ? markPlanned(entry) : entry;
      case FULLY_READ ->
          entry.isPending()
              ? entry.toBuilder().state(IngestionState.PROCESSING).wasFullyRead(true).build()
              : entry;
      case COMMITTED -> entry.isPending() ? markCommitted(entry) : entry;
      case REMOVED -> null;
      case INGESTED -> markIngested(entry);
    };
  }

  // Format 1 recorded skips before the commit. They persist, since a sink may ignore the replay.
  private FileEntry markPlanned(FileEntry entry) {
    IngestionState state = entry.state().isSkipped() ? entry.state() : IngestionState.PROCESSING;
    return entry.toBuilder().state(state).processedAt(Instant.ofEpochMilli(time)).build();
  }

  private FileEntry markCommitted(FileEntry entry) {
    IngestionState state = entry.wasFullyRead() ? IngestionState.INGESTED : IngestionState.UNREAD;
    return entry.toBuilder()
        .state(entry.state().isSkipped() ? entry.state() : state)
        .committedAt(Instant.ofEpochMilli(time))
        .build();
  }

  private FileEntry markIngested(FileEntry entry) {
    return entry.toBuilder()
        .state(IngestionState.INGESTED)
        .committedAt(Instant.ofEpochMilli(time))
        .wasFullyRead(true)
        .statistics(statistics.get((int) (entry.sequenceNumber() - after - 1)))
        .build();
  }

  void writeTo(BinaryEncoder out) {
    out.writeEnum(kind).writeVarLong(after).writeVarLong(upTo).writeVarLong(time);
    statistics.forEach(fileStatistics -> fileStatistics.writeTo(out));
  }

  static RangeTransition readFrom(BinaryDecoder in) {
    Kind kind = in.readEnum(Kind.values());
    long after = in.readVarLong();
    long upTo = in.readVarLong();
    long time = in.readVarLong();
    List<ReadStatistics> statistics =
        Stream.generate(() -> ReadStatistics.readFrom(in))
            .limit(kind == Kind.INGESTED ? upTo - after : 0)
            .toList();
    return new RangeTransition(kind, after, upTo, time, statistics);
  }
}
