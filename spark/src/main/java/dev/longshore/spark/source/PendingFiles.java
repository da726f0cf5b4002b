package dev.longshore.spark.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.options.Options;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.CheckpointSnapshot;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds, at {@code load()}, the files that a pipeline's flow has yet to read. Spark names the
 * checkpoint only when the flow starts, so each run records it in the schema location.
 */
record PendingFiles(SourceConfig config) {
  private static final String POINTER_NAME = "_pipeline_checkpoint";

  void recordCheckpoint(Location sourceDirectory) throws IOException {
    Location pointer = getPointerLocation();
    openStore(pointer).replaceFile(pointer.key(), sourceDirectory.toString().getBytes(UTF_8));
  }

  /** Flows may share a schema location: the schema covers a file that any of them has read. */
  List<FileInfo> listFiles() throws IOException {
    Options options = config.options();
    Optional<CheckpointSnapshot> checkpoint = readCheckpoint();
    if (checkpoint.isEmpty() && !options.get(SourceOptions.INCLUDE_EXISTING_FILES)) {
      return List.of();
    }
    long minModificationTime =
        options
            .find(SourceOptions.MAX_FILE_AGE)
            .map(age -> age.subtractFrom(System.currentTimeMillis()))
            .orElse(Long.MIN_VALUE);
    Map<String, FileInfo> files = new LinkedHashMap<>();
    config.createFileLister().listAllFiles().stream()
        .filter(file -> file.modificationTime() >= minModificationTime)
        .forEach(file -> files.put(file.key(), file));
    boolean readsNewVersions = options.get(SourceOptions.ALLOW_OVERWRITES);
    if (checkpoint.isPresent()) {
      checkpoint
          .get()
          .forEach(entry -> {
            FileInfo listed = files.get(entry.file().key());
            if (listed != null
                && !entry.isPending()
                && (!readsNewVersions || listed.isSameVersion(entry.file()))) {
              files.remove(listed.key());
            }
          });
    }
    return List.copyOf(files.values());
  }

  private Optional<CheckpointSnapshot> readCheckpoint() throws IOException {
    Location pointer = getPointerLocation();
    Optional<byte[]> content = openStore(pointer).readFile(pointer.key());
    if (content.isEmpty()) {
      return Optional.empty();
    }
    Location sourceDirectory = Location.parse(new String(content.get(), UTF_8));
    return CheckpointSnapshot.read(openStore(sourceDirectory), sourceDirectory);
  }

  private Location getPointerLocation() {
    return config
        .getStoreFactory()
        .resolveLocation(config.options().get(SchemaOptions.SCHEMA_LOCATION))
        .resolve(POINTER_NAME);
  }

  private FileStore openStore(Location location) throws IOException {
    return config.getStoreFactory().openStore(location);
  }
}
