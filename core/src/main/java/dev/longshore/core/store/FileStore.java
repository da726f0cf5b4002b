package dev.longshore.core.store;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * One bucket, container or file system, addressed by key. Implementations are thread-safe, need no
 * closing, retry transient failures themselves, and include the location in each error.
 */
public sealed interface FileStore permits ObjectStore, DirectoryStore {
  /** Returns the root location, with the scheme that the user specified. */
  Location getRoot();

  /** Returns whether a file is visible while it is still being written. */
  boolean exposesPartialFiles();

  /** Returns true if the store reports that a writer has not closed the file yet. */
  default boolean isOpenForWriting(String key) throws IOException {
    return false;
  }

  /** Returns the current version; empty if there is no file at {@code key}. */
  Optional<FileInfo> statFile(String key) throws IOException;

  /** Returns whether the file at the key of {@code file} exists and has that version. */
  default boolean isCurrentVersion(FileInfo file) throws IOException {
    return statFile(file.key()).filter(file::isSameVersion).isPresent();
  }

  /**
   * Reads exactly this version from {@code offset} to its end, with one request where the store
   * allows. Closing early is cheap. A store without conditional reads checks the version on close,
   * so the bytes are known to belong to this version only after {@code close} has returned.
   *
   * @throws FileNotFoundException if the file does not exist
   * @throws FileChangedException if the store no longer has this version
   * @throws UnreadableFileException if a retry cannot succeed
   */
  InputStream openFile(FileInfo file, long offset) throws IOException;

  /** Returns the current version's metadata; empty if there is no file, or the store keeps none. */
  default Optional<ObjectMetadata> readObjectMetadata(String key) throws IOException {
    return Optional.empty();
  }

  /** Returns the current content of a small file; empty if it does not exist. */
  Optional<byte[]> readFile(String key) throws IOException;

  /**
   * Creates a file durably and atomically. Exactly one of several concurrent callers succeeds.
   *
   * @return false if {@code key} exists; a retried request may also return false for its own write
   */
  boolean createFile(String key, byte[] content) throws IOException;

  /** Creates or replaces a file atomically. */
  void replaceFile(String key, byte[] content) throws IOException;

  /** Deletes a file unconditionally. Succeeds if the file does not exist. */
  void deleteFile(String key) throws IOException;

  /**
   * Deletes each file only if it is still that version, in bulk where the store can.
   *
   * @return one result per file, in order
   */
  List<RemovalResult> deleteIfUnchanged(List<FileInfo> files) throws IOException;

  /**
   * Moves a file only if it is still that version. Creates parent directories and never overwrites.
   * If a crash left the same content at both keys, a repeated call completes the move.
   */
  RemovalResult moveIfUnchanged(FileInfo file, String destinationKey) throws IOException;

  /**
   * Applies {@link #moveIfUnchanged} to each request. An exception fails the remaining requests.
   *
   * @return one result per request, in order
   */
  default List<RemovalResult> moveAllIfUnchanged(List<RemovalRequest> requests) {
    List<RemovalResult> results = new ArrayList<>();
    try {
      for (RemovalRequest request : requests) {
        results.add(moveIfUnchanged(request.file(), request.destinationKey()));
      }
    } catch (IOException e) {
      RemovalResult failure = RemovalResult.ofFailure(String.valueOf(e.getMessage()));
      results.addAll(Collections.nCopies(requests.size() - results.size(), failure));
    }
    return results;
  }

  /**
   * Completes or rolls back a removal that a crash or failure left under a staging name. Must be
   * called for every request that failed or whose result is unknown.
   *
   * @return empty if the file is not staged
   * @throws IOException if the file remains staged
   */
  default Optional<RemovalResult> resumeRemoval(RemovalRequest request) throws IOException {
    return Optional.empty();
  }

  /** Returns {@code key} with symbolic links resolved, as far as the path exists. */
  default String resolveRealKey(String key) throws IOException {
    return key;
  }

  /** Lists the direct children of a small directory, unordered; none if it does not exist. */
  DirectoryListing listChildren(String directory) throws IOException;

  default Location getLocation(String key) {
    return getRoot().withKey(key);
  }
}
