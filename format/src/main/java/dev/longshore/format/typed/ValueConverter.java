package dev.longshore.format.typed;

import static java.util.Objects.requireNonNull;

import dev.longshore.core.store.Location;
import dev.longshore.format.rescue.CollectionRescue;
import dev.longshore.format.rescue.RescuedFields;
import dev.longshore.format.schema.CaseSensitivity;
import dev.longshore.format.schema.PartitionValueMatcher;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.jspecify.annotations.Nullable;

/** Splits a non-null value of a file into the part that its column stores and the rescued part. */
sealed interface ValueConverter {

  /** Returns the column's value, and passes the rescued part, if any, to {@code rescued}. */
  @Nullable Object convertValue(Object value, RescuedValue rescued);

  /** Whether {@link #convertValue} can rescue anything. */
  default boolean mayRescue() {
    return true;
  }

  /** The second result of a conversion, reused so that exact values allocate nothing for it. */
  final class RescuedValue {
    private @Nullable String json;

    void setJson(@Nullable String value) {
      json = value;
    }

    /** Returns and clears the JSON. */
    @Nullable String pollJson() {
      String result = json;
      json = null;
      return result;
    }
  }

  /** The column type represents every value of the file's type. */
  record Lossless(UnaryOperator<Object> conversion) implements ValueConverter {
    static final Lossless IDENTITY = new Lossless(UnaryOperator.identity());

    @Override
    public Object convertValue(Object value, RescuedValue rescued) {
      return conversion.apply(value);
    }

    @Override
    public boolean mayRescue() {
      return false;
    }
  }

  /**
   * The column type represents some values. Any other is rescued whole.
   *
   * @param truncates whether the column also stores the conversion of an inexact value
   */
  record Checked(
      DataType type, UnaryOperator<Object> conversion, Predicate<Object> isExact, boolean truncates)
      implements ValueConverter {
    @Override
    public @Nullable Object convertValue(Object value, RescuedValue rescued) {
      if (isExact.test(value)) {
        return conversion.apply(value);
      }
      rescued.setJson(ValueJson.toJson(value, type));
      return truncates ? conversion.apply(value) : null;
    }
  }

  /** The value has no column, or one of an incompatible type. */
  record Mismatch(DataType type) implements ValueConverter {
    @Override
    public @Nullable Object convertValue(Object value, RescuedValue rescued) {
      rescued.setJson(ValueJson.toJson(value, type));
      return null;
    }
  }

  /** A value of a partition column, which is rescued only if it differs from the path's. */
  final class PartitionValue implements ValueConverter {
    private final String name;
    private final DataType type;
    private final PartitionValueMatcher matcher;
    private @Nullable Location file;
    private @Nullable Object matchedValue;

    PartitionValue(String name, DataType type, CaseSensitivity caseSensitivity) {
      this.name = name;
      this.type = type;
      this.matcher = new PartitionValueMatcher(caseSensitivity);
    }

    void startFile(Location next) {
      file = next;
      matchedValue = null;
    }

    @Override
    public @Nullable Object convertValue(Object value, RescuedValue rescued) {
      if (value.equals(matchedValue)) {
        return null;
      } else if (matcher.matchesPathValue(
          requireNonNull(file), name, ValueJson.formatScalar(value, type))) {
        matchedValue = InternalRow.copyValue(value);
      } else {
        rescued.setJson(ValueJson.toJson(value, type));
      }
      return null;
    }
  }

  /** Converts the nullable value at an index of a row or an array. */
  record Accessor(
      scala.Function2<SpecializedGetters, Object, Object> getter, ValueConverter converter) {
    static Accessor of(DataType type, ValueConverter converter) {
      return new Accessor(ValueJson.createAccessor(type), converter);
    }

    @Nullable Object convertAt(SpecializedGetters values, int index, RescuedValue rescued) {
      return values.isNullAt(index)
          ? null
          : converter.convertValue(getter.apply(values, index), rescued);
    }

    boolean isIdentity() {
      return Lossless.IDENTITY.equals(converter);
    }
  }

  /**
   * One field of a file's struct.
   *
   * @param targetIndex the index among the column's fields; negative if there is no such field
   */
  record FieldMapping(String name, int sourceIndex, int targetIndex, Accessor accessor) {
    boolean mayRescue() {
      return accessor.converter().mayRescue();
    }
  }

  /** Stores the matching fields of a struct, and rescues the others with their nesting. */
  record StructConverter(List<FieldMapping> fields, int fieldCount) implements ValueConverter {
    @Override
    public GenericInternalRow convertValue(Object value, RescuedValue rescued) {
      RescuedFields rescuedFields = new RescuedFields();
      GenericInternalRow row = convertRow((InternalRow) value, rescued, rescuedFields);
      rescued.setJson(rescuedFields.isEmpty() ? null : rescuedFields.toJson());
      return row;
    }

    GenericInternalRow convertRow(
        InternalRow row, RescuedValue rescued, RescuedFields rescuedFields) {
      Object[] values = new Object[fieldCount];
      for (FieldMapping field : fields) {
        Object value = field.accessor().convertAt(row, field.sourceIndex(), rescued);
        String json = rescued.pollJson();
        if (field.targetIndex() >= 0) {
          values[field.targetIndex()] = value;
        }
        if (json != null) {
          rescuedFields.addJson(field.name(), json);
        }
      }
      return new GenericInternalRow(values);
    }

    @Override
    public boolean mayRescue() {
      return fields.stream().anyMatch(FieldMapping::mayRescue);
    }
  }

  /** Converts an array, by the rules of {@link CollectionRescue}. */
  record ArrayConverter(ArrayType type, Accessor element) implements ValueConverter {
    @Override
    public @Nullable ArrayData convertValue(Object value, RescuedValue rescued) {
      ArrayData array = (ArrayData) value;
      Object[] elements = new Object[array.numElements()];
      CollectionRescue rescue = null;
      for (int index = 0; index < elements.length; index++) {
        elements[index] = element.convertAt(array, index, rescued);
        String json = rescued.pollJson();
        if (json != null) {
          rescue = rescue == null ? new CollectionRescue() : rescue;
          rescue.addElement(index, json, elements[index] == null);
        }
      }
      if (rescue != null && rescue.isWholeValueRescued()) {
        rescued.setJson(ValueJson.toJson(value, type));
        return null;
      }
      rescued.setJson(rescue == null ? null : rescue.toJson(elements.length));
      return new GenericArrayData(elements);
    }

    @Override
    public boolean mayRescue() {
      return element.converter().mayRescue();
    }
  }

  /** Converts a map likewise. An inexact key rescues the whole map, since keys could collide. */
  record MapConverter(MapType type, Accessor keyAccessor, Accessor valueAccessor)
      implements ValueConverter {
    @Override
    public @Nullable MapData convertValue(Object value, RescuedValue rescued) {
      MapData map = (MapData) value;
      Object[] keys = new Object[map.numElements()];
      Object[] values = new Object[keys.length];
      CollectionRescue rescue = null;
      boolean areKeysExact = true;
      for (int index = 0; index < keys.length; index++) {
        keys[index] = keyAccessor.convertAt(map.keyArray(), index, rescued);
        areKeysExact &= rescued.pollJson() == null;
        values[index] = valueAccessor.convertAt(map.valueArray(), index, rescued);
        String json = rescued.pollJson();
        if (json != null) {
          rescue = rescue == null ? new CollectionRescue() : rescue;
          rescue.addEntry(
              ValueJson.formatKey(map.keyArray(), index, type.keyType()),
              json,
              values[index] == null);
        }
      }
      if (!areKeysExact || (rescue != null && rescue.isWholeValueRescued())) {
        rescued.setJson(ValueJson.toJson(value, type));
        return null;
      }
      rescued.setJson(rescue == null ? null : rescue.toJson(keys.length));
      return new ArrayBasedMapData(new GenericArrayData(keys), new GenericArrayData(values));
    }

    @Override
    public boolean mayRescue() {
      return keyAccessor.converter().mayRescue() || valueAccessor.converter().mayRescue();
    }
  }
}
