package dev.longshore.format.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses the {@code key=value} directories in a file's path. */
final class PartitionPaths {
  private static final String NULL_VALUE = "__HIVE_DEFAULT_PARTITION__";
  private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");

  /**
   * One directory, decoded.
   *
   * @param column the key, with the suffix {@code _2}, {@code _3}, ... if an outer directory has it
   * @param value empty for Hive's null marker
   */
  record Segment(String key, String column, String value) {}

  private PartitionPaths() {}

  /** The directories of {@code fileKey} below {@code base}, outermost first. */
  static List<Segment> parseSegments(
      Location base, String fileKey, CaseSensitivity caseSensitivity) {
    List<Segment> segments = new ArrayList<>();
    Set<String> columns = new HashSet<>();
    String prefix = Keys.toDirectoryKey(base.key());
    int start = fileKey.startsWith(prefix) ? prefix.length() : fileKey.length();
    for (int end; (end = fileKey.indexOf('/', start)) >= 0; start = end + 1) {
      int equals = fileKey.indexOf('=', start);
      if (equals > start && equals < end) {
        String key = decodePercentEscapes(fileKey.substring(start, equals));
        String value = decodePercentEscapes(fileKey.substring(equals + 1, end));
        String column = key;
        for (int occurrence = 2; !columns.add(caseSensitivity.toKey(column)); occurrence++) {
          column = key + "_" + occurrence;
        }
        segments.add(new Segment(key, column, value.equals(NULL_VALUE) ? "" : value));
      }
    }
    return segments;
  }

  /**
   * {@link java.net.URLDecoder} would turn {@code +} into a space and reject a literal {@code %}.
   */
  private static String decodePercentEscapes(String text) {
    return text.indexOf('%') < 0
        ? text
        : ESCAPES
            .matcher(text)
            .replaceAll(escapes -> Matcher.quoteReplacement(decodeUtf8(escapes.group())));
  }

  /** Escapes that are not UTF-8 stay as they are written, so that distinct values stay distinct. */
  private static String decodeUtf8(String escapes) {
    byte[] bytes = HexFormat.of().withPrefix("%").parseHex(escapes);
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      return escapes;
    }
  }
}
