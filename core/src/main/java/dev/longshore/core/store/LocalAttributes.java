package dev.longshore.core.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The attributes of a local path, from a single {@code stat} system call. */
final class LocalAttributes {
  private static final String ATTRIBUTE_NAMES = "unix:mode,size,lastModifiedTime,ctime,dev,ino";

  /** The file systems on which the local kernel's clock sets the inode change time. */
  private static final Set<String> RELIABLE_FILE_SYSTEMS =
      Set.of("ext3", "ext4", "xfs", "btrfs", "zfs", "tmpfs", "overlay", "apfs", "f2fs");

  /** Exceeds the coarsest timestamp resolution of {@link #RELIABLE_FILE_SYSTEMS}. */
  private static final long TIMESTAMP_GRANULARITY_MILLIS = 2_000;

  /** Keyed by device, because a mount or link under a source can lead to another file system. */
  private static final Map<Long, Boolean> RELIABILITY_BY_DEVICE = new ConcurrentHashMap<>();

  // The file type bits of st_mode.
  private static final int TYPE_MASK = 0xF000;
  private static final int REGULAR_FILE = 0x8000;
  private static final int DIRECTORY = 0x4000;
  private static final int SYMBOLIC_LINK = 0xA000;

  private final Path path;
  private final Map<String, Object> values;

  private LocalAttributes(Path path, Map<String, Object> values) {
    this.path = path;
    this.values = values;
  }

  /** Returns null if {@code path} does not exist. */
  static @Nullable LocalAttributes readAttributes(Path path, LinkOption... options)
      throws IOException {
    try {
      return new LocalAttributes(path, Files.readAttributes(path, ATTRIBUTE_NAMES, options));
    } catch (NoSuchFileException absent) {
      return null;
    } catch (FileSystemException e) {
      if (Files.isRegularFile(path.getParent())) {
        return null;
      }
      throw e;
    }
  }

  boolean isRegularFile() {
    return getFileType() == REGULAR_FILE;
  }

  boolean isDirectory() {
    return getFileType() == DIRECTORY;
  }

  boolean isSymbolicLink() {
    return getFileType() == SYMBOLIC_LINK;
  }

  FileInfo toFileInfo(String key) {
    long changeTime = hasReliableChangeTime() ? getTime("ctime").toMillis() : 0;
    return new FileInfo(
        key, getNumber("size"), getTime("lastModifiedTime").toMillis(), "", changeTime);
  }

  /** Implements {@link DirectoryStore#getDirectoryVersion}. */
  OptionalLong getDirectoryVersion() {
    // The change time, because rsync and tar reset a directory's modification time.
    FileTime changeTime = getTime("ctime");
    if (System.currentTimeMillis() - changeTime.toMillis() < TIMESTAMP_GRANULARITY_MILLIS
        || !hasReliableChangeTime()) {
      return OptionalLong.empty();
    }
    // With the inode, because a link can be retargeted to a directory with an equal change time.
    return OptionalLong.of(
        (changeTime.to(TimeUnit.NANOSECONDS) + getNumber("ino")) & Long.MAX_VALUE);
  }

  boolean hasReliableChangeTime() {
    long device = getNumber("dev");
    Boolean isReliable = RELIABILITY_BY_DEVICE.get(device);
    if (isReliable == null) {
      try {
        isReliable = RELIABLE_FILE_SYSTEMS.contains(Files.getFileStore(path).type());
      } catch (NoSuchFileException deleted) {
        return false;
      } catch (IOException unknownMountPoint) {
        isReliable = false;
      }
      RELIABILITY_BY_DEVICE.put(device, isReliable);
    }
    return isReliable;
  }

  private long getFileType() {
    return getNumber("mode") & TYPE_MASK;
  }

  private long getNumber(String name) {
    return ((Number) requireNonNull(values.get(name))).longValue();
  }

  private FileTime getTime(String name) {
    return (FileTime) requireNonNull(values.get(name));
  }
}
