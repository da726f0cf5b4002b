package dev.longshore.table.write.page;

import static java.util.Objects.requireNonNull;

import dev.longshore.format.value.MutableColumnVector;
import java.io.IOException;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * Buffers one column's levels and values, and encodes them a page at a time. A page ends only
 * between calls of {@link #appendEntries}, and so at a row boundary.
 */
public final class ColumnEncoder {
  /** Longer bounds in statistics may be inexact. parquet-java omits them from the footer. */
  public static final int MAX_BOUND_LENGTH = 4096;

  private static final int PAGE_ROW_COUNT = 20_000;
  private static final int PAGE_ENTRY_COUNT = 1 << 17;
  private static final int PAGE_SIZE = 1 << 20;

  /** An estimate of what the page writer retains for each page, besides its bytes and bounds. */
  private static final int PAGE_OVERHEAD = 200;

  private final PrimitiveType type;
  private final char maxDefinitionLevel;
  private final PageScratch scratch;
  private final LevelBuffer repetitionLevels;
  private final LevelBuffer definitionLevels;
  private final ValueBuffer values;
  private final @Nullable DictionaryEncoder dictionary;
  private @Nullable PageWriter pageWriter;
  private long pageIndexSize;
  private int pageRowCount;
  private int pageEntryCount;

  public ColumnEncoder(ColumnDescriptor column, PageScratch scratch) {
    this.type = column.getPrimitiveType();
    this.maxDefinitionLevel = (char) column.getMaxDefinitionLevel();
    this.scratch = scratch;
    this.repetitionLevels = new LevelBuffer(column.getMaxRepetitionLevel());
    this.definitionLevels = new LevelBuffer(maxDefinitionLevel);
    this.values =
        switch (type.getPrimitiveTypeName()) {
          case BOOLEAN -> new BooleanBuffer();
          case BINARY -> new BinaryBuffer();
          case FIXED_LEN_BYTE_ARRAY -> new WideDecimalBuffer(type.getTypeLength());
          default -> new NumberBuffer(type);
        };
    this.dictionary =
        values instanceof DictionaryValueBuffer buffer ? new DictionaryEncoder(buffer) : null;
  }

  public void startChunk(PageWriter writer) {
    pageWriter = writer;
  }

  /**
   * Appends the entries of {@code rowCount} whole rows. Returns roughly the bytes that they take.
   *
   * @param entries for each entry, its row in {@code vector}, or else the complement of the
   *     definition level at which an enclosing field is null or empty
   * @param repetitions the repetition level of each entry; null for a column that is not repeated
   * @throws NullValueException if a value is null and the column is required
   */
  public long appendEntries(
      MutableColumnVector vector,
      int[] entries,
      char @Nullable [] repetitions,
      int entryCount,
      int rowCount)
      throws IOException {
    long previousSize = values.getPlainSize();
    byte[] kinds = vector.getKinds();
    if (hasOnlyValues(kinds, entries, entryCount)) {
      definitionLevels.appendRun(maxDefinitionLevel, entryCount);
      values.appendValues(vector, entries, entryCount);
    } else {
      appendEntriesWithNulls(vector, entries, entryCount);
    }
    if (repetitions != null) {
      repetitionLevels.appendLevels(repetitions, entryCount);
    }
    pageRowCount += rowCount;
    pageEntryCount += entryCount;
    long size = values.getPlainSize();
    if (pageRowCount >= PAGE_ROW_COUNT || pageEntryCount >= PAGE_ENTRY_COUNT || size >= PAGE_SIZE) {
      flushPage();
    }
    return size - previousSize + (long) entryCount * Integer.BYTES;
  }

  private static boolean hasOnlyValues(byte[] kinds, int[] entries, int entryCount) {
    for (int index = 0; index < entryCount; index++) {
      if (entries[index] < 0 || kinds[entries[index]] == MutableColumnVector.NULL) {
        return false;
      }
    }
    return true;
  }

  private void appendEntriesWithNulls(MutableColumnVector vector, int[] entries, int entryCount) {
    byte[] kinds = vector.getKinds();
    int[] rows = scratch.reserveRows(entryCount);
    char[] levels = scratch.reserveSymbols(entryCount);
    int nullLevel = maxDefinitionLevel - 1;
    int valueCount = 0;
    int absentCount = 0;
    for (int index = 0; index < entryCount; index++) {
      int entry = entries[index];
      if (entry < 0) {
        levels[index] = (char) ~entry;
        absentCount++;
      } else {
        // 1 for a value and 0 for a null, without a branch that would be mispredicted.
        int presence = -kinds[entry] >>> 31;
        levels[index] = (char) (nullLevel + presence);
        rows[valueCount] = entry;
        valueCount += presence;
      }
    }
    if (valueCount + absentCount < entryCount && type.isRepetition(Type.Repetition.REQUIRED)) {
      throw new NullValueException();
    }
    if (valueCount + absentCount == 0) {
      definitionLevels.appendRun((char) nullLevel, entryCount);
    } else {
      definitionLevels.appendLevels(levels, entryCount);
    }
    if (valueCount > 0) {
      values.appendValues(vector, rows, valueCount);
    }
  }

  /** Ends the current page early, and frees the arrays that held it. */
  public void releaseBuffers() throws IOException {
    flushPage();
    repetitionLevels.releaseBuffer();
    definitionLevels.releaseBuffer();
    values.releaseBuffer();
  }

  public void finishChunk() throws IOException {
    flushPage();
    if (dictionary != null) {
      dictionary.finishChunk(requireNonNull(pageWriter), scratch.page);
    }
    pageWriter = null;
    pageIndexSize = 0;
  }

  /** Returns the size of the chunk's finished pages and dictionary. */
  public long getEncodedSize() {
    long pageSize = pageWriter == null ? 0 : pageWriter.getMemSize();
    return pageSize + (dictionary == null ? 0 : dictionary.getDictionarySize());
  }

  /** Returns an estimate of the heap that the chunk's page statistics take. */
  public long getPageIndexSize() {
    return pageIndexSize;
  }

  public long getMemorySize() {
    return (pageWriter == null ? 0 : pageWriter.getMemSize())
        + pageIndexSize
        + repetitionLevels.getMemorySize()
        + definitionLevels.getMemorySize()
        + values.getMemorySize();
  }

  private void flushPage() throws IOException {
    if (pageEntryCount == 0) {
      return;
    }
    ByteSink page = scratch.page;
    repetitionLevels.flushLevels(page);
    definitionLevels.flushLevels(page);
    Statistics<?> statistics = Statistics.createStats(type);
    statistics.incrementNumNulls(pageEntryCount - values.count);
    boolean usesDictionary = dictionary != null && dictionary.encodeValues(scratch, statistics);
    if (!usesDictionary) {
      values.encodePlain(page, statistics);
    }
    pageIndexSize += PAGE_OVERHEAD;
    if (statistics.hasNonNullValue()) {
      pageIndexSize += statistics.getMinBytes().length + statistics.getMaxBytes().length;
    }
    values.clear();
    requireNonNull(pageWriter)
        .writePage(
            page.toBytesInput(),
            pageEntryCount,
            pageRowCount,
            statistics,
            Encoding.RLE,
            Encoding.RLE,
            usesDictionary ? DictionaryEncoder.ENCODING : Encoding.PLAIN);
    page.clear();
    pageRowCount = 0;
    pageEntryCount = 0;
  }

  /** A required column was given a null. The caller knows the column's name. */
  public static final class NullValueException extends RuntimeException {
    private static final long serialVersionUID = 1;
  }
}
