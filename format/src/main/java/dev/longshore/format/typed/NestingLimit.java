package dev.longshore.format.typed;

import java.io.IOException;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Rejects a schema that is too deep for Spark, before any code recurses through it. */
final class NestingLimit {
  private static final int MAX_DEPTH = 200;

  private NestingLimit() {}

  /** Opens the file and returns its schema, which the caller checks if it is a new instance. */
  static StructType openFile(TypedReader reader, SeekableFileStream file) throws IOException {
    try {
      return reader.openFile(file);
    } catch (StackOverflowError e) { // The libraries parse schemas recursively.
      throw createDepthError("its schema");
    }
  }

  static void checkSchema(StructType schema) {
    for (StructField field : schema.fields()) {
      if (exceedsDepth(field.dataType(), MAX_DEPTH - 1)) {
        throw createDepthError("the column " + field.name());
      }
    }
  }

  private static boolean exceedsDepth(DataType type, int maxDepth) {
    if (type instanceof StructType struct) {
      return maxDepth == 0
          || Stream.of(struct.fields())
              .anyMatch(field -> exceedsDepth(field.dataType(), maxDepth - 1));
    } else if (type instanceof MapType map) {
      return maxDepth == 0
          || exceedsDepth(map.keyType(), maxDepth - 1)
          || exceedsDepth(map.valueType(), maxDepth - 1);
    }
    return type instanceof ArrayType array
        && (maxDepth == 0 || exceedsDepth(array.elementType(), maxDepth - 1));
  }

  private static UnsupportedContentException createDepthError(String subject) {
    return new UnsupportedContentException(
        "%s is nested more than %d levels deep".formatted(subject, MAX_DEPTH), null);
  }
}
