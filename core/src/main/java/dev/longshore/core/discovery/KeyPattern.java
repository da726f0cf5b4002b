package dev.longshore.core.discovery;

import dev.longshore.core.store.Keys;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The naming pattern that a key follows. {@code device=7/date=2026-03-01/a_1} and {@code
 * device=7/date=2026-03-02/a_2} share a pattern; another device has another. A wrong pattern costs
 * list requests or delays a file until the backfill, and loses nothing.
 *
 * @param name the key without its counters and dates
 * @param randomDirectory the directory in which new keys may sort anywhere, because names are
 *     random
 */
record KeyPattern(String name, @Nullable String randomDirectory) {
  private static final Pattern COUNTER_DIRECTORY =
      Pattern.compile(
          "(?i)[\\d\\W_TZ]*\\d[\\d\\W_TZ]*"
              + "|(.*[_.-])?(y|yr|year|yyyy|m|mm|mo|mon|month|d|dd|day|h|hh|hr|hour|min|minute|w|week"
              + "|q|quarter|date|dt|ds|ts|time|timestamp|epoch|batch|run|seq|part|version|v|offset"
              + "|load|export|snapshot|chunk)(_?id)?[=_-]?\\d.*");
  private static final Pattern TIME =
      Pattern.compile("(?<!\\d)((19|20)\\d\\d[-_.]?[01]\\d[-_.]?[0-3]\\d|1\\d{9}(\\d{3})?(?!\\d))");
  private static final Pattern DIGIT = Pattern.compile("\\d");

  /** A UUID other than the time-ordered version 7, or a hash, optionally after a fixed prefix. */
  private static final Pattern RANDOM =
      Pattern.compile(
          "(?i)(?:[a-z]++[-_=])*?(?:\\d{5}-)?"
              + "(?:[0-9a-f]{8}-[0-9a-f]{4}-[0-689a-f]|(?=\\d{0,11}[a-f])[0-9a-f]{12})");

  /** Returns the pattern of a directory under the base. */
  static KeyPattern ofDirectory(String base, String directory) {
    StringBuilder name = new StringBuilder();
    for (int start = base.length(); start < directory.length(); ) {
      int end = directory.indexOf('/', start);
      String segment = directory.substring(start, end);
      if (RANDOM.matcher(segment).lookingAt()) {
        return new KeyPattern(name + "*", directory.substring(0, start));
      }
      boolean isCounter =
          COUNTER_DIRECTORY.matcher(segment).matches() || TIME.matcher(segment).find();
      name.append(isCounter ? getFixedPrefix(segment) + "#" : segment).append('/');
      start = end + 1;
    }
    return new KeyPattern(name.toString(), null);
  }

  /** Returns the pattern of a file whose directory has this pattern. */
  KeyPattern ofFile(String key) {
    String file = Keys.getName(key);
    if (randomDirectory != null) {
      return this;
    }
    return RANDOM.matcher(file).lookingAt()
        ? new KeyPattern(name + "*", Keys.getParent(key))
        : new KeyPattern(name + getFixedPrefix(file), null);
  }

  /** The text before a date or time, or else before the first number. */
  private static String getFixedPrefix(String name) {
    Matcher counter = TIME.matcher(name);
    return counter.find() || counter.reset().usePattern(DIGIT).find()
        ? name.substring(0, counter.start())
        : "";
  }

  /** Orders runs of digits by value, so that {@code month=10} follows {@code month=9}. */
  static int compareNaturally(String left, String right) {
    int index = 0;
    while (index < left.length()
        && index < right.length()
        && left.charAt(index) == right.charAt(index)) {
      index++;
    }
    int longerNumber = Integer.compare(countDigitsAt(left, index), countDigitsAt(right, index));
    return longerNumber != 0 ? longerNumber : Keys.BYTE_ORDER.compare(left, right);
  }

  private static int countDigitsAt(String text, int from) {
    int end = from;
    while (end < text.length() && Character.isDigit(text.charAt(end))) {
      end++;
    }
    return end - from;
  }
}
