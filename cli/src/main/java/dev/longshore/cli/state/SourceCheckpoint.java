package dev.longshore.cli.state;

import dev.longshore.cli.console.CommandException;
import dev.longshore.cli.console.Formatters;
import dev.longshore.core.Futures;
import dev.longshore.core.clean.ConsumerCheckpoints;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.LatestFileEntry;
import dev.longshore.core.ledger.LedgerReader;
import dev.longshore.core.ledger.LedgerState;
import dev.longshore.core.listing.LinkRegistry;
import dev.longshore.core.listing.SourceLister;
import dev.longshore.core.options.Options;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.AdminRequest;
import dev.longshore.core.stream.CheckpointSnapshot;
import dev.longshore.core.stream.SparkCheckpointReader;
import dev.longshore.core.stream.StreamStatus;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One source's state in a checkpoint, at the time it was read. */
public record SourceCheckpoint(
    SparkCheckpointReader log, CheckpointSnapshot snapshot, StreamStatus status) {
  /**
   * The checkpoint directory in a table created by {@code ingest}. Table formats ignore the {@code
   * _} prefix.
   */
  public static final String TABLE_CHECKPOINT_DIRECTORY = "_checkpoint/";

  /**
   * Returns the checkpoint inside {@code directory} if it is a table, and otherwise {@code
   * directory}.
   */
  public static Location resolveCheckpointLocation(FileStore store, Location directory)
      throws IOException {
    Location inTable = directory.resolve(TABLE_CHECKPOINT_DIRECTORY);
    return store.listChildren(inTable.resolve("sources/").key()).directories().isEmpty()
        ? directory.toDirectory()
        : inTable;
  }

  /** Reads each source of a table, a checkpoint or a {@code sources/N} directory. */
  public static List<SourceCheckpoint> findSources(FileStoreFactory stores, String path)
      throws IOException {
    Location provided = stores.resolveLocation(path);
    FileStore store = stores.openStore(provided);
    List<SourceCheckpoint> found = new ArrayList<>();
    for (Location directory :
        LedgerReader.listSourceDirectories(store, resolveCheckpointLocation(store, provided))) {
      readSource(new SparkCheckpointReader(store, directory)).ifPresent(found::add);
    }
    if (found.isEmpty()) {
      throw new CommandException(
          "%s contains no stream. Specify a query's checkpointLocation, or a table created by `longshore ingest`."
              .formatted(Formatters.formatPath(provided)));
    }
    return found;
  }

  /** Returns empty if the source has no ledger. */
  public static Optional<SourceCheckpoint> readSource(SparkCheckpointReader log)
      throws IOException {
    Optional<CheckpointSnapshot> snapshot =
        CheckpointSnapshot.read(log.store(), log.sourceDirectory());
    if (snapshot.isEmpty()) {
      return Optional.empty();
    }
    StreamStatus status =
        StreamStatus.read(log.store(), log.sourceDirectory())
            .orElseThrow(() ->
                new CommandException(
                    "%s has no status.json, which records the load path. Start the stream once to create it."
                        .formatted(Formatters.formatPath(log.sourceDirectory()))));
    return Optional.of(new SourceCheckpoint(log, snapshot.get(), status));
  }

  public LedgerState getLedgerState() {
    return snapshot.ledger().getState();
  }

  /** Visits entries in order, including the effect of a commit that the ledger lacks. */
  public void forEachEntry(Futures.IoConsumer<FileEntry> visitor) throws IOException {
    snapshot.forEach(visitor);
  }

  /** Lists the source, and resolves links to the keys that the stream would use. */
  public void visitSourceFiles(
      FileFilter filter, LatestEntryIndex latestEntries, Futures.IoConsumer<List<FileInfo>> visitor)
      throws IOException {
    LinkRegistry links =
        LinkRegistry.ofReadOnly(
            log.store(),
            log.sourceDirectory(),
            key -> Optional.ofNullable(latestEntries.findEntry(key)).map(LatestFileEntry::file));
    SourceLister.visitFiles(
        filter,
        links,
        files ->
            Futures.callUnchecked(() -> {
              visitor.accept(files);
              return true;
            }));
  }

  /** Returns the last reported poll time in epoch milliseconds, or 0 if there is none. */
  public long getLastPollTime() {
    return status.polledAt() != 0
        ? status.polledAt()
        : Math.max(getLedgerState().lastListedAt(), getLedgerState().committedAt());
  }

  /** Returns the unprocessed requests, in order. */
  public List<AdminRequest> readPendingRequests() throws IOException {
    List<AdminRequest> pending = new ArrayList<>();
    while (true) {
      Optional<AdminRequest> next =
          AdminRequest.read(
              log.store(),
              log.sourceDirectory(),
              getLedgerState().lastRequestNumber() + pending.size() + 1);
      if (next.isEmpty()) {
        return pending;
      }
      pending.add(next.get());
    }
  }

  /** Returns the directory of the table that contains this checkpoint, if there is one. */
  public Optional<Location> findTableLocation() {
    return Optional.of(log.getCheckpointLocation())
        .filter(checkpoint -> Keys.getName(checkpoint.key()).equals(TABLE_CHECKPOINT_DIRECTORY))
        .map(Location::getParent);
  }

  public Location getLoadPath() {
    return Location.parse(status.loadPath());
  }

  /** Formats the full path of {@code key} in the source's store. */
  public String formatPath(String key) {
    return Formatters.formatPath(getLoadPath().withKey(key));
  }

  /** Creates the filter that the stream would use with {@code options}. */
  public FileFilter createFileFilter(FileStoreFactory stores, Options options) throws IOException {
    List<Location> excludedLocations =
        new ArrayList<>(ConsumerCheckpoints.resolveCheckpoints(options, stores));
    excludedLocations.add(log.getCheckpointLocation());
    return FileFilter.of(
        stores, status.loadPath(), options, ZoneId.of(status.zone()), excludedLocations);
  }
}
