package dev.longshore.format.schema;

import dev.longshore.core.options.Options;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.core.options.SchemaOptions.EvolutionMode;
import dev.longshore.format.ReadSpec;
import dev.longshore.format.SessionSettings;
import java.io.Serializable;
import java.util.Map;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Merges a sampled schema into a known one. Known fields keep their names and indexes, and hinted
 * fields and maps keep their types.
 *
 * @param readsOtherCase the result of {@link CaseSensitivity#readsOtherCase}
 */
public record SchemaMerger(
    CaseSensitivity caseSensitivity, boolean readsOtherCase, boolean promotesTypes)
    implements Serializable {
  /** The merger for an inferred schema. */
  public static SchemaMerger of(SessionSettings settings, Options options) {
    EvolutionMode mode = options.find(SchemaOptions.SCHEMA_EVOLUTION_MODE).orElse(null);
    boolean rescues =
        mode != EvolutionMode.NONE || options.isSet(SchemaOptions.RESCUED_DATA_COLUMN);
    return new SchemaMerger(
        CaseSensitivity.of(settings),
        CaseSensitivity.readsOtherCase(options, rescues),
        mode == EvolutionMode.ADD_NEW_COLUMNS_WITH_TYPE_WIDENING);
  }

  /** The merger with which a decoder detects that a file would evolve the schema. */
  public static SchemaMerger of(SessionSettings settings, ReadSpec spec) {
    return new SchemaMerger(
        CaseSensitivity.of(settings),
        CaseSensitivity.readsOtherCase(spec.options(), spec.rescueColumn() != null),
        spec.evolution() == EvolutionMode.ADD_NEW_COLUMNS_WITH_TYPE_WIDENING);
  }

  public StructType mergeSchema(StructType known, StructType sample) {
    Map<String, StructField> fields = caseSensitivity.indexFields(known);
    for (StructField field : sample.fields()) {
      fields.merge(caseSensitivity.toKey(field.name()), field, this::mergeField);
    }
    return StructTypes.of(fields.values());
  }

  private StructField mergeField(StructField known, StructField sampled) {
    boolean isRead = readsOtherCase || known.name().equals(sampled.name());
    return isRead && !FieldMetadata.isHinted(known)
        ? StructTypes.withType(known, mergeType(known.dataType(), sampled.dataType()))
        : known;
  }

  private DataType mergeType(DataType known, DataType sampled) {
    if (known instanceof StructType struct && sampled instanceof StructType other) {
      return mergeSchema(struct, other);
    } else if (known instanceof ArrayType array && sampled instanceof ArrayType other) {
      return new ArrayType(mergeType(array.elementType(), other.elementType()), true);
    }
    return promotesTypes ? TypePromotion.findWiderType(known, sampled).orElse(known) : known;
  }
}
