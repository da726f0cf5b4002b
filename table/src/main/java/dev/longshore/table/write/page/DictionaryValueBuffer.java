package dev.longshore.table.write.page;

import org.apache.parquet.column.statistics.Statistics;

/** A buffer that also keeps the dictionary of its column chunk. */
abstract class DictionaryValueBuffer extends ValueBuffer {
  private static final int[] EMPTY = new int[0];

  /** A hash table with linear probing: an entry's index plus one, or 0 for a free slot. */
  int[] slots = EMPTY;

  int entryCount;

  /**
   * Sets {@code indexes} for the values from {@code from} to {@code to}, adding missing entries.
   * Capacity for them must have been reserved.
   */
  abstract void lookUpValues(int from, int to, char[] indexes);

  /** Records the bounds of the buffered values, whose entries are {@code indexes}. */
  abstract void recordBounds(char[] indexes, Statistics<?> statistics);

  /** Returns the size of the first {@code length} entries in plain encoding. */
  abstract long getDictionarySize(int length);

  /** Appends the first {@code length} entries, and perhaps unused ones. Returns their number. */
  abstract int encodeDictionary(int length, ByteSink page);

  /** Grows the storage of entries to {@code capacity}. */
  abstract void resizeEntries(int capacity);

  abstract int hashEntry(int entry);

  void clearDictionary() {
    entryCount = 0;
    slots = EMPTY;
    resizeEntries(0);
  }

  /** Ensures that the hash table is at most half full after {@code length} more entries. */
  final void reserveEntries(int length) {
    int required = 2 * (entryCount + length);
    if (required > slots.length) {
      slots = new int[Integer.highestOneBit(required - 1) << 1];
      resizeEntries(slots.length / 2);
      int mask = slots.length - 1;
      for (int entry = 0; entry < entryCount; entry++) {
        int slot = hashEntry(entry) & mask;
        while (slots[slot] != 0) {
          slot = (slot + 1) & mask;
        }
        slots[slot] = entry + 1;
      }
    }
  }

  /** Every bit of {@code word} affects the low bits of the result. */
  static int hashWord(long word) {
    return (int) (((word ^ (word >>> Integer.SIZE)) * 0x9e3779b97f4a7c15L) >>> 40);
  }
}
