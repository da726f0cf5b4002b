package dev.longshore.format.shim;

import org.apache.spark.sql.types.DataType;

/**
 * The binary encoding of a {@code VARIANT}. Unlike {@link VariantWriter}, it loads on Spark 3.5.
 */
public record VariantBytes(byte[] value, byte[] metadata) {
  public static boolean isVariant(DataType type) {
    return type.typeName().equals("variant");
  }
}
