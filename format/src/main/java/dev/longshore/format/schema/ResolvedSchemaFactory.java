package dev.longshore.format.schema;

import static dev.longshore.core.options.SchemaOptions.RESCUED_DATA_COLUMN;
import static dev.longshore.core.options.SchemaOptions.SCHEMA_EVOLUTION_MODE;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.core.options.SchemaOptions.EvolutionMode;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Applies hints, the evolution mode and the rescue column to data and partition columns. */
final class ResolvedSchemaFactory {
  private static final String DEFAULT_RESCUE_COLUMN = "_rescued_data";

  private final Options options;
  private final CaseSensitivity caseSensitivity;
  private final PartitionInferrer partitionInferrer;

  ResolvedSchemaFactory(
      Options options, CaseSensitivity caseSensitivity, PartitionInferrer partitionInferrer) {
    this.options = options;
    this.caseSensitivity = caseSensitivity;
    this.partitionInferrer = partitionInferrer;
  }

  /** For a newly inferred or stored schema. */
  ResolvedSchema resolveInferred(StoredSchema schema, EvolutionMode mode) {
    return applyHints(schema, mode, getRescueColumn(mode != EvolutionMode.NONE));
  }

  /** For a format's fixed schema, which every record matches. */
  ResolvedSchema resolveFixed(StoredSchema schema) {
    return applyHints(schema, EvolutionMode.NONE, null);
  }

  /** For a declared schema. Unless they are listed, partition columns are resolved per batch. */
  ResolvedSchema resolveDeclared(StructType schema, boolean isFixed) {
    StructType columns = StructTypes.transformFields(schema, UnaryOperator.identity());
    StructType partitions = partitionInferrer.findListedColumns(columns).orElse(StructTypes.EMPTY);
    EvolutionMode mode =
        isFixed
            ? EvolutionMode.NONE
            : options.find(SCHEMA_EVOLUTION_MODE).orElse(EvolutionMode.NONE);
    String rescue = isFixed ? null : getRescueColumn(mode == EvolutionMode.RESCUE);
    ResolvedSchema resolved =
        new ResolvedSchema(
            selectDataColumns(columns, partitions, rescue),
            new PartitionColumns(partitions, partitionInferrer, true),
            rescue,
            mode,
            true,
            "",
            options.withoutSecrets());
    if (resolved.isEvolving()) {
      throw new CloudFilesException(
          ErrorCode.CF_ADD_NEW_NOT_SUPPORTED,
          "A declared schema cannot evolve, so %s cannot be %s. Specify the types in %s instead."
              .formatted(SCHEMA_EVOLUTION_MODE, mode, SchemaOptions.SCHEMA_HINTS));
    }
    Optional.ofNullable(rescue)
        .flatMap(name -> caseSensitivity.findField(columns, name))
        .filter(field -> !(field.dataType() instanceof StringType))
        .ifPresent(
            field -> throwRescueColumnConflict(field.name(), field.dataType().sql() + " column"));
    return resolved;
  }

  private ResolvedSchema applyHints(
      StoredSchema schema, EvolutionMode mode, @Nullable String rescue) {
    StructType keys =
        partitionInferrer.findListedColumns(schema.partitions()).orElse(schema.partitions());
    StructType columns =
        new SchemaHints(options.find(SchemaOptions.SCHEMA_HINTS).orElse(""), caseSensitivity)
            .applyHints(
                StructTypes.concatFields(selectDataColumns(schema.data(), keys, null), keys));
    StructType partitions =
        StructTypes.filterFields(
            columns, field -> caseSensitivity.findField(keys, field.name()).isPresent());
    if (rescue != null && caseSensitivity.findField(partitions, rescue).isPresent()) {
      throwRescueColumnConflict(rescue, "partition column");
    }
    return new ResolvedSchema(
        selectDataColumns(columns, partitions, rescue),
        new PartitionColumns(partitions, partitionInferrer, false),
        rescue,
        mode,
        false,
        schema.evolvedFor(),
        options.withoutSecrets());
  }

  private @Nullable String getRescueColumn(boolean isAutomatic) {
    return options
        .find(RESCUED_DATA_COLUMN)
        .filter(name -> !name.isBlank())
        .orElse(isAutomatic ? DEFAULT_RESCUE_COLUMN : null);
  }

  private StructType selectDataColumns(
      StructType columns, StructType partitions, @Nullable String rescue) {
    return StructTypes.filterFields(
        columns,
        field ->
            caseSensitivity.findField(partitions, field.name()).isEmpty()
                && (rescue == null || !caseSensitivity.isSameName(rescue, field.name())));
  }

  private static void throwRescueColumnConflict(String name, String conflictingColumn) {
    throw new CloudFilesException(
        ErrorCode.CF_INVALID_OPTION_VALUE,
        "The rescue column cannot be %s, which is the name of a %s. Choose another name in %s."
            .formatted(name, conflictingColumn, RESCUED_DATA_COLUMN));
  }
}
