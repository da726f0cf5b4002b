package dev.longshore.core.listing;

import dev.longshore.core.store.Keys;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The key ranges and directories that one listing covers.
 *
 * @param ranges disjoint and sorted in the store's key order
 * @param parents directories whose subdirectories are listed fully if they contain no known file
 * @param splitPoints known keys at which the ranges may be split among threads
 */
public record ListingPlan(List<KeyRange> ranges, Set<String> parents, List<String> splitPoints) {
  public static ListingPlan ofAllKeys(List<String> splitPoints) {
    return new ListingPlan(List.of(KeyRange.ALL), Set.of(), splitPoints);
  }

  /** Returns whether some key under {@code directory} is in a range. */
  boolean overlapsDirectory(String directory) {
    KeyRange range = findFirstRangeReaching(directory, Keys.BYTE_ORDER);
    return range != null
        && Keys.BYTE_ORDER.compare(range.after(), Keys.getUpperBound(directory)) < 0;
  }

  /**
   * Returns those {@code directories}, sorted siblings, for which {@link #overlapsDirectory} holds.
   */
  List<String> selectOverlappingDirectories(List<String> directories) {
    List<String> selected = new ArrayList<>();
    int index = 0;
    while (index < directories.size()) {
      String directory = directories.get(index++);
      KeyRange range = findFirstRangeReaching(directory, Keys.BYTE_ORDER);
      if (range == null) {
        break;
      } else if (overlapsDirectory(directory)) {
        selected.add(directory);
      } else {
        // Skips to the last directory that does not sort after the start of the next range.
        int position = Collections.binarySearch(directories, range.after(), Keys.BYTE_ORDER);
        index = Math.max(index, position >= 0 ? position : -position - 2);
      }
    }
    return selected;
  }

  /** Returns whether every key under {@code directory} is in a range. */
  boolean coversDirectory(String directory, Comparator<String> order) {
    KeyRange range = findFirstRangeReaching(Keys.getUpperBound(directory), order);
    return range != null && order.compare(range.after(), directory) <= 0;
  }

  private @Nullable KeyRange findFirstRangeReaching(String key, Comparator<String> order) {
    int low = 0;
    int high = ranges.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (ranges.get(middle).endsBefore(key, order)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low < ranges.size() ? ranges.get(low) : null;
  }
}
