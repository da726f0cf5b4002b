package dev.longshore.core.stream;

import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.LedgerView;
import java.io.IOException;
import java.util.OptionalLong;

/** The registered files that are in no batch yet. Each is visited twice: to count and to plan. */
final class Backlog {
  private static final int SCAN_BATCH_SIZE = 2048;

  private final LedgerView ledger;

  /** The end of the previous batch, or -1 if the counts are invalid. */
  private long previousEnd = -1;

  /** No file up to this sequence number is in the backlog. */
  private long position;

  private long countedUpTo;
  private long fileCount;
  private long byteCount;

  Backlog(LedgerView ledger) {
    this.ledger = ledger;
  }

  /** Updates the counts, for a next batch that starts after this sequence number. */
  void updateCounts(long start) throws IOException {
    if (start != previousEnd) {
      previousEnd = start;
      position = start;
      countedUpTo = start;
      fileCount = 0;
      byteCount = 0;
    }
    long last = ledger.getState().lastSequenceNumber();
    ledger
        .getIndex()
        .forEach(
            countedUpTo,
            last,
            entry -> {
              if (entry.isReadable()) {
                position = fileCount++ == 0 ? entry.sequenceNumber() - 1 : position;
                byteCount += entry.file().size();
              }
            });
    countedUpTo = Math.max(countedUpTo, last);
  }

  void invalidateCounts() {
    previousEnd = -1;
  }

  /** Removes the next batch from the backlog, and returns its last sequence number. */
  long planNextBatch(BatchLimits limits) throws IOException {
    long batchFiles = 0;
    long batchBytes = 0;
    while (position < countedUpTo
        && batchFiles < Math.min(fileCount, limits.maxFiles())
        && batchBytes < limits.maxBytes()) {
      long upTo = Math.min(countedUpTo, position + Math.min(SCAN_BATCH_SIZE, limits.maxFiles()));
      for (FileEntry entry : ledger.getIndex().getEntries(position, upTo)) {
        if (batchFiles == limits.maxFiles() || batchBytes >= limits.maxBytes()) {
          upTo = entry.sequenceNumber() - 1;
          break;
        }
        batchFiles += entry.isReadable() ? 1 : 0;
        batchBytes += entry.isReadable() ? entry.file().size() : 0;
      }
      position = upTo;
    }
    fileCount -= batchFiles;
    byteCount -= batchBytes;
    previousEnd = position;
    return position;
  }

  long getFileCount() {
    return fileCount;
  }

  long getByteCount() {
    return byteCount;
  }

  /** When the first file in the backlog was discovered. */
  OptionalLong getOldestDiscoveryTime() throws IOException {
    return fileCount == 0
        ? OptionalLong.empty()
        : ledger.getIndex().findEntry(position + 1).stream()
            .mapToLong(FileEntry::discoveredAt)
            .findFirst();
  }
}
