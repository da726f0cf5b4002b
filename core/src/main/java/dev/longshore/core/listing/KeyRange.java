package dev.longshore.core.listing;

import dev.longshore.core.store.Keys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The keys in {@code (after, upTo]}.
 *
 * @param after the exclusive lower bound; empty for none
 * @param upTo the inclusive upper bound; null for none
 */
public record KeyRange(String after, @Nullable String upTo) {
  public static final KeyRange ALL = new KeyRange("", null);

  /** Returns the range of all keys under {@code directory}. */
  public static KeyRange ofDirectory(String directory) {
    return new KeyRange(directory, Keys.getUpperBound(directory));
  }

  /**
   * Returns the range between the neighbors of {@code key}. The ledger finds them in byte order, so
   * in the store's {@code order} a neighbor may be on the wrong side. That bound is then replaced
   * by the prefix of {@code key} up to its first difference from the neighbor.
   */
  public static KeyRange ofNeighbors(
      String key, String before, @Nullable String after, Comparator<String> order) {
    return new KeyRange(
        order.compare(before, key) <= 0 ? before : truncateAtFirstDifference(key, before),
        after == null || order.compare(after, key) >= 0
            ? after
            : Keys.getUpperBound(truncateAtFirstDifference(key, after)));
  }

  private static String truncateAtFirstDifference(String key, String other) {
    return key.substring(
        0, key.offsetByCodePoints(Arrays.mismatch(key.toCharArray(), other.toCharArray()), 1));
  }

  /** Returns the union of {@code ranges} as sorted, disjoint ranges. */
  public static List<KeyRange> mergeRanges(Collection<KeyRange> ranges, Comparator<String> order) {
    List<KeyRange> sorted = new ArrayList<>(ranges);
    sorted.sort(Comparator.comparing(KeyRange::after, order));
    List<KeyRange> union = new ArrayList<>();
    for (KeyRange next : sorted) {
      KeyRange last = union.isEmpty() ? null : union.get(union.size() - 1);
      if (last == null || last.endsBefore(next.after, order)) {
        union.add(next);
      } else if (next.upTo == null || last.endsBefore(next.upTo, order)) {
        union.set(union.size() - 1, new KeyRange(last.after, next.upTo));
      }
    }
    return union;
  }

  public boolean endsBefore(String key, Comparator<String> order) {
    return upTo != null && order.compare(upTo, key) < 0;
  }

  /** Splits this range into consecutive subranges at those {@code keys} that are inside it. */
  List<KeyRange> splitAt(Collection<String> keys, Comparator<String> order) {
    List<KeyRange> subranges = new ArrayList<>();
    String start = after;
    for (String key : keys.stream().sorted(order).toList()) {
      if (order.compare(key, start) > 0 && (upTo == null || order.compare(key, upTo) < 0)) {
        subranges.add(new KeyRange(start, key));
        start = key;
      }
    }
    subranges.add(new KeyRange(start, upTo));
    return subranges;
  }
}
