package dev.longshore.table.commit.iceberg;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.table.commit.MetadataFiles;
import dev.longshore.table.commit.TableFile;
import dev.longshore.table.commit.TableSnapshot;
import dev.longshore.table.write.WriteField;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.ExecutorService;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The live files of one version of an Iceberg table. */
final class IcebergSnapshot implements TableSnapshot {
  private final PinnedOperations operations;
  private final TableMetadata metadata;
  private final ExecutorService executor;
  private final Map<TableFile, FileScanTask> tasks = new LinkedHashMap<>();

  IcebergSnapshot(PinnedOperations operations, MetadataFiles files, ExecutorService executor)
      throws IOException {
    this.operations = operations;
    this.executor = executor;
    metadata = operations.current();
    // Only string bounds are used, and a wide table's others would take most of the memory.
    List<String> stringColumns =
        metadata.schema().columns().stream()
            .filter(column -> column.type().equals(Types.StringType.get()))
            .map(Types.NestedField::name)
            .toList();
    try (CloseableIterable<FileScanTask> plan =
        new BaseTable(operations, metadata.location())
            .newScan()
            .includeColumnStats(stringColumns)
            .planWith(executor)
            .planFiles()) {
      for (FileScanTask task : plan) {
        tasks.put(toTableFile(task, files), task);
      }
    }
  }

  private static TableFile toTableFile(FileScanTask task, MetadataFiles files) {
    DataFile file = task.file();
    Map<String, @Nullable String> partitionValues = new HashMap<>();
    List<PartitionField> fields = task.spec().fields();
    for (int i = 0; i < fields.size(); i++) {
      Types.NestedField source = task.schema().asStruct().field(fields.get(i).sourceId());
      if (fields.get(i).transform().isIdentity() && source != null) {
        partitionValues.put(
            source.name(), Objects.toString(file.partition().get(i, Object.class), null));
      }
    }
    return new TableFile(
        files.parsePath(file.location()),
        file.fileSizeInBytes(),
        file.recordCount(),
        partitionValues,
        task.deletes().stream()
            .map(deletes -> deletes.location() + "@" + deletes.contentOffset())
            .sorted()
            .collect(Collectors.joining(",")));
  }

  DataFile getDataFile(TableFile file) {
    return getTask(file).file();
  }

  private FileScanTask getTask(TableFile file) {
    return Objects.requireNonNull(tasks.get(file), () -> file.location() + " is not live");
  }

  @Override
  public long getVersion() {
    Snapshot current = metadata.currentSnapshot();
    return current == null ? 0 : current.sequenceNumber();
  }

  @Override
  public List<WriteField> getFields() {
    return IcebergFields.listWriteFields(metadata.schema().asStruct());
  }

  @Override
  public OptionalLong findLastBatchId(String queryId) {
    return BatchIds.findLastBatchId(metadata, queryId);
  }

  @Override
  public List<TableFile> listFiles() {
    return List.copyOf(tasks.keySet());
  }

  private CloudFilesException createUnreadableError(String problem, FileScanTask task) {
    return new CloudFilesException(
        ErrorCode.CF_TABLE_FEATURE_NOT_SUPPORTED,
        "Cannot read the rows of %s, because its data file %s %s. Rewrite it as Parquet with Iceberg's rewrite_data_files procedure."
            .formatted(metadata.location(), task.file().location(), problem));
  }

  @Override
  public boolean mayContain(TableFile file, String column, String value) {
    return new InclusiveMetricsEvaluator(metadata.schema(), Expressions.equal(column, value))
        .eval(getDataFile(file));
  }

  @Override
  public long[] readDeletedPositions(TableFile file) {
    FileScanTask task = getTask(file);
    if (task.file().format() != FileFormat.PARQUET) {
      throw createUnreadableError("is not a Parquet file", task);
    } else if (task.deletes().stream()
        .anyMatch(deletes -> deletes.content() == FileContent.EQUALITY_DELETES)) {
      throw createUnreadableError("has equality deletes", task);
    }
    LongStream.Builder positions = LongStream.builder();
    if (!task.deletes().isEmpty()) {
      new BaseDeleteLoader(deletes -> operations.io().newInputFile(deletes), executor)
          .loadPositionDeletes(task.deletes(), task.file().location())
          .forEach(positions);
    }
    return positions.build().sorted().toArray();
  }
}
