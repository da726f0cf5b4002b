package dev.longshore.format.avro;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.longshore.core.CloudFilesException;
import dev.longshore.format.schema.StructTypes;
import dev.longshore.format.shim.AvroInternals;
import dev.longshore.format.typed.LogicalType;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.avro.Schema;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A reader schema, without the logical types that Spark lacks or reads in differing units.
 *
 * @param physical the types that Spark's deserializer returns
 * @param logical the same with {@link LogicalType}s
 * @param jsonFields the top-level fields that have no Spark type and are read as JSON text
 */
record AvroSchema(Schema avro, StructType physical, StructType logical, Set<String> jsonFields) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String LOGICAL_TYPE = "logicalType";

  /** The property that keeps a logical type where Spark does not see it. */
  private static final String HIDDEN_LOGICAL_TYPE = "longshoreLogicalType";

  private static final Set<String> HIDDEN_TYPES =
      Set.of("time-millis", "time-micros", "timestamp-nanos", "local-timestamp-nanos");

  static AvroSchema of(Schema schema, AvroInternals spark) throws IOException {
    Schema avro = hideLogicalTypes(wrapInRecord(schema));
    Set<String> jsonFields = new HashSet<>();
    if (!isConvertible(avro, spark)) {
      for (Schema.Field field : avro.getFields()) {
        if (!isConvertible(createRecord(List.of(field)), spark)) {
          jsonFields.add(field.name());
        }
      }
    }
    Schema convertible = replaceJsonFields(avro, jsonFields);
    StructType physical = (StructType) spark.toSparkType(convertible);
    return new AvroSchema(
        avro, physical, (StructType) addLogicalTypes(physical, convertible), jsonFields);
  }

  /** A record with one field has the same binary encoding as that field's value. */
  static Schema wrapInRecord(Schema schema) {
    return schema.getType() == Schema.Type.RECORD
        ? schema
        : createRecord(List.of(new Schema.Field("value", schema)));
  }

  /** Returns {@code record} with nullable strings as the types of {@code jsonFields}. */
  static Schema replaceJsonFields(Schema record, Set<String> jsonFields) {
    Schema text =
        Schema.createUnion(Schema.create(Schema.Type.NULL), Schema.create(Schema.Type.STRING));
    return jsonFields.isEmpty()
        ? record
        : createRecord(
            record.getFields().stream()
                .map(field ->
                    jsonFields.contains(field.name())
                        ? new Schema.Field(field.name(), text)
                        : field)
                .toList());
  }

  private static Schema createRecord(List<Schema.Field> fields) {
    return Schema.createRecord(
        "Row",
        null,
        "dev.longshore",
        false,
        fields.stream().map(field -> new Schema.Field(field, field.schema())).toList());
  }

  private static boolean isConvertible(Schema schema, AvroInternals spark) {
    try {
      spark.toSparkType(schema);
      return true;
    } catch (CloudFilesException e) {
      throw e;
    } catch (Exception unsupportedType) { // Scala throws undeclared checked exceptions.
      return false;
    }
  }

  private static Schema hideLogicalTypes(Schema schema) throws IOException {
    String json = schema.toString();
    if (!json.contains(LOGICAL_TYPE)) {
      return schema;
    }
    JsonNode root = JSON.readTree(json);
    boolean isChanged = false;
    for (JsonNode node : root.findParents(LOGICAL_TYPE)) {
      String name = node.get(LOGICAL_TYPE).asText();
      if (HIDDEN_TYPES.contains(name)
          || (name.equals("decimal")
              && node.path("precision").asInt() > DecimalType.MAX_PRECISION())) {
        ((ObjectNode) node)
            .put(HIDDEN_LOGICAL_TYPE, name)
            .remove(List.of(LOGICAL_TYPE, "spark.sql.catalyst.type"));
        isChanged = true;
      }
    }
    return isChanged
        ? new Schema.Parser().setValidateDefaults(false).parse(root.toString())
        : schema;
  }

  private static DataType addLogicalTypes(DataType type, Schema schema) {
    List<Schema> branches =
        schema.isUnion()
            ? schema.getTypes().stream()
                .filter(branch -> branch.getType() != Schema.Type.NULL)
                .toList()
            : List.of();
    if (branches.size() == 1) {
      return addLogicalTypes(type, branches.get(0));
    } else if (type instanceof StructType struct
        && (schema.getType() == Schema.Type.RECORD || branches.size() == struct.size())) {
      StructField[] fields = struct.fields().clone();
      for (int index = 0; index < fields.length; index++) {
        Schema child =
            schema.isUnion() ? branches.get(index) : schema.getField(fields[index].name()).schema();
        fields[index] =
            StructTypes.withType(fields[index], addLogicalTypes(fields[index].dataType(), child));
      }
      return new StructType(fields);
    } else if (type instanceof ArrayType array && !schema.isUnion()) {
      return new ArrayType(addLogicalTypes(array.elementType(), schema.getElementType()), true);
    } else if (type instanceof MapType map && !schema.isUnion()) {
      return new MapType(
          map.keyType(), addLogicalTypes(map.valueType(), schema.getValueType()), true);
    }
    LogicalType logical = findLogicalType(schema);
    // The specification requires a logical type on the wrong physical type to be ignored.
    return logical != null && LogicalType.toPhysicalType(logical).equals(type) ? logical : type;
  }

  private static @Nullable LogicalType findLogicalType(Schema schema) {
    return switch (String.valueOf(schema.getProp(HIDDEN_LOGICAL_TYPE))) {
      case "time-millis" -> LogicalType.ofTime(TimeUnit.MILLISECONDS);
      case "time-micros" -> LogicalType.ofTime(TimeUnit.MICROSECONDS);
      case "timestamp-nanos" -> LogicalType.ofEpochNanos(DataTypes.TimestampType);
      case "local-timestamp-nanos" -> LogicalType.ofEpochNanos(DataTypes.TimestampNTZType);
      case "decimal" ->
          LogicalType.ofDecimal(
              DataTypes.BinaryType,
              Integer.MAX_VALUE,
              schema.getObjectProp("scale") instanceof Integer scale ? scale : 0);
      default -> null;
    };
  }
}
