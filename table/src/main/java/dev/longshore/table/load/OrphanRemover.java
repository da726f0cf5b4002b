package dev.longshore.table.load;

import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.DirectoryListing;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import dev.longshore.table.commit.Table;
import dev.longshore.table.commit.TableSnapshot;
import dev.longshore.table.write.DataFile;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Deletes the data files of failed attempts. The files of another run are deleted only once the
 * table has their batch, because until then that run might still commit them.
 */
final class OrphanRemover {
  private final FileStoreFactory stores;
  private final FileStore store;
  private final Location markerDirectory;

  OrphanRemover(FileStoreFactory stores, Location checkpoint) throws IOException {
    this.stores = stores;
    store = stores.openStore(checkpoint);
    markerDirectory = checkpoint.resolve("attempts/");
  }

  WriteAttempt createAttempt(long batchId) {
    return WriteAttempt.create(markerDirectory, batchId);
  }

  /** Deletes the output of tasks whose attempt was abandoned before its commit. */
  void discardOutputs(List<TaskOutput> outputs) throws IOException {
    for (TaskOutput output : outputs) {
      for (DataFile file : output.files()) {
        stores.openStore(file.location()).deleteFile(file.location().key());
      }
      deleteMarker(output.prefix());
    }
  }

  /**
   * Deletes every file of the batch that this process did not commit.
   *
   * @param finishedPrefixes the tasks that have no file other than {@code committed} ones
   */
  void removeUncommitted(
      long batchId, Set<String> finishedPrefixes, List<DataFile> committed, Location dataDirectory)
      throws IOException {
    List<String> markers = listMarkers(batchId);
    Set<String> committedKeys =
        committed.stream().map(file -> file.location().key()).collect(Collectors.toSet());
    List<String> failed =
        markers.stream()
            .filter(
                name -> !finishedPrefixes.contains(name) && parseAttempt(name).batchId() == batchId)
            .toList();
    deleteDataFiles(dataDirectory, failed, committedKeys);
    deleteMarkers(markers);
  }

  /**
   * Cleans up after a batch that another run committed. An attempt that has a live file is the one
   * that committed. If compaction has left none, all files stay, since time travel may need them.
   */
  void removeLosingAttempts(long batchId, Table table, Location dataDirectory) throws IOException {
    List<String> markers = listMarkers(batchId);
    List<String> ofBatch =
        markers.stream().filter(name -> parseAttempt(name).batchId() == batchId).toList();
    if (ofBatch.stream().map(this::parseAttempt).distinct().count() > 1) {
      Optional<WriteAttempt> winner = findLiveAttempt(ofBatch, table);
      if (winner.isPresent()) {
        deleteDataFiles(
            dataDirectory,
            ofBatch.stream().filter(name -> !parseAttempt(name).equals(winner.get())).toList(),
            Set.of());
      }
    }
    deleteMarkers(markers);
  }

  private Optional<WriteAttempt> findLiveAttempt(List<String> markers, Table table)
      throws IOException {
    Optional<TableSnapshot> snapshot = table.readSnapshot();
    if (snapshot.isEmpty()) {
      return Optional.empty();
    }

    Set<WriteAttempt> candidates =
        markers.stream().map(this::parseAttempt).collect(Collectors.toSet());
    return snapshot.get().listFiles().stream()
        .flatMap(file ->
            WriteAttempt.parseName(markerDirectory, Keys.getName(file.location().key())).stream())
        .filter(candidates::contains)
        .findFirst();
  }

  /** Also deletes the temporary file that a process left if it died while it created a marker. */
  private List<String> listMarkers(long maxBatchId) throws IOException {
    List<String> markers = new ArrayList<>();
    for (FileInfo file : store.listChildren(markerDirectory.key()).files()) {
      String name = Keys.getName(file.key());
      Optional<WriteAttempt> attempt = WriteAttempt.parseName(markerDirectory, name);
      if (attempt.isEmpty()) {
        deleteMarker(name);
      } else if (attempt.get().batchId() <= maxBatchId) {
        markers.add(name);
      }
    }
    return markers;
  }

  private WriteAttempt parseAttempt(String markerName) {
    return WriteAttempt.parseName(markerDirectory, markerName).orElseThrow();
  }

  /** Lists the whole table, which is needed only after a failure or a rewrite. */
  private void deleteDataFiles(Location dataDirectory, List<String> prefixes, Set<String> keptKeys)
      throws IOException {
    if (prefixes.isEmpty()) {
      return;
    }
    FileStore dataStore = stores.openStore(dataDirectory);
    Queue<String> directories = new ArrayDeque<>(List.of(dataDirectory.toDirectory().key()));
    for (String directory; (directory = directories.poll()) != null; ) {
      DirectoryListing children = dataStore.listChildren(directory);
      for (FileInfo file : children.files()) {
        String name = Keys.getName(file.key());
        if (prefixes.stream().anyMatch(name::startsWith) && !keptKeys.contains(file.key())) {
          dataStore.deleteFile(file.key());
        }
      }
      children.directories().stream()
          .filter(OrphanRemover::mayHoldDataFiles)
          .forEach(directories::add);
    }
  }

  private static boolean mayHoldDataFiles(String directory) {
    String name = Keys.getName(directory);
    return !name.startsWith("_") || name.contains("=");
  }

  private void deleteMarkers(List<String> names) throws IOException {
    for (String name : names) {
      deleteMarker(name);
    }
  }

  private void deleteMarker(String name) throws IOException {
    store.deleteFile(markerDirectory.resolve(name).key());
  }
}
