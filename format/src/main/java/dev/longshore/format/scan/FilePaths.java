package dev.longshore.format.scan;

import dev.longshore.core.store.Location;
import java.net.URI;
import java.net.URISyntaxException;

/** Formats a file's path as rows carry it, in {@code _metadata} and in a table's provenance. */
public final class FilePaths {
  private FilePaths() {}

  /** Returns the value of {@code _metadata.file_path} for a key in the store of {@code root}. */
  public static String toFilePath(Location root, String key) {
    return root.withKey(encodePath(key)).toString();
  }

  /** Spark's file sources return paths as URIs, and programs decode them accordingly. */
  public static String encodePath(String key) {
    if (isUriSafe(key)) {
      return key;
    }
    try {
      return new URI("file", "", "/" + key, null, null).getRawPath().substring(1);
    } catch (URISyntaxException e) {
      throw new IllegalStateException("Any absolute path can be quoted", e);
    }
  }

  /** A fast path: this runs for every file, and constructing a URI is much slower. */
  private static boolean isUriSafe(String key) {
    for (int index = 0; index < key.length(); index++) {
      char character = key.charAt(index);
      if (character > 'z'
          || !(Character.isLetterOrDigit(character) || "/=-_.".indexOf(character) >= 0)) {
        return false;
      }
    }
    return true;
  }
}
