package dev.longshore.core.store;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Implements {@link FileStore#moveIfUnchanged} for a store without a rename operation. */
public final class CopyThenDelete {
  private static final int BUFFER_SIZE = 1 << 16;

  /** The store's conditional copy, which is complete on return. */
  @FunctionalInterface
  public interface ConditionalCopy {
    /** Returns false if the source is no longer that version, or the destination exists. */
    boolean copyFile(FileInfo file, String destinationKey) throws IOException;
  }

  private CopyThenDelete() {}

  public static RemovalResult moveFile(
      FileStore store, FileInfo file, String destinationKey, ConditionalCopy copier)
      throws IOException {
    Optional<RemovalResult> conflict = checkSourceVersion(store, file);
    if (conflict.isPresent()) {
      return conflict.get();
    }
    if (!copier.copyFile(file, destinationKey) && !hasSameContent(store, destinationKey, file)) {
      return checkSourceVersion(store, file).orElse(RemovalResult.DESTINATION_EXISTS);
    }
    RemovalResult deletion = store.deleteIfUnchanged(List.of(file)).get(0);
    return deletion.equals(RemovalResult.ABSENT) ? RemovalResult.DONE : deletion;
  }

  /** Returns why {@code file} cannot be removed; empty if it is still that version. */
  static Optional<RemovalResult> checkSourceVersion(FileStore store, FileInfo file)
      throws IOException {
    Optional<FileInfo> current = store.statFile(file.key());
    if (current.isEmpty()) {
      return Optional.of(RemovalResult.ABSENT);
    }
    // The change time reveals a replacement that preserves size and modification time.
    return file.isSameVersion(current.get())
            && (file.changeTime() == 0 || file.changeTime() == current.get().changeTime())
        ? Optional.empty()
        : Optional.of(RemovalResult.CHANGED);
  }

  /** Compares bytes, because a copy from an earlier attempt has a different version tag. */
  public static boolean hasSameContent(FileStore store, String key, FileInfo file)
      throws IOException {
    Optional<FileInfo> other = store.statFile(key).filter(found -> found.size() == file.size());
    if (other.isEmpty() || key.equals(file.key())) {
      return false;
    }
    try (InputStream left = store.openFile(file, 0);
        InputStream right = store.openFile(other.get(), 0)) {
      byte[] chunk;
      do {
        chunk = left.readNBytes(BUFFER_SIZE);
        if (!Arrays.equals(chunk, right.readNBytes(BUFFER_SIZE))) {
          return false;
        }
      } while (chunk.length == BUFFER_SIZE);
      return true;
    } catch (FileChangedException | FileNotFoundException e) {
      return false;
    }
  }
}
