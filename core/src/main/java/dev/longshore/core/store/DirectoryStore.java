package dev.longshore.core.store;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Optional;
import java.util.OptionalLong;

/** A hierarchical store, which lists one directory per request. */
public non-sealed interface DirectoryStore extends FileStore {
  /** Receives the entries of a directory, unordered. */
  interface Visitor {
    /** Returns false to skip an entry before its attributes are fetched. */
    default boolean shouldVisit(String key) throws IOException {
      return true;
    }

    void visitFile(FileInfo file) throws IOException;

    /** Receives a subdirectory; {@code key} ends with a slash. */
    void visitDirectory(String key) throws IOException;

    /** Receives a symbolic link, which the store has not followed; see {@link #resolveLink}. */
    void visitLink(String key) throws IOException;
  }

  /** Visits the direct children of {@code directory}; none if it does not exist. */
  void listDirectory(String directory, Visitor visitor) throws IOException;

  /** Visits the file or link at {@code key}, if there is one, as a listing would. */
  default void visitEntry(String key, Visitor visitor) throws IOException {
    Optional<FileInfo> file = statFile(key);
    if (file.isPresent()) {
      visitor.visitFile(file.get());
    }
  }

  /**
   * Returns the real key of a link's final target, with a trailing slash for a directory. Empty if
   * the link is dangling, is part of a cycle, or points to one of its own ancestors.
   */
  default Optional<String> resolveLink(String key) throws IOException {
    return Optional.empty();
  }

  /** Returns whether {@code directory} exists, even if it is empty. */
  boolean isDirectory(String directory) throws IOException;

  /** Returns whether {@link #getDirectoryVersion} is reliable under {@code directory}. */
  default boolean hasReliableChangeTimes(String directory) throws IOException {
    return false;
  }

  /**
   * Returns a non-negative value that changes whenever an entry is added to or removed from {@code
   * directory}. Empty if unsupported, or if the last change is within the timestamp granularity.
   */
  default OptionalLong getDirectoryVersion(String directory) throws IOException {
    return OptionalLong.empty();
  }

  @Override
  default DirectoryListing listChildren(String directory) throws IOException {
    DirectoryListing children = new DirectoryListing(new ArrayList<>(), new ArrayList<>());
    listDirectory(
        directory,
        new Visitor() {
          @Override
          public void visitFile(FileInfo file) {
            children.files().add(file);
          }

          @Override
          public void visitDirectory(String key) {
            children.directories().add(key);
          }

          @Override
          public void visitLink(String key) throws IOException {
            Optional<String> target = resolveLink(key);
            if (target.isPresent() && Keys.isDirectory(target.get())) {
              visitDirectory(key + "/");
            } else if (target.isPresent()) {
              statFile(key).ifPresent(this::visitFile);
            }
          }
        });
    return children;
  }
}
