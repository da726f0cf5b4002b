package dev.longshore.cli.audit;

import dev.longshore.cli.audit.VerificationResult.Finding;
import dev.longshore.cli.console.CommandException;
import dev.longshore.cli.console.Converters;
import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.console.ProgressIndicator;
import dev.longshore.cli.state.CheckpointCommand;
import dev.longshore.cli.state.SourceCheckpoint;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.store.DirectoryStore;
import dev.longshore.table.audit.PathColumn;
import dev.longshore.table.commit.Table;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Checks that every source file is ingested, and lists those that are not. */
@Command(
    name = "verify",
    description =
        "List the source and report each file that is not in the table. Exits with 1 if there is one.",
    footer = {
      "  longshore verify /tmp/orders",
      "  longshore verify /tmp/orders --rows",
      "  longshore verify /tmp/checkpoint --table /tmp/events --column file_path",
      "  longshore verify /tmp/orders --grace 10m --accept skipped"
    })
public final class VerifyCommand extends CheckpointCommand {
  @Option(
      names = "--grace",
      paramLabel = "TIME",
      converter = Converters.DurationConverter.class,
      description = "Ignore files that were modified within this duration.")
  private Duration grace = Duration.ZERO;

  @Option(
      names = "--accept",
      paramLabel = "PROBLEM",
      split = ",",
      description = "Report these problems, but do not fail for them: ${COMPLETION-CANDIDATES}.")
  private Set<Problem> accepted = EnumSet.noneOf(Problem.class);

  @Option(
      names = "--rows",
      description = "Also read the table, and compare each file's rows with the ledger's count.")
  private boolean comparesRows;

  @Option(
      names = "--table",
      paramLabel = "TABLE",
      description = "The table of your own query. Implies --rows.")
  private @Nullable String table;

  @Option(
      names = "--column",
      paramLabel = "NAME",
      description = "The column with _metadata.file_path; by default _source_file. Implies --rows.")
  private @Nullable String column;

  /** The result for the whole table, until it is printed with the first source. */
  private RowVerifier.@Nullable Result rowResult;

  @Override
  protected boolean hasTableOption() {
    return table != null;
  }

  @Override
  protected void prepareSources(List<SourceCheckpoint> checkpoints) throws IOException {
    if (comparesRows || table != null || column != null) {
      try (Table opened = table == null ? openOwnTable(checkpoints.get(0)) : openTable(table)) {
        rowResult =
            new RowVerifier(checkpoints)
                .verifyRows(
                    opened,
                    Objects.requireNonNullElse(column, PathColumn.DEFAULT_NAME),
                    createHadoopConfiguration());
      }
    }
  }

  private Table openOwnTable(SourceCheckpoint checkpoint) throws IOException {
    return findOwnTable(checkpoint)
        .orElseThrow(() ->
            createUsageError(
                "This checkpoint is not in a table. Specify the query's table with --table, and its column of _metadata.file_path with --column."));
  }

  @Override
  protected boolean runOnSource(SourceCheckpoint checkpoint) throws IOException {
    FileFilter fileFilter = createFileFilter(checkpoint);
    SourceVerifier verifier = new SourceVerifier(checkpoint, fileFilter, grace);
    List<SourceVerifier.Finding> findings;
    try (ProgressIndicator progress = startProgress("Verifying")) {
      findings = verifier.verifySource(progress);
    }
    if (isSourceMissing(checkpoint, fileFilter)) {
      throw new CommandException(
          "The source %s does not exist, so it cannot be verified. Run verify on the stream's host."
              .formatted(Formatters.formatPath(fileFilter.getBase())));
    }
    Map<String, Long> excused = new TreeMap<>();
    verifier
        .getExclusionCounts()
        .forEach((reason, count) -> excused.put(Formatters.formatEnum(reason), count));
    List<Finding> problems = new ArrayList<>();
    for (SourceVerifier.Finding finding : findings) {
      problems.add(
          new Finding(
              finding.problem(),
              checkpoint.formatPath(finding.file().key()),
              finding.file().size(),
              Formatters.formatTime(finding.file().modificationTime()),
              null,
              null));
    }
    RowVerifier.Result rows = rowResult;
    rowResult = null;
    if (rows != null) {
      problems.addAll(rows.findings());
    }
    VerificationResult result =
        new VerificationResult(
            Formatters.formatPath(checkpoint.getLoadPath()),
            problems.stream().allMatch(finding -> accepted.contains(finding.problem())),
            verifier.getListedCount(),
            excused,
            problems,
            rows == null ? null : rows.summary());
    printResult(result, result::printText);
    return result.complete();
  }

  private static boolean isSourceMissing(SourceCheckpoint checkpoint, FileFilter fileFilter)
      throws IOException {
    if (checkpoint.getLedgerState().lastSequenceNumber() == 0) {
      return !fileFilter.sourceExists();
    }
    // Clean-up may have removed a single-file source, or the last key under a prefix.
    return fileFilter.getStore() instanceof DirectoryStore store
        && !store.isDirectory(fileFilter.getBase().key());
  }
}
