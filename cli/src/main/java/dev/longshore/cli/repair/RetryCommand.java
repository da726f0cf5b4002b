package dev.longshore.cli.repair;

import dev.longshore.cli.console.ExitCode;
import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.ingest.IngestCommand;
import dev.longshore.cli.state.PathColumns;
import dev.longshore.cli.state.SourceCheckpoint;
import dev.longshore.core.Futures;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.listing.ParallelListing;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.stream.AdminRequest;
import dev.longshore.table.audit.PathColumn;
import dev.longshore.table.commit.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/** Requests that files be read again. */
@Command(
    name = "retry",
    description = "Make the stream read skipped or unread files or, with --replace, any.",
    footer = {
      "  longshore retry /tmp/orders 'date=2025-03-03/broken.json.gz'",
      "  longshore retry /tmp/orders 'date=2025-03-01/*' --replace --now"
    })
public final class RetryCommand extends FileRequestCommand {
  @Option(
      names = "--force",
      description = "Also reread files that have produced rows, which duplicates those rows.")
  private boolean force;

  @Option(
      names = "--replace",
      description =
          "Reread any file, and swap its rows in the table for the new ones in one commit.")
  private boolean replace;

  @Option(names = "--now", description = "Then run ingest, unless the stream is running.")
  private boolean loadsNow;

  /** The source to load after the requests are submitted. */
  private @Nullable SourceCheckpoint loadedSource;

  @Override
  protected void validateArguments(List<SourceCheckpoint> checkpoints) {
    if (force && replace) {
      throw createUsageError("Specify --force or --replace, not both.");
    } else if ((replace || loadsNow) && checkpoints.get(0).findTableLocation().isEmpty()) {
      throw createUsageError(
          "%s requires a table created by ingest, but this is the checkpoint of another query."
              .formatted(replace ? "--replace" : "--now"));
    }
  }

  @Override
  protected void prepareSources(List<SourceCheckpoint> checkpoints) throws IOException {
    loadedSource = loadsNow ? checkpoints.get(0) : null;
    if (replace) {
      // A request that no load can carry out would block the stream.
      try (Table table = findOwnTable(checkpoints.get(0)).orElseThrow()) {
        table.checkRewritable();
        PathColumns.requireColumn(
            table, PathColumns.requireSnapshot(table), PathColumn.DEFAULT_NAME);
      }
    }
  }

  @Override
  protected int finishCommand(boolean isSuccess) throws Exception {
    if (loadedSource == null || !hasSubmittedRequest()) {
      return ExitCode.of(isSuccess);
    } else if (loadedSource.status().isRunning()) {
      getErr().printLine("The stream is running or was killed, so --now starts no other load.");
      return ExitCode.of(isSuccess);
    }
    return Math.max(ExitCode.of(isSuccess), runIngest(loadedSource));
  }

  /** Passes on each flag that {@code ingest} also has; the checkpoint stores the other settings. */
  private int runIngest(SourceCheckpoint checkpoint) throws Exception {
    IngestCommand command = new IngestCommand();
    CommandLine ingest = new CommandLine(command).setExpandAtFiles(false);
    List<String> arguments = new ArrayList<>();
    for (OptionSpec option : getCommandLine().getParseResult().matchedOptionsSet()) {
      String name = option.longestName();
      if (ingest.getCommandSpec().findOption(name) != null) {
        option.originalStringValues().forEach(value -> arguments.add(name + "=" + value));
      }
    }
    arguments.addAll(List.of("--", checkpoint.status().loadPath(), getOwnTableName(checkpoint)));
    ingest.setOut(getOut().out()).setErr(getErr().out());
    ingest.parseArgs(arguments.toArray(String[]::new));
    return command.call();
  }

  @Override
  AdminRequest.Action getAction() {
    return replace ? AdminRequest.Action.REPLACE : AdminRequest.Action.RETRY;
  }

  @Override
  boolean requestAction(SourceCheckpoint checkpoint, String glob, List<FileEntry> matchingEntries)
      throws IOException {
    AdminRequest request = createRequest(checkpoint, glob, force);

    List<FileEntry> affected = matchingEntries.stream().filter(request::appliesTo).toList();
    List<FileEntry> existingEntries =
        filterExisting(createFileFilter(checkpoint).getStore(), affected);
    long committed =
        force || replace
            ? 0
            : matchingEntries.stream()
                .filter(
                    entry -> entry.committedAt() != null && AdminRequest.mayHaveGivenRows(entry))
                .count();
    List<String> notes = new ArrayList<>();
    if (committed > 0) {
      notes.add(
          "reading %s again would repeat rows, so it needs --replace or --force."
              .formatted(Formatters.formatCount(committed, "committed file")));
    }
    if (existingEntries.size() < affected.size()) {
      notes.add(
          "the source no longer has %s."
              .formatted(Formatters.formatCount(affected.size() - existingEntries.size(), "file")));
    }
    if (existingEntries.isEmpty()) {
      String defaultReason = "every file that matches %s is still pending.".formatted(glob);
      return rejectRequest(notes.isEmpty() ? defaultReason : String.join(" Also, ", notes));
    }
    notes.forEach(note -> getErr().printLine("Excluded: " + note));
    return submitRequest(
        checkpoint,
        request,
        existingEntries,
        (replace ? "replace the rows of " : "read ")
            + Formatters.formatCount(existingEntries.size(), "file"));
  }

  private static List<FileEntry> filterExisting(FileStore store, List<FileEntry> entries)
      throws IOException {
    Set<Long> existingNumbers = ConcurrentHashMap.newKeySet();
    ExecutorService pool = Futures.createThreadPool("retry", ParallelListing.getThreadCount(store));
    try {
      Futures.forEach(
          pool,
          entries,
          entry ->
              store
                  .statFile(entry.file().key())
                  .ifPresent(file -> existingNumbers.add(entry.sequenceNumber())));
    } finally {
      pool.shutdown();
    }
    return entries.stream()
        .filter(entry -> existingNumbers.contains(entry.sequenceNumber()))
        .toList();
  }
}
