package dev.longshore.aws.s3;

import dev.longshore.core.store.FileInfo;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Converts keys, ETags and timestamps identically for listings, HEAD responses and events. */
public final class S3Objects {
  private S3Objects() {}

  /** Returns whether {@code key} names a directory marker object. */
  public static boolean isDirectoryMarker(String key) {
    return key.isEmpty() || key.endsWith("/") || key.endsWith("_$folder$");
  }

  public static boolean isDirectoryBucket(String name) {
    return name.endsWith("--x-s3");
  }

  public static String toVersionTag(@Nullable String etag) {
    return etag == null ? "" : etag.replace("\"", "");
  }

  /** Returns the ETag in header form, or null, which omits the condition, if the file has none. */
  static @Nullable String toQuotedEtag(FileInfo file) {
    return file.versionTag().isEmpty() ? null : '"' + file.versionTag() + '"';
  }

  /** Truncates to seconds, the precision of HTTP headers; some listings have milliseconds. */
  static long toEpochMillis(@Nullable Instant modified) {
    return modified == null ? 0 : modified.getEpochSecond() * 1000;
  }
}
