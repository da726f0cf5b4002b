package dev.longshore.table.commit.iceberg;

import dev.longshore.core.Futures;
import dev.longshore.core.store.Location;
import dev.longshore.table.commit.CommitConflictException;
import dev.longshore.table.commit.FileRewrite;
import dev.longshore.table.commit.MetadataFiles;
import dev.longshore.table.commit.OptimisticTable;
import dev.longshore.table.commit.PartitionColumns;
import dev.longshore.table.commit.PreparedWrite;
import dev.longshore.table.commit.Table;
import dev.longshore.table.commit.TableErrors;
import dev.longshore.table.commit.TableFormat;
import dev.longshore.table.commit.TableSchemaMerger;
import dev.longshore.table.commit.TableSnapshot;
import dev.longshore.table.write.DataFile;
import dev.longshore.table.write.WriteField;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.Transactions;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.types.TypeUtil;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** An Iceberg table, by path or in a catalog. */
public final class IcebergTable extends OptimisticTable {
  private static final int THREAD_COUNT = 4;

  /** Iceberg's own pool stops at JVM shutdown, while a batch may still be committing. */
  private static final ExecutorService EXECUTOR = Futures.createThreadPool("iceberg", THREAD_COUNT);

  private final TableLocator locator;
  private final MetadataFiles files;
  private final SnapshotExpiry expiry;
  private @Nullable PinnedOperations version;

  private IcebergTable(TableLocator locator, MetadataFiles files) {
    this.locator = locator;
    this.files = files;
    expiry = new SnapshotExpiry(locator, files, EXECUTOR);
  }

  public static Table openByPath(Location directory, MetadataFiles files) {
    return new IcebergTable(new PathLocator(directory.toDirectory(), files), files);
  }

  public static Table openInCatalog(
      String name, Map<String, String> catalogProperties, MetadataFiles files) {
    return new IcebergTable(new CatalogLocator(name, catalogProperties, files), files);
  }

  private <T> T callLocator(Supplier<T> operation) {
    try {
      return operation.get();
    } catch (RuntimeException e) {
      throw locator.translateFailure(e);
    }
  }

  private Optional<TableMetadata> readLatestMetadata() {
    PinnedOperations old = version;
    if (old == null) {
      version =
          callLocator(locator::loadOperations)
              .map(operations -> new PinnedOperations(operations, operations.current()))
              .orElse(null);
    } else {
      TableOperations operations = old.delegate();
      Optional<TableMetadata> latest = callLocator(() -> refreshMetadata(operations));
      if (latest.isEmpty() || !Objects.equals(latest.get().uuid(), old.current().uuid())) {
        throw TableErrors.createReplacedTableError(getLocation());
      }
      version = new PinnedOperations(operations, latest.get());
    }
    Optional<TableMetadata> metadata = Optional.ofNullable(version).map(PinnedOperations::current);
    metadata.ifPresent(locator::checkLocation);
    return metadata;
  }

  private static Optional<TableMetadata> refreshMetadata(TableOperations operations) {
    try {
      return Optional.ofNullable(operations.refresh());
    } catch (NoSuchTableException e) {
      return Optional.empty();
    }
  }

  @Override
  public TableFormat getFormat() {
    return TableFormat.ICEBERG;
  }

  @Override
  public Location getLocation() {
    return callLocator(locator::getLocation);
  }

  @Override
  public boolean exists() {
    return readLatestMetadata().isPresent();
  }

  @Override
  public Optional<StructType> getSchema() {
    return readLatestMetadata().map(this::getWritableSchema);
  }

  private StructType getWritableSchema(TableMetadata metadata) {
    IcebergFields.checkWritable(getLocation(), metadata.schema());
    if (metadata.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
      throw TableErrors.createUnsupportedFeatureError(getLocation(), "encryption");
    }
    return SparkSchemaUtil.convert(metadata.schema());
  }

  @Override
  public List<String> getPartitionColumns() {
    return readLatestMetadata().map(IcebergTable::listIdentityColumns).orElse(List.of());
  }

  private static List<String> listIdentityColumns(TableMetadata metadata) {
    return metadata.spec().fields().stream()
        .filter(field -> field.transform().isIdentity())
        .map(field -> metadata.schema().findColumnName(field.sourceId()))
        .toList();
  }

  @Override
  public OptionalLong findLastBatchId(String queryId) {
    return readLatestMetadata()
        .map(metadata -> BatchIds.findLastBatchId(metadata, queryId))
        .orElse(OptionalLong.empty());
  }

  @Override
  public boolean hasStreamingCommits() {
    return readLatestMetadata().filter(BatchIds::hasAnyBatch).isPresent();
  }

  /** Iceberg's type promotions need no table feature, so they are always allowed. */
  @Override
  public PreparedWrite prepareWrite(
      StructType columns, List<String> partitionBy, boolean allowsWidening) {
    readLatestMetadata();
    Transaction transaction =
        beginTransaction(columns, partitionBy)
            .orElseGet(() -> {
              readLatestMetadata();
              return beginTransaction(columns, partitionBy)
                  .orElseThrow(() -> new CommitConflictException(getLocation(), "created it"));
            });
    return IcebergWrite.of(getLocation(), transaction.table(), columns, partitionBy, files);
  }

  /**
   * Returns an uncommitted creation or schema change on top of {@link #version}; empty if another
   * writer has just created the table.
   */
  private Optional<Transaction> beginTransaction(StructType columns, List<String> partitionBy) {
    Location root = getLocation();
    TableSchemaMerger merger = new TableSchemaMerger(root, getFormat(), IcebergFields::canPromote);
    if (version == null) {
      return beginCreation(merger.mergeSchemas(new StructType(), columns), partitionBy);
    }
    TableMetadata metadata = version.current();
    PartitionColumns.checkUnchanged(root, listIdentityColumns(metadata), partitionBy);
    StructType stored = getWritableSchema(metadata);
    StructType merged = merger.mergeSchemas(stored, columns);
    Transaction transaction = Transactions.newTransaction(root.toString(), version);
    if (!merged.equals(stored)) {
      Schema schema = SparkSchemaUtil.convert(merged);
      if (metadata.formatVersion() < 3 && hasVariant(schema)) {
        throw TableErrors.createSchemaError(
            root, "A VARIANT column needs the table property format-version=3. Set it in Spark.");
      }
      transaction.updateSchema().unionByNameWith(schema).commit();
    }
    return Optional.of(transaction);
  }

  private Optional<Transaction> beginCreation(StructType columns, List<String> partitionBy) {
    Schema schema = TypeUtil.assignIncreasingFreshIds(SparkSchemaUtil.convert(columns));
    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
    PartitionColumns.findFields(getLocation(), WriteField.listFields(columns), partitionBy)
        .forEach(field -> spec.identity(field.name()));
    Map<String, String> properties = new HashMap<>(SnapshotExpiry.DEFAULT_PROPERTIES);
    if (hasVariant(schema)) {
      properties.put(TableProperties.FORMAT_VERSION, "3");
    }
    try {
      return Optional.of(locator.beginCreation(schema, spec.build(), properties));
    } catch (AlreadyExistsException e) {
      return Optional.empty();
    } catch (RuntimeException e) {
      throw locator.translateFailure(e);
    }
  }

  private static boolean hasVariant(Schema schema) {
    return TypeUtil.indexById(schema.asStruct()).values().stream()
        .anyMatch(field -> field.type().isVariantType());
  }

  @Override
  protected boolean tryCommit(PreparedWrite prepared, Batch batch) throws IOException {
    IcebergWrite write = (IcebergWrite) prepared;
    Optional<Transaction> begun = beginTransaction(write.spec().inputSchema(), write.partitionBy());
    if (begun.isEmpty()) {
      return false;
    }
    Transaction transaction = begun.get();
    if (!write.matchesTable(transaction.table())) {
      throw new CommitConflictException(getLocation(), "changed its schema or partitioning");
    }
    SnapshotUpdate<?> update =
        batch.rewrites().isEmpty()
            ? createAppend(transaction, batch)
            : createOverwrite(transaction, batch);
    update.scanManifestsWith(EXECUTOR);
    update.writeManifestsWith(EXECUTOR, THREAD_COUNT);
    try {
      BatchIds.commitWithBatchId(transaction, update, batch.queryId(), batch.batchId());
      transaction.commitTransaction();
    } catch (PinnedOperations.StaleVersionException
        | CommitFailedException
        | AlreadyExistsException e) {
      return false;
    } catch (RuntimeException e) {
      RuntimeException failure = locator.translateFailure(e);
      throw new IOException(
          "Cannot commit to %s: %s".formatted(getLocation(), failure.getMessage()), failure);
    }
    expiry.startIfDue(((BaseTransaction) transaction).currentMetadata());
    return true;
  }

  /** Unlike the fast append of Spark's sink, this merges small manifests. */
  private static AppendFiles createAppend(Transaction transaction, Batch batch) {
    IcebergDataFiles dataFiles = new IcebergDataFiles(transaction.table());
    AppendFiles append = transaction.newAppend();
    batch.added().forEach(file -> append.appendFile(dataFiles.describeNewFile(file)));
    return append;
  }

  private OverwriteFiles createOverwrite(Transaction transaction, Batch batch) throws IOException {
    IcebergSnapshot snapshot =
        new IcebergSnapshot(Objects.requireNonNull(version), files, EXECUTOR);
    batch.checkOriginalsAreLive(this, snapshot.listFiles());
    IcebergDataFiles dataFiles = new IcebergDataFiles(transaction.table());
    OverwriteFiles overwrite = transaction.newOverwrite();
    batch.added().forEach(file -> overwrite.addFile(dataFiles.describeNewFile(file)));
    for (FileRewrite rewrite : batch.rewrites()) {
      var original = snapshot.getDataFile(rewrite.original());
      overwrite.deleteFile(original);
      DataFile copy = rewrite.copy();
      if (copy != null) {
        overwrite.addFile(dataFiles.describeCopy(copy, original));
      }
    }
    return overwrite;
  }

  /** Iceberg has no append-only tables. */
  @Override
  public void checkRewritable() {}

  @Override
  public Optional<TableSnapshot> readSnapshot() throws IOException {
    readLatestMetadata();
    return version == null
        ? Optional.empty()
        : Optional.of(new IcebergSnapshot(version, files, EXECUTOR));
  }

  @Override
  public void close() throws IOException {
    try (locator) {
      expiry.awaitCompletion();
    }
  }
}
