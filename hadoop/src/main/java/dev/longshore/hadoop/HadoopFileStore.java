package dev.longshore.hadoop;

import dev.longshore.core.store.ConditionalRemover;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import dev.longshore.core.store.RemovalRequest;
import dev.longshore.core.store.RemovalResult;
import dev.longshore.core.store.UnreadableFileException;
import dev.longshore.core.store.VersionCheckingInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.util.functional.RemoteIterators;

/**
 * The operations that both Hadoop stores share: all except listing and writing. Hadoop has no
 * conditional requests, so versions are checked by separate calls.
 */
abstract class HadoopFileStore {

  final FileSystem fileSystem;
  private final Location root;

  HadoopFileStore(FileSystem fileSystem, Location root) {
    this.fileSystem = fileSystem;
    this.root = root;
  }

  abstract FileStore getStore();

  public Location getRoot() {
    return root;
  }

  public Optional<FileInfo> statFile(String key) throws IOException {
    try {
      FileStatus status = fileSystem.getFileStatus(toPath(key));
      return status.isFile() ? Optional.of(toFileInfo(status)) : Optional.empty();
    } catch (FileNotFoundException | ParentNotDirectoryException absent) {
      return Optional.empty();
    }
  }

  public InputStream openFile(FileInfo file, long offset) throws IOException {
    FSDataInputStream content;
    try {
      content = fileSystem.open(toPath(file.key()));
    } catch (AccessControlException | AccessDeniedException e) {
      throw new UnreadableFileException(root.withKey(file.key()), "access is denied", e);
    }
    InputStream checked = new VersionCheckingInputStream(content, getStore(), file);
    try {
      if (offset > 0) {
        content.seek(offset);
      }
      return checked;
    } catch (IOException e) {
      // If the file was truncated, close() throws FileChangedException instead.
      checked.close();
      throw e;
    }
  }

  public Optional<byte[]> readFile(String key) throws IOException {
    try (InputStream content = fileSystem.open(toPath(key))) {
      return Optional.of(content.readAllBytes());
    } catch (FileNotFoundException absent) {
      return Optional.empty();
    }
  }

  public void deleteFile(String key) throws IOException {
    if (!fileSystem.delete(toPath(key), false) && fileSystem.exists(toPath(key))) {
      throw new IOException("Cannot delete " + root.withKey(key));
    }
  }

  /** Queries the HDFS NameNode. Returns false on other file systems. */
  public boolean isOpenForWriting(String key) throws IOException {
    try {
      Path path = toPath(key);
      if ("viewfs".equals(path.toUri().getScheme())) {
        path = fileSystem.resolvePath(path);
        return isOpenOnHdfs(path.getFileSystem(fileSystem.getConf()), path);
      }
      return isOpenOnHdfs(fileSystem, path);
    } catch (FileNotFoundException absent) {
      return false;
    }
  }

  /** The scheme is tested first, so that other file systems work without the HDFS client. */
  private static boolean isOpenOnHdfs(FileSystem owner, Path path) throws IOException {
    return "hdfs".equals(path.toUri().getScheme())
        && owner instanceof DistributedFileSystem hdfs
        && !hdfs.isFileClosed(path);
  }

  public List<RemovalResult> deleteIfUnchanged(List<FileInfo> files) {
    return createRemover().deleteFiles(files);
  }

  public RemovalResult moveIfUnchanged(FileInfo file, String destinationKey) {
    return createRemover().removeFiles(List.of(new RemovalRequest(file, destinationKey))).get(0);
  }

  public Optional<RemovalResult> resumeRemoval(RemovalRequest request) throws IOException {
    return createRemover().resumeRemoval(request);
  }

  private ConditionalRemover createRemover() {
    return new ConditionalRemover(getStore(), new HadoopFileOperations(this));
  }

  /**
   * Lists the direct children of {@code directory}. For a file, Hadoop would list the file itself.
   */
  final RemoteIterator<FileStatus> listEntries(String directory) throws IOException {
    String name = toPath(directory).toUri().getPath();
    try {
      RemoteIterator<FileStatus> entries = fileSystem.listStatusIterator(toPath(directory));
      // Some file systems send their first request lazily.
      entries.hasNext();
      return RemoteIterators.filteringRemoteIterator(
          entries, entry -> !entry.getPath().toUri().getPath().equals(name));
    } catch (FileNotFoundException | ParentNotDirectoryException absent) {
      return RemoteIterators.remoteIteratorFromIterable(List.<FileStatus>of());
    }
  }

  final Path toPath(String key) {
    return FileSystems.toPath(new Location(fileSystem.getUri().getScheme(), root.authority(), key));
  }

  static String toKey(FileStatus status) {
    String key = status.getPath().toUri().getPath().substring(1);
    return status.isDirectory() ? Keys.toDirectoryKey(key) : key;
  }

  static FileInfo toFileInfo(FileStatus status) {
    String versionTag = status instanceof EtagSource source ? source.getEtag() : null;
    return new FileInfo(
        toKey(status),
        status.getLen(),
        status.getModificationTime(),
        versionTag == null ? "" : versionTag.replace("\"", ""));
  }
}
