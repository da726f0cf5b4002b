package dev.longshore.cli.adopt;

import dev.longshore.cli.console.CommandException;
import dev.longshore.cli.console.ExitCode;
import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.console.Subcommand;
import dev.longshore.cli.state.SourceCheckpoint;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.StreamStatus;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Creates a checkpoint that resumes from a stopped stream. */
@Command(
    name = "adopt",
    description =
        "Create a checkpoint that resumes a stopped stream without rereading its files. OLD is not modified.",
    footer = {
      "  longshore adopt /data/orders /checkpoints/new --from /checkpoints/old",
      "  longshore adopt s3://shop/orders s3://lake/new --from s3://lake/old --state state.csv"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class AdoptCommand extends Subcommand {

  @Parameters(index = "0", paramLabel = "SOURCE", description = "The path that the stream loads.")
  private String source;

  @Parameters(
      index = "1",
      paramLabel = "NEW",
      description = "A new directory for the checkpoint. For ingest, TABLE/_checkpoint.")
  private String target;

  @Option(
      names = "--from",
      paramLabel = "OLD",
      description = "The old checkpoint: of Spark's file source, of Longshore, or of Databricks.")
  private @Nullable String from;

  @Option(
      names = "--state",
      paramLabel = "EXPORT",
      description =
          "The ingested files as CSV or JSON: Databricks' cloud_files_state, or a path column.")
  private @Nullable String export;

  @Option(
      names = "--all-ingested",
      description = "Treat files that have no state in the export as ingested.")
  private boolean allIngested;

  @Option(
      names = "--schemas",
      paramLabel = "DIRECTORY",
      description =
          "The old schema location, if it is not the old checkpoint. It is copied into NEW.")
  private @Nullable String schemas;

  @Option(
      names = "--last-batch",
      paramLabel = "ID",
      description =
          "Start a new query, without state, whose batch ids follow this one. Use -1 for a new sink, Delta and Iceberg.")
  private @Nullable Long lastBatch;

  /** The contents of the new checkpoint, and the work left for its first run. */
  record AdoptionResult(
      String checkpoint, long adoptedFiles, long replayedFiles, long newFiles, long nextBatch) {
    String formatLine() {
      String replay =
          replayedFiles == 0
              ? ""
              : "replays %s and "
                  .formatted(Formatters.formatCount(replayedFiles, "uncommitted file"));
      return "Adopted %s into %s. Its first run starts with batch %d, %sreads %s."
          .formatted(
              Formatters.formatCount(adoptedFiles, "file"),
              checkpoint,
              nextBatch,
              replay.isEmpty() ? "and " : replay,
              Formatters.formatCount(newFiles, "new file"));
    }
  }

  @Override
  public Integer call() throws IOException {
    FileStoreFactory stores = createStoreFactory();
    PreviousQuery old = from == null ? null : PreviousQuery.openQuery(stores, from);
    BatchIdStrategy batchIdStrategy = selectBatchIdStrategy(old);
    Optional<SourceCheckpoint> longshoreCheckpoint =
        old == null || export != null ? Optional.empty() : SourceCheckpoint.readSource(old.log());
    Options options =
        mergeOptions(
            longshoreCheckpoint.map(checkpoint -> checkpoint.status().options()).orElse(Map.of()));
    Location directory = stores.resolveLocation(target).toDirectory();
    if (old != null && old.log().getCheckpointLocation().contains(directory)) {
      throw createUsageError(
          "NEW is inside the old checkpoint, which must not be modified. Specify another directory.");
    }
    List<Location> excludedLocations =
        old == null ? List.of(directory) : List.of(directory, old.log().getCheckpointLocation());
    FileFilter fileFilter =
        FileFilter.of(stores, source, options, ZoneId.systemDefault(), excludedLocations);
    SourceListing listing = new SourceListing(fileFilter);
    MigrationSource migrationSource =
        longshoreCheckpoint.isPresent()
            ? new LedgerMigrationSource(longshoreCheckpoint.get())
            : openExternalSource(old, stores, listing);
    MigrationValidator validator = new MigrationValidator(fileFilter, listing);
    migrationSource.visitEntries(validator);
    validator.validateSameSource();
    Optional<PreviousSchemaLog> schemaLog =
        schemas == null
            ? PreviousSchemaLog.findLog(old == null ? null : old.log(), options, stores)
            : Optional.of(PreviousSchemaLog.fromPath(schemas, stores));

    CheckpointWriter checkpoint = new CheckpointWriter(stores.openStore(directory), directory);
    checkpoint.reserveDirectory();
    checkpoint.importEntries(
        migrationSource, fileFilter.getBase().getFileSystemUri(), batchIdStrategy);
    if (longshoreCheckpoint.isPresent()) {
      checkpoint.copySourceState(longshoreCheckpoint.get().log());
    }
    if (schemaLog.isPresent()) {
      schemaLog.get().copyTo(checkpoint);
    }
    if (old != null && old.hasAdvanced()) {
      throw new CommandException(
          "The old stream is still running. Stop it, delete %s, and adopt again."
              .formatted(Formatters.formatPath(directory)));
    }
    Map<String, String> stored =
        StreamStatus.getStorableOptions(
            options.with(SchemaOptions.SCHEMA_LOCATION.getKey(), directory.toString()), stores);
    checkpoint.completeCheckpoint(
        fileFilter.getLoadPath(), stored, batchIdStrategy.getQueryMetadata());
    AdoptionResult result =
        new AdoptionResult(
            Formatters.formatPath(directory),
            validator.countFiles(MigrationSource.Stage.COMMITTED),
            validator.countFiles(MigrationSource.Stage.PLANNED),
            validator.countNewFiles(),
            batchIdStrategy.getLastBatchId() + 1);
    printResult(result, out -> out.printLine(result.formatLine()));
    return ExitCode.OK;
  }

  private BatchIdStrategy selectBatchIdStrategy(@Nullable PreviousQuery old) {
    if (old != null && old.hasUncommittedBatch() && (lastBatch != null || export != null)) {
      throw new CommandException(
          "The old stream stopped within batch %d, which its sink may already contain. Let it finish that batch."
              .formatted(old.plannedBatch()));
    } else if (old == null && export == null) {
      throw createUsageError(
          "Specify the old checkpoint with --from, or for Databricks an export with --state.");
    } else if (lastBatch != null) {
      return new BatchIdStrategy.NewQuery(Math.max(-1, lastBatch));
    } else if (old == null) {
      throw createUsageError(
          "Some sinks skip batch ids that they have already committed. Specify the old checkpoint with --from, or --last-batch (-1 for Delta, Iceberg or a new sink).");
    }
    return new BatchIdStrategy.SameQuery(old);
  }

  private MigrationSource openExternalSource(
      @Nullable PreviousQuery old, FileStoreFactory stores, SourceListing listing)
      throws IOException {
    if (export != null) {
      return new StateExport(export, allIngested, stores, listing);
    } else if (old != null && old.readOffset(old.plannedBatch()).contains("\"logOffset\"")) {
      return new FileSourceLog(old, stores, listing);
    }
    throw new CommandException(
        "%s is not a checkpoint of Spark's file source or of Longshore. For Databricks, add --state with an export of cloud_files_state."
            .formatted(from));
  }
}
