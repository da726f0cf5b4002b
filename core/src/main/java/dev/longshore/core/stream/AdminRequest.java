package dev.longshore.core.stream;

import static java.util.Objects.requireNonNull;

import dev.longshore.core.filter.Glob;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.LedgerReader;
import dev.longshore.core.ledger.ReadStatistics;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * An operator's request, stored in the checkpoint for the driver, which alone writes the ledger.
 * The file remains as an audit record. Component names are its JSON keys.
 *
 * @param glob matched against a file's name, its path relative to the source, and its full path
 * @param force whether a retry may duplicate rows
 * @param upTo the latest sequence number that the operator could see; later entries are unaffected
 * @param time milliseconds since the epoch
 */
public record AdminRequest(Action action, String glob, boolean force, long upTo, long time) {
  /** The requested operation. */
  public enum Action {
    BACKFILL,
    RETRY,
    SKIP,
    /** A retry whose batch removes the earlier rows of the file. */
    REPLACE
  }

  public AdminRequest {
    requireNonNull(action);
    requireNonNull(glob);
  }

  /** Stores this request for the stream's next poll or start, and returns its number. */
  public long submitRequest(FileStore store, Location sourceDirectory, LedgerReader ledger)
      throws IOException {
    long number = ledger.getState().lastRequestNumber() + 1;
    while (!store.createFile(
        getRequestFile(sourceDirectory, number).key(), JsonFiles.toJsonBytes(this))) {
      number++;
    }
    return number;
  }

  /** Requests are numbered from 1 without gaps. */
  public static Optional<AdminRequest> read(FileStore store, Location sourceDirectory, long number)
      throws IOException {
    return JsonFiles.readJsonFile(
        store, getRequestFile(sourceDirectory, number), AdminRequest.class);
  }

  private static Location getRequestFile(Location sourceDirectory, long number) {
    return sourceDirectory.resolve("requests/" + number + ".json");
  }

  public static Predicate<String> createKeyMatcher(String glob, Location base) {
    Glob pattern = Glob.parse(glob);
    return key ->
        pattern.matches(Keys.getName(key))
            || (key.startsWith(base.key()) && pattern.matches(key.substring(base.key().length())))
            || pattern.matches("/" + key)
            || pattern.matches(base.withKey(key).toString());
  }

  /** Whether this request changes an entry that matches its glob and is not superseded. */
  public boolean appliesTo(FileEntry entry) {
    return entry.sequenceNumber() <= upTo
        && switch (action) {
          case BACKFILL -> false;
          case SKIP -> entry.isPending();
          case REPLACE -> !entry.isPending();
          case RETRY -> !entry.isPending() && (force || !mayHaveGivenRows(entry));
        };
  }

  /** Whether reading the file again could duplicate rows. */
  public static boolean mayHaveGivenRows(FileEntry entry) {
    ReadStatistics statistics = entry.statistics();
    return switch (entry.state()) {
      case INGESTED -> true;
      case SKIPPED_CORRUPTED, UNREAD -> statistics == null || statistics.rowCount() > 0;
      case SKIPPED_MISSING -> statistics != null && statistics.rowCount() > 0;
      case WAITING, PROCESSING, SKIPPED_BY_OPERATOR, PRE_EXISTING, QUARANTINED, PUBLISHED -> false;
    };
  }
}
