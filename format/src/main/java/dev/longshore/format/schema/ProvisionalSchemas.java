package dev.longshore.format.schema;

import dev.longshore.core.options.Options;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;

/**
 * A provisional schema is inferred from the first records of each file, and verified while the
 * files are read: the decoder reports a schema change for every record that could make inference
 * from all records give another result.
 */
public final class ProvisionalSchemas {
  /** The marker travels to the decoders among the options. It is not a user's option. */
  private static final String MARKER_KEY = "longshore.internal.provisionalSchema";

  private ProvisionalSchemas() {}

  /** Whether {@code options} are those of a provisional schema. */
  public static boolean isProvisional(Options options) {
    return options.asMap().containsKey(MARKER_KEY);
  }

  static ResolvedSchema markProvisional(ResolvedSchema schema) {
    return new ResolvedSchema(
        schema.data(),
        schema.partitions(),
        schema.rescueColumn(),
        schema.evolution(),
        schema.isDeclared(),
        schema.evolvedFor(),
        schema.options().with(MARKER_KEY, "true"));
  }

  /** Whether a sampled type stays the same under every further value that it can read. */
  static boolean isStable(DataType sampled) {
    if (sampled instanceof StructType struct) {
      return struct.fields().length > 0
          && Stream.of(struct.fields()).allMatch(field -> isStable(field.dataType()));
    } else if (sampled instanceof ArrayType array) {
      return isStable(array.elementType());
    }
    return sampled instanceof ProvisionalType scalar
        ? scalar.isStable()
        : sampled instanceof StringType
            || sampled instanceof DateType
            || sampled instanceof TimestampNTZType;
  }
}
