package dev.longshore.table.commit.delta;

import dev.longshore.core.store.Location;
import dev.longshore.table.commit.FileUris;
import dev.longshore.table.commit.PartitionColumns;
import dev.longshore.table.commit.PreparedWrite;
import dev.longshore.table.write.DataFile;
import dev.longshore.table.write.FileConvention;
import dev.longshore.table.write.HivePartitionField;
import dev.longshore.table.write.WriteField;
import dev.longshore.table.write.WriteSpec;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** A write that changes a Delta table's metadata from {@code base} to {@code target}. */
record DeltaWrite(
    DeltaMetadata base, DeltaMetadata target, WriteSpec spec, DeltaStatistics statistics)
    implements PreparedWrite {
  /** Unlike the local time of a directory name, this is the same instant for every reader. */
  private static final DateTimeFormatter PARTITION_TIMESTAMP =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  static DeltaWrite of(
      Location root, DeltaMetadata base, DeltaMetadata target, StructType inputSchema) {
    List<WriteField> fields = DeltaFields.listWriteFields(target);
    WriteSpec spec =
        WriteSpec.of(
                root,
                inputSchema,
                fields,
                PartitionColumns.createHiveFields(root, fields, target.partitionColumns()),
                FileConvention.DELTA)
            .withCodec(
                target
                    .properties()
                    .getOrDefault("delta.parquet.compression.codec", WriteSpec.DEFAULT_CODEC));
    return new DeltaWrite(base, target, spec, new DeltaStatistics(target, fields));
  }

  @Override
  public WriteSpec getWriteSpec() {
    return spec;
  }

  AddedFile toAddedFile(DataFile file) {
    Map<String, @Nullable String> partitionValues = new HashMap<>();
    for (int i = 0; i < spec.partitionFields().size(); i++) {
      HivePartitionField field = (HivePartitionField) spec.partitionFields().get(i);
      Object value = file.partitionValues().get(i);
      partitionValues.put(
          field.column().physicalName(), value == null ? null : formatValue(field, value));
    }
    return toAddedFile(file, partitionValues);
  }

  AddedFile toAddedFile(DataFile file, Map<String, @Nullable String> partitionValues) {
    return new AddedFile(
        FileUris.formatRelativeUri(spec.dataDirectory(), file.location()),
        partitionValues,
        file.size(),
        file.modificationTime(),
        statistics.formatStatistics(file));
  }

  private static String formatValue(HivePartitionField field, Object value) {
    return field.column().type() instanceof TimestampType
        ? PARTITION_TIMESTAMP.format(Instant.EPOCH.plus((Long) value, ChronoUnit.MICROS))
        : field.formatValue(value);
  }
}
