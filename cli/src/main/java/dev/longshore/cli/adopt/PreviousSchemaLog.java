package dev.longshore.cli.adopt;

import dev.longshore.cli.console.CommandException;
import dev.longshore.cli.console.Formatters;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.SparkCheckpointReader;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The old stream's schema log, which is copied into the new checkpoint. */
record PreviousSchemaLog(FileStore store, Location directory) {
  private static final String DIRECTORY_NAME = "_schemas/";

  /**
   * Opens the log at {@code path}, which is a schema location or its {@code _schemas} directory.
   */
  static PreviousSchemaLog fromPath(String path, FileStoreFactory stores) throws IOException {
    Location provided = stores.resolveLocation(path).toDirectory();
    PreviousSchemaLog log =
        openDirectory(
            Keys.getName(provided.key()).equals(DIRECTORY_NAME)
                ? provided
                : provided.resolve(DIRECTORY_NAME),
            stores);
    if (log.isEmpty()) {
      throw new CommandException(
          "There are no schemas in %s.".formatted(Formatters.formatPath(log.directory)));
    }
    return log;
  }

  /**
   * Finds the log in the old checkpoint, or else at the {@code schemaLocation} of {@code options}.
   */
  static Optional<PreviousSchemaLog> findLog(
      @Nullable SparkCheckpointReader old, Options options, FileStoreFactory stores)
      throws IOException {
    if (old != null) {
      // The stored schemaLocation is stale if the checkpoint was moved or restored elsewhere.
      PreviousSchemaLog inCheckpoint =
          openDirectory(old.getCheckpointLocation().resolve(DIRECTORY_NAME), stores);
      if (!inCheckpoint.isEmpty()) {
        return Optional.of(inCheckpoint);
      }
    }
    Optional<String> path = options.find(SchemaOptions.SCHEMA_LOCATION);
    return path.isEmpty()
        ? Optional.empty()
        : Optional.of(
            openDirectory(stores.resolveLocation(path.get()).resolve(DIRECTORY_NAME), stores));
  }

  private static PreviousSchemaLog openDirectory(Location directory, FileStoreFactory stores)
      throws IOException {
    return new PreviousSchemaLog(stores.openStore(directory), directory);
  }

  private boolean isEmpty() throws IOException {
    return store.listChildren(directory.key()).files().isEmpty();
  }

  void copyTo(CheckpointWriter checkpoint) throws IOException {
    checkpoint.copyDirectory(store, directory.key(), DIRECTORY_NAME);
  }
}
