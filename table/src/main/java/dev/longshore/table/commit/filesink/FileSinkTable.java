package dev.longshore.table.commit.filesink;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.store.Location;
import dev.longshore.format.schema.TypePromotion;
import dev.longshore.format.typed.SeekableFileStream;
import dev.longshore.table.commit.MetadataFiles;
import dev.longshore.table.commit.OptimisticTable;
import dev.longshore.table.commit.PartitionColumns;
import dev.longshore.table.commit.PreparedWrite;
import dev.longshore.table.commit.TableErrors;
import dev.longshore.table.commit.TableFile;
import dev.longshore.table.commit.TableFormat;
import dev.longshore.table.commit.TableSchemaMerger;
import dev.longshore.table.commit.TableSnapshot;
import dev.longshore.table.write.FileConvention;
import dev.longshore.table.write.PartitionField;
import dev.longshore.table.write.WriteField;
import dev.longshore.table.write.WriteSpec;
import java.io.DataInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * A Parquet directory of Spark's file sink. It stores no schema, so the newest data file stands for
 * it, and each new file has all of that file's columns.
 */
public final class FileSinkTable extends OptimisticTable {
  private static final String SCHEMA_KEY = "org.apache.spark.sql.parquet.row.metadata";

  /** The length of the footer, and the magic number. */
  private static final int TRAILER_SIZE = 8;

  /**
   * The columns of the table. The schema is empty if the newest data file is unknown or missing.
   */
  private record Layout(StructType schema, List<String> partitionColumns) {
    static final Layout NONE = new Layout(new StructType(), List.of());
  }

  private record SinkWrite(Layout layout, WriteSpec spec) implements PreparedWrite {
    @Override
    public WriteSpec getWriteSpec() {
      return spec;
    }
  }

  private final Location root;
  private final MetadataFiles files;
  private final SinkLog log;
  private Layout cachedLayout = Layout.NONE;
  private long cachedBatchId = -1;

  public FileSinkTable(Location root, MetadataFiles files) {
    this.root = root.toDirectory();
    this.files = files;
    log = new SinkLog(root.resolve(TableFormat.PARQUET.getMetadataDirectory()), files);
  }

  private long readLastBatchId() throws IOException {
    long batchId = log.readLastBatchId();
    if (batchId < cachedBatchId) {
      throw TableErrors.createReplacedTableError(root);
    }
    return batchId;
  }

  private Layout readLayout() throws IOException {
    long batchId = readLastBatchId();
    if (batchId != cachedBatchId) {
      List<String> entries = log.readEntries(batchId);
      if (!entries.isEmpty()) {
        cachedLayout =
            readFileLayout(SinkEntries.parseEntry(root, entries.get(entries.size() - 1)));
      }
      cachedBatchId = batchId;
    }
    return cachedLayout;
  }

  private Layout readFileLayout(TableFile file) throws IOException {
    List<String> partitionColumns = List.copyOf(file.partitionValues().keySet());
    FileMetaData footer;
    try (SeekableFileStream content = files.openFile(file.location())) {
      long footerEnd = content.getLength() - TRAILER_SIZE;
      content.seek(footerEnd);
      content.seek(footerEnd - Integer.reverseBytes(new DataInputStream(content).readInt()));
      footer = Util.readFileMetaData(content);
    } catch (FileNotFoundException e) {
      // The directory was moved, or a retention job deleted the file. Spark's sink continues too.
      return new Layout(new StructType(), partitionColumns);
    }
    StructType schema =
        Stream.ofNullable(footer.getKey_value_metadata())
            .flatMap(List::stream)
            .filter(entry -> entry.getKey().equals(SCHEMA_KEY))
            .map(entry -> (StructType) DataType.fromJson(entry.getValue()))
            .findFirst()
            .orElseThrow(() -> new IOException(file.location() + " has no Spark schema."));
    for (String column : partitionColumns) {
      schema = schema.add(column, DataTypes.StringType);
    }
    return new Layout(schema.asNullable(), partitionColumns);
  }

  @Override
  public TableFormat getFormat() {
    return TableFormat.PARQUET;
  }

  @Override
  public Location getLocation() {
    return root;
  }

  @Override
  public boolean exists() throws IOException {
    return readLastBatchId() >= 0;
  }

  @Override
  public Optional<StructType> getSchema() throws IOException {
    return Optional.of(readLayout().schema()).filter(schema -> schema.size() > 0);
  }

  @Override
  public List<String> getPartitionColumns() throws IOException {
    return readLayout().partitionColumns();
  }

  @Override
  public OptionalLong findLastBatchId(String queryId) throws IOException {
    long batchId = readLastBatchId();
    return batchId < 0 ? OptionalLong.empty() : OptionalLong.of(batchId);
  }

  @Override
  public boolean hasStreamingCommits() throws IOException {
    return exists();
  }

  @Override
  public PreparedWrite prepareWrite(
      StructType columns, List<String> partitionBy, boolean allowsWidening) throws IOException {
    Layout current = readLayout();
    boolean isNew = current.equals(Layout.NONE);
    if (!isNew) {
      PartitionColumns.checkUnchanged(root, current.partitionColumns(), partitionBy);
    }
    StructType schema =
        new TableSchemaMerger(
                root,
                getFormat(),
                (from, to) -> allowsWidening && TypePromotion.canPromote(from, to))
            .mergeSchemas(current.schema(), columns);
    List<WriteField> fields = WriteField.listFields(schema);
    List<PartitionField> partitioning =
        PartitionColumns.createHiveFields(
            root, fields, isNew ? partitionBy : current.partitionColumns());
    return new SinkWrite(
        new Layout(
            schema, partitioning.stream().map(field -> field.getSourcePath().get(0)).toList()),
        WriteSpec.of(root, columns, fields, partitioning, FileConvention.PARQUET));
  }

  @Override
  protected boolean tryCommit(PreparedWrite write, Batch batch) throws IOException {
    if (!batch.rewrites().isEmpty()) {
      checkRewritable();
    }
    if (!log.tryAppend(
        batch.batchId(), batch.added().stream().map(SinkEntries::formatEntry).toList())) {
      return false;
    }
    if (!batch.added().isEmpty()) {
      cachedLayout = ((SinkWrite) write).layout();
      cachedBatchId = batch.batchId();
    }
    return true;
  }

  @Override
  public void checkRewritable() {
    throw new CloudFilesException(
        ErrorCode.CF_TABLE_NOT_REWRITABLE,
        "Cannot replace rows of %s, because a Parquet sink cannot remove a file. Use a Delta or Iceberg table, or --on-change append or ignore."
            .formatted(root));
  }

  @Override
  public Optional<TableSnapshot> readSnapshot() throws IOException {
    Layout layout = readLayout();
    if (cachedBatchId < 0) {
      return Optional.empty();
    }
    List<TableFile> liveFiles = new ArrayList<>();
    for (String entry : log.readEntries(cachedBatchId)) {
      liveFiles.add(SinkEntries.parseEntry(root, entry));
    }
    return Optional.of(
        new SinkSnapshot(cachedBatchId, WriteField.listFields(layout.schema()), liveFiles));
  }

  @Override
  public void close() {}
}
