package dev.longshore.format;

import dev.longshore.core.options.Options;
import dev.longshore.core.options.SchemaOptions;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a decoder returns, and how it handles other data.
 *
 * @param dataSchema every column that files are matched against, including pruned columns and the
 *     corrupt-record column, and excluding the rescue and partition columns
 * @param output the columns to return, in order: a subset of {@code dataSchema} and the rescue
 *     column
 * @param partitionColumns names whose values come from the path; such a field is never new
 * @param rescueColumn the rescue column's name if rescue is enabled, even when it is pruned
 * @param isDeclared whether the user declared the schema, as opposed to inference
 * @param options the user's options, without secrets
 */
public record ReadSpec(
    StructType dataSchema,
    StructType output,
    List<String> partitionColumns,
    @Nullable String rescueColumn,
    SchemaOptions.EvolutionMode evolution,
    boolean isDeclared,
    Options options)
    implements Serializable {}
