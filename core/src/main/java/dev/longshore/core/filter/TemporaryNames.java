package dev.longshore.core.filter;

import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Recognizes the names of unfinished uploads and of editor and desktop artifacts. */
public final class TemporaryNames {
  /** An unfinished upload that has not been modified for this long is considered abandoned. */
  public static final Duration STALE_UPLOAD_AGE = Duration.ofDays(1);

  /** The suffixes of SFTP clients, browsers, download managers, rclone, gsutil and Hadoop. */
  private static final Set<String> UPLOAD_EXTENSIONS =
      Set.of(
          "filepart",
          "part",
          "partial",
          "tmp",
          "temp",
          "crdownload",
          "opdownload",
          "download",
          "downloading",
          "uploading",
          "inprogress",
          "incomplete",
          "_copying_",
          "gstmp",
          "!ut",
          "!qb");

  private static final Set<String> ARTIFACT_EXTENSIONS =
      Set.of("swp", "swo", "swx", "aria2", "lftp-pget-status");

  private static final Set<String> ARTIFACT_NAMES =
      Set.of(
          "desktop.ini",
          "thumbs.db",
          "ehthumbs.db",
          "icon\r",
          "$recycle.bin",
          "#recycle",
          "@eadir",
          "system volume information",
          "lost+found");

  private static final String OFFICE_LOCK_PREFIX = "~$";

  /** An NTFS stream that becomes a file of its own on other file systems. */
  private static final String ZONE_IDENTIFIER_SUFFIX = ":zone.identifier";

  /**
   * The characters {@code [start, end)} of a key, which mark one of its segments as temporary.
   *
   * @param isUpload whether the file may be data that has not received its final name
   */
  record Marker(int start, int end, boolean isUpload) {
    /** Returns {@code key} with the marker overwritten by a character that no pattern spells. */
    String maskKey(String key) {
      return key.substring(0, start) + "\0".repeat(end - start) + key.substring(end);
    }

    /** Returns the key that an upload has once it is finished. */
    String stripExtension(String key) {
      return key.substring(0, start - 1) + key.substring(end);
    }
  }

  private TemporaryNames() {}

  /** Classifies the path segment {@code [start, end)} of {@code key}. */
  static Optional<Marker> findMarker(String key, int start, int end) {
    boolean isDirectory = end < key.length();
    if (isDirectory && key.lastIndexOf('=', end) >= start) {
      // A partition value is data, whatever it ends with.
      return Optional.empty();
    }
    String name = key.substring(start, end).toLowerCase(Locale.ROOT);
    if (ARTIFACT_NAMES.contains(name)) {
      return Optional.of(new Marker(start, end, false));
    }
    String extension = name.contains(".") ? name.substring(name.lastIndexOf('.') + 1) : "";
    if (UPLOAD_EXTENSIONS.contains(extension)) {
      return Optional.of(new Marker(end - extension.length(), end, true));
    } else if (isDirectory) {
      return Optional.empty();
    } else if (name.startsWith(OFFICE_LOCK_PREFIX)) {
      return Optional.of(new Marker(start, start + OFFICE_LOCK_PREFIX.length(), false));
    }
    int suffixLength = getArtifactSuffixLength(name, extension);
    return suffixLength == 0
        ? Optional.empty()
        : Optional.of(new Marker(end - suffixLength, end, false));
  }

  private static int getArtifactSuffixLength(String name, String extension) {
    if (ARTIFACT_EXTENSIONS.contains(extension)) {
      return extension.length();
    } else if (name.endsWith(ZONE_IDENTIFIER_SUFFIX)) {
      return ZONE_IDENTIFIER_SUFFIX.length();
    }
    boolean isEditorCopy = name.endsWith("~") || (name.startsWith("#") && name.endsWith("#"));
    return isEditorCopy ? 1 : 0;
  }
}
