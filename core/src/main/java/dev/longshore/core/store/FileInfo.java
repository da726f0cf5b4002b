package dev.longshore.core.store;

import java.io.Serializable;

/**
 * One version of a file.
 *
 * @param modificationTime milliseconds since the epoch
 * @param versionTag the ETag (without quotes) or generation; empty if the store has none
 * @param changeTime the inode change time in milliseconds since the epoch if the local kernel's
 *     clock sets it, otherwise 0. It is not part of the version, and the ledger does not store it
 */
public record FileInfo(
    String key, long size, long modificationTime, String versionTag, long changeTime)
    implements Serializable {

  public FileInfo(String key, long size, long modificationTime, String versionTag) {
    this(key, size, modificationTime, versionTag, 0);
  }

  /** Compares version tags if both are present, because events carry no exact modification time. */
  public boolean isSameVersion(FileInfo other) {
    if (!versionTag.isEmpty() && !other.versionTag.isEmpty()) {
      return versionTag.equals(other.versionTag);
    }
    return size == other.size && modificationTime == other.modificationTime;
  }

  /** Returns the same version under {@code otherKey}. */
  public FileInfo withKey(String otherKey) {
    return new FileInfo(otherKey, size, modificationTime, versionTag, changeTime);
  }
}
