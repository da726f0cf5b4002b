package dev.longshore.table.write;

import static java.util.Objects.requireNonNull;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.format.shim.VariantBytes;
import dev.longshore.format.value.MutableColumnVector;
import dev.longshore.format.value.ValueReaders;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.VariantVal;

/** Copies values of an input type from Spark's rows or vectors into a vector of a table field. */
abstract class ValueCopier {
  /** The bytes that a vector takes for each row. */
  static final int ROW_SIZE = Long.BYTES + 1;

  /** Returns whether a {@link MutableColumnVector} of the input type needs no copy. */
  abstract boolean isIdentity();

  /** Copies a value that is not null. Returns the bytes that it takes besides its row. */
  abstract long copyPresentValue(
      SpecializedGetters source, int ordinal, MutableColumnVector target, int row);

  /** Copies a value to {@code row}, which must be null. Returns the bytes that it takes. */
  final long copyValue(
      SpecializedGetters source, int ordinal, MutableColumnVector target, int row) {
    return ROW_SIZE
        + (source.isNullAt(ordinal) ? 0 : copyPresentValue(source, ordinal, target, row));
  }

  static ValueCopier of(DataType inputType, WriteField field, String path, ZoneId timeZone) {
    DataType from = ValueReaders.getPhysicalType(inputType);
    DataType to = ValueReaders.getPhysicalType(field.type());
    List<WriteField> children = field.children();
    if (from instanceof StructType struct && to instanceof StructType) {
      return new StructCopier(struct, children, path + ".", timeZone);
    } else if (from instanceof ArrayType array && to instanceof ArrayType) {
      return new CollectionCopier(
          of(array.elementType(), children.get(0), path + ".element", timeZone));
    } else if (from instanceof MapType map && to instanceof MapType) {
      return new CollectionCopier(
          of(map.keyType(), children.get(0), path + ".key", timeZone),
          of(map.valueType(), children.get(1), path + ".value", timeZone));
    } else if (ScalarKind.of(from) == ScalarKind.OTHER
        && VariantBytes.isVariant(from)
        && VariantBytes.isVariant(to)) {
      return new VariantCopier();
    }
    return ScalarCopier.of(from, to, path, timeZone);
  }

  /** Matches fields by name. */
  static final class StructCopier extends ValueCopier {
    private final List<WriteField> fields;
    private final String prefix;
    private final int inputFieldCount;

    /** For each table field, the index of its input field, or -1. */
    private final int[] inputIndexes;

    /** One for each input field. */
    private final ValueCopier[] copiers;

    StructCopier(StructType input, List<WriteField> fields, String prefix, ZoneId timeZone) {
      StructField[] inputFields = input.fields();
      this.fields = fields;
      this.prefix = prefix;
      this.inputFieldCount = inputFields.length;
      this.inputIndexes = new int[fields.size()];
      this.copiers = new ValueCopier[inputFieldCount];
      Arrays.fill(inputIndexes, -1);
      Map<String, Integer> exactIndexes = new HashMap<>();
      for (int index = 0; index < fields.size(); index++) {
        exactIndexes.put(fields.get(index).name(), index);
      }
      for (int inputIndex = 0; inputIndex < inputFieldCount; inputIndex++) {
        String name = inputFields[inputIndex].name();
        Integer exactIndex = exactIndexes.get(name);
        int index = exactIndex != null ? exactIndex : findIgnoringCase(fields, name);
        if (index < 0 || inputIndexes[index] >= 0) {
          throw new CloudFilesException(
              ErrorCode.CF_CANNOT_STORE_COLUMN,
              "The table has no column of its own for %s%s.".formatted(prefix, name));
        }
        inputIndexes[index] = inputIndex;
        copiers[inputIndex] =
            of(inputFields[inputIndex].dataType(), fields.get(index), prefix + name, timeZone);
      }
    }

    private static int findIgnoringCase(List<WriteField> fields, String name) {
      for (int index = 0; index < fields.size(); index++) {
        if (fields.get(index).name().equalsIgnoreCase(name)) {
          return index;
        }
      }
      return -1;
    }

    /** Returns the index of the input field for the table field {@code index}, or -1. */
    int getInputIndex(int index) {
      return inputIndexes[index];
    }

    ValueCopier getCopier(int inputIndex) {
      return copiers[inputIndex];
    }

    @Override
    boolean isIdentity() {
      for (int index = 0; index < inputIndexes.length; index++) {
        if (inputIndexes[index] != index || !copiers[index].isIdentity()) {
          return false;
        }
      }
      return true;
    }

    @Override
    long copyPresentValue(
        SpecializedGetters source, int ordinal, MutableColumnVector target, int row) {
      return copyFields(source.getStruct(ordinal, inputFieldCount), target, row);
    }

    long copyFields(InternalRow struct, MutableColumnVector target, int row) {
      target.setLong(row, 0);
      long size = 0;
      for (int index = 0; index < inputIndexes.length; index++) {
        int inputIndex = inputIndexes[index];
        size +=
            inputIndex < 0
                ? ROW_SIZE
                : copiers[inputIndex].copyValue(struct, inputIndex, target.getChild(index), row);
        // Buffered rows are encoded later, when the error would be attributed to another file.
        if (target.getChild(index).isNullAt(row) && !fields.get(index).isNullable()) {
          throw FieldShredder.createNullError(prefix + fields.get(index).name());
        }
      }
      return size;
    }
  }

  /** Has one part for an array's elements, or two for a map's keys and values. */
  private static final class CollectionCopier extends ValueCopier {
    private final ValueCopier[] parts;

    CollectionCopier(ValueCopier... parts) {
      this.parts = parts;
    }

    @Override
    boolean isIdentity() {
      return parts[0].isIdentity() && (parts.length == 1 || parts[1].isIdentity());
    }

    @Override
    long copyPresentValue(
        SpecializedGetters source, int ordinal, MutableColumnVector target, int row) {
      MapData map = parts.length == 1 ? null : source.getMap(ordinal);
      ArrayData elements = map == null ? source.getArray(ordinal) : map.keyArray();
      ArrayData values = map == null ? null : map.valueArray();
      int first = target.getElementCount();
      long size = 0;
      for (int index = 0; index < elements.numElements(); index++) {
        int element = target.addElement();
        size += parts[0].copyValue(elements, index, target.getChild(0), element);
        if (values != null) {
          size += parts[1].copyValue(values, index, target.getChild(1), element);
        }
      }
      target.setElementsFrom(row, first);
      return size;
    }
  }

  private static final class VariantCopier extends ValueCopier {
    @Override
    boolean isIdentity() {
      return true;
    }

    @Override
    long copyPresentValue(
        SpecializedGetters source, int ordinal, MutableColumnVector target, int row) {
      VariantVal variant = requireNonNull(source.getVariant(ordinal));
      target.setVariant(row, new VariantBytes(variant.getValue(), variant.getMetadata()));
      return (long) variant.getValue().length + variant.getMetadata().length;
    }
  }
}
