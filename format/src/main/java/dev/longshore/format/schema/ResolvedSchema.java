package dev.longshore.format.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.options.Options;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.core.options.SchemaOptions.EvolutionMode;
import dev.longshore.core.store.FileInfo;
import dev.longshore.format.ReadSpec;
import java.io.Serializable;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The columns of one run of a query, and the handling of data outside them.
 *
 * @param data the columns that come from file content, with their {@link FieldMetadata}
 * @param evolvedFor a digest of the batch for which this schema last evolved; empty if none
 * @param options the user's options, without secrets
 */
public record ResolvedSchema(
    StructType data,
    PartitionColumns partitions,
    @Nullable String rescueColumn,
    EvolutionMode evolution,
    boolean isDeclared,
    String evolvedFor,
    Options options)
    implements Serializable {

  /** The user-visible schema: data columns, partition columns, then the rescue column. */
  public StructType getFullSchema() {
    StructType columns =
        FieldMetadata.removeAll(StructTypes.concatFields(data, partitions.getSchema()));
    return rescueColumn == null ? columns : columns.add(rescueColumn, DataTypes.StringType);
  }

  /**
   * The schema for reading {@code files}. A declared column that is a partition key in their paths
   * comes from the path. This is decided per batch, because a stream may start on an empty source.
   */
  public ResolvedSchema resolveForFiles(List<FileInfo> files) {
    if (!isDeclared || options.isSet(SchemaOptions.PARTITION_COLUMNS)) {
      return this;
    }
    PartitionColumns found = partitions.selectColumnsInPaths(data, files);
    StructType content =
        StructTypes.filterFields(data, field -> !found.getNames().contains(field.name()));
    return new ResolvedSchema(content, found, rescueColumn, evolution, true, evolvedFor, options);
  }

  /** Whether {@link SchemaResolver#evolveSchema} and a restart resolve a schema change. */
  public boolean isEvolving() {
    return evolution == EvolutionMode.ADD_NEW_COLUMNS
        || evolution == EvolutionMode.ADD_NEW_COLUMNS_WITH_TYPE_WIDENING;
  }

  /**
   * The spec for reading a batch. If the schema has evolved for this batch, another restart would
   * add nothing, so remaining mismatches are rescued. A batch therefore fails at most once.
   */
  public ReadSpec createReadSpec(StructType output, List<FileInfo> wholeBatch) {
    boolean isReplay =
        isEvolving() && !evolvedFor.isEmpty() && evolvedFor.equals(computeBatchDigest(wholeBatch));
    EvolutionMode mode = isReplay ? EvolutionMode.RESCUE : evolution;
    return new ReadSpec(
        data, output, partitions.getNames(), rescueColumn, mode, isDeclared, options);
  }

  /** Covers every input that affects evolution. Independent of the order of the files. */
  String computeBatchDigest(List<FileInfo> batch) {
    long files = 0;
    for (FileInfo file : batch) {
      files += computeHash(file.key() + '\n' + file.size() + '\n' + file.modificationTime());
    }
    String settings =
        Stream.of(SchemaOptions.SCHEMA_HINTS, SchemaOptions.PARTITION_COLUMNS)
            .map(option -> options.find(option).toString())
            .collect(Collectors.joining("\n", evolution.toString(), ""));
    return HexFormat.of().toHexDigits(files + computeHash(settings));
  }

  private static long computeHash(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).getMostSignificantBits();
  }
}
