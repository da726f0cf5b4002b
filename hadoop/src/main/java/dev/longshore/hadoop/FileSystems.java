package dev.longshore.hadoop;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;

/** Resolves the Hadoop file system of a location. S3A serves every unmapped S3 scheme. */
public final class FileSystems {
  private static final List<String> S3_SCHEMES = List.of("s3", "s3a", "s3n");

  /** The class that hadoop-aws registers for s3n: a stub that fails every call. */
  private static final String RETIRED_S3N = "org.apache.hadoop.fs.s3native.NativeS3FileSystem";

  private FileSystems() {}

  public static boolean isS3(Location location) {
    return S3_SCHEMES.contains(location.scheme());
  }

  /**
   * Maps {@code s3://} and {@code s3n://} to S3A, which Spark needs for a checkpoint or table
   * there. A scheme that is already mapped is not changed. Also applies each cloud's {@link
   * CloudProvider#configureFileSystems}.
   */
  public static void addS3Schemes(Configuration hadoop) {
    CloudProviders.configureFileSystems(hadoop);
    for (String scheme : S3_SCHEMES) {
      if (!isMapped(scheme, hadoop)) {
        hadoop.set(getImplementationKey(scheme), hadoop.get(getImplementationKey("s3a")));
      }
    }
  }

  /**
   * Converts {@code location} to a Hadoop path. Unlike {@code new Path(text)}, accepts any name.
   */
  public static Path toPath(Location location) {
    String authority = location.authority().isEmpty() ? null : location.authority();
    return new Path(location.scheme(), authority, "/" + location.key());
  }

  /** Returns the class that Hadoop would use for {@code location}. */
  public static Class<? extends FileSystem> getFileSystemClass(
      Location location, Configuration hadoop) throws IOException {
    try {
      return FileSystem.getFileSystemClass(getRootUri(location, hadoop).getScheme(), hadoop);
    } catch (UnsupportedFileSystemException e) {
      throw createMissingConnectorError(location, e);
    } catch (RuntimeException | NoClassDefFoundError e) {
      if (e.getCause() instanceof ClassNotFoundException) {
        throw createMissingConnectorError(location, e);
      }
      throw e;
    }
  }

  public static FileSystem openFileSystem(Location location, Configuration hadoop)
      throws IOException {
    getFileSystemClass(location, hadoop);
    return FileSystem.get(getRootUri(location, hadoop), hadoop);
  }

  private static URI getRootUri(Location location, Configuration hadoop) {
    boolean usesS3a = isS3(location) && !isMapped(location.scheme(), hadoop);
    return toPath(new Location(usesS3a ? "s3a" : location.scheme(), location.authority(), ""))
        .toUri();
  }

  private static boolean isMapped(String scheme, Configuration hadoop) {
    try {
      String configured = hadoop.getTrimmed(getImplementationKey(scheme));
      return !RETIRED_S3N.equals(
          configured != null
              ? configured
              : FileSystem.getFileSystemClass(scheme, hadoop).getName());
    } catch (IOException unsupported) {
      return false;
    }
  }

  private static String getImplementationKey(String scheme) {
    return "fs." + scheme + ".impl";
  }

  private static CloudFilesException createMissingConnectorError(
      Location location, Throwable cause) {
    String remedy =
        isS3(location)
            ? "Add org.apache.hadoop:hadoop-aws, in Hadoop's own version, and its AWS SDK."
            : "Check the spelling, or add that file system's Hadoop connector.";
    return new CloudFilesException(
        ErrorCode.CF_UNSUPPORTED_FILE_SYSTEM,
        "Cannot open %s: no file system for '%s' is on the class path. %s"
            .formatted(location, location.scheme(), remedy),
        cause);
  }
}
