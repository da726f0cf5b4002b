package dev.longshore.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * Conditional move and delete for file systems, which have no such operation.
 *
 * <p>A file is never deleted under its own name. It is first renamed to a hidden staging name that
 * no writer opens, then checked, and then either deleted or renamed back. The staging name is
 * derived from the request, so {@link #resumeRemoval} finds it after a crash at any step.
 */
public final class ConditionalRemover {
  /** Starts the name of every transient file that Longshore creates in a source or destination. */
  public static final String INTERNAL_NAME_PREFIX = ".longshore-";

  private static final long QUIET_PERIOD_MILLIS = Duration.ofMinutes(10).toMillis();
  private static final RemovalResult OPEN_FOR_WRITING =
      new RemovalResult(RemovalResult.Outcome.IN_USE, "a writer may still have it open");

  /** The result of {@link FileOperations#renameFile}. */
  public enum RenameResult {
    RENAMED,
    DESTINATION_EXISTS,
    DIFFERENT_MOUNT
  }

  /** The file system primitives that the removal protocol uses. */
  public interface FileOperations {
    /** Returns false if a rename is a copy and a delete, in which case staging protects nothing. */
    default boolean hasAtomicRename() {
      return true;
    }

    /**
     * Renames a file unless {@code destinationKey} exists, and creates its parent directories.
     *
     * @throws FileNotFoundException if there is no file at {@code key}
     */
    RenameResult renameFile(String key, String destinationKey) throws IOException;

    /** Renames a file back. Returns false if a writer has created {@code originalKey} meanwhile. */
    default boolean restoreFile(String key, String originalKey) throws IOException {
      return renameFile(key, originalKey) == RenameResult.RENAMED;
    }

    /** Copies a file durably and atomically. Returns false if {@code destinationKey} exists. */
    boolean copyFile(String key, String destinationKey) throws IOException;

    /** Returns the keys of those staged {@code files} that a writer may still have open. */
    Set<String> findOpenFiles(List<FileInfo> files) throws IOException;
  }

  private final FileStore store;
  private final FileOperations operations;

  public ConditionalRemover(FileStore store, FileOperations operations) {
    this.store = store;
    this.operations = operations;
  }

  /** Returns whether {@code file} must be assumed open, if its writer may be invisible. */
  public static boolean isRecentlyModified(FileInfo file, long now) {
    return Math.abs(now - file.modificationTime()) < QUIET_PERIOD_MILLIS;
  }

  /** Implements {@link FileStore#deleteIfUnchanged}. */
  public List<RemovalResult> deleteFiles(List<FileInfo> files) {
    return removeFiles(files.stream().map(RemovalRequest::ofDelete).toList());
  }

  /** Returns one result per request, in order. Open writers are looked up once per call. */
  public List<RemovalResult> removeFiles(List<RemovalRequest> requests) {
    List<RemovalResult> results = new ArrayList<>();
    Map<Integer, FileInfo> stagedFiles = new LinkedHashMap<>();
    for (RemovalRequest request : requests) {
      Optional<RemovalResult> result = tryMoveOrStage(request);
      if (result.isEmpty()) {
        stagedFiles.put(results.size(), toStagedFile(request.file()));
      }
      results.add(result.orElse(RemovalResult.ofFailure("the removal was interrupted")));
    }
    int currentIndex = -1;
    try {
      Set<String> openKeys =
          stagedFiles.isEmpty()
              ? Set.of()
              : operations.findOpenFiles(List.copyOf(stagedFiles.values()));
      for (Map.Entry<Integer, FileInfo> staged : stagedFiles.entrySet()) {
        currentIndex = staged.getKey();
        results.set(
            currentIndex, finishRemoval(requests.get(currentIndex), staged.getValue(), openKeys));
      }
    } catch (IOException e) {
      // The remaining files stay staged and are reported as failed, so the caller resumes them.
      if (currentIndex >= 0) {
        results.set(currentIndex, RemovalResult.ofFailure(e.toString()));
      }
    }
    return results;
  }

  /** Implements {@link FileStore#resumeRemoval}. */
  public Optional<RemovalResult> resumeRemoval(RemovalRequest request) throws IOException {
    FileInfo staged = toStagedFile(request.file());
    if (!operations.hasAtomicRename() || store.statFile(staged.key()).isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(finishRemoval(request, staged, operations.findOpenFiles(List.of(staged))));
  }

  /** Returns the final result, or empty if the file has been staged. */
  private Optional<RemovalResult> tryMoveOrStage(RemovalRequest request) {
    try {
      Optional<RemovalResult> result = CopyThenDelete.checkSourceVersion(store, request.file());
      if (result.isEmpty() && request.isMove()) {
        result = moveByRename(request);
      }
      return result.isPresent() ? result : stageFile(request.file());
    } catch (FileNotFoundException e) {
      return Optional.of(RemovalResult.ABSENT);
    } catch (IOException e) {
      return Optional.of(RemovalResult.ofFailure(e.toString()));
    }
  }

  /** A rename destroys nothing, so it needs no staging. Empty if the source must be deleted. */
  private Optional<RemovalResult> moveByRename(RemovalRequest request) throws IOException {
    FileInfo file = request.file();
    String destinationKey = request.destinationKey();
    return switch (operations.renameFile(file.key(), destinationKey)) {
      case RENAMED ->
          Optional.of(
              operations.hasAtomicRename() && hasChanged(file.withKey(destinationKey))
                  ? restoreFile(destinationKey, file, RemovalResult.CHANGED)
                  : RemovalResult.DONE);
      case DESTINATION_EXISTS ->
          CopyThenDelete.hasSameContent(store, destinationKey, file)
              ? Optional.empty()
              : Optional.of(RemovalResult.DESTINATION_EXISTS);
      case DIFFERENT_MOUNT -> Optional.empty();
    };
  }

  private Optional<RemovalResult> stageFile(FileInfo file) throws IOException {
    if (!operations.hasAtomicRename()) {
      store.deleteFile(file.key());
      return Optional.of(RemovalResult.DONE);
    }
    String stagedKey = toStagedFile(file).key();
    return operations.renameFile(file.key(), stagedKey) == RenameResult.RENAMED
        ? Optional.empty()
        : Optional.of(RemovalResult.ofFailure("cannot rename it to " + stagedKey));
  }

  /** Deletes or restores a staged file. Throws only if the file remains staged. */
  private RemovalResult finishRemoval(RemovalRequest request, FileInfo staged, Set<String> openKeys)
      throws IOException {
    RemovalResult result;
    try {
      if (hasChanged(staged)) {
        result = RemovalResult.CHANGED;
      } else if (openKeys.contains(staged.key())) {
        result = OPEN_FOR_WRITING;
      } else {
        result =
            request.isMove()
                ? copyStagedFile(staged, request.destinationKey())
                : RemovalResult.DONE;
      }
      if (result.equals(RemovalResult.DONE)) {
        store.deleteFile(staged.key());
        return result;
      }
    } catch (IOException e) {
      result = RemovalResult.ofFailure(e.toString());
    }
    return restoreFile(staged.key(), request.file(), result);
  }

  private RemovalResult copyStagedFile(FileInfo staged, String destinationKey) throws IOException {
    boolean isCopied = operations.copyFile(staged.key(), destinationKey);
    if (!isCopied && !CopyThenDelete.hasSameContent(store, destinationKey, staged)) {
      return RemovalResult.DESTINATION_EXISTS;
    }
    if (!hasChanged(staged)) {
      return RemovalResult.DONE;
    }
    if (isCopied) {
      store.deleteFile(destinationKey);
    }
    return RemovalResult.CHANGED;
  }

  /**
   * Renames a file back to its original key. If a new file has that key, the old one gets the name
   * of an unfinished upload: it is not ingested twice, and {@code verify} reports it.
   */
  private RemovalResult restoreFile(String currentKey, FileInfo original, RemovalResult result)
      throws IOException {
    if (operations.restoreFile(currentKey, original.key())) {
      return result;
    }
    String fallbackKey =
        Keys.getParent(original.key()) + "restored-" + UUID.randomUUID() + ".partial";
    if (!operations.restoreFile(currentKey, fallbackKey)) {
      throw new IOException(
          "Cannot rename %s back to %s".formatted(store.getLocation(currentKey), original.key()));
    }
    return new RemovalResult(
        RemovalResult.Outcome.CHANGED,
        "it was replaced during clean-up; the earlier file is " + store.getLocation(fallbackKey));
  }

  private boolean hasChanged(FileInfo expected) throws IOException {
    return !store.statFile(expected.key()).map(expected::isSameVersion).orElse(true);
  }

  /** The name is a hash, because a prefixed name could exceed the file system's length limit. */
  private static FileInfo toStagedFile(FileInfo file) {
    UUID hash = UUID.nameUUIDFromBytes(file.key().getBytes(UTF_8));
    return file.withKey(Keys.getParent(file.key()) + INTERNAL_NAME_PREFIX + "removing-" + hash);
  }
}
