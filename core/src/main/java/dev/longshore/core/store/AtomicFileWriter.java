package dev.longshore.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/** Durable, atomic writes of local files, through a temporary file in the target directory. */
final class AtomicFileWriter {
  private AtomicFileWriter() {}

  /** Returns false if {@code target} exists. */
  static boolean createFile(Path target, byte[] content) throws IOException {
    return commitTemporaryFile(writeTemporaryFile(target, content), target);
  }

  static void replaceFile(Path target, byte[] content) throws IOException {
    Files.move(writeTemporaryFile(target, content), target, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Copies {@code source} with its attributes. Returns false if {@code target} exists. */
  static boolean copyFile(Path source, Path target) throws IOException {
    // The name is deterministic, so that a retry replaces the partial copy that a crash left.
    UUID hash = UUID.nameUUIDFromBytes(source.toString().getBytes(UTF_8));
    Path temporaryFile =
        target.resolveSibling(ConditionalRemover.INTERNAL_NAME_PREFIX + "copying-" + hash);
    try {
      if (target.toFile().exists()) {
        return false;
      }
      Files.copy(
          source,
          temporaryFile,
          StandardCopyOption.COPY_ATTRIBUTES,
          StandardCopyOption.REPLACE_EXISTING);
      syncToDisk(temporaryFile);
      return commitTemporaryFile(temporaryFile, target);
    } finally {
      Files.deleteIfExists(temporaryFile);
    }
  }

  /** Links {@code file} as {@code target}, or moves it there. False if {@code target} exists. */
  static boolean publishFile(Path file, Path target) throws IOException {
    try {
      try {
        // Unlike a rename, a hard link fails atomically if the target exists.
        Files.createLink(target, file);
      } catch (FileAlreadyExistsException | NoSuchFileException e) {
        throw e;
      } catch (FileSystemException linksUnsupported) {
        Files.move(file, target);
      }
      return true;
    } catch (FileAlreadyExistsException e) {
      return false;
    }
  }

  private static boolean commitTemporaryFile(Path temporaryFile, Path target) throws IOException {
    try {
      if (!publishFile(temporaryFile, target)) {
        return false;
      }
    } finally {
      Files.deleteIfExists(temporaryFile);
    }
    syncToDisk(target.resolveSibling("."));
    return true;
  }

  private static Path writeTemporaryFile(Path target, byte[] content) throws IOException {
    Path temporaryFile = target.resolveSibling("." + UUID.randomUUID() + ".tmp");
    Files.createDirectories(temporaryFile.getParent());
    try (FileOutputStream out = new FileOutputStream(temporaryFile.toFile())) {
      out.write(content);
      out.getFD().sync();
    } catch (IOException e) {
      Files.deleteIfExists(temporaryFile);
      throw new IOException("Cannot write " + target + ": " + e.getMessage(), e);
    }
    return temporaryFile;
  }

  private static void syncToDisk(Path fileOrDirectory) throws IOException {
    try (FileChannel channel = FileChannel.open(fileOrDirectory, StandardOpenOption.READ)) {
      channel.force(true);
    }
  }
}
