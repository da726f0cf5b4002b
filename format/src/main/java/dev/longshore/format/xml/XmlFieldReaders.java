package dev.longshore.format.xml;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.longshore.format.record.FieldMatcher;
import dev.longshore.format.record.ReadPlan;
import dev.longshore.format.record.RowBuilder;
import dev.longshore.format.rescue.CollectionRescue;
import dev.longshore.format.schema.FieldMetadata;
import dev.longshore.format.shim.VariantBytes;
import dev.longshore.format.shim.VariantWriter;
import dev.longshore.format.value.MutableColumnVector;
import dev.longshore.format.value.ValueReader;
import dev.longshore.format.value.ValueReaders;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Creates the readers for one field, or for the row.
 *
 * @param scalars the value readers of that field
 * @param isFixed whether the field's type can neither widen nor gain a field
 */
record XmlFieldReaders(
    ReadPlan plan, XmlValues values, RowBuilder rows, ValueReaders scalars, boolean isFixed) {
  private static final JsonFactory JSON = new JsonFactory();

  /** Reads one element; the result is that of {@link XmlFieldReader#readField}. */
  @FunctionalInterface
  private interface ElementReader {
    @Nullable String readElement(XmlElement element, MutableColumnVector column, int row);
  }

  static XmlFieldReaders ofRow(ReadPlan plan, RowBuilder rows) {
    XmlValues values = new XmlValues(plan.values());
    return new XmlFieldReaders(plan, values, rows, values.getReaders(), false);
  }

  XmlFieldReader createFieldReader(StructField field) {
    return new XmlFieldReaders(
            plan, values, rows, scalars.forField(field), isFixed || FieldMetadata.isHinted(field))
        .createReader(field.dataType());
  }

  private XmlFieldReader createReader(DataType declared) {
    DataType type = ValueReaders.getPhysicalType(declared);
    if (VariantBytes.isVariant(type)) {
      return this::readVariant;
    } else if (type instanceof ArrayType array) {
      XmlFieldReader elements = createReader(array.elementType());
      return (occurrences, column, row) -> readArray(elements, occurrences, column, row);
    }
    ElementReader reader = createElementReader(type);
    // Spark keeps the last occurrence. That loses values, so it requires an explicit mode.
    return (occurrences, column, row) ->
        occurrences.size() == 1 || plan.policy().mayRound()
            ? reader.readElement(occurrences.get(occurrences.size() - 1), column, row)
            : values.toJson(occurrences);
  }

  private ElementReader createElementReader(DataType type) {
    if (type instanceof StructType struct) {
      return new XmlStructReader(this, struct, FieldMatcher.ofStruct(struct, plan))::readStruct;
    } else if (type instanceof MapType map) {
      ValueReader keys = createValueReader(map.keyType());
      XmlFieldReader entries =
          new XmlFieldReaders(plan, values, rows, scalars, true).createReader(map.valueType());
      return (element, column, row) -> readMap(keys, entries, element, column, row);
    }
    ValueReader reader = createValueReader(type);
    boolean mayWiden = plan.failsOnWiderTypes() && !isFixed;
    return (element, column, row) -> {
      if (readScalar(reader, element, column, row)) {
        return rescueAttributes(element);
      } else if (mayWiden) {
        byte[] text = element.getInnerText().trim().getBytes(UTF_8);
        scalars.findWiderType(type, text, 0, text.length).ifPresent(wider -> rows.markWiderType());
      }
      return values.toJson(List.of(element));
    };
  }

  private ValueReader createValueReader(DataType type) {
    ValueReader reader = scalars.createReader(type);
    return type instanceof BooleanType && (isFixed || plan.spec().isDeclared())
        ? XmlValues.addBooleanDigits(reader)
        : reader;
  }

  private boolean readScalar(
      ValueReader reader, XmlElement element, MutableColumnVector column, int row) {
    String text = values.getText(element);
    if (text == null || (text.isBlank() && !(column.dataType() instanceof StringType))) {
      return true;
    }
    byte[] bytes = text.getBytes(UTF_8);
    return reader.read(bytes, 0, bytes.length, column, row);
  }

  private @Nullable String rescueAttributes(XmlElement element) {
    return element.attributes().isEmpty() || !plan.isRescueEnabled()
        ? null
        : values.toJson(
            List.of(
                new XmlElement(element.tag(), element.name(), element.attributes(), List.of())));
  }

  private @Nullable String readArray(
      XmlFieldReader reader, List<XmlElement> occurrences, MutableColumnVector column, int row) {
    int first = column.getElementCount();
    CollectionRescue rescue = null;
    for (int position = 0; position < occurrences.size(); position++) {
      int index = column.addElement();
      String rescuedJson =
          reader.readField(List.of(occurrences.get(position)), column.getChild(0), index);
      if (rescuedJson != null) {
        rescue = rescue == null ? new CollectionRescue() : rescue;
        rescue.addElement(position, rescuedJson, column.getChild(0).isNullAt(index));
      }
    }
    if (rescue != null && rescue.isWholeValueRescued()) {
      return values.toJson(occurrences);
    }
    column.setElementsFrom(row, first);
    return rescue == null ? null : rescue.toJson(occurrences.size());
  }

  private @Nullable String readMap(
      ValueReader keys,
      XmlFieldReader reader,
      XmlElement element,
      MutableColumnVector column,
      int row) {
    int first = column.getElementCount();
    CollectionRescue rescue = null;
    for (var member : element.groupMembers(values.getValueTag()).entrySet()) {
      int index = column.addElement();
      byte[] key = member.getKey().getBytes(UTF_8);
      String rescuedJson = reader.readField(member.getValue(), column.getChild(1), index);
      if (!keys.read(key, 0, key.length, column.getChild(0), index)) {
        return values.toJson(List.of(element));
      } else if (rescuedJson != null) {
        rescue = rescue == null ? new CollectionRescue() : rescue;
        rescue.addEntry(member.getKey(), rescuedJson, column.getChild(1).isNullAt(index));
      }
    }
    int entryCount = column.getElementCount() - first;
    if (rescue != null && rescue.isWholeValueRescued()) {
      return values.toJson(List.of(element));
    } else if (entryCount > 0) {
      column.setElementsFrom(row, first);
    }
    return rescue == null ? null : rescue.toJson(entryCount);
  }

  private @Nullable String readVariant(
      List<XmlElement> occurrences, MutableColumnVector column, int row) {
    try (JsonParser json = JSON.createParser(values.toTypedJson(occurrences))) {
      json.nextToken();
      column.setVariant(row, VariantWriter.fromJson(json, false));
      return null;
    } catch (IOException | RuntimeException tooLarge) {
      return values.toJson(occurrences);
    }
  }
}
