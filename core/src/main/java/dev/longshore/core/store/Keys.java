package dev.longshore.core.store;

import java.util.Comparator;

/** Operations on keys, which are paths within a store without a leading slash. */
public final class Keys {
  /** UTF-8 byte order, in which object stores list. {@code compareTo} uses UTF-16 order instead. */
  public static final Comparator<String> BYTE_ORDER = Keys::compareCodePoints;

  private static final String LAST_CHARACTER = Character.toString(Character.MAX_CODE_POINT);

  private Keys() {}

  /** Returns whether {@code key} ends with a slash. */
  public static boolean isDirectory(String key) {
    return key.endsWith("/");
  }

  public static String toDirectoryKey(String key) {
    return key.isEmpty() || key.endsWith("/") ? key : key + "/";
  }

  /** Returns the parent directory of a file or directory. */
  public static String getParent(String key) {
    return key.substring(0, key.lastIndexOf('/', key.length() - 2) + 1);
  }

  /** Returns the last segment, with its trailing slash for a directory. */
  public static String getName(String key) {
    return key.substring(key.lastIndexOf('/', key.length() - 2) + 1);
  }

  /** Returns a bound that sorts after the keys with {@code prefix} and before all later keys. */
  public static String getUpperBound(String prefix) {
    return prefix + LAST_CHARACTER;
  }

  private static int compareCodePoints(String left, String right) {
    // compareTo is vectorized, and only surrogate pairs make its order differ.
    if (!hasSurrogatePair(left) && !hasSurrogatePair(right)) {
      return left.compareTo(right);
    }
    int commonLength = Math.min(left.length(), right.length());
    for (int i = 0; i < commonLength; i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return Integer.compare(left.codePointAt(i), right.codePointAt(i));
      }
    }
    return Integer.compare(left.length(), right.length());
  }

  /** Takes constant time for a Latin-1 string. */
  private static boolean hasSurrogatePair(String key) {
    return key.codePointCount(0, key.length()) != key.length();
  }
}
