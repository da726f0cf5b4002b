package dev.longshore.format.typed;

import dev.longshore.format.record.FieldMatcher;
import dev.longshore.format.record.ReadPlan;
import dev.longshore.format.schema.FieldMetadata;
import dev.longshore.format.typed.ValueConverter.Accessor;
import dev.longshore.format.typed.ValueConverter.FieldMapping;
import dev.longshore.format.value.ValueReaders;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Creates the converters from a file's types to the schema's.
 *
 * @param isHinted whether a hint set the current column type
 */
record ConverterFactory(ReadPlan plan, boolean isHinted) {
  /** Returns a mapping for each field of {@code file} that is read or rescued, in file order. */
  List<FieldMapping> mapFields(StructType file, StructType columns) {
    FieldMatcher.Match[] matches =
        FieldMatcher.ofStruct(columns, plan).matchNames(List.of(file.fieldNames()));
    List<FieldMapping> mappings = new ArrayList<>();
    for (int index = 0; index < matches.length; index++) {
      StructField field = file.fields()[index];
      DataType stored = field.dataType();
      FieldMatcher.Match match = matches[index];
      if (match.kind() == FieldMatcher.Kind.FIELD) {
        StructField column = columns.fields()[match.index()];
        Accessor accessor =
            new ConverterFactory(plan, isHinted || FieldMetadata.isHinted(column))
                .createAccessor(stored, column.dataType());
        mappings.add(new FieldMapping(field.name(), index, match.index(), accessor));
      } else if (plan.isRescueEnabled() || match.kind() == FieldMatcher.Kind.DUPLICATE) {
        mappings.add(
            new FieldMapping(
                field.name(), index, -1, Accessor.of(stored, new ValueConverter.Mismatch(stored))));
      }
    }
    return mappings;
  }

  private Accessor createAccessor(DataType stored, DataType column) {
    return Accessor.of(
        stored,
        createConverter(
            ValueReaders.getPhysicalType(stored), ValueReaders.getPhysicalType(column)));
  }

  private ValueConverter createConverter(DataType stored, DataType column) {
    if (stored instanceof StructType from && column instanceof StructType to) {
      List<FieldMapping> fields = mapFields(from, to);
      boolean isIdentity =
          fields.size() == from.size()
              && fields.size() == to.size()
              && fields.stream()
                  .allMatch(field ->
                      field.sourceIndex() == field.targetIndex() && field.accessor().isIdentity());
      return isIdentity
          ? ValueConverter.Lossless.IDENTITY
          : new ValueConverter.StructConverter(fields, to.size());
    } else if (stored instanceof ArrayType from && column instanceof ArrayType to) {
      Accessor element = createAccessor(from.elementType(), to.elementType());
      return element.isIdentity()
          ? ValueConverter.Lossless.IDENTITY
          : new ValueConverter.ArrayConverter(from, element);
    } else if (stored instanceof MapType from && column instanceof MapType to) {
      Accessor key = createAccessor(from.keyType(), to.keyType());
      Accessor value = createAccessor(from.valueType(), to.valueType());
      return key.isIdentity() && value.isIdentity()
          ? ValueConverter.Lossless.IDENTITY
          : new ValueConverter.MapConverter(from, key, value);
    }
    return new ScalarConverters(plan.spec().isDeclared(), isHinted, plan.isRescueEnabled())
        .createConverter(stored, column);
  }
}
