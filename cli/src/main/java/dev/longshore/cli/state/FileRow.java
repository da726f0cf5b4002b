package dev.longshore.cli.state;

import dev.longshore.cli.console.Formatters;
import dev.longshore.core.ledger.CleanupRecord;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.ReadStatistics;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The printed form of a ledger entry. Times are in UTC; unknown values are null.
 *
 * @param cleanup the clean-up status, or null if clean-up has not started
 */
public record FileRow(
    String path,
    String state,
    long size,
    String modified,
    String found,
    String foundBy,
    @Nullable String committed,
    @Nullable String cleanup,
    @Nullable Long rows,
    @Nullable Long rescuedRows) {
  public static final List<String> COLUMNS =
      List.of(
          "path",
          "state",
          "size",
          "modified",
          "found",
          "foundBy",
          "committed",
          "cleanup",
          "rows",
          "rescuedRows");

  public static FileRow of(SourceCheckpoint checkpoint, FileEntry entry) {
    ReadStatistics statistics = entry.statistics();
    return new FileRow(
        checkpoint.formatPath(entry.file().key()),
        Formatters.formatEnum(entry.state()),
        entry.file().size(),
        Formatters.formatTime(entry.file().modificationTime()),
        Formatters.formatTime(entry.discoveredAt()),
        Formatters.formatEnum(entry.discoveryMode()),
        entry.committedAt() == null
            ? null
            : Formatters.formatTime(entry.committedAt().toEpochMilli()),
        entry.cleanup() == null ? null : formatCleanup(checkpoint, entry.cleanup()),
        statistics == null ? null : statistics.rowCount(),
        statistics == null ? null : statistics.rescuedRowCount());
  }

  private static String formatCleanup(SourceCheckpoint checkpoint, CleanupRecord cleanupRecord) {
    return switch (cleanupRecord.stage()) {
      case DONE ->
          cleanupRecord.destination().isEmpty()
              ? "deleted"
              : "moved to " + checkpoint.formatPath(cleanupRecord.destination());
      case KEPT, FAILED ->
          Formatters.formatEnum(cleanupRecord.stage()) + ": " + cleanupRecord.reason();
      case STARTED, GONE -> Formatters.formatEnum(cleanupRecord.stage());
    };
  }

  public List<String> toCells() {
    return List.of(
        path,
        state,
        String.valueOf(size),
        modified,
        found,
        foundBy,
        Objects.toString(committed, ""),
        Objects.toString(cleanup, ""),
        Objects.toString(rows, ""),
        Objects.toString(rescuedRows, ""));
  }
}
