package dev.longshore.table.commit.delta;

import dev.longshore.core.store.Location;
import dev.longshore.table.commit.TableErrors;
import io.delta.kernel.Operation;
import io.delta.kernel.Snapshot;
import io.delta.kernel.TableManager;
import io.delta.kernel.TransactionCommitResult;
import io.delta.kernel.commit.CommitFailedException;
import io.delta.kernel.commit.Committer;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.CheckpointAlreadyExistsException;
import io.delta.kernel.exceptions.MaxCommitRetryLimitReachedException;
import io.delta.kernel.exceptions.TableNotFoundException;
import io.delta.kernel.exceptions.UnsupportedProtocolVersionException;
import io.delta.kernel.exceptions.UnsupportedTableFeatureException;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.ScanImpl;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.internal.TransactionImpl;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.actions.Format;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.actions.Protocol;
import io.delta.kernel.internal.actions.SetTransaction;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.commit.DefaultFileSystemManagedTableOnlyCommitter;
import io.delta.kernel.internal.data.GenericRow;
import io.delta.kernel.internal.deletionvectors.DeletionVectorUtils;
import io.delta.kernel.internal.fs.Path;
import io.delta.kernel.internal.replay.ActionsIterator;
import io.delta.kernel.internal.replay.LogReplay;
import io.delta.kernel.internal.tablefeatures.TableFeatures;
import io.delta.kernel.internal.types.DataTypeJsonSerDe;
import io.delta.kernel.internal.util.Tuple2;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.StringType;
import io.delta.kernel.utils.CloseableIterable;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One version of a Delta table, or the state before its first. This class alone uses Kernel's
 * internal packages: the public API can neither change a schema without column mapping nor remove a
 * file.
 */
final class DeltaVersion {
  private static final String ENGINE_INFO = "Longshore";
  private static final Protocol DEFAULT_PROTOCOL = new Protocol(1, 2);

  private final Engine engine;
  private final Location root;
  private final @Nullable SnapshotImpl snapshot;
  private final DeltaMetadata metadata;
  private final Map<String, OptionalLong> lastBatchIds = new HashMap<>();

  private DeltaVersion(
      Engine engine, Location root, @Nullable SnapshotImpl snapshot, DeltaMetadata metadata) {
    this.engine = engine;
    this.root = root;
    this.snapshot = snapshot;
    this.metadata = metadata;
  }

  static DeltaVersion loadLatest(Engine engine, Location root) {
    SnapshotImpl snapshot;
    try {
      snapshot = (SnapshotImpl) TableManager.loadSnapshot(root.toString()).build(engine);
    } catch (TableNotFoundException e) {
      return new DeltaVersion(engine, root, null, DeltaMetadata.NONE);
    } catch (UnsupportedTableFeatureException | UnsupportedProtocolVersionException e) {
      throw createFeatureError(root, e);
    } catch (IllegalArgumentException e) {
      if (String.valueOf(e.getMessage()).contains("catalogManaged")) {
        throw TableErrors.createUnsupportedFeatureError(root, "commits that a catalog manages");
      }
      throw e;
    }
    Metadata stored = snapshot.getMetadata();
    return new DeltaVersion(
        engine,
        root,
        snapshot,
        DeltaMetadata.parse(
            stored.getSchemaString(),
            snapshot.getPartitionColumnNames(),
            stored.getConfiguration()));
  }

  private static RuntimeException createFeatureError(Location root, RuntimeException cause) {
    return TableErrors.createUnsupportedFeatureError(
        root,
        cause instanceof UnsupportedTableFeatureException unsupported
            ? "the features " + unsupported.getUnsupportedFeatures()
            : "a newer protocol version");
  }

  /** Returns -1 if the table does not exist. */
  long getNumber() {
    return snapshot == null ? -1 : snapshot.getVersion();
  }

  /** Returns an empty string if the table does not exist. */
  String getTableId() {
    return snapshot == null ? "" : snapshot.getMetadata().getId();
  }

  DeltaMetadata getMetadata() {
    return metadata;
  }

  /** Returns the version of the checkpoint that this version was read from, or 0. */
  long getCheckpointNumber() {
    return snapshot == null ? 0 : snapshot.getLogSegment().getCheckpointVersionOpt().orElse(0L);
  }

  /** Returns the status that this version's commit file had when it was read or written. */
  FileStatus getCommitFile() {
    return getSnapshot().getLogSegment().getDeltaFileAtEndVersion();
  }

  Set<String> getWriterFeatures() {
    return snapshot == null ? Set.of() : snapshot.getProtocol().getWriterFeatures();
  }

  void checkKernelCanWrite() {
    try {
      if (snapshot != null) {
        TableFeatures.validateKernelCanWriteToTable(
            snapshot.getProtocol(), snapshot.getMetadata(), root.toString());
      }
    } catch (UnsupportedTableFeatureException | UnsupportedProtocolVersionException e) {
      throw createFeatureError(root, e);
    }
  }

  OptionalLong findLastBatchId(String queryId) {
    if (snapshot == null) {
      return OptionalLong.empty();
    }
    return lastBatchIds.computeIfAbsent(
        queryId,
        id ->
            getSnapshot()
                .getLatestTransactionVersion(engine, id)
                .map(OptionalLong::of)
                .orElse(OptionalLong.empty()));
  }

  boolean hasTransactions() throws IOException {
    if (snapshot == null) {
      return false;
    }
    try (ActionsIterator actions =
        new ActionsIterator(
            engine,
            snapshot.getLogSegment().allLogFilesReversed(),
            LogReplay.SET_TRANSACTION_READ_SCHEMA,
            Optional.empty())) {
      while (actions.hasNext()) {
        ColumnVector transactions = actions.next().getColumnarBatch().getColumnVector(0);
        if (!IntStream.range(0, transactions.getSize()).allMatch(transactions::isNullAt)) {
          return true;
        }
      }
    }
    return false;
  }

  List<LiveFile> listFiles() throws IOException {
    List<LiveFile> files = new ArrayList<>();
    ScanImpl scan = (ScanImpl) getSnapshot().getScanBuilder().build();
    try (CloseableIterator<Row> rows = Utils.intoRows(scan.getScanFiles(engine, true))) {
      rows.forEachRemaining(row ->
          files.add(
              new LiveFile(new AddFile(row.getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL)))));
    }
    return files;
  }

  /**
   * Commits the next version, and adds the table features that {@code newMetadata} needs.
   *
   * @return empty if that version exists
   */
  Optional<DeltaVersion> tryCommit(
      DeltaMetadata newMetadata,
      String queryId,
      long batchId,
      List<AddedFile> added,
      List<LiveFile> removed)
      throws IOException {
    Optional<Metadata> metadataAction =
        newMetadata.equals(metadata) ? Optional.empty() : Optional.of(toAction(newMetadata));
    TransactionImpl transaction =
        new TransactionImpl(
            snapshot == null,
            new Path(root.toString()),
            Optional.ofNullable(snapshot),
            ENGINE_INFO,
            removed.isEmpty() ? Operation.STREAMING_UPDATE : Operation.WRITE,
            metadataAction.flatMap(this::findRequiredProtocol),
            metadataAction,
            createCommitter(removed),
            Optional.of(
                new SetTransaction(queryId, batchId, Optional.of(System.currentTimeMillis()))),
            /* newClusteringColumnsOpt= */ Optional.empty(),
            /* maxRetriesOpt= */ Optional.of(0),
            /* logCompactionInterval= */ 0,
            System::currentTimeMillis);
    TransactionCommitResult result;
    try (CloseableIterable<Row> actions =
        CloseableIterable.inMemoryIterable(
            Utils.toCloseableIterator(added.iterator()).map(DeltaVersion::toAction))) {
      result = transaction.commit(engine, actions);
    } catch (MaxCommitRetryLimitReachedException e) {
      if (e.getCause() instanceof CommitFailedException failure && failure.isConflict()) {
        return Optional.empty();
      }
      throw new IOException(
          "Cannot commit to %s: %s"
              .formatted(root, (e.getCause() == null ? e : e.getCause()).getMessage()),
          e);
    }
    // After a removal, the snapshot that Kernel derives has the wrong file count and size.
    DeltaVersion next =
        removed.isEmpty()
            ? new DeltaVersion(
                engine,
                root,
                (SnapshotImpl) result.getPostCommitSnapshot().orElseThrow(),
                newMetadata)
            : loadLatest(engine, root);
    if (next.getNumber() == result.getVersion()) {
      next.lastBatchIds.put(queryId, OptionalLong.of(batchId));
    }
    return Optional.of(next);
  }

  /**
   * Returns a committer that appends the removals itself. Kernel rejects them beside additions if
   * the change data feed is on, although readers then derive the changes from the files.
   */
  private static Committer createCommitter(List<LiveFile> removed) {
    return (commitEngine, actions, commit) ->
        DefaultFileSystemManagedTableOnlyCommitter.INSTANCE.commit(
            commitEngine,
            actions.combine(
                Utils.toCloseableIterator(removed.iterator()).map(LiveFile::toRemoveAction)),
            commit);
  }

  private Optional<Protocol> findRequiredProtocol(Metadata newMetadata) {
    Protocol current = snapshot == null ? DEFAULT_PROTOCOL : snapshot.getProtocol();
    Optional<Protocol> upgraded =
        TableFeatures.autoUpgradeProtocolBasedOnMetadata(newMetadata, List.of(), current)
            .map((Tuple2<Protocol, ?> upgrade) -> upgrade._1);
    return snapshot == null ? upgraded.or(() -> Optional.of(current)) : upgraded;
  }

  private Metadata toAction(DeltaMetadata changed) {
    Optional<Metadata> old = Optional.ofNullable(snapshot).map(SnapshotImpl::getMetadata);
    String schemaJson = changed.schema().json();
    return new Metadata(
        old.map(Metadata::getId).orElseGet(() -> UUID.randomUUID().toString()),
        old.flatMap(Metadata::getName),
        old.flatMap(Metadata::getDescription),
        old.map(Metadata::getFormat).orElseGet(Format::new),
        schemaJson,
        DataTypeJsonSerDe.deserializeStructType(schemaJson),
        VectorUtils.buildArrayValue(changed.partitionColumns(), StringType.STRING),
        old.map(Metadata::getCreatedTime).orElse(Optional.of(System.currentTimeMillis())),
        VectorUtils.stringStringMapValue(changed.properties()));
  }

  private static Row toAction(AddedFile file) {
    var schema = AddFile.FULL_SCHEMA;
    Map<Integer, Object> values = new HashMap<>();
    values.put(schema.indexOf("path"), file.path());
    values.put(
        schema.indexOf("partitionValues"),
        VectorUtils.stringStringMapValue(file.partitionValues()));
    values.put(schema.indexOf("size"), file.size());
    values.put(schema.indexOf("modificationTime"), file.modificationTime());
    values.put(schema.indexOf("dataChange"), true);
    values.put(schema.indexOf("stats"), file.statistics());
    return SingleAction.createAddFileSingleAction(new GenericRow(schema, values));
  }

  /**
   * Writes the version's checksum file, from which the next process reads the schema without
   * reading a checkpoint.
   *
   * @param mayReplayLog whether to write it even if the previous version has none
   */
  void writeChecksum(boolean mayReplayLog) throws IOException {
    Optional<Snapshot.ChecksumWriteMode> mode =
        getSnapshot().getStatistics().getChecksumWriteMode();
    if (mode.isPresent() && (mayReplayLog || mode.get() == Snapshot.ChecksumWriteMode.SIMPLE)) {
      getSnapshot().writeChecksum(engine, mode.get());
    }
  }

  /** Writes a checkpoint and, if this version was loaded as the latest, deletes expired commits. */
  void writeCheckpoint() throws IOException {
    try {
      getSnapshot().writeCheckpoint(engine);
    } catch (CheckpointAlreadyExistsException ignored) {
      // Another writer has written it.
    }
  }

  private SnapshotImpl getSnapshot() {
    if (snapshot == null) {
      throw new IllegalStateException(root + " does not exist");
    }
    return snapshot;
  }

  /** A data file of this version. */
  final class LiveFile {
    private final AddFile action;

    private LiveFile(AddFile action) {
      this.action = action;
    }

    AddedFile getContent() {
      return new AddedFile(
          action.getPath(),
          VectorUtils.toJavaMap(action.getPartitionValues()),
          action.getSize(),
          action.getModificationTime(),
          action.getStatsJson().orElse("{}"));
    }

    /** Returns an empty string if the file has no deletion vector. */
    String getDeletionVectorId() {
      return action.getDeletionVector().map(DeletionVectorDescriptor::getUniqueId).orElse("");
    }

    long[] readDeletedPositions() {
      return action
          .getDeletionVector()
          .map(vector ->
              DeletionVectorUtils.loadNewDvAndBitmap(engine, root.toString(), vector)._2.toArray())
          .orElse(new long[0]);
    }

    private Row toRemoveAction() {
      return SingleAction.createRemoveFileSingleAction(
          action.toRemoveFileRow(true, Optional.empty()));
    }
  }
}
