package dev.longshore.hadoop;

import dev.longshore.core.store.DirectoryStore;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.UUID;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options.Rename;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.jspecify.annotations.Nullable;

/**
 * Any Hadoop file system, listed per directory and written through a temporary file and a rename.
 */
final class HadoopDirectoryStore extends HadoopFileStore implements DirectoryStore {
  private @Nullable FileContext fileContext;

  HadoopDirectoryStore(FileSystem fileSystem, Location root) {
    super(fileSystem, root);
  }

  @Override
  FileStore getStore() {
    return this;
  }

  @Override
  public boolean exposesPartialFiles() {
    return true;
  }

  @Override
  public void listDirectory(String directory, Visitor visitor) throws IOException {
    RemoteIterator<FileStatus> entries = listEntries(directory);
    while (entries.hasNext()) {
      FileStatus entry = entries.next();
      if (!visitor.shouldVisit(directory + entry.getPath().getName())) {
        continue;
      }
      if (entry.isDirectory()) {
        visitor.visitDirectory(toKey(entry));
      } else {
        visitor.visitFile(toFileInfo(entry));
      }
    }
  }

  @Override
  public boolean isDirectory(String directory) throws IOException {
    try {
      return fileSystem.getFileStatus(toPath(directory)).isDirectory();
    } catch (FileNotFoundException absent) {
      return false;
    }
  }

  @Override
  public boolean createFile(String key, byte[] content) throws IOException {
    Path target = toPath(key);
    Path temporaryFile = writeTemporaryFile(key, content);
    // On HDFS and ABFS a rename fails atomically if the target exists. Others overwrite it.
    if (!fileSystem.exists(target) && fileSystem.rename(temporaryFile, target)) {
      return true;
    }
    fileSystem.delete(temporaryFile, false);
    if (!fileSystem.exists(target)) {
      throw new IOException(
          "Cannot write " + getLocation(key) + ": the file system rejected a rename");
    }
    return false;
  }

  @Override
  public void replaceFile(String key, byte[] content) throws IOException {
    Path target = toPath(key);
    Path temporaryFile = writeTemporaryFile(key, content);
    if (!fileSystem.exists(target) && fileSystem.rename(temporaryFile, target)) {
      return;
    }
    try {
      getFileContext().rename(temporaryFile, target, Rename.OVERWRITE);
    } catch (UnsupportedFileSystemException noOverwritingRename) {
      deleteFile(key);
      if (!fileSystem.rename(temporaryFile, target)) {
        throw new IOException("Cannot write " + getLocation(key), noOverwritingRename);
      }
    }
  }

  private synchronized FileContext getFileContext() throws UnsupportedFileSystemException {
    if (fileContext == null) {
      fileContext = FileContext.getFileContext(fileSystem.getUri(), fileSystem.getConf());
    }
    return fileContext;
  }

  private Path writeTemporaryFile(String key, byte[] content) throws IOException {
    Path temporaryFile = toPath(Keys.getParent(key) + "." + UUID.randomUUID() + ".tmp");
    try (OutputStream out = fileSystem.create(temporaryFile, false)) {
      out.write(content);
    }
    return temporaryFile;
  }
}
