package dev.longshore.azure;

import dev.longshore.core.store.Keys;
import java.util.Comparator;

/** Azure's listing order: by UTF-16 code unit, which differs from UTF-8 byte order. */
enum BlobKeyOrder implements Comparator<String> {
  FLAT,
  /**
   * A hierarchical namespace is listed depth first, so a slash sorts before every other character.
   */
  HIERARCHICAL;

  /** The suffix of an exclusive upper bound, which must sort last. */
  private static final String END = Keys.getUpperBound("");

  /** The last letter below the surrogate range; the service rejects some characters above it. */
  private static final char MAX_SAFE_CHAR = '힣';

  @Override
  public int compare(String left, String right) {
    int commonLength = Math.min(left.length(), right.length());
    for (int i = 0; i < commonLength; i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return Integer.compare(getRank(left, i), getRank(right, i));
      }
    }
    return Integer.compare(left.length(), right.length());
  }

  /** Returns a valid {@code startFrom} value at or shortly before {@code bound}. */
  static String toStartFrom(String bound) {
    for (int i = 0; i < bound.length(); i++) {
      if (bound.charAt(i) > MAX_SAFE_CHAR) {
        return bound.substring(0, i) + MAX_SAFE_CHAR;
      }
    }
    return bound;
  }

  private int getRank(String key, int index) {
    char unit = key.charAt(index);
    if (unit == '/' && this == HIERARCHICAL) {
      return -1;
    }
    return unit == END.charAt(0) ? Character.MAX_CODE_POINT : unit;
  }
}
