package dev.longshore.core.clean;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.ledger.CleanupRecord;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.listing.FileSinkLog;
import dev.longshore.core.options.CleanOptions;
import dev.longshore.core.options.CleanOptions.CleanMode;
import dev.longshore.core.options.Interval;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.ConditionalRemover;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The validated clean-up options of a source, and the action that they imply for each entry. */
public final class CleanupPolicy {
  private static final Logger LOG = LoggerFactory.getLogger(CleanupPolicy.class);
  private static final Duration MIN_DELETE_RETENTION = Duration.ofDays(7);

  /** The action for an entry, before {@link ConsumerCheckpoints} are consulted. */
  public enum Decision {
    /** Not committed, or still within the retention. */
    NOT_DUE,
    REMOVE,
    /** Kept and reported: skipped, not fully read, or changed in a way that cannot be verified. */
    KEEP,
    /**
     * Already processed, pre-existing, a file sink's output, or not selected by the current filter.
     */
    SKIP
  }

  private final FileFilter filter;
  private final CleanMode mode;
  private final Interval retention;
  private final String destination;
  private @Nullable Boolean isSinkOutput;

  /** Rejects unsafe option values. Performs no writes. */
  public CleanupPolicy(FileFilter filter, Options options, FileStoreFactory stores)
      throws IOException {
    this.filter = filter;
    mode = options.get(CleanOptions.CLEAN_SOURCE);
    retention = options.get(CleanOptions.RETENTION_DURATION);
    if (mode != CleanMode.OFF) {
      validateOptions(options);
    }
    destination = mode == CleanMode.MOVE ? resolveDestination(options, stores) : "";
  }

  private void validateOptions(Options options) {
    if (mode == CleanMode.DELETE
        && retention.toApproximateMillis() <= MIN_DELETE_RETENTION.toMillis()) {
      throw new CloudFilesException(
          ErrorCode.CF_INVALID_OPTION_VALUE,
          "DELETE needs a %s of more than 7 days. Raise it, or use MOVE, which has no minimum."
              .formatted(CleanOptions.RETENTION_DURATION));
    }
    if (options.get(SourceOptions.ALLOW_OVERWRITES)) {
      throw new CloudFilesException(
          ErrorCode.CF_CLEAN_SOURCE_ALLOW_OVERWRITES_BOTH_ON,
          "%s and %s cannot both be enabled. Unset the latter: a new file at a cleaned path is read without it."
              .formatted(CleanOptions.CLEAN_SOURCE, SourceOptions.ALLOW_OVERWRITES));
    }
    if (options
        .find(SourceOptions.MAX_FILE_AGE)
        .filter(age -> age.toApproximateMillis() < retention.toApproximateMillis())
        .isPresent()) {
      throw new CloudFilesException(
          ErrorCode.CF_RETENTION_GREATER_THAN_MAX_FILE_AGE,
          "%s is longer than %s. Shorten the first or raise the second."
              .formatted(CleanOptions.RETENTION_DURATION, SourceOptions.MAX_FILE_AGE));
    }
  }

  private String resolveDestination(Options options, FileStoreFactory stores) throws IOException {
    Location directory =
        options
            .find(CleanOptions.MOVE_DESTINATION)
            .map(path -> stores.resolveLocation(path).toDirectory())
            .orElseThrow(() -> createDestinationError("it is not set, and MOVE needs it"));
    if (!directory.getFileSystemUri().equals(filter.getBase().getFileSystemUri())) {
      throw createDestinationError(directory + " is not in the source's bucket or file system");
    }
    if (filter.findKeyInSource(directory).filter(filter::mayContainFiles).isPresent()) {
      throw createDestinationError(
          directory + " is inside the source, so moved files would be read again");
    }
    return directory.key();
  }

  private CloudFilesException createDestinationError(String reason) {
    return new CloudFilesException(
        ErrorCode.CF_INVALID_MOVE_DESTINATION,
        "Cannot use %s: %s. Set it to a directory outside %s."
            .formatted(CleanOptions.MOVE_DESTINATION, reason, filter.getLoadPath()));
  }

  /** Creates and deletes a hidden file in the move destination. */
  public void checkWritable() {
    if (mode != CleanMode.MOVE) {
      return;
    }
    FileStore store = filter.getStore();
    String probe =
        destination + ConditionalRemover.INTERNAL_NAME_PREFIX + "probe-" + UUID.randomUUID();
    try {
      store.createFile(probe, new byte[0]);
      store.deleteFile(probe);
    } catch (IOException e) {
      throw new CloudFilesException(
          ErrorCode.CF_CLEAN_SOURCE_UNAUTHORIZED_WRITE_PERMISSION,
          "Cannot write to the move destination %s (%s). Grant write access, or choose another directory."
              .formatted(store.getLocation(destination), e.getMessage()),
          e);
    }
  }

  public CleanMode getMode() {
    return mode;
  }

  public Decision decideAction(FileEntry entry, long now) throws IOException {
    CleanupRecord cleanup = entry.cleanup();
    Instant committedAt = entry.committedAt();
    if (mode == CleanMode.OFF
        || entry.state() == FileEntry.IngestionState.PRE_EXISTING
        || (cleanup != null && cleanup.stage() != CleanupRecord.Stage.FAILED)
        || !filter.acceptsKey(entry.file().key())) {
      return Decision.SKIP;
    }
    if (entry.state() == FileEntry.IngestionState.SKIPPED_BY_OPERATOR) {
      return Decision.KEEP;
    }
    if (committedAt == null || retention.addTo(committedAt.toEpochMilli()) > now) {
      return Decision.NOT_DUE;
    }
    boolean isIngested =
        entry.state() == FileEntry.IngestionState.INGESTED
            && entry.wasFullyRead()
            && !entry.hasUnverifiedChange();
    if (isSinkOutput()) {
      return Decision.SKIP;
    }
    return isIngested ? Decision.REMOVE : Decision.KEEP;
  }

  /** Evaluated only when a file is due, because a sink may start after the stream that reads it. */
  private boolean isSinkOutput() throws IOException {
    if (isSinkOutput == null) {
      isSinkOutput = FileSinkLog.of(filter).isPresent();
      if (isSinkOutput) {
        LOG.warn("{} is not cleaned, because a file sink's log lists its files.", filter.getBase());
      }
    }
    return isSinkOutput;
  }

  /** Returns the first destination key to try; empty for a delete. */
  public String getDestinationKey(FileEntry entry) {
    if (mode != CleanMode.MOVE) {
      return "";
    }
    // An interrupted move may have left a copy at its previous destination.
    CleanupRecord previous = entry.cleanup();
    return previous != null
            && previous.destination().startsWith(destination)
            && !previous.destination().isEmpty()
        ? previous.destination()
        : destination + entry.file().key().substring(filter.getBase().key().length());
  }

  /** Returns a unique variant of {@code destination} with the same extensions. */
  static String createAlternativeKey(String destination, FileEntry entry) {
    int dot = destination.indexOf('.', destination.lastIndexOf('/') + 2);
    int end = dot < 0 ? destination.length() : dot;
    return destination.substring(0, end)
        + "-"
        + entry.sequenceNumber()
        + destination.substring(end);
  }
}
