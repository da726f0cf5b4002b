package dev.longshore.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Options;
import dev.longshore.format.input.InputBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The fields of the current record, as ranges of UTF-8 bytes without their quotes. A field refers
 * to the input buffer unless it had escapes, in which case it is a copy without them.
 */
final class CsvFields {
  private static final int INITIAL_FIELD_CAPACITY = 64;
  private static final int INITIAL_COPY_CAPACITY = 1 << 10;
  private static final int MAX_IDLE_COPY_CAPACITY = 16 << 20;

  private static final int QUOTED = 1;
  private static final int COPIED = 2;
  private static final int FLAG_BITS = 2;
  private static final int START_SHIFT = FLAG_BITS + Integer.SIZE - 1;

  private final InputBuffer buffer;
  private final byte[] nullValue;
  private final byte[] emptyValue;
  private final int maxFieldCount;

  /**
   * Each field's start, length and flags, packed from the highest bits to the lowest. A start is
   * relative to the record, because the buffer may move while it is scanned.
   */
  private long[] ranges = new long[INITIAL_FIELD_CAPACITY];

  private int count;

  private byte[] copies = new byte[INITIAL_COPY_CAPACITY];
  private int copyStart;
  private int copyEnd;

  CsvFields(InputBuffer buffer, Options options) {
    this.buffer = buffer;
    this.nullValue = options.find(FormatOptions.NULL_VALUE).orElse("").getBytes(UTF_8);
    this.emptyValue = options.find(FormatOptions.EMPTY_VALUE).orElse("").getBytes(UTF_8);
    this.maxFieldCount = options.get(FormatOptions.MAX_COLUMNS);
  }

  void clearFields() {
    count = 0;
    copyStart = 0;
    copyEnd = 0;
    if (copies.length > MAX_IDLE_COPY_CAPACITY) {
      copies = new byte[INITIAL_COPY_CAPACITY];
    }
  }

  /** Adds a field that is the range {@code [start, end)} of the record. */
  void addField(int start, int end, boolean isQuoted) {
    if (isQuoted && start == end && emptyValue.length > 0) {
      copyBytes(emptyValue, 0, emptyValue.length);
      addCopiedField(true);
    } else {
      addRange(start, end, isQuoted ? QUOTED : 0);
    }
  }

  /** Appends the range {@code [start, end)} of the record to the pending copy. */
  void copySegment(int start, int end) {
    copyBytes(buffer.getBytes(), buffer.getPosition() + start, end - start);
  }

  /** Adds the pending copy as a field. */
  void addCopiedField(boolean isQuoted) {
    addRange(copyStart, copyEnd, isQuoted ? QUOTED | COPIED : COPIED);
    copyStart = copyEnd;
  }

  void discardPendingCopy() {
    copyEnd = copyStart;
  }

  /** Returns the number of fields. Counting stops soon after it exceeds {@code maxColumns}. */
  int getCount() {
    return count;
  }

  boolean exceedsMaxColumns() {
    return count > maxFieldCount;
  }

  /** Returns the array that holds the field. Valid until the input buffer is refilled. */
  byte[] getBytes(int index) {
    return isCopied(index) ? copies : buffer.getBytes();
  }

  int getStart(int index) {
    return (int) (ranges[index] >>> START_SHIFT) + (isCopied(index) ? 0 : buffer.getPosition());
  }

  int getEnd(int index) {
    return getStart(index) + getLength(index);
  }

  int getLength(int index) {
    return (int) (ranges[index] >>> FLAG_BITS) & Integer.MAX_VALUE;
  }

  /** Returns the start without padding, which is insignificant in a number or a date. */
  int getTrimmedStart(int index) {
    byte[] bytes = getBytes(index);
    int start = getStart(index);
    int end = getEnd(index);
    while (start < end && isPadding(bytes[start])) {
      start++;
    }
    return start;
  }

  /** Returns the end without padding. The field must not be blank. */
  int getTrimmedEnd(int index) {
    byte[] bytes = getBytes(index);
    int end = getEnd(index);
    while (isPadding(bytes[end - 1])) {
      end--;
    }
    return end;
  }

  /** Whether the field is empty or is {@code nullValue}, written with no quotes or escapes. */
  boolean isNull(int index) {
    if (getLength(index) == 0) {
      return isLiteral(index) || nullValue.length == 0;
    }
    return getLength(index) == nullValue.length && isLiteral(index) && equalsNullValue(index);
  }

  /** Whether the field's text is {@code nullValue}, quoted or not. */
  boolean equalsNullValue(int index) {
    return getLength(index) == nullValue.length
        && Arrays.equals(
            getBytes(index), getStart(index), getEnd(index), nullValue, 0, nullValue.length);
  }

  boolean isBlank(int index) {
    return getTrimmedStart(index) == getEnd(index);
  }

  String getText(int index) {
    return getTextPrefix(index, Integer.MAX_VALUE);
  }

  /** Returns the text of every field, each truncated to {@code maxLength} bytes. */
  List<String> getTexts(int maxLength) {
    return IntStream.range(0, count).mapToObj(index -> getTextPrefix(index, maxLength)).toList();
  }

  /**
   * Whether the record is blank or only delimiters, which is how spreadsheets save an empty row.
   */
  boolean isEmptyRow() {
    for (int index = 0; index < count; index++) {
      if (!isBlank(index) || (!isLiteral(index) && (count == 1 || !isNull(index)))) {
        return false;
      }
    }
    return true;
  }

  static boolean isPadding(byte character) {
    return (character & 0xFF) <= ' ';
  }

  private String getTextPrefix(int index, int maxLength) {
    return new String(
        getBytes(index), getStart(index), Math.min(maxLength, getLength(index)), UTF_8);
  }

  private boolean isCopied(int index) {
    return (ranges[index] & COPIED) != 0;
  }

  private boolean isLiteral(int index) {
    return (ranges[index] & (QUOTED | COPIED)) == 0;
  }

  private void addRange(int start, int end, int flags) {
    if (count == ranges.length && !growFields()) {
      return;
    }
    ranges[count++] = (long) start << START_SHIFT | (long) (end - start) << FLAG_BITS | flags;
  }

  private void copyBytes(byte[] source, int offset, int length) {
    if (length > copies.length - copyEnd) {
      copies = Arrays.copyOf(copies, Math.max(copyEnd + length, copies.length + copies.length / 2));
    }
    System.arraycopy(source, offset, copies, copyEnd, length);
    copyEnd += length;
  }

  /** Doubles the capacity, unless the record already exceeds {@code maxColumns}. */
  private boolean growFields() {
    if (exceedsMaxColumns()) {
      return false;
    }
    ranges = Arrays.copyOf(ranges, count * 2);
    return true;
  }
}
