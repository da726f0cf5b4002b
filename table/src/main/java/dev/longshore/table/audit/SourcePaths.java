package dev.longshore.table.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.store.Location;
import dev.longshore.format.scan.FilePaths;
import java.net.URLDecoder;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Canonical forms of file paths, which are equal for every spelling of one file: {@code s3://} and
 * {@code s3a://}, or {@code file:/} and {@code file:///}. They stay percent-encoded, as in a table.
 */
public final class SourcePaths {
  private static final Pattern URI =
      Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]*):(?://([^/]*))?/(.*)", Pattern.DOTALL);
  private static final Pattern NOT_AN_ESCAPE = Pattern.compile("\\+|%(?!\\p{XDigit}{2})");
  private static final String LOCAL_ROOT = "file://";

  private SourcePaths() {}

  public static String toCanonicalPath(Location file) {
    return file.getFileSystemUri() + "/" + FilePaths.encodePath(file.key());
  }

  /** Returns the canonical form of a column's value, or the value itself if it is not a URI. */
  static String canonicalizeValue(String value) {
    Matcher parts = URI.matcher(value);
    if (!parts.matches()) {
      return value;
    }
    String scheme = parts.group(1).toLowerCase(Locale.ROOT);
    Location root = new Location(scheme, Objects.requireNonNullElse(parts.group(2), ""), "");
    return root.getFileSystemUri() + "/" + parts.group(3);
  }

  /** Returns a canonical path as users write it: decoded and, if it is local, without a scheme. */
  public static String decodePath(String canonicalPath) {
    int start = canonicalPath.startsWith(LOCAL_ROOT + "/") ? LOCAL_ROOT.length() : 0;
    String escaped =
        NOT_AN_ESCAPE
            .matcher(canonicalPath.substring(start))
            .replaceAll(match -> match.group().equals("+") ? "%2B" : "%25");
    return URLDecoder.decode(escaped, UTF_8);
  }

  /** Returns every value that a load can store for {@code file}; none if they are not known. */
  static List<String> listSpellings(Location file) {
    String path = "/" + FilePaths.encodePath(file.key());
    return switch (file.scheme()) {
      case "file" -> List.of("file:" + path, LOCAL_ROOT + path);
      case "s3", "s3a", "s3n" ->
          Stream.of("s3", "s3a", "s3n")
              .map(scheme -> scheme + "://" + file.authority() + path)
              .toList();
      // The aliases of an Azure account differ in their host names too.
      case "abfs", "abfss", "wasb", "wasbs" -> List.of();
      default -> List.of(FilePaths.toFilePath(file, file.key()));
    };
  }
}
