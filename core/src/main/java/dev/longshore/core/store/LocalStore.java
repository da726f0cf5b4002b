package dev.longshore.core.store;

import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** The local file system, including network mounts, through {@code java.nio}. */
public final class LocalStore implements DirectoryStore {
  public static final LocalStore INSTANCE = new LocalStore();

  private static final Location ROOT = new Location("file", "", "");

  private final ConditionalRemover remover =
      new ConditionalRemover(this, new LocalFileOperations());

  private LocalStore() {}

  static Path toPath(String key) {
    return Path.of("/" + key);
  }

  private static String toKey(Path path) {
    return path.toString().substring(1);
  }

  @Override
  public Location getRoot() {
    return ROOT;
  }

  @Override
  public boolean exposesPartialFiles() {
    return true;
  }

  @Override
  public Optional<FileInfo> statFile(String key) throws IOException {
    LocalAttributes attributes = LocalAttributes.readAttributes(toPath(key));
    return attributes != null && attributes.isRegularFile()
        ? Optional.of(attributes.toFileInfo(key))
        : Optional.empty();
  }

  /** Reads only the basic attributes, which the JDK returns without building a map. */
  @Override
  public boolean isCurrentVersion(FileInfo file) throws IOException {
    try {
      BasicFileAttributes current =
          Files.readAttributes(toPath(file.key()), BasicFileAttributes.class);
      return current.isRegularFile()
          && file.isSameVersion(
              new FileInfo(file.key(), current.size(), current.lastModifiedTime().toMillis(), ""));
    } catch (FileSystemException classifiedByStatFile) {
      return DirectoryStore.super.isCurrentVersion(file);
    }
  }

  @Override
  public void listDirectory(String directory, Visitor visitor) throws IOException {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(toPath(directory))) {
      for (Path entry : entries) {
        String key = toKey(entry);
        if (visitor.shouldVisit(key)) {
          checkAddressable(entry, key);
          visitPath(entry, key, visitor);
        }
      }
    } catch (NoSuchFileException | NotDirectoryException e) {
      if (!toPath(directory).toString().equals(e.getFile())) {
        throw e;
      }
    } catch (AccessDeniedException e) {
      throw new IOException(
          "Cannot list %s: permission denied for %s".formatted(getLocation(directory), e.getFile()),
          e);
    } catch (DirectoryIteratorException e) {
      throw new IOException("Cannot list " + getLocation(directory), e.getCause());
    }
  }

  @Override
  public void visitEntry(String key, Visitor visitor) throws IOException {
    visitPath(toPath(key), key, visitor);
  }

  private static void visitPath(Path entry, String key, Visitor visitor) throws IOException {
    LocalAttributes attributes = LocalAttributes.readAttributes(entry, LinkOption.NOFOLLOW_LINKS);
    if (attributes == null) {
      return;
    }
    if (attributes.isRegularFile()) {
      visitor.visitFile(attributes.toFileInfo(key));
    } else if (attributes.isDirectory()) {
      visitor.visitDirectory(key + "/");
    } else if (attributes.isSymbolicLink()) {
      visitor.visitLink(key);
    }
  }

  private static void checkAddressable(Path entry, String key) throws IOException {
    if (key.indexOf('\uFFFD') >= 0 && !isAddressable(entry, key)) {
      throw new IOException(
          "Cannot decode the name %s in this JVM's locale. Rename the file, or set LC_ALL=C.UTF-8."
              .formatted(entry.toUri()));
    }
  }

  private static boolean isAddressable(Path entry, String key) {
    try {
      return toPath(key).equals(entry);
    } catch (InvalidPathException e) {
      return false;
    }
  }

  @Override
  public Optional<String> resolveLink(String key) throws IOException {
    Path link = toPath(key);
    Path target;
    try {
      target = link.toRealPath();
    } catch (AccessDeniedException e) {
      throw e;
    } catch (FileSystemException danglingOrCyclic) {
      return Optional.empty();
    }
    if (!Files.isDirectory(target)) {
      return Optional.of(toKey(target));
    }
    // A link to an ancestor would expose the same files under infinitely many paths.
    for (Path ancestor = link.getParent(); ancestor != null; ancestor = ancestor.getParent()) {
      if (ancestor.toRealPath().startsWith(target)) {
        return Optional.empty();
      }
    }
    return Optional.of(Keys.toDirectoryKey(toKey(target)));
  }

  @Override
  public boolean isDirectory(String directory) {
    return Files.isDirectory(toPath(directory));
  }

  @Override
  public boolean hasReliableChangeTimes(String directory) throws IOException {
    LocalAttributes attributes = LocalAttributes.readAttributes(toPath(directory));
    return attributes != null && attributes.isDirectory() && attributes.hasReliableChangeTime();
  }

  @Override
  public OptionalLong getDirectoryVersion(String directory) throws IOException {
    try {
      LocalAttributes attributes = LocalAttributes.readAttributes(toPath(directory));
      return attributes == null ? OptionalLong.empty() : attributes.getDirectoryVersion();
    } catch (FileSystemException reportedByListing) {
      return OptionalLong.empty();
    }
  }

  @Override
  public InputStream openFile(FileInfo file, long offset) throws IOException {
    FileInputStream content;
    try {
      content = new FileInputStream("/" + file.key());
    } catch (FileNotFoundException e) {
      if (statFile(file.key()).isPresent()) {
        throw new UnreadableFileException(
            getLocation(file.key()), String.valueOf(e.getMessage()), e);
      }
      throw e;
    }
    if (offset > 0) {
      content.skipNBytes(offset);
    }
    return new VersionCheckingInputStream(content, this, file);
  }

  @Override
  public Optional<byte[]> readFile(String key) throws IOException {
    try {
      return Optional.of(Files.readAllBytes(toPath(key)));
    } catch (NoSuchFileException absent) {
      return Optional.empty();
    }
  }

  @Override
  public boolean createFile(String key, byte[] content) throws IOException {
    return AtomicFileWriter.createFile(toPath(key), content);
  }

  @Override
  public void replaceFile(String key, byte[] content) throws IOException {
    AtomicFileWriter.replaceFile(toPath(key), content);
  }

  @Override
  public void deleteFile(String key) throws IOException {
    Files.deleteIfExists(toPath(key));
  }

  @Override
  public List<RemovalResult> deleteIfUnchanged(List<FileInfo> files) {
    return remover.deleteFiles(files);
  }

  @Override
  public RemovalResult moveIfUnchanged(FileInfo file, String destinationKey) {
    return moveAllIfUnchanged(List.of(new RemovalRequest(file, destinationKey))).get(0);
  }

  @Override
  public List<RemovalResult> moveAllIfUnchanged(List<RemovalRequest> requests) {
    return remover.removeFiles(requests);
  }

  @Override
  public Optional<RemovalResult> resumeRemoval(RemovalRequest request) throws IOException {
    return remover.resumeRemoval(request);
  }

  @Override
  public String resolveRealKey(String key) throws IOException {
    if (key.isEmpty()) {
      return key;
    }
    if (!Files.exists(toPath(key))) {
      return resolveRealKey(Keys.getParent(key)) + Keys.getName(key);
    }
    String realKey = toKey(toPath(key).toRealPath());
    return Keys.isDirectory(key) ? Keys.toDirectoryKey(realKey) : realKey;
  }
}
