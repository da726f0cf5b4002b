package dev.longshore.table.load;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.batch.Failure;
import dev.longshore.core.batch.SplitReport;
import dev.longshore.core.batch.TaskReport;
import dev.longshore.core.change.ChangePolicy;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import dev.longshore.format.scan.FileSplit;
import dev.longshore.format.schema.ResolvedSchema;
import dev.longshore.table.commit.CommitConflictException;
import dev.longshore.table.commit.FileRewrite;
import dev.longshore.table.commit.PreparedWrite;
import dev.longshore.table.commit.Table;
import dev.longshore.table.load.TaskOutput.BadFile;
import dev.longshore.table.load.TaskOutput.TaskError;
import dev.longshore.table.write.DataFile;
import dev.longshore.table.write.WriteSpec;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.util.UnknownFieldException;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Writes a batch to the table. Repeats it after a schema change, a bad file or a conflict. */
final class BatchWriter {
  /** Attempts that make progress, by excluding a file, do not count. */
  private static final int MAX_ATTEMPTS = 10;

  private final LoadSource source;
  private final Table table;
  private final LoadSettings settings;
  private final StreamSchema schema;
  private final Provenance provenance;
  private final @Nullable Quarantine quarantine;
  private final OrphanRemover orphans;

  /** The stream's side of one batch. */
  interface BatchContext {
    String getQueryId();

    TaskMonitor createMonitor();

    /** Stores the evidence durably, and throws if another driver has taken over. */
    void prepareCommit(TaskReport report) throws IOException;

    void recordError(Failure failure);

    boolean isStopped();
  }

  /** Validates the settings against the source and the table. Writes at most the first schema. */
  BatchWriter(
      LoadSource source,
      Table table,
      LoadSettings settings,
      Location checkpoint,
      boolean isFirstRun)
      throws IOException {
    this.source = source;
    this.table = table;
    this.settings = settings;
    quarantine = Quarantine.create(source, settings).orElse(null);
    Optional<StructType> tableSchema = table.getSchema();
    if (isFirstRun && tableSchema.isPresent()) {
      // Refuses an unsupported table feature before a schema log is created in the table.
      table.prepareWrite(tableSchema.get(), settings.partitionBy(), false);
    }
    schema = new StreamSchema(source, isFirstRun, quarantine != null);
    provenance =
        settings
            .provenance()
            .or(() ->
                tableSchema.map(columns ->
                    Provenance.detectProvenance(columns, schema.getCurrent().getFullSchema())))
            .orElse(Provenance.FILE);
    orphans = new OrphanRemover(source.getStoreFactory(), checkpoint);
    if (quarantine != null) {
      quarantine.validateSchema(schema.getCurrent());
    }
    if (settings.changePolicy() == ChangePolicy.REPLACE) {
      new RowReplacer(table, source).validateTable(provenance);
    }
    prepareWrite();
  }

  Provenance getProvenance() {
    return provenance;
  }

  List<String> getNewColumns() {
    return schema.getNewColumns();
  }

  /** Cleans up after a run that committed the batch to the table and then died. */
  void finishCommittedBatch(long batchId) throws IOException {
    orphans.removeLosingAttempts(batchId, table, prepareWrite().getWriteSpec().dataDirectory());
  }

  /** Returns false if the load was stopped, and nothing was committed. */
  boolean writeBatch(Batch batch, BatchContext context) throws IOException {
    if (batch.replacesRows()) {
      new RowReplacer(table, source).validateTable(provenance);
    }
    for (int failureCount = 0; !context.isStopped(); ) {
      int quarantinedCount = batch.getQuarantinedFiles().size();
      try {
        if (runAttempt(batch, context)) {
          return true;
        }
      } catch (CommitConflictException e) {
        if (failureCount >= MAX_ATTEMPTS) {
          throw e;
        }
      }
      if (batch.getQuarantinedFiles().size() == quarantinedCount && failureCount++ > MAX_ATTEMPTS) {
        throw new CloudFilesException(
            ErrorCode.CF_FILE_CHANGED_WHILE_READ,
            "The files of batch %d changed during each of %d attempts. Run the command again once they are complete."
                .formatted(batch.getId(), failureCount));
      }
    }
    return false;
  }

  /** Returns whether the batch is in the table. */
  private boolean runAttempt(Batch batch, BatchContext context) throws IOException {
    source
        .createSplitPlanner((store, file) -> false)
        .refreshVersions(batch.getFiles())
        .forEach(batch::putFile);
    List<FileInfo> files = batch.getFileInfos();
    schema.prepareBatch(files);
    PreparedWrite write = prepareWrite();
    SourceScan scan = source.createScan(schema.getCurrent(), files, provenance);
    WriteAttempt attempt = orphans.createAttempt(batch.getId());
    WriteSpec spec =
        write
            .getWriteSpec()
            .withInputSchema(scan.getRowSchema())
            .withTimeZone(source.getTimeZone());
    List<TaskOutput> outputs =
        source
            .getTaskRunner()
            .runTasks(
                source.createSplitPlanner(scan.decoders()::canSplit).planTasks(batch.getFiles()),
                new LoadTask(scan, spec, attempt, context.createMonitor(), quarantine != null));
    boolean mayBeCommitted = false;
    try {
      if (context.isStopped() || !acceptOutputs(batch, outputs, context)) {
        return false;
      }
      List<SplitReport> splits = collectSplits(outputs);
      List<FileRewrite> rewrites =
          rewriteReplacedFiles(batch, splits, spec.dataDirectory(), attempt);
      context.prepareCommit(batch.createReport(attempt, splits));
      mayBeCommitted = true;
      commitOutputs(batch.getId(), write, outputs, rewrites, context.getQueryId());
      batch.applyReports(splits);
      return true;
    } finally {
      if (!mayBeCommitted) {
        orphans.discardOutputs(outputs);
      }
    }
  }

  private PreparedWrite prepareWrite() throws IOException {
    ResolvedSchema current = schema.getCurrent();
    return table.prepareWrite(
        provenance.appendColumns(current.getFullSchema().asNullable()),
        settings.partitionBy(),
        current.evolution() == SchemaOptions.EvolutionMode.ADD_NEW_COLUMNS_WITH_TYPE_WIDENING);
  }

  /**
   * Returns true if the outputs can be committed. Otherwise prepares the next attempt, or throws.
   */
  private boolean acceptOutputs(Batch batch, List<TaskOutput> outputs, BatchContext context)
      throws IOException {
    List<SplitReport> splits = collectSplits(outputs);
    List<BadFile> badFiles =
        outputs.stream().flatMap(output -> output.badFiles().stream()).toList();
    TaskError error =
        outputs.stream().map(TaskOutput::error).filter(Objects::nonNull).findFirst().orElse(null);
    boolean wasFullyRead =
        error == null
            && badFiles.isEmpty()
            && splits.stream()
                .allMatch(split ->
                    split.outcome() == SplitReport.Outcome.READ && split.versionRead() == null);
    if (!schema.confirmSchema(wasFullyRead)) {
      return false;
    }
    if (quarantine != null) {
      List<BadFile> excluded =
          badFiles.isEmpty() && error == null ? quarantine.findFilesAboveLimit(splits) : badFiles;
      for (BadFile badFile : excluded) {
        quarantineFile(quarantine, batch, badFile);
      }
      if (!excluded.isEmpty()) {
        return false;
      }
    }
    if (error == null) {
      return true;
    } else if (error.exception() instanceof UnknownFieldException unknown
        && unknown.isRetryable()) {
      schema.evolveSchema(batch.getFileInfos());
      return false;
    }
    context.recordError(Failure.of(error.exception(), error.file()));
    throw error.exception();
  }

  /** If the file has been replaced meanwhile, the next attempt reads the new version instead. */
  private void quarantineFile(Quarantine target, Batch batch, BadFile badFile) throws IOException {
    FileSplit planned = batch.findFile(badFile.sequenceNumber());
    if (planned == null) {
      return;
    }
    FileInfo current =
        source.getFileIo().getSplitOpener().store().statFile(planned.file().key()).orElse(null);
    if (current != null && current.isSameVersion(planned.file())) {
      batch.excludeFile(planned, target.copyFile(planned.file(), badFile));
    } else if (current != null) {
      batch.putFile(new FileSplit(planned.sequenceNumber(), current, 0, current.size(), true));
    }
  }

  private List<FileRewrite> rewriteReplacedFiles(
      Batch batch, List<SplitReport> splits, Location dataDirectory, WriteAttempt attempt)
      throws IOException {
    FileStore sourceStore = source.getFileIo().getSplitOpener().store();
    Set<Location> replaced =
        batch.findReplacedKeys(splits).stream()
            .map(sourceStore::getLocation)
            .collect(Collectors.toSet());
    return replaced.isEmpty()
        ? List.of()
        : new RowReplacer(table, source).rewriteWithout(replaced, dataDirectory, attempt);
  }

  private void commitOutputs(
      long batchId,
      PreparedWrite write,
      List<TaskOutput> outputs,
      List<FileRewrite> rewrites,
      String queryId)
      throws IOException {
    List<DataFile> added = outputs.stream().flatMap(output -> output.files().stream()).toList();
    Location dataDirectory = write.getWriteSpec().dataDirectory();
    // If this throws, the outcome may be unknown, so the files stay until the batch is committed.
    if (table.commitBatch(write, queryId, batchId, added, rewrites)) {
      orphans.removeUncommitted(
          batchId,
          outputs.stream().map(TaskOutput::prefix).collect(Collectors.toSet()),
          Stream.concat(
                  added.stream(), rewrites.stream().map(FileRewrite::copy).filter(Objects::nonNull))
              .toList(),
          dataDirectory);
    } else {
      orphans.removeLosingAttempts(batchId, table, dataDirectory);
    }
  }

  private static List<SplitReport> collectSplits(List<TaskOutput> outputs) {
    return outputs.stream().flatMap(output -> output.splits().stream()).toList();
  }
}
