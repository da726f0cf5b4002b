package dev.longshore.core.store;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Finds staged local files that a process has open for writing, from Linux's {@code /proc}. */
final class OpenFileDetector {
  private static final Path PROC = Path.of("/proc");

  private OpenFileDetector() {}

  /** Returns the keys of those staged {@code files} that a writer may still have open. */
  static Set<String> findOpenFiles(List<FileInfo> files) throws IOException {
    Set<Object> openInodes = listOpenInodes();
    long now = System.currentTimeMillis();
    Set<String> openKeys = new HashSet<>();
    for (FileInfo file : files) {
      boolean isRecent = ConditionalRemover.isRecentlyModified(file, now);
      if (isOpen(file.key(), openInodes) || (isRecent && mayHaveInvisibleWriter(file.key()))) {
        openKeys.add(file.key());
      }
    }
    return openKeys;
  }

  /** Processes on other hosts are invisible, and those of other users are visible only to root. */
  private static boolean mayHaveInvisibleWriter(String key) throws IOException {
    Path currentProcess = PROC.resolve("self");
    if (!Files.exists(currentProcess)) {
      return true;
    }
    FileInfo file = LocalStore.INSTANCE.statFile(key).orElse(null);
    if (file == null) {
      return false;
    }
    boolean isNetworkMount = file.changeTime() == 0;
    Object userId = Files.getAttribute(currentProcess, "unix:uid");
    return isNetworkMount
        || !(userId.equals(0)
            || userId.equals(Files.getAttribute(LocalStore.toPath(key), "unix:uid")));
  }

  private static boolean isOpen(String key, Set<Object> openInodes) throws IOException {
    try {
      return !openInodes.isEmpty() && openInodes.contains(readInode(LocalStore.toPath(key)));
    } catch (NoSuchFileException absent) {
      return false;
    }
  }

  private static Set<Object> listOpenInodes() {
    Set<Object> inodes = new HashSet<>();
    for (String processId : listNames(PROC)) {
      if (Character.isDigit(processId.charAt(0))) {
        Path descriptors = PROC.resolve(processId).resolve("fd");
        for (String descriptor : listNames(descriptors)) {
          addInodeIfWritable(descriptors.resolve(descriptor), inodes);
        }
      }
    }
    return inodes;
  }

  /**
   * A descriptor of a staged file shows the staging name, or a deleted name if the file was linked
   * to another name earlier. No other descriptor is followed, since a stale mount could block. The
   * permissions of a descriptor's link reflect the mode in which the file was opened.
   */
  private static void addInodeIfWritable(Path descriptor, Set<Object> inodes) {
    try {
      String name = String.valueOf(Files.readSymbolicLink(descriptor).getFileName());
      if ((name.startsWith(ConditionalRemover.INTERNAL_NAME_PREFIX) || name.endsWith(" (deleted)"))
          && Files.getPosixFilePermissions(descriptor, LinkOption.NOFOLLOW_LINKS)
              .contains(PosixFilePermission.OWNER_WRITE)) {
        inodes.add(readInode(descriptor));
      }
    } catch (IOException ignored) {
      // The descriptor has been closed, or belongs to a process that may not be inspected.
    }
  }

  private static Object readInode(Path path) throws IOException {
    return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
  }

  /** {@link File#list} returns null for a directory that is unreadable or no longer exists. */
  private static String[] listNames(Path directory) {
    return Objects.requireNonNullElse(directory.toFile().list(), new String[0]);
  }
}
