package dev.longshore.table.commit.delta;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Location;
import dev.longshore.table.commit.BackgroundTask;
import dev.longshore.table.commit.CommitConflictException;
import dev.longshore.table.commit.FileRewrite;
import dev.longshore.table.commit.MetadataFiles;
import dev.longshore.table.commit.OptimisticTable;
import dev.longshore.table.commit.PartitionColumns;
import dev.longshore.table.commit.PreparedWrite;
import dev.longshore.table.commit.TableErrors;
import dev.longshore.table.commit.TableFormat;
import dev.longshore.table.commit.TableSnapshot;
import dev.longshore.table.write.DataFile;
import dev.longshore.table.write.WriteField;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A Delta Lake table. While no other writer commits, a commit neither lists nor reads the log. */
public final class DeltaTable extends OptimisticTable {
  private static final Logger LOG = LoggerFactory.getLogger(DeltaTable.class);

  private final Location root;
  private final MetadataFiles files;
  private final Engine engine;
  private final BackgroundTask checkpointer;
  private @Nullable DeltaVersion cachedVersion;
  private long checkpointedNumber;

  /** Whether the cached version's list of commits can be shortened by a newer checkpoint. */
  private boolean hasNewCheckpoint;

  public DeltaTable(Location root, MetadataFiles files) {
    this.root = root.toDirectory();
    this.files = files;
    engine = new KernelFileIo(files).createEngine();
    checkpointer = new BackgroundTask("write a checkpoint of " + root);
  }

  private DeltaVersion readLatestVersion() throws IOException {
    DeltaVersion cached = cachedVersion;
    if (cached != null && isLatest(cached) && (!hasNewCheckpoint || checkpointer.isRunning())) {
      return cached;
    }
    hasNewCheckpoint &= checkpointer.isRunning();
    DeltaVersion latest = DeltaVersion.loadLatest(engine, root);
    if (cached != null && cached.getNumber() >= 0) {
      checkSameHistory(cached, latest);
    }
    cachedVersion = latest;
    return latest;
  }

  private void checkSameHistory(DeltaVersion cached, DeltaVersion latest) throws IOException {
    if (!cached.getTableId().equals(latest.getTableId())
        || latest.getNumber() < cached.getNumber()) {
      throw TableErrors.createReplacedTableError(root);
    }
    // On a local disk and on S3, Spark checks for a commit file and then writes unconditionally.
    Location commitFile = getCommitFile(cached.getNumber());
    if (files
        .statFile(commitFile)
        .filter(file -> file.size() != cached.getCommitFile().getSize())
        .isPresent()) {
      throw TableErrors.createOverwrittenCommitError(commitFile);
    }
  }

  /** The second check matters because log cleanup may have deleted the next commit. */
  private boolean isLatest(DeltaVersion version) throws IOException {
    long number = version.getNumber();
    return number >= 0
        && files.statFile(getCommitFile(number + 1)).isEmpty()
        && files
            .statFile(getCommitFile(number))
            .filter(file -> isSameFile(file, version.getCommitFile()))
            .isPresent();
  }

  /** A store's listing may have a finer modification time than its status request. */
  private static boolean isSameFile(FileInfo file, FileStatus status) {
    return file.size() == status.getSize()
        && file.modificationTime() / 1000 == status.getModificationTime() / 1000;
  }

  private Location getCommitFile(long number) {
    return root.resolve(String.format(Locale.ROOT, "_delta_log/%020d.json", number));
  }

  @Override
  public TableFormat getFormat() {
    return TableFormat.DELTA;
  }

  @Override
  public Location getLocation() {
    return root;
  }

  @Override
  public boolean exists() throws IOException {
    return readLatestVersion().getNumber() >= 0;
  }

  @Override
  public Optional<StructType> getSchema() throws IOException {
    DeltaVersion version = readLatestVersion();
    return version.getNumber() < 0 ? Optional.empty() : Optional.of(version.getMetadata().schema());
  }

  @Override
  public List<String> getPartitionColumns() throws IOException {
    return readLatestVersion().getMetadata().partitionColumns();
  }

  @Override
  public OptionalLong findLastBatchId(String queryId) throws IOException {
    return readLatestVersion().findLastBatchId(queryId);
  }

  @Override
  public boolean hasStreamingCommits() throws IOException {
    return readLatestVersion().hasTransactions();
  }

  @Override
  public PreparedWrite prepareWrite(
      StructType columns, List<String> partitionBy, boolean allowsWidening) throws IOException {
    DeltaVersion version = readLatestVersion();
    DeltaFeatures.checkWritable(root, version);
    DeltaMetadata base = version.getMetadata();
    DeltaMetadata target = DeltaSchemaEvolution.evolveMetadata(root, base, columns, allowsWidening);
    DeltaFeatures.checkNoReservedColumn(root, target);
    if (version.getNumber() >= 0) {
      PartitionColumns.checkUnchanged(root, base.partitionColumns(), partitionBy);
    } else {
      List<String> names =
          PartitionColumns.findFields(root, WriteField.listFields(target.schema()), partitionBy)
              .stream()
              .map(WriteField::name)
              .toList();
      target = new DeltaMetadata(target.schema(), names, target.properties());
    }
    return DeltaWrite.of(root, base, target, columns);
  }

  @Override
  protected boolean tryCommit(PreparedWrite prepared, Batch batch) throws IOException {
    DeltaWrite write = (DeltaWrite) prepared;
    DeltaVersion version = Objects.requireNonNull(cachedVersion);
    DeltaFeatures.checkWritable(root, version);
    DeltaMetadata current = version.getMetadata();
    if (!current.equals(write.base()) && !current.equals(write.target())) {
      throw new CommitConflictException(root, "changed its schema or properties");
    }
    List<AddedFile> added = new ArrayList<>();
    batch.added().forEach(file -> added.add(write.toAddedFile(file)));
    List<DeltaVersion.LiveFile> removed = new ArrayList<>();
    if (!batch.rewrites().isEmpty()) {
      checkNotAppendOnly(current);
      DeltaSnapshot snapshot = new DeltaSnapshot(root, version);
      batch.checkOriginalsAreLive(this, snapshot.listFiles());
      for (FileRewrite rewrite : batch.rewrites()) {
        DeltaVersion.LiveFile original = snapshot.getLiveFile(rewrite.original());
        removed.add(original);
        DataFile copy = rewrite.copy();
        if (copy != null) {
          added.add(write.toAddedFile(copy, original.getContent().partitionValues()));
        }
      }
    }
    Optional<DeltaVersion> next =
        version.tryCommit(write.target(), batch.queryId(), batch.batchId(), added, removed);
    if (next.isPresent()) {
      cachedVersion = next.get();
      maintainLog(next.get(), !removed.isEmpty());
    }
    return next.isPresent();
  }

  private void maintainLog(DeltaVersion version, boolean hasRemovedFiles) {
    int interval = version.getMetadata().getIntProperty("delta.checkpointInterval", 10);
    checkpointedNumber = Math.max(checkpointedNumber, version.getCheckpointNumber());
    boolean startsCheckpoint =
        version.getNumber() - checkpointedNumber >= interval && !checkpointer.isRunning();
    try {
      version.writeChecksum(startsCheckpoint || hasRemovedFiles);
    } catch (IOException | RuntimeException e) {
      LOG.warn("Cannot write the optional checksum file of {}: {}", root, e.toString());
    }
    if (startsCheckpoint) {
      checkpointedNumber = version.getNumber();
      hasNewCheckpoint = true;
      checkpointer.startIfIdle(() -> DeltaVersion.loadLatest(engine, root).writeCheckpoint());
    }
  }

  @Override
  public void checkRewritable() throws IOException {
    checkNotAppendOnly(readLatestVersion().getMetadata());
  }

  private void checkNotAppendOnly(DeltaMetadata metadata) {
    if (metadata.isEnabled("delta.appendOnly")) {
      throw new CloudFilesException(
          ErrorCode.CF_TABLE_NOT_REWRITABLE,
          "Cannot replace rows of %s, because it has delta.appendOnly=true. Unset that property, or use --on-change append or ignore."
              .formatted(root));
    }
  }

  @Override
  public Optional<TableSnapshot> readSnapshot() throws IOException {
    DeltaVersion version = readLatestVersion();
    return version.getNumber() < 0
        ? Optional.empty()
        : Optional.of(new DeltaSnapshot(root, version));
  }

  @Override
  public void close() throws IOException {
    checkpointer.awaitCompletion();
  }
}
