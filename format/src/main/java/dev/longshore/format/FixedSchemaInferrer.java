package dev.longshore.format;

import org.apache.spark.sql.types.StructType;

/** The inferrer of a format whose files all have the same columns. */
public record FixedSchemaInferrer(StructType schema) implements SchemaInferrer {
  @Override
  public StructType sampleFile(FileInput file) {
    return schema;
  }

  @Override
  public StructType mergeSamples(StructType earlier, StructType later) {
    return schema;
  }

  @Override
  public StructType finishSchema(StructType merged) {
    return schema;
  }
}
