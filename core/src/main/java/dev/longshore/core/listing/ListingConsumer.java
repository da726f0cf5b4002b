package dev.longshore.core.listing;

import dev.longshore.core.store.FileInfo;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Receives the selected files of a listing. Called concurrently from many threads. */
public interface ListingConsumer {
  /**
   * The result of {@link #acceptFiles}.
   *
   * @param newFileCount the number of files that were not known before
   * @param pendingKeys keys that must be checked again even if their directory does not change
   */
  record Result(int newFileCount, List<String> pendingKeys) {}

  /**
   * The entries of a directory that each listing must still visit while the directory is unchanged.
   *
   * @param changeTime the value of {@code DirectoryStore.getDirectoryVersion} when it was listed
   * @param pendingKeys undecided files, symbolic links, and subdirectories that may contain no
   *     known file
   */
  record DirectoryCacheEntry(long changeTime, List<String> directories, List<String> pendingKeys) {}

  Result acceptFiles(List<FileInfo> files) throws IOException;

  /** Returns whether every version of the file at {@code key} would be ignored. */
  default boolean shouldSkipKey(String key) throws IOException {
    return false;
  }

  default boolean hasKnownFilesUnder(String directory) throws IOException {
    return false;
  }

  /** Returns whether {@link #putCacheEntry} stores entries. */
  default boolean isCacheEnabled() {
    return false;
  }

  default Optional<DirectoryCacheEntry> findCacheEntry(String directory) throws IOException {
    return Optional.empty();
  }

  /** Stores {@code entry} once all files accepted so far are durable. */
  default void putCacheEntry(String directory, DirectoryCacheEntry entry) throws IOException {}

  /**
   * Returns the links that earlier listings followed. Called only if the source contains a link.
   */
  default LinkRegistry getLinkRegistry() {
    return LinkRegistry.ofMemory();
  }
}
