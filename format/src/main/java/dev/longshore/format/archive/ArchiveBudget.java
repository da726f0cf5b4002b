package dev.longshore.format.archive;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.ArchiveOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.Location;
import dev.longshore.format.FileInput;

/** The limits that one file shares with every archive nested in it. */
public final class ArchiveBudget {
  private static final int MAX_DEPTH = 3;
  private static final long MIN_EXPANDED_BYTES = 256L << 20;

  /** A zip's central directory is loaded before its entries can be counted. */
  private static final long DIRECTORY_BYTES_PER_ENTRY = 256;

  private static final long MAX_HEADER_BYTES = 1L << 20;

  private final Location file;
  private final int maxEntries;
  private final long maxExpandedBytes;
  private long entryCount;
  private long expandedBytes;

  public ArchiveBudget(FileInput input, Options options) {
    double ratio = options.get(ArchiveOptions.MAX_EXPANSION_RATIO);
    this.file = input.location();
    this.maxEntries = options.get(ArchiveOptions.MAX_ENTRIES);
    this.maxExpandedBytes = Math.max(MIN_EXPANDED_BYTES, (long) (ratio * input.file().size()));
  }

  void addEntry() {
    if (++entryCount > maxEntries) {
      throw createEntryLimitError("it has more than %d entries".formatted(maxEntries));
    }
  }

  void addExpandedBytes(long byteCount) {
    if (byteCount > maxExpandedBytes - expandedBytes) {
      throw createError(
          "it expands to more than %d bytes. If that is expected, increase %s"
              .formatted(maxExpandedBytes, ArchiveOptions.MAX_EXPANSION_RATIO));
    }
    expandedBytes += byteCount;
  }

  void checkDirectorySize(long byteCount) {
    if (byteCount > MAX_HEADER_BYTES + DIRECTORY_BYTES_PER_ENTRY * maxEntries) {
      throw createEntryLimitError(
          "its central directory is too large for %d entries".formatted(maxEntries));
    }
  }

  void checkHeaderSize(long byteCount) {
    if (byteCount > MAX_HEADER_BYTES) {
      throw createError(
          "an entry's header exceeds %d bytes. Extract its files".formatted(MAX_HEADER_BYTES));
    }
  }

  void checkDepth(int depth) {
    if (depth > MAX_DEPTH) {
      throw createError(
          "its archives are nested more than %d deep. Extract its files".formatted(MAX_DEPTH));
    }
  }

  private CloudFilesException createEntryLimitError(String problem) {
    return createError(
        "%s. If that is expected, increase %s".formatted(problem, ArchiveOptions.MAX_ENTRIES));
  }

  private CloudFilesException createError(String problem) {
    return new CloudFilesException(
        ErrorCode.CF_ARCHIVE_LIMIT_EXCEEDED,
        "Cannot read %s: %s, or else skip it with `longshore skip`.".formatted(file, problem));
  }
}
