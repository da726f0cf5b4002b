package dev.longshore.format.schema;

import dev.longshore.format.SchemaInferrer;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Merges sampled fields whose names differ only in case. The result has the name in the known
 * schema, or else the first name.
 */
record CaseVariantMerger(
    SchemaInferrer inferrer, CaseSensitivity caseSensitivity, boolean readsOtherCase) {
  StructType mergeVariants(StructType sample, StructType known) {
    Map<String, StructField> knownFields = caseSensitivity.indexFields(known);
    Set<String> namesByKey = new HashSet<>(List.of(known.fieldNames()));
    Map<String, StructField> fields = new LinkedHashMap<>();
    for (StructField field : sample.fields()) {
      fields.merge(
          caseSensitivity.toKey(field.name()),
          field,
          (first, next) ->
              namesByKey.contains(next.name())
                  ? mergeFields(next, first)
                  : mergeFields(first, next));
    }
    fields.replaceAll((key, field) -> {
      StructField old = knownFields.get(key);
      return StructTypes.withType(
          field, mergeNestedVariants(field.dataType(), old == null ? null : old.dataType()));
    });
    return StructTypes.of(fields.values());
  }

  /** A variant that will be rescued does not affect the column's type. */
  private StructField mergeFields(StructField chosen, StructField variant) {
    if (!readsOtherCase) {
      return chosen;
    }
    StructField renamed =
        new StructField(chosen.name(), variant.dataType(), true, variant.metadata());
    return inferrer.mergeSamples(StructTypes.of(List.of(chosen)), StructTypes.of(List.of(renamed)))
        .fields()[0];
  }

  private DataType mergeNestedVariants(DataType type, @Nullable DataType known) {
    if (type instanceof StructType struct) {
      return mergeVariants(struct, known instanceof StructType old ? old : StructTypes.EMPTY);
    } else if (type instanceof ArrayType array) {
      DataType element = known instanceof ArrayType old ? old.elementType() : null;
      return new ArrayType(mergeNestedVariants(array.elementType(), element), true);
    } else if (type instanceof MapType map) {
      return new MapType(
          mergeNestedVariants(map.keyType(), null),
          mergeNestedVariants(map.valueType(), null),
          true);
    }
    return type;
  }
}
