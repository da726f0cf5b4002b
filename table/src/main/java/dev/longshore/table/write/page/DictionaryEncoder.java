package dev.longshore.table.write.page;

import java.io.IOException;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;

/**
 * Encodes a column chunk's pages with a dictionary, unless the first page does not get smaller, and
 * until the dictionary is full.
 */
final class DictionaryEncoder {
  /** The name that version 1 pages use, as in Spark's files. */
  @SuppressWarnings("deprecation")
  static final Encoding ENCODING = Encoding.PLAIN_DICTIONARY;

  private static final int MAX_ENTRY_COUNT = 1 << Character.SIZE;
  private static final int MAX_DICTIONARY_SIZE = 1 << 20;

  /** The number of values that are looked up between checks of the limits. */
  private static final int STEP_LENGTH = 1024;

  private final DictionaryValueBuffer values;

  /** The number of entries that written pages may refer to. */
  private int usedEntryCount;

  private boolean isAbandoned;
  private boolean wasPreviousChunkPlain;

  DictionaryEncoder(DictionaryValueBuffer values) {
    this.values = values;
  }

  /** Appends the buffered values to the page and records their bounds, or returns false. */
  boolean encodeValues(PageScratch scratch, Statistics<?> statistics) {
    if (isAbandoned || values.count == 0) {
      return false;
    }
    char[] indexes = scratch.reserveSymbols(values.count);
    if (!lookUpValues(indexes)) {
      isAbandoned = true;
      if (usedEntryCount == 0) {
        values.clearDictionary();
      }
      return false;
    }
    usedEntryCount = values.entryCount;
    int bitWidth = HybridEncoder.getBitWidth(usedEntryCount - 1);
    values.recordBounds(indexes, statistics);
    scratch.page.appendByte(bitWidth);
    HybridEncoder.encodeValues(indexes, values.count, bitWidth, scratch.page);
    return true;
  }

  long getDictionarySize() {
    return values.getDictionarySize(usedEntryCount);
  }

  void finishChunk(PageWriter pageWriter, ByteSink page) throws IOException {
    if (usedEntryCount > 0) {
      int entryCount = values.encodeDictionary(usedEntryCount, page);
      pageWriter.writeDictionaryPage(new DictionaryPage(page.toBytesInput(), entryCount, ENCODING));
      page.clear();
    }
    wasPreviousChunkPlain = isAbandoned && usedEntryCount == 0;
    values.clearDictionary();
    usedEntryCount = 0;
    isAbandoned = false;
  }

  private boolean lookUpValues(char[] indexes) {
    for (int from = 0; from < values.count; from += STEP_LENGTH) {
      int to = Math.min(values.count, from + STEP_LENGTH);
      values.reserveEntries(to - from);
      values.lookUpValues(from, to, indexes);
      int entryCount = values.entryCount;
      long size = values.getDictionarySize(entryCount);
      if (entryCount > MAX_ENTRY_COUNT || size > MAX_DICTIONARY_SIZE) {
        return false;
      }
      if (usedEntryCount == 0) {
        long indexSize =
            (long) values.count * HybridEncoder.getBitWidth(entryCount - 1) / Byte.SIZE;
        boolean isStillUnique = wasPreviousChunkPlain && entryCount == to;
        if (isStillUnique || size + indexSize >= values.getPlainSize()) {
          return false;
        }
      }
    }
    return true;
  }
}
