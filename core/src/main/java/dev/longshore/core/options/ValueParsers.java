package dev.longshore.core.options;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Strict parsers for option values: a mistyped value is an error, never a default. */
final class ValueParsers {
  private static final Pattern SIZE = Pattern.compile("(\\d+)\\s*([kmgtp]?)(?:i?b)?");
  private static final Pattern ENDPOINT =
      Pattern.compile("(https://[\\w.-]+|http://(localhost|127\\.0\\.0\\.1))(:\\d+)?(/[\\w./-]*)?");

  private ValueParsers() {}

  static boolean parseBoolean(String text) {
    return parseChoice(text, List.of(true, false));
  }

  static int parseInteger(String text, int min) {
    int value = Integer.parseInt(text.strip());
    checkArgument(value >= min);
    return value;
  }

  static long parseByteSize(String text) {
    Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
    checkArgument(size.matches());
    int power = size.group(2).isEmpty() ? 0 : "kmgtp".indexOf(size.group(2)) + 1;
    long value = Math.multiplyExact(Long.parseLong(size.group(1)), 1L << (10 * power));
    checkArgument(value > 0);
    return value;
  }

  static String parsePath(String text) {
    checkArgument(!text.isBlank());
    return text;
  }

  static String parseEndpoint(String text) {
    String address = text.strip().replaceFirst("/+$", "");
    checkArgument(ENDPOINT.matcher(address).matches());
    return address;
  }

  static <T> T parseChoice(String text, List<T> choices) {
    return choices.stream()
        .filter(choice -> choice.toString().equalsIgnoreCase(text.strip()))
        .findFirst()
        .orElseThrow(IllegalArgumentException::new);
  }

  static void checkArgument(boolean valid) {
    if (!valid) {
      throw new IllegalArgumentException();
    }
  }
}
