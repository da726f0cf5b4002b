package dev.longshore.table.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.core.store.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** Writes rows through a random mix of the writer's entry points, and checks the files. */
final class RoundTrip {
  private RoundTrip() {}

  static WriteSpec createSpec(Path directory, StructType schema) {
    return WriteSpec.of(
        Location.of(directory),
        schema,
        WriteField.listFields(schema),
        List.of(),
        FileConvention.DELTA);
  }

  static List<DataFile> writeRows(
      WriteSpec spec, long memoryBudget, List<InternalRow> rows, Random random) throws IOException {
    TableWriter writer = new TableWriter(spec, StoredRows.HADOOP, "part", memoryBudget);
    StructType schema = spec.inputSchema();
    int from = 0;
    while (from < rows.size()) {
      int length = 1 + random.nextInt(1 << random.nextInt(14));
      List<InternalRow> batch = rows.subList(from, Math.min(rows.size(), from + length));
      switch (random.nextInt(5)) {
        case 0 -> {
          for (InternalRow row : batch) {
            writer.writeRow(row);
          }
        }
        case 1 -> writer.writeBatch(TestVectors.createSparkVectors(schema, batch), batch.size());
        case 2 -> {
          List<InternalRow> doubled = new ArrayList<>();
          batch.forEach(row -> Collections.addAll(doubled, batch.getFirst(), row));
          int[] oddRows = IntStream.range(0, batch.size()).map(row -> 2 * row + 1).toArray();
          writer.writeBatch(
              TestVectors.createMutableVectors(schema, doubled), oddRows, batch.size());
        }
        default -> writer.writeBatch(TestVectors.createMutableVectors(schema, batch), batch.size());
      }
      from += batch.size();
    }
    return writer.finish();
  }

  /** The files of an unpartitioned table hold {@code rows} in order, with right statistics. */
  static void assertFilesHold(List<DataFile> files, List<InternalRow> rows) throws IOException {
    int rowIndex = 0;
    for (DataFile file : files) {
      List<Object> stored = StoredRows.readRows(List.of(file));
      for (Object row : stored) {
        Object expected = StoredRows.convertValue(rows.get(rowIndex++));
        if (!row.equals(expected)) {
          assertThat(row).as("row %d", rowIndex - 1).isEqualTo(expected);
        }
      }
      assertThat(file.rowCount()).isEqualTo(stored.size());
      assertThat(file.size()).isEqualTo(Files.size(Path.of("/" + file.location().key())));
      StatisticsAssertions.assertFooterBoundsHold(file);
      for (ColumnStatistics column : file.columns()) {
        if (column.physicalPath().size() == 1) {
          int index = Integer.parseInt(column.field().name().substring(1));
          StatisticsAssertions.assertColumnStatistics(
              column, stored.stream().<Object>map(row -> ((List<?>) row).get(index)).toList());
        }
      }
    }
    assertThat(rowIndex).isEqualTo(rows.size());
  }
}
