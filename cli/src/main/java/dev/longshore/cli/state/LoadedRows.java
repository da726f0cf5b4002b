package dev.longshore.cli.state;

import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.ReadStatistics;
import dev.longshore.core.stream.AdminRequest;
import org.jspecify.annotations.Nullable;

/** Derives the rows that an entry added to its table. */
public final class LoadedRows {
  private LoadedRows() {}

  /** Returns null if the entry may have added rows, but has no count. */
  public static @Nullable ReadStatistics findStatistics(FileEntry entry) {
    return AdminRequest.mayHaveGivenRows(entry) ? entry.statistics() : ReadStatistics.NO_ROWS;
  }
}
