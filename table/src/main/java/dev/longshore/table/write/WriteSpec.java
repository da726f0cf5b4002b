package dev.longshore.table.write;

import dev.longshore.core.store.Location;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import org.apache.spark.sql.types.StructType;

/**
 * Everything that a task needs to write data files of one table.
 *
 * @param inputSchema the columns that the writer is given. At every depth, each table field takes
 *     the input field of its name (in any case, if none matches exactly), or else null. Scalars of
 *     another type are cast by Spark's ANSI rules. An input field that the table lacks is an error.
 * @param fields all columns of the table, partition columns included
 * @param codec {@code snappy}, {@code zstd}, {@code gzip}, {@code lz4}, {@code lz4_raw}, {@code
 *     uncompressed} or {@code none}, in any case
 * @param timeZone the zone for casts to and from timestamps
 */
public record WriteSpec(
    Location dataDirectory,
    StructType inputSchema,
    List<WriteField> fields,
    List<PartitionField> partitionFields,
    FileConvention convention,
    String codec,
    long targetFileSize,
    ZoneId timeZone)
    implements Serializable {
  public static final String DEFAULT_CODEC = "snappy";
  public static final long DEFAULT_TARGET_FILE_SIZE = 512L << 20;

  public WriteSpec {
    fields = List.copyOf(fields);
    partitionFields = List.copyOf(partitionFields);
  }

  /** Returns a spec with the default codec, file size and time zone. */
  public static WriteSpec of(
      Location dataDirectory,
      StructType inputSchema,
      List<WriteField> fields,
      List<PartitionField> partitionFields,
      FileConvention convention) {
    return new WriteSpec(
        dataDirectory,
        inputSchema,
        fields,
        partitionFields,
        convention,
        DEFAULT_CODEC,
        DEFAULT_TARGET_FILE_SIZE,
        ZoneId.systemDefault());
  }

  public WriteSpec withInputSchema(StructType schema) {
    return new WriteSpec(
        dataDirectory,
        schema,
        fields,
        partitionFields,
        convention,
        codec,
        targetFileSize,
        timeZone);
  }

  public WriteSpec withTimeZone(ZoneId zone) {
    return new WriteSpec(
        dataDirectory,
        inputSchema,
        fields,
        partitionFields,
        convention,
        codec,
        targetFileSize,
        zone);
  }

  public WriteSpec withCodec(String name) {
    return new WriteSpec(
        dataDirectory,
        inputSchema,
        fields,
        partitionFields,
        convention,
        name,
        targetFileSize,
        timeZone);
  }

  public WriteSpec withTargetFileSize(long size) {
    return new WriteSpec(
        dataDirectory, inputSchema, fields, partitionFields, convention, codec, size, timeZone);
  }
}
