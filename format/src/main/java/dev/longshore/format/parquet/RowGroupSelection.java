package dev.longshore.format.parquet;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.compat.RowGroupFilter;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.internal.filter2.columnindex.ColumnIndexFilter;
import org.apache.parquet.internal.filter2.columnindex.RowRanges;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * The row groups of a split, and the pages within them, that may match a predicate. The library
 * filters by itself only with a predicate that is given before the file's schema is known.
 */
final class RowGroupSelection {
  /** {@code rows} is null if the whole row group is read. */
  private record SelectedGroup(int index, @Nullable RowRanges rows) {}

  private final ParquetFileReader file;
  private final Deque<SelectedGroup> groups = new ArrayDeque<>();
  private long rowCount;

  RowGroupSelection(
      ParquetFileReader file, MessageType columns, @Nullable FilterPredicate predicate) {
    this.file = file;
    file.setRequestedSchema(columns);
    if (predicate == null) {
      rowCount = file.getRecordCount();
      for (int index = 0; index < file.getRowGroups().size(); index++) {
        if (file.getRowGroups().get(index).getRowCount() > 0) {
          groups.add(new SelectedGroup(index, null));
        }
      }
    } else {
      selectMatchingRows(columns, FilterCompat.get(predicate));
    }
  }

  private void selectMatchingRows(MessageType columns, FilterCompat.Filter filter) {
    List<BlockMetaData> all = file.getRowGroups();
    Set<BlockMetaData> matching = Collections.newSetFromMap(new IdentityHashMap<>());
    matching.addAll(
        RowGroupFilter.filterRowGroups(
            List.of(RowGroupFilter.FilterLevel.values()),
            filter,
            all.stream().filter(group -> group.getRowCount() > 0).toList(),
            file));
    Set<ColumnPath> paths =
        columns.getPaths().stream().map(ColumnPath::get).collect(Collectors.toSet());
    for (int index = 0; index < all.size(); index++) {
      if (matching.contains(all.get(index))) {
        RowRanges rows =
            ColumnIndexFilter.calculateRowRanges(
                filter, file.getColumnIndexStore(index), paths, all.get(index).getRowCount());
        if (rows.rowCount() > 0) {
          groups.add(new SelectedGroup(index, rows));
          rowCount += rows.rowCount();
        }
      }
    }
  }

  long getRowCount() {
    return rowCount;
  }

  PageReadStore readNextGroup() throws IOException {
    SelectedGroup group = groups.remove();
    return group.rows() == null
        ? file.readRowGroup(group.index())
        : file.readFilteredRowGroup(group.index(), group.rows());
  }
}
