package dev.longshore.format.shim;

import java.io.Serializable;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.spark.sql.avro.AvroDeserializer;
import org.apache.spark.sql.avro.AvroOptions;
import org.apache.spark.sql.avro.SchemaConverters;
import org.apache.spark.sql.catalyst.NoopFilters;
import org.apache.spark.sql.catalyst.util.RebaseDateTime.RebaseSpec;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** Spark's Avro converters, which gain parameters even in patch releases. */
public record AvroInternals(boolean stableIds, String idPrefix, int recursionDepth)
    implements Serializable {
  private static final String DESERIALIZER_CLASS = "org.apache.spark.sql.avro.AvroDeserializer";

  private static final DynamicMethod NEW_DESERIALIZER =
      DynamicMethod.ofConstructor(
              DESERIALIZER_CLASS,
              Schema.class,
              StructType.class,
              boolean.class,
              RebaseSpec.class,
              NoopFilters.class,
              boolean.class,
              String.class,
              int.class,
              scala.Option.class)
          .withMinArgumentCount(5)
          .onlyIf(AvroInternals::isAvailable);

  /** Returns false on Spark 3.5 without the {@code spark-avro} module. */
  public static boolean isAvailable() {
    return Reflection.findClass(DESERIALIZER_CLASS).isPresent();
  }

  public static AvroInternals of(AvroOptions options) {
    return SparkVersion.CURRENT.isAtLeast(4, 0)
        ? fromSpark4Options(options)
        : new AvroInternals(options.useStableIdForUnionType(), "", -1);
  }

  @Spark4Only
  private static AvroInternals fromSpark4Options(AvroOptions options) {
    return new AvroInternals(
        options.useStableIdForUnionType(),
        options.stableIdPrefixForUnionType(),
        options.recursiveFieldMaxDepth());
  }

  public DataType toSparkType(Schema schema) {
    if (SparkVersion.CURRENT.isAtLeast(4, 0)) {
      return toSpark4Type(schema);
    }
    // Only these two overloads exist in every 3.5 release. The second loads a Hadoop configuration.
    if (!stableIds) {
      return SchemaConverters.toSqlType(schema).dataType();
    }
    Map<String, String> options = Map.of("enableStableIdentifiersForUnionType", "true");
    return SchemaConverters.toSqlType(schema, ScalaCollections.toScalaMap(options)).dataType();
  }

  @Spark4Only
  private DataType toSpark4Type(Schema schema) {
    return SchemaConverters.toSqlType(schema, stableIds, idPrefix, recursionDepth).dataType();
  }

  /** Creates a converter of records to {@code type}, which {@link #toSparkType} returned. */
  public AvroDeserializer createDeserializer(Schema schema, StructType type, RebaseSpec rebase) {
    // Positions distinguish names that differ only in case, but shift where recursion is truncated.
    boolean byPosition = recursionDepth <= 0;
    return NEW_DESERIALIZER.invokeStatic(
        schema,
        type,
        byPosition,
        rebase,
        new NoopFilters(),
        stableIds,
        idPrefix,
        recursionDepth,
        scala.Option.empty());
  }
}
