package dev.longshore.core.store;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file or directory in a store. Unlike a URI it is never percent-encoded, so any name is valid.
 *
 * @param scheme in lower case, with aliases preserved ({@code s3} or {@code s3a})
 * @param authority the bucket, container or host; empty for the local file system
 * @param key the path without a leading slash; empty or with a trailing slash for a directory
 */
public record Location(String scheme, String authority, String key) implements Serializable {
  private static final Pattern WITH_SCHEME =
      Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]*):(?://([^/]*)|(?=/))/*(.*)", Pattern.DOTALL);
  private static final Pattern AZURE_HOST = Pattern.compile("([^@]+@[^.]+)\\..*");

  /** Parses {@code scheme://authority/key}; any other text is a local path. */
  public static Location parse(String text) {
    Matcher parts = WITH_SCHEME.matcher(text);
    if (!parts.matches()) {
      return ofLocalPath(text);
    }
    String scheme = parts.group(1).toLowerCase(Locale.ROOT);
    String authority = Objects.requireNonNullElse(parts.group(2), "");
    // A password may contain a slash, which ends the authority before the "@".
    boolean hasSftpPassword = scheme.equals("sftp") && text.matches("(?s)[^/]*//[^/@]*:.*@.*");
    if (hasSftpPassword
        || authority.matches(".*:.*@.*")
        || (scheme.startsWith("s3") && authority.contains(":"))) {
      throw new CloudFilesException(
          ErrorCode.CF_SECRET_IN_PATH,
          "A %s path contains credentials, which would appear in logs and checkpoints."
                  .formatted(scheme)
              + (scheme.equals("sftp")
                  ? " Set the option cloudFiles.sftp.password instead."
                  : " Put them in the Hadoop configuration instead."));
    }
    return scheme.equals("file")
        ? ofLocalPath("/" + parts.group(3))
        : new Location(scheme, authority, parts.group(3));
  }

  public static Location of(Path path) {
    return ofLocalPath(path.toString());
  }

  private static Location ofLocalPath(String path) {
    String key = Path.of(path).toAbsolutePath().normalize().toString().substring(1);
    return new Location("file", "", path.endsWith("/") ? Keys.toDirectoryKey(key) : key);
  }

  /** Returns an identifier of the bucket or file system that is identical for scheme aliases. */
  public String getFileSystemUri() {
    return switch (scheme) {
      case "s3", "s3a", "s3n" -> "s3://" + authority;
      case "abfs", "abfss", "wasb", "wasbs" ->
          "abfs://" + AZURE_HOST.matcher(authority).replaceFirst("$1");
      case "sftp" -> "sftp://" + authority.replaceFirst(":22$", "");
      default -> scheme + "://" + authority;
    };
  }

  public boolean isSftp() {
    return scheme.equals("sftp");
  }

  public boolean isLocal() {
    return scheme.equals("file");
  }

  /** Returns the location of {@code otherKey} in the same store. */
  public Location withKey(String otherKey) {
    return new Location(scheme, authority, otherKey);
  }

  public Location toDirectory() {
    return withKey(Keys.toDirectoryKey(key));
  }

  public Location resolve(String relative) {
    return withKey(Keys.toDirectoryKey(key) + relative);
  }

  /** Returns the parent directory. */
  public Location getParent() {
    return withKey(Keys.getParent(key));
  }

  /** Returns whether {@code other} is this directory or is under it. */
  public boolean contains(Location other) {
    return getFileSystemUri().equals(other.getFileSystemUri())
        && Keys.toDirectoryKey(other.key).startsWith(Keys.toDirectoryKey(key));
  }

  @Override
  public String toString() {
    return authority.isEmpty() ? scheme + ":/" + key : scheme + "://" + authority + "/" + key;
  }
}
