package dev.longshore.core.store;

import static dev.longshore.core.store.LocalStore.toPath;

import dev.longshore.core.store.ConditionalRemover.RenameResult;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Set;

/** The primitives of {@link ConditionalRemover} on local file systems. */
class LocalFileOperations implements ConditionalRemover.FileOperations {
  @Override
  public RenameResult renameFile(String key, String destinationKey) throws IOException {
    Path source = toPath(key);
    Path destination = toPath(destinationKey);
    // java.io.File reports a missing file without the cost of an exception.
    if (destination.toFile().exists()) {
      return RenameResult.DESTINATION_EXISTS;
    }
    try {
      try {
        Files.move(source, destination, StandardCopyOption.ATOMIC_MOVE);
      } catch (NoSuchFileException missingParent) {
        if (Files.notExists(source, LinkOption.NOFOLLOW_LINKS)) {
          throw new FileNotFoundException(source.toString());
        }
        Files.createDirectories(destination.getParent());
        Files.move(source, destination, StandardCopyOption.ATOMIC_MOVE);
      }
      return RenameResult.RENAMED;
    } catch (AtomicMoveNotSupportedException e) {
      return RenameResult.DIFFERENT_MOUNT;
    }
  }

  /** Links and then unlinks, because a rename could overwrite a file created at that moment. */
  @Override
  public boolean restoreFile(String key, String originalKey) throws IOException {
    Path source = toPath(key);
    Path original = toPath(originalKey);
    // Both names exist after a crash between the two steps.
    if (!AtomicFileWriter.publishFile(source, original) && !Files.isSameFile(source, original)) {
      return false;
    }
    Files.deleteIfExists(source);
    return true;
  }

  @Override
  public boolean copyFile(String key, String destinationKey) throws IOException {
    return AtomicFileWriter.copyFile(toPath(key), toPath(destinationKey));
  }

  @Override
  public Set<String> findOpenFiles(List<FileInfo> files) throws IOException {
    return OpenFileDetector.findOpenFiles(files);
  }
}
