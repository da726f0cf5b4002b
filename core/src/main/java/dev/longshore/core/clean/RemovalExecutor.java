package dev.longshore.core.clean;

import dev.longshore.core.Clock;
import dev.longshore.core.ledger.CleanupRecord;
import dev.longshore.core.ledger.CleanupRecord.Stage;
import dev.longshore.core.ledger.ContentComparator;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.store.DirectoryStore;
import dev.longshore.core.store.FileChangedException;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.RemovalRequest;
import dev.longshore.core.store.RemovalResult;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Runs the removals of entries in stage {@code STARTED} against the store, and determines their
 * final stage. An entry returned without a clean-up record is to be retried. Thread-safe.
 */
final class RemovalExecutor {
  static final String CHANGED = "it changed after it was read";
  static final String DESTINATION_EXISTS = "a different file exists at its destination";

  private final FileStore store;
  private final Clock clock;

  RemovalExecutor(FileStore store, Clock clock) {
    this.store = store;
    this.clock = clock;
  }

  /** Removes a batch of either moves or deletes, and returns the updated entries, unordered. */
  List<FileEntry> removeFiles(List<FileEntry> batch) throws IOException {
    List<FileEntry> updated = new ArrayList<>();
    List<FileEntry> attempted = new ArrayList<>();
    List<RemovalRequest> requests = new ArrayList<>();
    boolean checksChangeTime =
        store instanceof DirectoryStore directories
            && (store.getRoot().isLocal() || directories.hasReliableChangeTimes(""));
    for (FileEntry entry : batch) {
      try {
        Optional<FileInfo> version =
            checksChangeTime ? findRemovableVersion(entry) : Optional.of(entry.file());
        if (version.isPresent()) {
          attempted.add(entry);
          requests.add(new RemovalRequest(version.get(), getDestination(entry)));
        } else {
          updated.add(withStage(entry, Stage.KEPT, CHANGED));
        }
      } catch (IOException e) {
        updated.add(withStage(entry, Stage.FAILED, e.toString()));
      }
    }
    List<RemovalResult> results = sendRequests(requests);
    for (int i = 0; i < attempted.size(); i++) {
      RemovalResult result = results.get(i);
      updated.add(
          result.outcome() == RemovalResult.Outcome.FAILED
              ? recoverRemoval(attempted.get(i), result.reason())
              : applyResult(attempted.get(i), result));
    }
    return updated;
  }

  /** Empty if the content was replaced while size and modification time were preserved. */
  private Optional<FileInfo> findRemovableVersion(FileEntry entry) throws IOException {
    if (entry.statistics() == null) {
      return Optional.of(entry.file());
    }
    Optional<FileInfo> current =
        store.statFile(entry.file().key()).filter(entry.file()::isSameVersion);
    if (current.isEmpty()) {
      // The store reports the missing file or the other version.
      return Optional.of(entry.file());
    }
    return hasIngestedContent(entry, current.get()) ? current : Optional.empty();
  }

  private List<RemovalResult> sendRequests(List<RemovalRequest> requests) {
    if (requests.isEmpty() || requests.get(0).isMove()) {
      return store.moveAllIfUnchanged(requests);
    }
    try {
      return store.deleteIfUnchanged(requests.stream().map(RemovalRequest::file).toList());
    } catch (IOException e) {
      return Collections.nCopies(
          requests.size(), RemovalResult.ofFailure(String.valueOf(e.getMessage())));
    }
  }

  private FileEntry applyResult(FileEntry entry, RemovalResult result) throws IOException {
    return switch (result.outcome()) {
      case DONE -> withStage(entry, Stage.DONE, "");
      case ABSENT -> resolveAbsentFile(entry);
      case CHANGED ->
          result.reason().isEmpty()
              ? resolveChangedFile(entry)
              : withStage(entry, Stage.KEPT, result.reason());
      case DESTINATION_EXISTS -> withStage(entry, Stage.FAILED, DESTINATION_EXISTS);
      case IN_USE, FAILED -> withStage(entry, Stage.FAILED, result.reason());
    };
  }

  /** Determines the stage of a removal that failed or has no result, but may have taken effect. */
  FileEntry recoverRemoval(FileEntry entry, String reason) throws IOException {
    String destination = getDestination(entry);
    Optional<RemovalResult> resumed =
        store.resumeRemoval(new RemovalRequest(entry.file(), destination));
    if (resumed.isPresent()) {
      return applyResult(entry, resumed.get());
    }
    FileInfo current = store.statFile(entry.file().key()).orElse(null);
    if (current == null) {
      return destination.isEmpty() ? withStage(entry, Stage.DONE, "") : resolveAbsentFile(entry);
    } else if (current.isSameVersion(entry.file())) {
      return withStage(entry, Stage.FAILED, reason);
    } else if (hasIngestedContent(entry, current)) {
      return withTouchedVersion(entry, current);
    } else if (ContentComparator.getChecksum(entry) == null
        && current.size() == entry.file().size()) {
      // It may only have been touched, so reading it could repeat rows. It is reported instead.
      return withStage(entry.toBuilder().hasUnverifiedChange(true).build(), Stage.KEPT, CHANGED);
    }
    // After a delete nothing shows whether this is a new file, so it is read rather than lost.
    return destination.isEmpty() || existsAtDestination(entry)
        ? withStage(entry, Stage.DONE, "")
        : withStage(entry, Stage.KEPT, CHANGED);
  }

  private FileEntry resolveChangedFile(FileEntry entry) {
    try {
      FileInfo current = store.statFile(entry.file().key()).orElse(null);
      return current != null && hasIngestedContent(entry, current)
          ? withTouchedVersion(entry, current)
          : withStage(entry, Stage.KEPT, CHANGED);
    } catch (IOException e) {
      return withStage(entry, Stage.FAILED, e.toString());
    }
  }

  private boolean hasIngestedContent(FileEntry entry, FileInfo current) throws IOException {
    try {
      return ContentComparator.compare(store, entry, current) == ContentComparator.Result.SAME;
    } catch (FileNotFoundException | FileChangedException e) {
      return false;
    }
  }

  private static FileEntry withTouchedVersion(FileEntry entry, FileInfo current) {
    return entry.toBuilder()
        .file(current)
        .verifiedChangeTime(current.changeTime())
        .cleanup(null)
        .build();
  }

  private FileEntry resolveAbsentFile(FileEntry entry) throws IOException {
    boolean isMoved = !getDestination(entry).isEmpty() && existsAtDestination(entry);
    return withStage(entry, isMoved ? Stage.DONE : Stage.GONE, "");
  }

  private boolean existsAtDestination(FileEntry entry) throws IOException {
    return store
        .statFile(getDestination(entry))
        .filter(copy -> copy.size() == entry.file().size())
        .isPresent();
  }

  FileEntry withStage(FileEntry entry, Stage stage, String reason) {
    return entry.withCleanup(
        new CleanupRecord(stage, clock.getMillis(), getDestination(entry), reason));
  }

  /** Returns the destination key of the entry's move; empty for a delete. */
  static String getDestination(FileEntry entry) {
    return entry.cleanup() == null ? "" : entry.cleanup().destination();
  }
}
