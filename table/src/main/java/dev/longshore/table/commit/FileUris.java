package dev.longshore.table.commit;

import dev.longshore.core.store.Location;
import dev.longshore.hadoop.FileSystems;
import java.net.URI;
import java.util.Objects;

/** Converts the percent-encoded paths that Delta's log and Spark's file sink store. */
public final class FileUris {
  private FileUris() {}

  public static String formatUri(Location file) {
    return FileSystems.toPath(file).toUri().toString();
  }

  /** Returns a relative URI if {@code file} is below {@code root}. */
  public static String formatRelativeUri(Location root, Location file) {
    if (!root.contains(file)) {
      return formatUri(file);
    }
    Location relative = file.withKey(file.key().substring(root.toDirectory().key().length()));
    // Otherwise the text before a colon would be parsed as a scheme.
    return FileSystems.toPath(relative).toUri().getRawPath().substring(1).replace(":", "%3A");
  }

  /** Resolves {@code text} against {@code root}. */
  public static Location parseUri(Location root, String text) {
    URI uri = URI.create(text);
    String path = uri.getPath();
    if (uri.isAbsolute()) {
      String authority = Objects.requireNonNullElse(uri.getAuthority(), "");
      return Location.parse(uri.getScheme() + "://" + authority + path);
    }
    return path.startsWith("/") ? root.withKey(path.substring(1)) : root.resolve(path);
  }
}
