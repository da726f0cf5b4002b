package dev.longshore.format.value;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.array.ByteArrayMethods;

/**
 * Encodes rows of {@link MutableColumnVector}s as {@link UnsafeRow}s that are byte-identical to
 * Spark's, because Spark compares rows by their bytes. Spark's own projection allocates for each
 * string and row, and takes half as long as parsing.
 */
public final class UnsafeRowEncoder {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** Writes are word-sized, so they can extend past the last value. */
  private static final int PADDING_BYTES = Long.BYTES;

  private enum Encoding {
    NUMBER,
    FLOAT,
    BYTES,
    STRUCT,
    ARRAY
  }

  /**
   * The encoding of one column.
   *
   * @param width the size of its slot in an array, in bytes
   * @param bits the mask of a number's significant bits
   * @param rowMask 0 for a constant column, whose only row is row 0; otherwise -1
   */
  private record Field(
      MutableColumnVector column,
      Encoding encoding,
      int width,
      long bits,
      int rowMask,
      Field[] children) {}

  private final Field[] fields;
  private final UnsafeRow encoded;
  private byte[] buffer = new byte[256];
  private int end;

  /** {@code constants} is the subset of {@code columns} that have a single row. */
  public UnsafeRowEncoder(List<MutableColumnVector> columns, Set<MutableColumnVector> constants) {
    this.fields =
        columns.stream()
            .map(column -> createField(column, constants.contains(column) ? 0 : -1))
            .toArray(Field[]::new);
    this.encoded = new UnsafeRow(fields.length);
  }

  /** Whether this class can encode {@code type}. Spark's projection handles the other types. */
  public static boolean supportsType(DataType type) {
    if (type instanceof StructType struct) {
      return Stream.of(struct.fields()).allMatch(field -> supportsType(field.dataType()));
    } else if (type instanceof ArrayType array) {
      return supportsType(array.elementType());
    } else if (type instanceof DecimalType decimal) {
      return decimal.precision() <= NumberParser.MAX_LONG_DIGITS && isLittleEndian();
    }
    return isLittleEndian()
        && (type instanceof NumericType
            || type instanceof StringType
            || type instanceof BinaryType
            || type instanceof BooleanType
            || type instanceof DateType
            || type instanceof TimestampType
            || type instanceof TimestampNTZType
            || type instanceof AnsiIntervalType);
  }

  /** The row, which is valid until the next call. */
  public UnsafeRow encodeRow(int row) {
    end = 0;
    writeStruct(fields, row);
    encoded.pointTo(buffer, end);
    return encoded;
  }

  /** Writes the null bitmap, a slot for each field, then the variable-length values. */
  private void writeStruct(Field[] members, int row) {
    int start = end;
    int nullBytes = UnsafeRow.calculateBitSetWidthInBytes(members.length);
    reserveBytes(nullBytes + (long) members.length * Long.BYTES);
    for (int first = 0; first < members.length; first += Long.SIZE) {
      long nulls = 0;
      for (int i = first; i < Math.min(members.length, first + Long.SIZE); i++) {
        Field field = members[i];
        int position = row & field.rowMask;
        long slot = 0;
        if (field.column.isNullAt(position)) {
          nulls |= 1L << i;
        } else {
          slot = writeValue(field, position, start);
        }
        putWord(start + nullBytes + i * Long.BYTES, slot);
      }
      putWord(start + first / Byte.SIZE, nulls);
    }
  }

  /**
   * Writes the length, the null bitmap, slots of the element's width, then the variable-length
   * values.
   */
  private void writeArray(Field element, int firstRow, int count) {
    int start = end;
    int header = Long.BYTES + UnsafeRow.calculateBitSetWidthInBytes(count);
    reserveBytes(header + (long) count * element.width);
    putWord(start, count);
    for (int first = 0; first < count; first += Long.SIZE) {
      long nulls = 0;
      for (int i = first; i < Math.min(count, first + Long.SIZE); i++) {
        long slot = 0;
        if (element.column.isNullAt(firstRow + i)) {
          nulls |= 1L << i;
        } else {
          slot = writeValue(element, firstRow + i, start);
        }
        putWord(start + header + i * element.width, slot);
      }
      putWord(start + Long.BYTES + first / Byte.SIZE, nulls);
    }
  }

  /** Returns the slot: the value itself, or its offset from {@code parent} and its length. */
  private long writeValue(Field field, int row, int parent) {
    MutableColumnVector column = field.column;
    if (field.encoding == Encoding.NUMBER) {
      return column.getLong(row) & field.bits;
    } else if (field.encoding != Encoding.BYTES) {
      return writeFloatOrNested(field, row, parent);
    }
    int start = end;
    int length = column.getLength(row);
    reserveBytes(length);
    column.copyBytes(row, buffer, start);
    putWord(start + length, 0);
    return (long) (start - parent) << Integer.SIZE | length;
  }

  private long writeFloatOrNested(Field field, int row, int parent) {
    MutableColumnVector column = field.column;
    int start = end;
    if (field.encoding == Encoding.FLOAT) {
      return Float.floatToRawIntBits(column.getFloat(row)) & field.bits;
    } else if (field.encoding == Encoding.STRUCT) {
      writeStruct(field.children, row);
    } else {
      writeArray(field.children[0], column.getOffset(row), column.getLength(row));
    }
    return (long) (start - parent) << Integer.SIZE | (end - start);
  }

  /** Advances {@link #end} by {@code length} bytes, rounded up to whole words. */
  private void reserveBytes(long length) {
    long next = (end + length + Long.BYTES - 1) & -Long.BYTES;
    if (next + PADDING_BYTES > buffer.length) {
      growBuffer(next + PADDING_BYTES);
    }
    end = (int) next;
  }

  private void growBuffer(long needed) {
    if (needed > ByteArrayMethods.MAX_ROUNDED_ARRAY_LENGTH) {
      throw new CloudFilesException(
          ErrorCode.CF_RECORD_TOO_LARGE,
          "A record encodes to a row larger than 2 GB, which is Spark's limit. Select fewer columns, or read its arrays as STRING.");
    }
    long capacity = Math.min(needed + needed / 2, ByteArrayMethods.MAX_ROUNDED_ARRAY_LENGTH);
    buffer = Arrays.copyOf(buffer, (int) capacity);
  }

  private void putWord(int position, long word) {
    WORDS.set(buffer, position, word);
  }

  private static Field createField(MutableColumnVector column, int rowMask) {
    DataType type = column.dataType();
    Encoding form = getEncoding(type);
    int children =
        type instanceof StructType struct ? struct.size() : form == Encoding.ARRAY ? 1 : 0;
    int width = form == Encoding.NUMBER || form == Encoding.FLOAT ? type.defaultSize() : Long.BYTES;
    return new Field(
        column,
        form,
        width,
        -1L >>> (Long.SIZE - width * Byte.SIZE),
        rowMask,
        IntStream.range(0, children)
            .mapToObj(child -> createField(column.getChild(child), -1))
            .toArray(Field[]::new));
  }

  private static Encoding getEncoding(DataType type) {
    if (type instanceof StructType) {
      return Encoding.STRUCT;
    } else if (type instanceof ArrayType) {
      return Encoding.ARRAY;
    } else if (type instanceof StringType || type instanceof BinaryType) {
      return Encoding.BYTES;
    }
    return type instanceof FloatType ? Encoding.FLOAT : Encoding.NUMBER;
  }

  private static boolean isLittleEndian() {
    return ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);
  }
}
