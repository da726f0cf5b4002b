package dev.longshore.core.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The local directory of one ledger's index, locked against other drivers on this machine. */
final class IndexDirectory implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(IndexDirectory.class);
  private static final Duration MAX_UNUSED_AGE = Duration.ofDays(14);

  /** Closing any channel to a file drops the process's lock on it, so each is opened only once. */
  private static final Set<Path> LOCKED_PATHS = ConcurrentHashMap.newKeySet();

  private final Path path;
  private final FileChannel lock;

  private IndexDirectory(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  /** Returns empty if another driver holds the lock. */
  static Optional<IndexDirectory> tryLock(Path root, String name) throws IOException {
    Files.createDirectories(
        root, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    Optional<IndexDirectory> directory =
        tryLock(root.resolve("index-" + UUID.nameUUIDFromBytes(name.getBytes(UTF_8))));
    deleteUnusedIndexes(root);
    return directory;
  }

  private static Optional<IndexDirectory> tryLock(Path path) throws IOException {
    if (!LOCKED_PATHS.add(path)) {
      return Optional.empty();
    }
    boolean isLocked = false;
    try {
      Path lockFile = Files.createDirectories(path).resolve("lock");
      FileChannel lock =
          FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      isLocked = lock.tryLock() != null;
      if (!isLocked) {
        lock.close();
        return Optional.empty();
      }
      Files.setLastModifiedTime(path, FileTime.from(Instant.now()));
      return Optional.of(new IndexDirectory(path, lock));
    } finally {
      if (!isLocked) {
        LOCKED_PATHS.remove(path);
      }
    }
  }

  private static void deleteUnusedIndexes(Path root) {
    Instant limit = Instant.now().minus(MAX_UNUSED_AGE);
    try (DirectoryStream<Path> directories = Files.newDirectoryStream(root, "index-*")) {
      for (Path path : directories) {
        if (Files.getLastModifiedTime(path).toInstant().isBefore(limit)) {
          Optional<IndexDirectory> unused = tryLock(path);
          if (unused.isPresent()) {
            unused.get().deleteAndUnlock();
          }
        }
      }
    } catch (IOException e) {
      LOG.debug("Cannot delete unused indexes in {}; the next start retries", root, e);
    }
  }

  Path getDatabasePath() {
    return path.resolve("rocksdb");
  }

  void deleteAndUnlock() throws IOException {
    try {
      deleteTree(path);
    } finally {
      close();
    }
  }

  @Override
  public void close() throws IOException {
    lock.close();
    LOCKED_PATHS.remove(path);
  }

  static void deleteTree(Path path) throws IOException {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
        for (Path child : children) {
          deleteTree(child);
        }
      }
    }
    Files.deleteIfExists(path);
  }
}
