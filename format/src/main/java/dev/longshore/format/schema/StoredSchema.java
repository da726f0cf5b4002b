package dev.longshore.format.schema;

import java.io.IOException;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/**
 * A {@link SchemaLog.Entry} with its schemas parsed.
 *
 * @param evolvedFor a digest of the batch that caused this version; empty for the first
 */
record StoredSchema(long version, StructType data, StructType partitions, String evolvedFor) {
  static Optional<StoredSchema> readLatest(SchemaLog log) throws IOException {
    return log.readLatestEntry().map(entry -> parse(log, entry));
  }

  /** Stores this version unless it exists, and returns the one that is in the log. */
  StoredSchema appendTo(SchemaLog log) throws IOException {
    SchemaLog.Entry entry =
        new SchemaLog.Entry(version, 0, data.json(), partitions.json(), evolvedFor);
    SchemaLog.Entry stored = log.appendEntry(entry);
    return stored.equals(entry) ? this : parse(log, stored);
  }

  private static StoredSchema parse(SchemaLog log, SchemaLog.Entry entry) {
    try {
      return new StoredSchema(
          entry.version(),
          (StructType) DataType.fromJson(entry.dataSchemaJson()),
          (StructType) DataType.fromJson(entry.partitionSchemaJson()),
          entry.evolvedFor());
    } catch (Exception e) { // Scala throws checked exceptions without declaring them.
      throw log.createInvalidSchemaError(entry.version(), e);
    }
  }
}
