package dev.longshore.cli.status;

import dev.longshore.core.ledger.CleanupRecord;
import dev.longshore.core.ledger.FileEntry;
import java.util.Optional;

/** A file that needs an operator's attention. */
record ProblemFile(Type type, FileEntry entry) {
  enum Type {
    FAILED("failed the last run"),
    SKIPPED("skipped"),
    QUARANTINED("quarantined"),
    UNREAD("not read by the query"),
    CHANGED("changed after ingestion"),
    NOT_CLEANED("not cleaned up");

    private final String description;

    Type(String description) {
      this.description = description;
    }

    String getDescription() {
      return description;
    }
  }

  /** Returns the problem that {@code entry} itself records, if any. */
  static Optional<ProblemFile> from(FileEntry entry) {
    CleanupRecord cleanup = entry.cleanup();
    Type type;
    if (entry.state() == FileEntry.IngestionState.QUARANTINED) {
      type = Type.QUARANTINED;
    } else if (entry.state().isSkipped()) {
      type = Type.SKIPPED;
    } else if (entry.state() == FileEntry.IngestionState.UNREAD) {
      type = Type.UNREAD;
    } else if (entry.hasUnverifiedChange()) {
      type = Type.CHANGED;
    } else if (cleanup != null && !cleanup.reason().isEmpty()) {
      type = Type.NOT_CLEANED;
    } else {
      return Optional.empty();
    }
    return Optional.of(new ProblemFile(type, entry));
  }
}
