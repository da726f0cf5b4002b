package dev.longshore.table.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;

/** Checks the statistics of pages, row groups and files against the stored values. */
final class StatisticsAssertions {
  private StatisticsAssertions() {}

  /** Each row group's and page's bounds, where a reader gets any, contain all of its values. */
  static void assertFooterBoundsHold(DataFile file) throws IOException {
    try (ParquetFileReader reader = StoredRows.openFile(file)) {
      MessageType schema = reader.getFileMetaData().getSchema();
      for (BlockMetaData rowGroup : reader.getRowGroups()) {
        ColumnReadStoreImpl store =
            new ColumnReadStoreImpl(
                reader.readNextRowGroup(),
                new GroupRecordConverter(schema).getRootConverter(),
                schema,
                reader.getFileMetaData().getCreatedBy());
        for (ColumnChunkMetaData chunk : rowGroup.getColumns()) {
          ColumnReader values =
              store.getColumnReader(schema.getColumnDescription(chunk.getPath().toArray()));
          assertChunkBoundsHold(
              chunk, values, reader.readOffsetIndex(chunk), reader.readColumnIndex(chunk));
        }
      }
    }
  }

  /** The statistics of a top-level scalar are exactly those of {@code values}. */
  static void assertColumnStatistics(ColumnStatistics column, List<Object> values) {
    List<Object> present = new ArrayList<>(values);
    present.removeIf(Objects::isNull);
    boolean hasNaN = present.contains(Double.NaN) || present.contains(Float.NaN);
    assertThat(column.valueCount()).isEqualTo(values.size());
    assertThat(column.nullCount()).isEqualTo(values.size() - present.size());
    assertThat(column.hasNaN()).isEqualTo(hasNaN);
    List<Object> bounds = Arrays.asList(null, null);
    if (!present.isEmpty() && !hasNaN && !column.field().isVariant()) {
      Object min = Collections.min(present, StatisticsAssertions::compareValues);
      Object max = Collections.max(present, StatisticsAssertions::compareValues);
      if (!isLong(min) && !isLong(max)) {
        bounds = List.of(replaceZero(min, -0.0f), replaceZero(max, 0.0f));
      }
    }
    assertThat(Arrays.asList(convertBound(column.min()), convertBound(column.max())))
        .isEqualTo(bounds);
  }

  private static void assertChunkBoundsHold(
      ColumnChunkMetaData chunk, ColumnReader values, OffsetIndex offsets, ColumnIndex index) {
    PrimitiveType type = chunk.getPrimitiveType();
    List<Statistics<?>> pages = new ArrayList<>();
    long row = -1;
    for (long entry = 0; entry < chunk.getValueCount(); entry++) {
      if (values.getCurrentRepetitionLevel() == 0
          && pages.size() < offsets.getPageCount()
          && ++row == offsets.getFirstRowIndex(pages.size())) {
        pages.add(Statistics.createStats(type));
      }
      recordValue(values, pages.getLast());
      values.consume();
    }
    assertThat(pages).hasSize(offsets.getPageCount());
    for (int page = 0; page < pages.size(); page++) {
      if (chunk.getStatistics().hasNonNullValue()) {
        assertBoundsContain(chunk.getStatistics(), pages.get(page));
      }
      if (index != null) {
        assertThat(index.getNullCounts().get(page)).isEqualTo(pages.get(page).getNumNulls());
        assertThat(index.getNullPages().get(page)).isEqualTo(!pages.get(page).hasNonNullValue());
        if (pages.get(page).hasNonNullValue()) {
          Statistics<?> bounds = Statistics.createStats(type);
          bounds.setMinMaxFromBytes(
              toBytes(index.getMinValues().get(page)), toBytes(index.getMaxValues().get(page)));
          assertBoundsContain(bounds, pages.get(page));
        }
      }
    }
  }

  private static void assertBoundsContain(Statistics<?> bounds, Statistics<?> actual) {
    Statistics<?> merged = bounds.copy();
    merged.mergeStatistics(actual);
    assertThat(merged.getMinBytes()).isEqualTo(bounds.getMinBytes());
    assertThat(merged.getMaxBytes()).isEqualTo(bounds.getMaxBytes());
  }

  private static void recordValue(ColumnReader values, Statistics<?> statistics) {
    if (values.getCurrentDefinitionLevel() < values.getDescriptor().getMaxDefinitionLevel()) {
      statistics.incrementNumNulls();
      return;
    }
    switch (statistics.type().getPrimitiveTypeName()) {
      case BOOLEAN -> statistics.updateStats(values.getBoolean());
      case INT32 -> statistics.updateStats(values.getInteger());
      case INT64 -> statistics.updateStats(values.getLong());
      case FLOAT -> statistics.updateStats(values.getFloat());
      case DOUBLE -> statistics.updateStats(values.getDouble());
      default -> statistics.updateStats(values.getBinary());
    }
  }

  private static byte[] toBytes(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.duplicate().get(bytes);
    return bytes;
  }

  @SuppressWarnings("unchecked")
  private static int compareValues(Object left, Object right) {
    return left instanceof ByteBuffer bytes
        ? Arrays.compareUnsigned(bytes.array(), ((ByteBuffer) right).array())
        : ((Comparable<Object>) left).compareTo(right);
  }

  private static boolean isLong(Object value) {
    return value instanceof ByteBuffer bytes && bytes.remaining() > 4096;
  }

  private static Object replaceZero(Object value, float zero) {
    return switch (value) {
      case Float number when number == 0 -> zero;
      case Double number when number == 0 -> (double) zero;
      default -> value;
    };
  }

  private static Object convertBound(Object bound) {
    return switch (bound) {
      case String text -> ByteBuffer.wrap(text.getBytes(UTF_8));
      case BigDecimal decimal -> decimal.unscaledValue();
      case null, default -> StoredRows.convertValue(bound);
    };
  }
}
