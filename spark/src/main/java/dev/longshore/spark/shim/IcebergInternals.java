package dev.longshore.spark.shim;

import dev.longshore.format.shim.DynamicMethod;
import dev.longshore.format.shim.Reflection;
import java.util.Map;
import java.util.OptionalLong;

/** Reads the streaming commits of an Iceberg table. Iceberg is optional, hence the reflection. */
final class IcebergInternals {
  private static final String PACKAGE = "org.apache.iceberg.";
  private static final String SINK = "spark.source.SparkTable";

  private static final DynamicMethod GET_TABLE = declareMethod(SINK, "table");
  private static final DynamicMethod REFRESH_TABLE = declareMethod("Table", "refresh");
  private static final DynamicMethod LIST_ANCESTORS =
      declareMethod("util.SnapshotUtil", "currentAncestors", Object.class);
  private static final DynamicMethod GET_SUMMARY = declareMethod("Snapshot", "summary");

  private IcebergInternals() {}

  private static DynamicMethod declareMethod(String className, String name, Class<?>... types) {
    return DynamicMethod.ofMethod(PACKAGE + className, name, types)
        .onlyIf(() -> Reflection.findClass(PACKAGE + SINK).isPresent());
  }

  static boolean isIcebergSink(Object sink) {
    return sink.getClass().getName().equals(PACKAGE + SINK);
  }

  /** Searches the snapshots that Iceberg's own streaming commit searches. */
  static OptionalLong findLastBatchId(Object sink, String queryId) {
    Object table = GET_TABLE.invoke(sink);
    REFRESH_TABLE.invoke(table);
    for (Object snapshot : LIST_ANCESTORS.<Iterable<?>>invokeStatic(table)) {
      Map<String, String> summary = GET_SUMMARY.invoke(snapshot);
      if (summary != null && queryId.equals(summary.get("spark.sql.streaming.queryId"))) {
        return OptionalLong.of(Long.parseLong(summary.get("spark.sql.streaming.epochId")));
      }
    }
    return OptionalLong.empty();
  }
}
