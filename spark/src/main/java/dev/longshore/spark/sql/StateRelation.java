package dev.longshore.spark.sql;

import dev.longshore.core.Futures;
import dev.longshore.core.ledger.BatchCommit;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.LedgerReader;
import dev.longshore.core.ledger.SnapshotSegment;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.CheckpointSnapshot;
import dev.longshore.core.stream.StreamStatus;
import dev.longshore.format.schema.SourceFileIo;
import dev.longshore.spark.scan.JavaSerialization;
import dev.longshore.spark.source.SourceConfig;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.PrunedScan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A checkpoint's ledgers at the time of each scan, with one task per snapshot segment. */
final class StateRelation extends BaseRelation implements PrunedScan {
  private static final int MAX_PARTITION_ROWS = 65_536;

  private final SourceConfig config;
  private final Location checkpoint;
  private final @Nullable String flowName;

  StateRelation(SourceConfig config, Location checkpoint, @Nullable String flowName) {
    this.flowName = flowName;
    this.config = config;
    this.checkpoint = checkpoint;
  }

  private interface StatePartition extends Serializable {
    Iterator<InternalRow> readRows(SourceFileIo fileIo) throws IOException;
  }

  /** A segment's entries, except those in {@code (excludedStart, excludedEnd]}. */
  private record SegmentPartition(
      RowMapper mapper, SnapshotSegment segment, long excludedStart, long excludedEnd)
      implements StatePartition {
    @Override
    public Iterator<InternalRow> readRows(SourceFileIo fileIo) throws IOException {
      FileStore store = fileIo.getStoreFactory().openStore(segment.getLocation());
      return segment.readEntries(store).stream()
          .filter(entry ->
              entry.sequenceNumber() <= excludedStart || entry.sequenceNumber() > excludedEnd)
          .map(mapper.createFunction())
          .iterator();
    }
  }

  private record RowPartition(List<InternalRow> rows) implements StatePartition {
    @Override
    public Iterator<InternalRow> readRows(SourceFileIo fileIo) {
      return rows.iterator();
    }
  }

  private record RowMapper(StateColumn.LedgerInfo ledger, List<String> columnNames)
      implements Serializable {
    Function<FileEntry, InternalRow> createFunction() {
      List<StateColumn> columns = columnNames.stream().map(StateColumn::ofName).toList();
      return entry -> {
        @Nullable Object[] values = new Object[columns.size()];
        Arrays.setAll(values, i -> columns.get(i).extractor().apply(ledger, entry));
        return new GenericInternalRow(values);
      };
    }
  }

  boolean hasLedger() throws IOException {
    FileStore store = config.getStoreFactory().openStore(checkpoint);
    for (Location directory : LedgerReader.listSourceDirectories(store, checkpoint)) {
      if (!store.listChildren(directory.resolve("ledger/").key()).files().isEmpty()) {
        return true;
      }
    }
    return false;
  }

  @Override
  public SQLContext sqlContext() {
    return config.spark().sqlContext();
  }

  @Override
  public StructType schema() {
    return DataTypes.createStructType(StateColumn.ALL.stream().map(StateColumn::field).toList());
  }

  @Override
  public boolean needConversion() {
    return false;
  }

  @Override
  @SuppressWarnings("unchecked") // Without conversion, Spark casts the rows to InternalRow.
  public RDD<Row> buildScan(String[] required) {
    List<StatePartition> partitions =
        Futures.callUnchecked(() -> planPartitions(List.of(required)));
    SourceFileIo fileIo = config.createFileIo(checkpoint);
    RDD<InternalRow> rows =
        JavaSparkContext.fromSparkContext(config.spark().sparkContext())
            .parallelize(
                partitions.stream().map(JavaSerialization::serializeValue).toList(),
                Math.max(1, partitions.size()))
            .flatMap(partition ->
                JavaSerialization.<StatePartition>deserializeValue(partition).readRows(fileIo))
            .rdd();
    return (RDD<Row>) (Object) rows;
  }

  private List<StatePartition> planPartitions(List<String> columnNames) throws IOException {
    FileStore store = config.getStoreFactory().openStore(checkpoint);
    List<StatePartition> partitions = new ArrayList<>();
    for (Location directory : LedgerReader.listSourceDirectories(store, checkpoint)) {
      CheckpointSnapshot snapshot = CheckpointSnapshot.read(store, directory).orElse(null);
      if (snapshot == null) {
        continue;
      }
      LedgerReader ledger = snapshot.ledger();
      String loadPath =
          StreamStatus.read(store, directory)
              .map(StreamStatus::loadPath)
              .orElse(ledger.getFileSystemUri() + "/");
      String sourceId = Keys.getName(directory.key()).replace("/", "");
      RowMapper mapper =
          new RowMapper(
              new StateColumn.LedgerInfo(sourceId, Location.parse(loadPath), flowName),
              columnNames);
      long recordedEnd = ledger.getState().committedSequenceNumber();
      for (SnapshotSegment segment : ledger.getSegments()) {
        partitions.add(
            new SegmentPartition(mapper, segment, recordedEnd, snapshot.committedSequenceNumber()));
      }
      for (List<InternalRow> rows :
          Futures.partitionList(readUnrecordedCommit(snapshot, mapper), MAX_PARTITION_ROWS)) {
        partitions.add(new RowPartition(List.copyOf(rows)));
      }
    }
    return partitions;
  }

  /** Returns the rows of a batch that Spark has committed and the ledger has not recorded yet. */
  private static List<InternalRow> readUnrecordedCommit(
      CheckpointSnapshot snapshot, RowMapper mapper) throws IOException {
    List<InternalRow> rows = new ArrayList<>();
    BatchCommit commit = snapshot.evaluateUnrecordedCommit().orElse(null);
    if (commit != null) {
      Function<FileEntry, InternalRow> toRow = mapper.createFunction().compose(commit.toOverlay());
      snapshot
          .ledger()
          .forEach(commit.start(), commit.end(), entry -> rows.add(toRow.apply(entry)));
    }
    return rows;
  }

  @Override
  public String toString() {
    return StateFunction.NAME + "(" + checkpoint + ")";
  }
}
