package dev.longshore.cli.audit;

import dev.longshore.cli.console.Converters;
import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.state.CheckpointCommand;
import dev.longshore.cli.state.FileRow;
import dev.longshore.cli.state.SourceCheckpoint;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.stream.AdminRequest;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Lists the ledger's entries. */
@Command(
    name = "files",
    description = "List the files in a stream's ledger, in discovery order.",
    footer = {
      "  longshore files /tmp/orders --state waiting,skipped",
      "  longshore files /tmp/orders --glob 'date=2025-03-01/*' --since 2d --csv"
    })
public final class FilesCommand extends CheckpointCommand {
  private static final String ANY_SKIPPED = "skipped";

  /** Columns are aligned per batch of rows, which bounds memory use. */
  private static final int ROW_BATCH_SIZE = 10_000;

  @Option(
      names = "--state",
      paramLabel = "STATE",
      split = ",",
      completionCandidates = StateNames.class,
      description = "${COMPLETION-CANDIDATES}.")
  private List<String> states = new ArrayList<>();

  @Option(
      names = "--glob",
      paramLabel = "GLOB",
      description = "Matches the name, the path relative to the source, or the full path.")
  private String glob = "*";

  @Option(
      names = "--since",
      paramLabel = "TIME",
      converter = Converters.InstantConverter.class,
      description = "Modified at or after a time in UTC, or an age such as 2d.")
  private Instant since = Instant.MIN;

  @Option(
      names = "--until",
      paramLabel = "TIME",
      converter = Converters.InstantConverter.class,
      description = "Modified before a time in UTC, or an age.")
  private Instant until = Instant.MAX;

  @Option(names = "--csv", description = "Print CSV.")
  private boolean csv;

  private final List<List<String>> bufferedRows = new ArrayList<>();

  @Override
  protected void validateArguments(List<SourceCheckpoint> checkpoints) {
    for (String state : states) {
      if (!StateNames.ALL.contains(normalizeState(state))) {
        throw createUsageError(
            "Unknown state '%s'. Expected one of: %s."
                .formatted(state, String.join(", ", StateNames.ALL)));
      }
    }
    states = states.stream().map(FilesCommand::normalizeState).toList();
    if (csv && isJsonOutput()) {
      throw createUsageError("Specify --csv or --json, not both.");
    } else if (!isJsonOutput()) {
      bufferedRows.add(FileRow.COLUMNS);
    }
  }

  /** Also accepts the state names of {@code cloud_files_state}. */
  private static String normalizeState(String state) {
    return state.toLowerCase(Locale.ROOT).replace('_', '-');
  }

  @Override
  protected boolean runOnSource(SourceCheckpoint checkpoint) throws IOException {
    Predicate<String> matchesGlob =
        AdminRequest.createKeyMatcher(glob, createFileFilter(checkpoint).getBase());
    checkpoint.forEachEntry(entry -> {
      if (matchesFilters(entry) && matchesGlob.test(entry.file().key())) {
        printRow(FileRow.of(checkpoint, entry));
      }
    });
    flushRows();
    return true;
  }

  private boolean matchesFilters(FileEntry entry) {
    Instant modified = Instant.ofEpochMilli(entry.file().modificationTime());
    return !modified.isBefore(since)
        && modified.isBefore(until)
        && (states.isEmpty()
            || states.contains(Formatters.formatEnum(entry.state()))
            || (entry.state().isSkipped() && states.contains(ANY_SKIPPED)));
  }

  private void printRow(FileRow row) throws IOException {
    if (isJsonOutput()) {
      getOut().printJson(row);
    } else {
      bufferedRows.add(row.toCells());
    }
    if (bufferedRows.size() == ROW_BATCH_SIZE) {
      flushRows();
    }
  }

  private void flushRows() {
    if (csv) {
      // No cell can start a spreadsheet's formula: a path starts with a slash or a scheme.
      bufferedRows.forEach(row ->
          getOut()
              .printLine(
                  row.stream().map(StringEscapeUtils::escapeCsv).collect(Collectors.joining(","))));
    } else {
      getOut().printTable(bufferedRows);
    }
    bufferedRows.clear();
  }

  static final class StateNames implements Iterable<String> {
    static final List<String> ALL =
        Stream.concat(
                Stream.of(FileEntry.IngestionState.values()).map(Formatters::formatEnum),
                Stream.of(ANY_SKIPPED))
            .toList();

    @Override
    public Iterator<String> iterator() {
      return ALL.iterator();
    }
  }
}
