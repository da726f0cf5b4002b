package dev.longshore.spark.scan;

import dev.longshore.format.DecoderFactory;
import dev.longshore.format.schema.PartitionColumns;
import dev.longshore.format.schema.SourceFileIo;
import dev.longshore.format.shim.ScalaCollections.SerializableFunction;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.sources.Filter;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a task needs besides its splits.
 *
 * @param filters the query's filters on top-level columns, with the values of subqueries
 * @param plannedAt the scan's planning time, which names a directory under {@code badRecordsPath}
 * @param reporter null in a batch read
 */
record ScanTaskReaderFactory(
    SourceFileIo fileIo,
    DecoderFactory decoders,
    List<Filter> filters,
    OutputProjection projection,
    PartitionColumns partitions,
    boolean isColumnar,
    boolean evolves,
    Instant plannedAt,
    @Nullable TaskReporter reporter)
    implements SerializableFunction<PartitionedFile, scala.collection.Iterator<InternalRow>> {

  @Override
  @SuppressWarnings("unchecked") // Spark types an iterator of columnar batches as one of rows.
  public scala.collection.Iterator<InternalRow> apply(PartitionedFile file) {
    TaskAssignment assignment =
        (TaskAssignment)
            file.otherConstantMetadataColumnValues().apply(ScanTaskFileIndex.ASSIGNMENT_KEY);
    ScanTaskIterator items = new ScanTaskIterator(this, getFilteredDecoders(file), assignment);
    TaskContext.get().addTaskFailureListener(items).addTaskCompletionListener(items);
    return (scala.collection.Iterator<InternalRow>) (Object) items;
  }

  private DecoderFactory getFilteredDecoders(PartitionedFile file) {
    Filter[] indexFilters =
        (Filter[]) file.otherConstantMetadataColumnValues().apply(ScanTaskFileIndex.FILTERS_KEY);
    return decoders.withFilters(
        Stream.concat(filters.stream(), Stream.of(indexFilters)).distinct().toList(),
        reporter != null);
  }
}
