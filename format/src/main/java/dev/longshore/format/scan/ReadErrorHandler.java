package dev.longshore.format.scan;

import static java.util.Objects.requireNonNull;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.batch.SplitReport.Outcome;
import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.FileChangedException;
import dev.longshore.core.store.Location;
import dev.longshore.core.store.UnreadableFileException;
import dev.longshore.format.CorruptFileException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.TaskKilledException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides, for one task, whether a file that cannot be read is skipped or stops the query. */
public final class ReadErrorHandler {
  private static final Logger LOG = LoggerFactory.getLogger(ReadErrorHandler.class);

  private static final DateTimeFormatter RUN_DIRECTORY_FORMAT =
      DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss").withZone(ZoneOffset.UTC);

  private final boolean skipsMissing;
  private final boolean skipsCorrupt;
  private final String skipCommandHint;
  private final @Nullable BadRecordWriter badRecords;
  private final @Nullable BadRecordWriter badFiles;

  /** {@code plannedAt} names the subdirectory of {@code badRecordsPath}. */
  public ReadErrorHandler(
      Options options, FileStoreFactory stores, Instant plannedAt, boolean isStream) {
    String runDirectoryName = RUN_DIRECTORY_FORMAT.format(plannedAt);
    Optional<Location> directory =
        options
            .find(FormatOptions.BAD_RECORDS_PATH)
            .map(path -> stores.resolveLocation(path).resolve(runDirectoryName));
    skipsMissing = directory.isPresent() || options.get(SourceOptions.IGNORE_MISSING_FILES);
    skipsCorrupt = directory.isPresent() || options.get(SourceOptions.IGNORE_CORRUPT_FILES);
    skipCommandHint = isStream ? ", or skip this file with `longshore skip`" : "";
    badRecords =
        directory
            .map(base -> new BadRecordWriter(stores, base.resolve("bad_records")))
            .orElse(null);
    badFiles =
        directory.map(base -> new BadRecordWriter(stores, base.resolve("bad_files"))).orElse(null);
  }

  void writeBadRecord(Location file, String record, String reason) throws IOException {
    requireNonNull(badRecords, "badRecordsPath is not set").writeRecord(file, record, reason);
  }

  /** Returns the outcome if the options allow skipping the file; otherwise throws. */
  Outcome handleFailure(Location file, Exception failure) throws IOException {
    Exception cause =
        failure instanceof UncheckedIOException io ? requireNonNull(io.getCause()) : failure;
    boolean isMissing = cause instanceof FileNotFoundException;
    if (!(isMissing ? skipsMissing : cause instanceof CorruptFileException && skipsCorrupt)) {
      throw toQueryError(file, cause);
    }
    String reason = isMissing ? "it no longer exists" : String.valueOf(cause.getMessage());
    LOG.warn("Skipped {}: {}", file, reason);
    if (badFiles != null) {
      badFiles.writeRecord(file, null, reason);
    }
    return isMissing ? Outcome.SKIPPED_MISSING : Outcome.SKIPPED_CORRUPTED;
  }

  void flush() {
    Stream.of(badRecords, badFiles).filter(Objects::nonNull).forEach(BadRecordWriter::flush);
  }

  private RuntimeException toQueryError(Location file, Exception cause) {
    if (cause instanceof CloudFilesException || cause instanceof TaskKilledException) {
      return (RuntimeException) cause;
    } else if (cause instanceof FileNotFoundException) {
      return createError(
          ErrorCode.CF_FILE_MISSING,
          "Cannot read %s: it no longer exists. Restore it, set %s to true%s."
              .formatted(file, SourceOptions.IGNORE_MISSING_FILES, skipCommandHint),
          cause);
    } else if (cause instanceof CorruptFileException) {
      return createError(
          ErrorCode.CF_FILE_CORRUPT,
          "Cannot read %s: %s. Replace it, set %s to true%s."
              .formatted(
                  file, cause.getMessage(), SourceOptions.IGNORE_CORRUPT_FILES, skipCommandHint),
          cause);
    } else if (cause instanceof UnreadableFileException) {
      return createError(
          ErrorCode.CF_FILE_UNREADABLE,
          "%s. %s does not cover this, as the content may be valid. Restore access to it%s."
              .formatted(cause.getMessage(), SourceOptions.IGNORE_CORRUPT_FILES, skipCommandHint),
          cause);
    } else if (cause instanceof FileChangedException) {
      return createError(
          ErrorCode.CF_FILE_CHANGED_WHILE_READ,
          ("%s changed while it was read, so the batch was aborted. Run the query again once the"
                  + " file is complete, and its new version is read%s.")
              .formatted(file, skipCommandHint),
          cause);
    }
    return createError(
        ErrorCode.CF_FAILED_TO_READ_FILE,
        "Cannot read %s: %s. Run the query again if the failure is transient%s."
            .formatted(file, cause, skipCommandHint),
        cause);
  }

  private static CloudFilesException createError(
      ErrorCode errorCode, String message, Exception cause) {
    return new CloudFilesException(errorCode, message, cause);
  }
}
