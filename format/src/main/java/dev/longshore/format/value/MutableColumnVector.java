package dev.longshore.format.value;

import dev.longshore.format.shim.VariantBytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * A column vector of any type, written by row index. Unlike Spark's vectors, a row is null until it
 * is set, a row can be rolled back, and a reset is proportional to the rows written, so that one
 * set of vectors can be reused for thousands of small files.
 */
public final class MutableColumnVector extends ColumnVector {
  /** The kind of a null row. Its word is undefined. */
  public static final byte NULL = 0;

  /** The kind of a row whose word is an integer, or the bits of a double (also for a float). */
  public static final byte NUMBER = 1;

  /** The kind of a row whose word is {@code start << 32 | length}, of bytes or of elements. */
  public static final byte RANGE = 2;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
  private static final int INITIAL_CAPACITY = 16;
  private static final int MAX_RETAINED_BYTES = 16 << 20;

  private final IntSupplier rowCount;

  /** Children with one entry per row: a struct's fields, or a variant's value and metadata. */
  private final MutableColumnVector[] fields;

  /** Children that rows refer to by range: an array's elements, or a map's keys and values. */
  private final MutableColumnVector[] elements;

  private final MutableColumnVector[] children;

  private byte[] kinds = new byte[INITIAL_CAPACITY];

  /** A number's bits, or the start and length of a range of bytes or elements. */
  private long[] words = new long[INITIAL_CAPACITY];

  private byte[] bytes = new byte[0];
  private int byteCount;
  private int elementCount;

  public MutableColumnVector(DataType type, IntSupplier rowCount) {
    super(type);
    DataType stored = ValueReaders.getPhysicalType(type);
    this.rowCount = rowCount;
    this.fields =
        getFieldTypes(stored)
            .map(field -> new MutableColumnVector(field, rowCount))
            .toArray(MutableColumnVector[]::new);
    this.elements =
        getElementTypes(stored)
            .map(part -> new MutableColumnVector(part, this::getElementCount))
            .toArray(MutableColumnVector[]::new);
    this.children = elements.length > 0 ? elements : fields;
  }

  /** Ensures capacity for {@code row}, which must be at most the current capacity. */
  public void reserveRow(int row) {
    if (row >= kinds.length) {
      kinds = Arrays.copyOf(kinds, row * 2);
      words = Arrays.copyOf(words, row * 2);
      for (MutableColumnVector field : fields) {
        field.reserveRow(row);
      }
    }
  }

  /**
   * Clears the vector, including a partially written row. Call it before the row count is reset.
   */
  public void reset() {
    Arrays.fill(kinds, 0, Math.min(kinds.length, rowCount.getAsInt() + 1), NULL);
    for (MutableColumnVector field : fields) {
      field.reset();
    }
    for (MutableColumnVector element : elements) {
      element.reset();
    }
    if (bytes.length > MAX_RETAINED_BYTES) {
      bytes = new byte[0];
    }
    byteCount = 0;
    elementCount = 0;
  }

  /** Sets a row to null. */
  public void clearRow(int row) {
    kinds[row] = NULL;
    for (MutableColumnVector field : fields) {
      field.clearRow(row);
    }
  }

  /** Sets any value that Spark stores as an integer, or marks a struct as present. */
  public void setLong(int row, long value) {
    kinds[row] = NUMBER;
    words[row] = value;
  }

  public void setDouble(int row, double value) {
    setLong(row, Double.doubleToRawLongBits(value));
  }

  public void setBytes(int row, byte[] value) {
    setBytes(row, value, 0, value.length);
  }

  public void setBytes(int row, byte[] source, int from, int to) {
    int length = to - from;
    int start = byteCount;
    if (length > bytes.length - start) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(start, length), bytes.length * 2));
    }
    appendBytes(source, from, bytes, start, length);
    setRange(row, start, length);
    byteCount = start + length;
  }

  /** Sets a scalar from Spark's internal representation. A decimal must fit a {@code long}. */
  public void setScalar(int row, @Nullable Object value) {
    if (value instanceof UTF8String text) {
      setBytes(row, text.getBytes());
    } else if (value instanceof byte[] binary) {
      setBytes(row, binary);
    } else if (value instanceof Decimal decimal) {
      setLong(row, decimal.toUnscaledLong());
    } else if (value instanceof Boolean flag) {
      setLong(row, flag ? 1 : 0);
    } else if (value instanceof Double || value instanceof Float) {
      setDouble(row, ((Number) value).doubleValue());
    } else if (value != null) {
      setLong(row, ((Number) value).longValue());
    }
  }

  public void setVariant(int row, VariantBytes variant) {
    setLong(row, 0);
    fields[0].setBytes(row, variant.value());
    fields[1].setBytes(row, variant.metadata());
  }

  /** The backing array of each row's kind, valid until the next write. */
  public byte[] getKinds() {
    return kinds;
  }

  /** The backing array of each row's word, valid until the next write. */
  public long[] getWords() {
    return words;
  }

  /** The backing array that byte ranges refer to. A cleared row leaves a gap between ranges. */
  public byte[] getByteData() {
    return bytes;
  }

  /** The length of the used part of {@link #getByteData}. */
  public int getByteCount() {
    return byteCount;
  }

  public int getChildCount() {
    return children.length;
  }

  /** The number of elements added, including those of cleared rows. */
  public int getElementCount() {
    return elementCount;
  }

  /** Adds a null element, or a null key and value, and returns its row in the children. */
  public int addElement() {
    for (MutableColumnVector element : elements) {
      element.reserveRow(elementCount);
    }
    return elementCount++;
  }

  /** Sets a row to the elements from index {@code first} to the last one added. */
  public void setElementsFrom(int row, int first) {
    setRange(row, first, elementCount - first);
  }

  @Override
  public MutableColumnVector getChild(int ordinal) {
    return children[ordinal];
  }

  @Override
  public boolean isNullAt(int row) {
    return kinds[row] == NULL;
  }

  @Override
  public boolean hasNull() {
    // Spark calls this for each array that it copies, so counting would be quadratic.
    return true;
  }

  @Override
  public int numNulls() {
    return (int) IntStream.range(0, rowCount.getAsInt()).filter(this::isNullAt).count();
  }

  @Override
  public boolean getBoolean(int row) {
    return words[row] != 0;
  }

  @Override
  public byte getByte(int row) {
    return (byte) words[row];
  }

  @Override
  public short getShort(int row) {
    return (short) words[row];
  }

  @Override
  public int getInt(int row) {
    return (int) words[row];
  }

  @Override
  public long getLong(int row) {
    return words[row];
  }

  @Override
  public float getFloat(int row) {
    return (float) getDouble(row);
  }

  @Override
  public double getDouble(int row) {
    return Double.longBitsToDouble(words[row]);
  }

  /**
   * A decimal is stored unscaled: as a {@code long} if it fits, or else as a big integer's bytes.
   */
  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    return switch (kinds[row]) {
      case NULL -> null;
      case NUMBER -> Decimal.createUnsafe(words[row], precision, scale);
      default -> {
        BigInteger unscaled = new BigInteger(bytes, getOffset(row), getLength(row));
        yield Decimal.apply(new BigDecimal(unscaled, scale), precision, scale);
      }
    };
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    return isNullAt(row) ? null : UTF8String.fromBytes(bytes, getOffset(row), getLength(row));
  }

  @Override
  public byte @Nullable [] getBinary(int row) {
    return isNullAt(row)
        ? null
        : Arrays.copyOfRange(bytes, getOffset(row), getOffset(row) + getLength(row));
  }

  @Override
  public @Nullable ColumnarArray getArray(int row) {
    return isNullAt(row) ? null : new ColumnarArray(elements[0], getOffset(row), getLength(row));
  }

  @Override
  public @Nullable ColumnarMap getMap(int row) {
    return isNullAt(row)
        ? null
        : new ColumnarMap(elements[0], elements[1], getOffset(row), getLength(row));
  }

  @Override
  public void close() {}

  private void setRange(int row, int start, int length) {
    kinds[row] = RANGE;
    words[row] = (long) start << Integer.SIZE | length;
  }

  /** Copies a row's bytes, and may overwrite up to 16 bytes after them. */
  void copyBytes(int row, byte[] target, int position) {
    appendBytes(bytes, getOffset(row), target, position, getLength(row));
  }

  /** Copies short values with a constant length, which compiles to a move without a call. */
  private static void appendBytes(
      byte[] source, int from, byte[] target, int position, int length) {
    if (length <= 2 * Long.BYTES
        && from <= source.length - 2 * Long.BYTES
        && position <= target.length - 2 * Long.BYTES) {
      WORDS.set(target, position, (long) WORDS.get(source, from));
      WORDS.set(target, position + Long.BYTES, (long) WORDS.get(source, from + Long.BYTES));
    } else {
      System.arraycopy(source, from, target, position, length);
    }
  }

  int getOffset(int row) {
    return (int) (words[row] >>> Integer.SIZE);
  }

  int getLength(int row) {
    return (int) words[row];
  }

  private static Stream<DataType> getFieldTypes(DataType type) {
    if (type instanceof StructType struct) {
      return Stream.of(struct.fields()).map(StructField::dataType);
    }
    return VariantBytes.isVariant(type)
        ? Stream.of(DataTypes.BinaryType, DataTypes.BinaryType)
        : Stream.empty();
  }

  private static Stream<DataType> getElementTypes(DataType type) {
    if (type instanceof MapType map) {
      return Stream.of(map.keyType(), map.valueType());
    }
    return type instanceof ArrayType array ? Stream.of(array.elementType()) : Stream.empty();
  }
}
