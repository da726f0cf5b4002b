package dev.longshore.bench;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamReader;
import org.apache.spark.sql.types.StructType;

/** Files that either source can read, with the same schema and format options. */
record BenchmarkSource(
    SparkSession spark, String format, String schema, String path, Map<String, String> options) {
  BenchmarkSource withOption(String key, Object value) {
    Map<String, String> extendedOptions = new HashMap<>(options);
    extendedOptions.put(key, value.toString());
    return new BenchmarkSource(spark, format, schema, path, extendedOptions);
  }

  BenchmarkSource withSchema(String otherSchema) {
    return new BenchmarkSource(spark, format, otherSchema, path, options);
  }

  BenchmarkSource withPath(String otherPath) {
    return new BenchmarkSource(spark, format, schema, otherPath, options);
  }

  /** Enables the rescued data column for every format that has fields. */
  Dataset<Row> loadWithLongshore() {
    DataStreamReader reader =
        spark.readStream().format("cloudFiles").option("cloudFiles.format", format);
    if (!Set.of("text", "binaryFile").contains(format)) {
      reader.option("rescuedDataColumn", "_rescued_data");
    }
    return loadStream(reader);
  }

  Dataset<Row> loadWithSpark() {
    return loadStream(spark.readStream().format(format));
  }

  List<String> getColumnNames() {
    return List.of(StructType.fromDDL(schema).fieldNames());
  }

  private Dataset<Row> loadStream(DataStreamReader reader) {
    return reader.options(options).schema(schema).load(path);
  }
}
