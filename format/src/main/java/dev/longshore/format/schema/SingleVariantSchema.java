package dev.longshore.format.schema;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.format.shim.SparkVersion;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** The schema of {@code singleVariantColumn}. It references no class that Spark 3.5 lacks. */
public final class SingleVariantSchema {
  private SingleVariantSchema() {}

  /** Rejects the option, for formats whose records have no text to parse as a variant. */
  public static void checkOptionUnset(Options options) {
    if (options.isSet(SchemaOptions.SINGLE_VARIANT_COLUMN)) {
      throw new CloudFilesException(
          ErrorCode.CF_INVALID_OPTION_VALUE,
          "%s works with json, csv and xml only. Remove the option."
              .formatted(SchemaOptions.SINGLE_VARIANT_COLUMN));
    }
  }

  static Optional<StructType> findSchema(Options options) {
    Optional<String> name = options.find(SchemaOptions.SINGLE_VARIANT_COLUMN);
    if (name.isPresent()) {
      SparkVersion.CURRENT.requireSpark4(SchemaOptions.SINGLE_VARIANT_COLUMN.getKey());
    }
    return name.map(column -> StructTypes.EMPTY.add(column, DataType.fromDDL("VARIANT")));
  }
}
