package dev.longshore.core.listing;

import dev.longshore.core.store.Keys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Estimates split points in a range of unknown keys by incrementing the characters of the last
 * listed key. Any estimate is correct; an accurate one gives another thread useful work.
 */
final class SplitPointEstimator {
  private static final String DIGITS = "0123456789";
  private static final String HEX = DIGITS + "abcdef";
  private static final String LOWER = DIGITS + "abcdefghijklmnopqrstuvwxyz";
  private static final String UPPER = DIGITS + "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
  private static final Pattern HEX_RUN = Pattern.compile("(?=[0-9]{0,7}[a-f])[0-9a-f]{8}");

  private SplitPointEstimator() {}

  /**
   * Returns about {@code targetCount} keys that follow a page, the most distant first.
   *
   * @param first together with {@code last}, determines the first character that varies within a
   *     page; later characters are not incremented
   */
  static List<String> estimateSplitPoints(
      String prefix, String first, String last, @Nullable String upTo, int targetCount) {
    int firstDifference = getCommonPrefixLength(first, last);
    int from = Math.max(prefix.length(), upTo == null ? 0 : getCommonPrefixLength(last, upTo));
    List<String> splitPoints = new ArrayList<>();
    for (int index = from;
        index <= firstDifference && index < last.length() && splitPoints.size() < targetCount;
        index++) {
      for (char next :
          getAlphabetAt(last, index, index == firstDifference || index == prefix.length())
              .toCharArray()) {
        String splitPoint = last.substring(0, index) + next;
        if (next > last.charAt(index)
            && (upTo == null || Keys.BYTE_ORDER.compare(splitPoint, upTo) < 0)) {
          splitPoints.add(splitPoint);
        }
      }
    }
    return splitPoints;
  }

  /**
   * Letters usually belong to constants such as {@code month=}, unless they start a value or vary.
   */
  private static String getAlphabetAt(String key, int index, boolean mayChange) {
    char character = key.charAt(index);
    if (HEX_RUN.matcher(key).region(index, key.length()).lookingAt()) {
      return HEX;
    } else if (DIGITS.indexOf(character) >= 0) {
      return DIGITS;
    } else if (!mayChange && key.charAt(index - 1) != '=') {
      return "";
    }
    return Character.isUpperCase(character) ? UPPER : LOWER;
  }

  private static int getCommonPrefixLength(String left, String right) {
    int mismatch = Arrays.mismatch(left.toCharArray(), right.toCharArray());
    return mismatch < 0 ? left.length() : mismatch;
  }
}
