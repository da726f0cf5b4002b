package dev.longshore.format.schema;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The columns that come from {@code key=value} directories below the load path. Thread-safe. */
public final class PartitionColumns implements Serializable {
  private static final long serialVersionUID = 1L;

  private record DirectoryValues(String directory, InternalRow values) {}

  private final StructType schema;
  private final Location base;
  private final CaseSensitivity caseSensitivity;
  private final String timeZone;
  private final boolean areKeysInferred;
  private final Cast[] casts;

  /** For each column, whether inference chose its type. */
  private final boolean[] isTypeInferred;

  private transient @Nullable DirectoryValues cachedValues;

  /**
   * Creates the columns.
   *
   * @param columns the columns, with hinted ones marked
   * @param isDeclared whether they come from a declared schema
   */
  PartitionColumns(StructType columns, PartitionInferrer inferrer, boolean isDeclared) {
    this(
        columns,
        inferrer.base(),
        inferrer.caseSensitivity(),
        inferrer.timeZone(),
        isDeclared,
        !isDeclared && inferrer.findListedKeys().isEmpty());
  }

  private PartitionColumns(
      StructType columns,
      Location base,
      CaseSensitivity caseSensitivity,
      String timeZone,
      boolean isDeclared,
      boolean areKeysInferred) {
    this.schema = FieldMetadata.removeAll(columns);
    this.base = base;
    this.caseSensitivity = caseSensitivity;
    this.timeZone = timeZone;
    this.areKeysInferred = areKeysInferred;
    this.casts = new Cast[columns.size()];
    this.isTypeInferred = new boolean[columns.size()];
    for (int index = 0; index < casts.length; index++) {
      StructField column = columns.fields()[index];
      casts[index] = createCast(column.dataType(), timeZone);
      isTypeInferred[index] = !isDeclared && !FieldMetadata.isHinted(column);
    }
  }

  public StructType getSchema() {
    return schema;
  }

  public List<String> getNames() {
    return List.of(schema.fieldNames());
  }

  /** The declared {@code columns} that are a key in the path of at least one of {@code files}. */
  PartitionColumns selectColumnsInPaths(StructType columns, List<FileInfo> files) {
    Set<String> keys =
        files.stream()
            .map(file -> Keys.getParent(file.key()))
            .distinct()
            .flatMap(directory ->
                PartitionPaths.parseSegments(base, directory, caseSensitivity).stream())
            .map(segment -> caseSensitivity.toKey(segment.column()))
            .collect(Collectors.toSet());
    StructType selected =
        StructTypes.filterFields(
            columns, field -> keys.contains(caseSensitivity.toKey(field.name())));
    return new PartitionColumns(selected, base, caseSensitivity, timeZone, true, false);
  }

  /**
   * The values for a file, with null for a key that its path lacks. The row must not be changed.
   */
  public synchronized InternalRow getValues(String key) {
    String directory = casts.length == 0 ? "" : Keys.getParent(key);
    if (cachedValues == null || !cachedValues.directory().equals(directory)) {
      cachedValues = new DirectoryValues(directory, parseValues(key));
    }
    return cachedValues.values();
  }

  /** A cast that returns null for text that is not of {@code type}. */
  static Cast createCast(DataType type, String timeZone) {
    BoundReference text = new BoundReference(0, DataTypes.StringType, false);
    return new Cast(text, type, scala.Option.apply(timeZone), EvalMode.TRY());
  }

  static @Nullable Object castValue(Cast cast, String text) {
    return cast.eval(new GenericInternalRow(new Object[] {UTF8String.fromString(text)}));
  }

  private InternalRow parseValues(String fileKey) {
    Map<String, String> pathValues = new HashMap<>();
    for (PartitionPaths.Segment segment :
        PartitionPaths.parseSegments(base, fileKey, caseSensitivity)) {
      checkRepeatedKey(segment, pathValues.get(caseSensitivity.toKey(segment.key())), fileKey);
      pathValues.put(caseSensitivity.toKey(segment.column()), segment.value());
    }
    Object[] values = new Object[casts.length];
    for (int index = 0; index < values.length; index++) {
      StructField column = schema.fields()[index];
      String text = pathValues.getOrDefault(caseSensitivity.toKey(column.name()), "");
      if (!text.isEmpty()) {
        values[index] = castValue(casts[index], text);
        if (values[index] == null
            || (isTypeInferred[index] && !PartitionInferrer.isLossless(column.dataType(), text))) {
          throw createTypeMismatchError(column, text, fileKey);
        }
      }
    }
    return new GenericInternalRow(values);
  }

  /** Throws if one inferred column would have to hold two different values of its key. */
  private void checkRepeatedKey(
      PartitionPaths.Segment segment, @Nullable String outerValue, String fileKey) {
    if (areKeysInferred
        && outerValue != null
        && !outerValue.equals(segment.value())
        && caseSensitivity.findField(schema, segment.key()).isPresent()
        && caseSensitivity.findField(schema, segment.column()).isEmpty()) {
      throw new CloudFilesException(
          ErrorCode.CF_PARTITON_INFERENCE_ERROR,
          ("The path %s repeats the partition key %s, which has only one column. Set %s to '%s,%s':"
                  + " %2$s then holds the outermost value.")
              .formatted(
                  base.withKey(fileKey),
                  segment.key(),
                  SchemaOptions.PARTITION_COLUMNS,
                  String.join(",", getNames()),
                  segment.column()));
    }
  }

  private CloudFilesException createTypeMismatchError(
      StructField column, String text, String fileKey) {
    return new CloudFilesException(
        ErrorCode.CF_PARTITON_INFERENCE_ERROR,
        ("Cannot store '%s' exactly as %s in the partition column %s of %s. Make the column a STRING"
                + " in %s or the declared schema, or omit it from %s.")
            .formatted(
                text,
                column.dataType().sql(),
                column.name(),
                base.withKey(fileKey),
                SchemaOptions.SCHEMA_HINTS,
                SchemaOptions.PARTITION_COLUMNS));
  }
}
