package dev.longshore.table.audit;

import dev.longshore.table.commit.TableFile;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Reads the path column of one data file as runs of equal values, deleted rows included. */
final class PathScanner {
  /** Receives the rows at positions {@code [start, end)}, whose value is {@code path}. */
  @FunctionalInterface
  interface RunConsumer {
    void acceptRun(@Nullable Binary path, int start, int end);
  }

  private PathScanner() {}

  static void scanFile(
      TableFile file, DataFileReader reader, PathColumn column, RunConsumer consumer)
      throws IOException {
    Optional<MessageType> projection = column.projectSchema(reader.getMetadata().getSchema());
    String partitionValue = file.partitionValues().get(column.getName());
    if (partitionValue != null || projection.isEmpty()) {
      consumer.acceptRun(
          partitionValue == null ? null : Binary.fromString(partitionValue),
          0,
          Math.toIntExact(reader.getRowCount()));
      return;
    }
    ColumnDescriptor descriptor = projection.get().getColumns().get(0);
    List<BlockMetaData> rowGroups = reader.getRowGroups();
    int start = 0;
    for (int index = 0; index < rowGroups.size(); index++) {
      int end = Math.toIntExact(start + rowGroups.get(index).getRowCount());
      if (end > start) {
        Binary constant = findConstant(rowGroups.get(index), descriptor);
        if (constant != null) {
          consumer.acceptRun(constant, start, end);
        } else {
          ColumnReader values =
              reader.readRowGroup(index, projection.get()).getColumnReader(descriptor);
          scanValues(values, start, end, consumer);
        }
      }
      start = end;
    }
  }

  /** Returns the value of every row, if the statistics prove that there is one. */
  private static @Nullable Binary findConstant(BlockMetaData rowGroup, ColumnDescriptor column) {
    ColumnPath path = ColumnPath.get(column.getPath());
    Statistics<?> statistics =
        rowGroup.getColumns().stream()
            .filter(chunk -> chunk.getPath().equals(path))
            .findFirst()
            .orElseThrow()
            .getStatistics();
    // Truncated bounds are never equal, because truncation rounds the maximum up.
    return statistics.hasNonNullValue()
            && statistics.getNumNulls() == 0
            && statistics.genericGetMin().equals(statistics.genericGetMax())
        ? (Binary) statistics.genericGetMin()
        : null;
  }

  private static void scanValues(ColumnReader values, int start, int end, RunConsumer consumer) {
    int definedLevel = values.getDescriptor().getMaxDefinitionLevel();
    Binary runValue = null;
    int runStart = start;
    for (int position = start; position < end; position++) {
      Binary value = values.getCurrentDefinitionLevel() == definedLevel ? values.getBinary() : null;
      if (!isSameValue(value, runValue)) {
        if (position > runStart) {
          consumer.acceptRun(runValue, runStart, position);
        }
        runValue = value == null ? null : value.copy();
        runStart = position;
      }
      values.consume();
    }
    consumer.acceptRun(runValue, runStart, end);
  }

  /** A dictionary returns one object for each entry, so most rows need no byte comparison. */
  @SuppressWarnings("ReferenceEquality")
  private static boolean isSameValue(@Nullable Binary left, @Nullable Binary right) {
    return left == right || (left != null && left.equals(right));
  }
}
