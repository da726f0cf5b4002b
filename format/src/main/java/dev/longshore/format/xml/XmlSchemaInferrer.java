package dev.longshore.format.xml;

import dev.longshore.core.options.SchemaOptions;
import dev.longshore.core.options.XmlOptions;
import dev.longshore.format.FileInput;
import dev.longshore.format.SchemaInferrer;
import dev.longshore.format.schema.ProvisionalType;
import dev.longshore.format.schema.StructTypes;
import dev.longshore.format.value.ScalarInferrer;
import dev.longshore.format.value.TypeMerger;
import dev.longshore.format.value.ValueSettings;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import javax.xml.stream.XMLStreamException;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Infers the schema of XML files. Malformed rows are ignored.
 *
 * @param known the schema that is being evolved; empty for the initial inference
 */
record XmlSchemaInferrer(ValueSettings values, StructType known) implements SchemaInferrer {
  @Override
  public StructType sampleFile(FileInput file) throws IOException {
    XmlRecordCursor records =
        new XmlRecordCursor(XmlEncoding.withFileEncoding(values.options(), file), name -> false);
    XmlValues xmlValues = new XmlValues(values);
    ElementSampler.Context context =
        new ElementSampler.Context(
            xmlValues,
            ScalarInferrer.forXml(xmlValues.getReaders(), records),
            createMerger(),
            values.options());
    ElementSampler root = new ElementSampler(context, 0, StructTypes.createField("", known));
    records.openFile(file);
    while (records.nextRow()) {
      try {
        root.addElements(List.of(records.parseRow()));
      } catch (XMLStreamException malformed) {
        // The decoder applies the bad-record action to this row.
      }
    }
    return root.toType() instanceof StructType columns ? columns : StructTypes.EMPTY;
  }

  @Override
  public StructType mergeSamples(StructType earlier, StructType later) {
    return createMerger().mergeColumns(earlier, later);
  }

  @Override
  public StructType finishSchema(StructType merged) {
    return finishFields(ProvisionalType.resolveTypes(merged), known);
  }

  @Override
  public SchemaInferrer withKnownSchema(StructType schema) {
    return new XmlSchemaInferrer(values, schema);
  }

  private TypeMerger createMerger() {
    return TypeMerger.forText(values.options()).withConflictResolver(this::resolveConflict);
  }

  /** A name that repeats in any sample is an array; text beside a struct is its value field. */
  private @Nullable DataType resolveConflict(TypeMerger merger, DataType earlier, DataType later) {
    if (earlier instanceof ArrayType || later instanceof ArrayType) {
      return new ArrayType(
          merger.mergeTypes(
              ElementSampler.getOccurrenceType(earlier), ElementSampler.getOccurrenceType(later)),
          true);
    }
    return earlier instanceof StructType || later instanceof StructType
        ? merger.mergeStructs(toStruct(earlier), toStruct(later))
        : null;
  }

  private StructType toStruct(DataType type) {
    return type instanceof StructType struct
        ? struct
        : StructTypes.EMPTY.add(values.options().get(XmlOptions.VALUE_TAG), type);
  }

  private StructType finishFields(StructType struct, @Nullable DataType before) {
    return StructTypes.of(
        Stream.of(struct.fields())
            .map(field ->
                StructTypes.withType(
                    field,
                    finishType(field.dataType(), StructTypes.findFieldType(before, field.name()))))
            .sorted(Comparator.comparing(StructField::name))
            .toList());
  }

  private DataType finishType(DataType type, @Nullable DataType before) {
    if (type instanceof ArrayType array) {
      return new ArrayType(
          finishType(
              array.elementType(),
              before == null ? null : ElementSampler.getOccurrenceType(before)),
          true);
    } else if (type instanceof StructType struct) {
      // A string holds the inner XML only, so it would lose the attributes.
      boolean staysStruct = infersTypes() || before != null || hasAttributes(struct);
      return staysStruct ? finishFields(struct, before) : DataTypes.StringType;
    }
    return type instanceof NullType ? DataTypes.StringType : type;
  }

  private boolean hasAttributes(StructType struct) {
    String prefix = values.options().get(XmlOptions.ATTRIBUTE_PREFIX);
    String valueTag = values.options().get(XmlOptions.VALUE_TAG);
    return Stream.of(struct.fieldNames())
        .anyMatch(name -> name.startsWith(prefix) && !name.equals(valueTag));
  }

  private boolean infersTypes() {
    return values.options().get(SchemaOptions.INFER_COLUMN_TYPES);
  }
}
