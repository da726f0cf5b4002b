package dev.longshore.sftp;

import static dev.longshore.sftp.SftpRequests.toFileInfo;
import static dev.longshore.sftp.SftpRequests.toPath;

import dev.longshore.core.Clock;
import dev.longshore.core.store.ConditionalRemover;
import dev.longshore.core.store.DirectoryStore;
import dev.longshore.core.store.FileChangedException;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import dev.longshore.core.store.RemovalRequest;
import dev.longshore.core.store.RemovalResult;
import dev.longshore.core.store.ResumableInputStream;
import dev.longshore.core.store.UnreadableFileException;
import dev.longshore.core.store.VersionCheckingInputStream;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.sshd.sftp.client.SftpClient;
import org.apache.sshd.sftp.client.SftpClient.Attributes;
import org.apache.sshd.sftp.client.impl.AbstractSftpClient;
import org.apache.sshd.sftp.client.impl.SftpInputStreamAsync;
import org.apache.sshd.sftp.common.SftpConstants;

/** The files of an SFTP server. A version is a size and a modification time, often in seconds. */
final class SftpFileStore implements DirectoryStore {
  /** The largest read that every server must accept. Many are in flight at once. */
  private static final int READ_SIZE = 32 << 10;

  private static final Set<String> DOT_NAMES = Set.of("", ".", "..");

  private final Location root;
  private final SftpRequests requests;
  private final SftpFileOperations operations;
  private final ConditionalRemover remover;

  SftpFileStore(Location location, SftpSettings settings, Clock clock) {
    root = location.withKey("");
    requests = new SftpRequests(SftpConnection.of(settings), root);
    operations = new SftpFileOperations(this, requests, clock);
    remover = new ConditionalRemover(this, operations);
  }

  /** Returns the interface, so that verifying the caller's bytecode loads no class of SSHD. */
  static FileStore of(Location location, SftpSettings settings) {
    return new SftpFileStore(location, settings, Clock.SYSTEM);
  }

  @Override
  public Location getRoot() {
    return root;
  }

  @Override
  public boolean exposesPartialFiles() {
    return true;
  }

  @Override
  public Optional<FileInfo> statFile(String key) throws IOException {
    return requests.statPath(key).filter(Attributes::isRegularFile).map(a -> toFileInfo(key, a));
  }

  @Override
  public boolean isDirectory(String directory) throws IOException {
    return requests.statPath(directory).filter(Attributes::isDirectory).isPresent();
  }

  @Override
  public void listDirectory(String directory, Visitor visitor) throws IOException {
    // Read completely first, so that a retry visits no entry twice.
    for (SftpClient.DirEntry entry :
        requests
            .sendIfPresent("list", directory, sftp -> readEntries(sftp, directory))
            .orElse(List.of())) {
      String name = entry.getFilename();
      String key = directory + name;
      if (DOT_NAMES.contains(name) || name.contains("/") || !visitor.shouldVisit(key)) {
        continue;
      }
      if (name.indexOf('\uFFFD') >= 0 && requests.statLink(key).isEmpty()) {
        throw new IOException(
            "Cannot decode the name %s: it is not UTF-8. Rename the file on the server."
                .formatted(getLocation(key)));
      }
      if (SftpRequests.isComplete(entry.getAttributes())) {
        visitAttributes(key, entry.getAttributes(), visitor);
      } else {
        visitEntry(key, visitor);
      }
    }
  }

  private static List<SftpClient.DirEntry> readEntries(SftpClient sftp, String directory)
      throws IOException {
    List<SftpClient.DirEntry> entries = new ArrayList<>();
    try (SftpClient.CloseableHandle handle = sftp.openDir(toPath(directory))) {
      for (List<SftpClient.DirEntry> page; (page = sftp.readDir(handle)) != null; ) {
        entries.addAll(page);
      }
    }
    return entries;
  }

  @Override
  public void visitEntry(String key, Visitor visitor) throws IOException {
    Optional<Attributes> attributes = requests.statLink(key);
    if (attributes.isPresent()) {
      visitAttributes(key, attributes.get(), visitor);
    }
  }

  private static void visitAttributes(String key, Attributes attributes, Visitor visitor)
      throws IOException {
    if (attributes.isSymbolicLink()) {
      visitor.visitLink(key);
    } else if (attributes.isDirectory()) {
      visitor.visitDirectory(key + "/");
    } else if (attributes.isRegularFile()) {
      visitor.visitFile(toFileInfo(key, attributes));
    }
  }

  @Override
  public Optional<String> resolveLink(String key) throws IOException {
    Optional<Attributes> target = requests.statPath(key);
    if (target.isEmpty()) {
      return Optional.empty();
    }
    String realKey = resolveRealKey(key);
    if (requests.statLink(realKey).filter(Attributes::isSymbolicLink).isPresent()) {
      throw new IOException(
          "Cannot resolve the symbolic link %s: the server does not report its target. Replace the link, or use a load path that does not select it."
              .formatted(getLocation(key)));
    } else if (!target.get().isDirectory()) {
      return Optional.of(realKey);
    }
    String realDirectory = Keys.toDirectoryKey(realKey);
    // A link to an ancestor would expose the same files under infinitely many paths.
    for (String ancestor = key; !ancestor.isEmpty(); ) {
      ancestor = Keys.getParent(ancestor);
      if (resolveRealKey(ancestor).startsWith(realDirectory)) {
        return Optional.empty();
      }
    }
    return Optional.of(realDirectory);
  }

  @Override
  public String resolveRealKey(String key) throws IOException {
    if (key.isEmpty()) {
      return key;
    }
    Optional<String> realKey =
        requests
            .sendIfPresent("resolve", key, sftp -> sftp.canonicalPath(toPath(key)))
            .map(path -> path.replaceFirst("^/+", ""))
            .map(real -> Keys.isDirectory(key) ? Keys.toDirectoryKey(real) : real);
    return realKey.isPresent()
        ? realKey.get()
        : resolveRealKey(Keys.getParent(key)) + Keys.getName(key);
  }

  @Override
  public InputStream openFile(FileInfo file, long offset) throws IOException {
    return new VersionCheckingInputStream(
        new ResumableInputStream(
            getLocation(file.key()), file.size(), offset, position -> openAt(file, position)),
        this,
        file);
  }

  private InputStream openAt(FileInfo file, long position) throws IOException {
    Location location = getLocation(file.key());
    try {
      return requests
          .sendIfPresent("read", file.key(), sftp -> openVersion(sftp, file, position))
          .orElseThrow(() -> new FileNotFoundException(location.toString()))
          .orElseThrow(() -> new FileChangedException(location));
    } catch (IOException e) {
      if (SftpRequests.hasStatus(e, SftpConstants.SSH_FX_PERMISSION_DENIED)) {
        throw new UnreadableFileException(location, "permission is denied", e);
      }
      throw e;
    }
  }

  /** Returns empty if the file is another version. */
  private static Optional<InputStream> openVersion(SftpClient sftp, FileInfo file, long position)
      throws IOException {
    String path = toPath(file.key());
    // By path, because some servers cannot stat a handle.
    if (!file.isSameVersion(toFileInfo(file.key(), sftp.stat(path)))) {
      return Optional.empty();
    }
    SftpClient.CloseableHandle handle = sftp.open(path, SftpClient.OpenMode.Read);
    return Optional.of(
        new SftpInputStreamAsync(
            (AbstractSftpClient) sftp, READ_SIZE, position, file.size(), path, handle));
  }

  @Override
  public Optional<byte[]> readFile(String key) throws IOException {
    return requests.sendIfPresent(
        "read",
        key,
        sftp -> {
          try (InputStream content = sftp.read(toPath(key))) {
            return content.readAllBytes();
          }
        });
  }

  @Override
  public boolean createFile(String key, byte[] content) throws IOException {
    return operations.createFile(key, () -> new ByteArrayInputStream(content));
  }

  @Override
  public void replaceFile(String key, byte[] content) throws IOException {
    operations.replaceFile(key, () -> new ByteArrayInputStream(content));
  }

  @Override
  public void deleteFile(String key) throws IOException {
    requests.deleteFile(key);
  }

  @Override
  public List<RemovalResult> deleteIfUnchanged(List<FileInfo> files) {
    return remover.deleteFiles(files);
  }

  @Override
  public RemovalResult moveIfUnchanged(FileInfo file, String destinationKey) {
    return remover.removeFiles(List.of(new RemovalRequest(file, destinationKey))).get(0);
  }

  @Override
  public Optional<RemovalResult> resumeRemoval(RemovalRequest request) throws IOException {
    return remover.resumeRemoval(request);
  }
}
