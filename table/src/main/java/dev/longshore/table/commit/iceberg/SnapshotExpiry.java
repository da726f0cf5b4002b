package dev.longshore.table.commit.iceberg;

import dev.longshore.table.commit.BackgroundTask;
import dev.longshore.table.commit.MetadataFiles;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/**
 * Bounds the history of a table that asks for it. Each commit rewrites the list of all snapshots,
 * so commits would otherwise get ever slower.
 */
final class SnapshotExpiry {
  private static final String ENABLED = "longshore.expire-snapshots";
  private static final int COMMIT_INTERVAL = 100;

  /** The properties of a table that Longshore creates. */
  static final Map<String, String> DEFAULT_PROPERTIES =
      Map.of(
          ENABLED,
          "true",
          TableProperties.MIN_SNAPSHOTS_TO_KEEP,
          "1000",
          TableProperties.MAX_SNAPSHOT_AGE_MS,
          Long.toString(Duration.ofHours(1).toMillis()),
          TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED,
          "true");

  private final TableLocator locator;
  private final MetadataFiles files;
  private final ExecutorService executor;
  private final BackgroundTask task = new BackgroundTask("expire Iceberg snapshots");

  SnapshotExpiry(TableLocator locator, MetadataFiles files, ExecutorService executor) {
    this.locator = locator;
    this.files = files;
    this.executor = executor;
  }

  void startIfDue(TableMetadata metadata) {
    // A copy of a table still refers to the files of the original, which must not be deleted.
    if (metadata.propertyAsBoolean(ENABLED, false)
        && metadata.snapshots().size() % COMMIT_INTERVAL == 0
        && metadata.snapshots().size()
            > metadata.propertyAsInt(TableProperties.MIN_SNAPSHOTS_TO_KEEP, 1)
        && files.parsePath(metadata.location()).toDirectory().equals(locator.getLocation())) {
      task.startIfIdle(this::expireSnapshots);
    }
  }

  private void expireSnapshots() {
    try {
      locator
          .loadOperations()
          .ifPresent(operations ->
              new BaseTable(operations, operations.current().location())
                  .expireSnapshots()
                  .planWith(executor)
                  .commit());
    } catch (RuntimeException e) {
      throw locator.translateFailure(e);
    }
  }

  void awaitCompletion() throws IOException {
    task.awaitCompletion();
  }
}
