package dev.longshore.table.write;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.format.value.MutableColumnVector;
import dev.longshore.format.value.ValueReaders;
import dev.longshore.table.write.page.ColumnEncoder;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.jspecify.annotations.Nullable;

/**
 * Splits a field's vector into Parquet's leaf columns, a whole batch at each depth. Entries are as
 * {@link ColumnEncoder#appendEntries} defines them.
 */
final class FieldShredder {
  /** This many elements are always written, so that a short array costs no mispredicted branch. */
  private static final int UNROLLED_LENGTH = 4;

  private final String path;
  private final boolean isNullable;
  private final boolean isCollection;

  /** The level of a value that is present; for a collection, of an empty one. */
  private final int definitionLevel;

  /** The level of a collection's elements after the first. */
  private final char repetitionLevel;

  private final FieldShredder[] children;
  private final int firstLeaf;
  private final int endLeaf;
  private int[] childEntries = new int[0];
  private char[] childRepetitions = new char[0];

  /** Creates the shredder of a column, whose leaves are numbered from {@code firstLeaf}. */
  FieldShredder(WriteField column, int firstLeaf) {
    this(column, column.name(), 0, 0, firstLeaf);
  }

  private FieldShredder(
      WriteField field, String path, int parentDefinition, int parentRepetition, int firstLeaf) {
    DataType type = ValueReaders.getPhysicalType(field.type());
    this.path = path;
    this.isNullable = field.isNullable();
    this.isCollection = type instanceof ArrayType || type instanceof MapType;
    this.definitionLevel = parentDefinition + (isNullable ? 1 : 0);
    this.repetitionLevel = (char) (parentRepetition + (isCollection ? 1 : 0));
    this.firstLeaf = firstLeaf;
    List<WriteField> childFields = field.listVectorChildren();
    this.children = new FieldShredder[childFields.size()];
    int childDefinition = definitionLevel + (isCollection ? 1 : 0);
    int nextLeaf = firstLeaf;
    for (int index = 0; index < children.length; index++) {
      WriteField child = childFields.get(index);
      children[index] =
          new FieldShredder(
              child, path + "." + child.name(), childDefinition, repetitionLevel, nextLeaf);
      nextLeaf = children[index].endLeaf;
    }
    this.endLeaf = children.length == 0 ? firstLeaf + 1 : nextLeaf;
  }

  int getEndLeaf() {
    return endLeaf;
  }

  /** Appends the entries of {@code rowCount} rows, and returns roughly the bytes that they take. */
  long shredEntries(
      MutableColumnVector vector,
      int[] entries,
      char @Nullable [] repetitions,
      int entryCount,
      int rowCount,
      ColumnEncoder[] encoders)
      throws IOException {
    if (children.length == 0) {
      try {
        return encoders[firstLeaf].appendEntries(
            vector, entries, repetitions, entryCount, rowCount);
      } catch (ColumnEncoder.NullValueException e) {
        throw createNullError(path);
      }
    }
    int childCount =
        isCollection
            ? expandElements(vector, entries, repetitions, entryCount)
            : markNullStructs(vector.getKinds(), entries, entryCount);
    char[] levels = isCollection ? childRepetitions : repetitions;
    long size = 0;
    for (int index = 0; index < children.length; index++) {
      MutableColumnVector child = vector.getChild(index);
      size +=
          children[index].shredEntries(child, childEntries, levels, childCount, rowCount, encoders);
    }
    return size;
  }

  static CloudFilesException createNullError(String path) {
    return new CloudFilesException(
        ErrorCode.CF_NOT_NULL_VIOLATION,
        "A row has no value for %s, which is NOT NULL in the table. Correct the file, or drop the constraint."
            .formatted(path));
  }

  private int markNullStructs(byte[] kinds, int[] entries, int entryCount) {
    if (entryCount > childEntries.length) {
      childEntries = new int[entryCount];
    }
    int[] target = childEntries;
    for (int index = 0; index < entryCount; index++) {
      int entry = entries[index];
      target[index] =
          entry < 0 || kinds[entry] != MutableColumnVector.NULL ? entry : getNullEntry();
    }
    return entryCount;
  }

  private int expandElements(
      MutableColumnVector vector, int[] entries, char @Nullable [] repetitions, int entryCount) {
    byte[] kinds = vector.getKinds();
    long[] words = vector.getWords();
    int count = 0;
    for (int index = 0; index < entryCount; index++) {
      int entry = entries[index];
      int first = entry;
      int length = 1;
      if (entry >= 0) {
        long range = words[entry];
        if (kinds[entry] == MutableColumnVector.NULL) {
          first = getNullEntry();
        } else if ((int) range == 0) {
          first = ~definitionLevel;
        } else {
          first = (int) (range >>> Integer.SIZE);
          length = (int) range;
        }
      }
      if (length + UNROLLED_LENGTH > childEntries.length - count) {
        growEntries(Math.addExact(count, length + UNROLLED_LENGTH));
      }
      int[] targetEntries = childEntries;
      char[] targetLevels = childRepetitions;
      for (int offset = 0; offset < UNROLLED_LENGTH; offset++) {
        targetEntries[count + offset] = first + offset;
        targetLevels[count + offset] = repetitionLevel;
      }
      for (int offset = UNROLLED_LENGTH; offset < length; offset++) {
        targetEntries[count + offset] = first + offset;
        targetLevels[count + offset] = repetitionLevel;
      }
      targetLevels[count] = repetitions == null ? 0 : repetitions[index];
      count += length;
    }
    return count;
  }

  private void growEntries(int requiredCapacity) {
    int capacity = Math.max(requiredCapacity, childEntries.length * 2);
    childEntries = Arrays.copyOf(childEntries, capacity);
    childRepetitions = Arrays.copyOf(childRepetitions, capacity);
  }

  private int getNullEntry() {
    if (!isNullable) {
      throw createNullError(path);
    }
    return ~(definitionLevel - 1);
  }
}
