package dev.longshore.cli.ingest;

import dev.longshore.cli.adopt.CheckpointRebuilder;
import dev.longshore.cli.console.CommandException;
import dev.longshore.cli.console.ExitCode;
import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.state.SourceCheckpoint;
import dev.longshore.cli.state.StoredOptions;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.table.commit.TableFormat;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Rebuilds a table's checkpoint from the rows that the table contains. */
@Command(
    name = "recover",
    description =
        "Rebuild a lost or outdated checkpoint by comparing the rows of SOURCE with those of TABLE.",
    footer = {
      "  longshore recover /data/landing /data/orders",
      "  longshore recover /data/landing /data/orders --from /data/backup/_checkpoint"
    })
public final class RecoverCommand extends TableCommand {
  @Option(
      names = "--from",
      paramLabel = "OLD",
      description =
          "An older checkpoint of TABLE, which supplies options, schemas and known files.")
  private @Nullable String from;

  @Option(names = "--force", description = "Continue although some table rows belong to no file.")
  private boolean force;

  /**
   * The contents of the new checkpoint.
   *
   * @param unmatchedRows table rows that belong to no file; negative if recorded rows are missing
   */
  record RecoveryResult(
      String checkpoint, long adoptedFiles, long matchedFiles, long newFiles, long unmatchedRows) {
    String formatLine() {
      return "Recovered %s: %s from the old checkpoint and %s found in the table. The next run loads %s."
          .formatted(
              checkpoint,
              Formatters.formatCount(adoptedFiles, "file"),
              Formatters.formatNumber(matchedFiles),
              Formatters.formatCount(newFiles, "new file"));
    }
  }

  @Override
  public Integer call() throws IOException {
    TargetTable table = openDirectory(createStoreFactory().resolveLocation(getTableArgument()));
    TableFormat tableFormat = table.resolveFormat(Optional.empty());
    table.checkRecoverable();
    Optional<SourceCheckpoint> old =
        from == null
            ? Optional.empty()
            : Optional.of(SourceCheckpoint.findSources(createStoreFactory(), from).get(0));
    Optional<StoredOptions> previousOptions =
        old.isEmpty()
            ? Optional.empty()
            : StoredOptions.read(old.get().log().store(), old.get().log().getCheckpointLocation());
    IngestConfig config =
        resolveConfig(table, previousOptions, old.map(SourceCheckpoint::status), List.of(), false);
    FileStoreFactory stores = createStoreFactory(config.options());
    FileFilter fileFilter =
        FileFilter.of(
            stores,
            config.source(),
            config.options(),
            ZoneId.systemDefault(),
            List.of(table.location()));
    CheckpointRebuilder rebuilder = new CheckpointRebuilder(old, fileFilter);

    TableMatcher.Result match;
    try (SparkSessionHandle session =
        SparkSessionHandle.openSession(
            TableReader.getSessionSettings(tableFormat), getSparkSettings())) {
      match =
          matchFiles(
              session.spark(),
              TableReader.readTable(session.spark(), tableFormat, table.location()),
              config,
              rebuilder);
    }
    long unmatchedRowCount = match.unmatchedRowCount() - rebuilder.getRemovedRowCount();
    RecoveryResult result =
        new RecoveryResult(
            Formatters.formatPath(table.getCheckpointLocation()),
            rebuilder.getEntryCount(),
            match.matchedKeys().size(),
            rebuilder.getCandidateKeys().size() - match.matchedKeys().size(),
            unmatchedRowCount);
    if (unmatchedRowCount != 0 && !force) {
      throw createUnmatchedRowsError(result);
    }
    // A matched file may be only the readable part of a corrupt one.
    boolean mayBePartial = config.options().get(SourceOptions.IGNORE_CORRUPT_FILES);
    rebuilder.addIngestedFiles(match.matchedKeys(), unmatchedRowCount == 0 && !mayBePartial);
    rebuilder.writeCheckpoint(
        stores,
        table.getCheckpointLocation(),
        table.findReservedBatchId(tableFormat),
        config.options(),
        config.stored());
    printResult(result, out -> out.printLine(result.formatLine()));
    return ExitCode.OK;
  }

  private TableMatcher.Result matchFiles(
      SparkSession spark,
      Dataset<Row> tableRows,
      IngestConfig config,
      CheckpointRebuilder rebuilder) {
    if (rebuilder.getIngestedKeys().isEmpty() && rebuilder.getCandidateKeys().isEmpty()) {
      return new TableMatcher.Result(Set.of(), tableRows.count());
    }
    // A corrupt file stays a candidate, and fails the next run as usual.
    Options options = config.options().with(SourceOptions.IGNORE_CORRUPT_FILES.getKey(), "true");
    Dataset<Row> sourceRows = config.withOptions(options).readBatch(spark);
    RowDigests digests = new RowDigests(sourceRows.schema(), tableRows.schema());
    if (from == null) {
      // Without the old schema log, the next run would write this type into the table.
      digests
          .findMismatch()
          .ifPresent(mismatch -> {
            throw new CommandException(
                "Column %1$s is read as %2$s, but the table has %3$s. Specify --schema, or -o cloudFiles.schemaHints='%1$s %3$s'."
                    .formatted(
                        mismatch.column(),
                        mismatch.sourceType().sql(),
                        mismatch.tableType().sql()));
          });
    }
    try (TableMatcher matcher =
        new TableMatcher(sourceRows, tableRows, digests.createDigestColumn())) {
      return matcher.matchFiles(rebuilder.getIngestedKeys(), rebuilder.getCandidateKeys());
    }
  }

  private static CommandException createUnmatchedRowsError(RecoveryResult result) {
    String rows = Formatters.formatCount(Math.abs(result.unmatchedRows), "row");
    return new CommandException(
        result.unmatchedRows > 0
            ? "The table has %s that no source file contains, so the next run's %s could repeat rows. If clean-up has removed their files, add --force. Otherwise check that the options are those of the original runs."
                .formatted(rows, Formatters.formatCount(result.newFiles, "new file"))
            : "The table lacks %s that the old checkpoint records. If rows were deleted from the table, add --force. Otherwise a new file may have the same rows as a removed one: move the new files out of the source until the checkpoint is recovered."
                .formatted(rows));
  }
}
