package dev.longshore.core.batch;

import dev.longshore.core.ledger.ReadStatistics;
import dev.longshore.core.store.FileInfo;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What one task attempt did with one split of a file.
 *
 * @param versionRead the version that was read, or null if it was the planned one
 * @param statistics includes the rows that were returned before a skip
 */
public record SplitReport(
    long sequenceNumber, Outcome outcome, @Nullable FileInfo versionRead, ReadStatistics statistics)
    implements Serializable {

  /** Stored by ordinal: add new constants last. */
  public enum Outcome {
    READ,
    SKIPPED_MISSING,
    SKIPPED_CORRUPTED,
    QUARANTINED
  }
}
