package dev.longshore.cli.audit;

import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.console.Printer;
import dev.longshore.cli.state.CheckpointCommand;
import dev.longshore.cli.state.LatestEntryIndex;
import dev.longshore.cli.state.SourceCheckpoint;
import dev.longshore.core.clean.CleanupPolicy;
import dev.longshore.core.clean.ConsumerCheckpoints;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.LedgerIndex;
import dev.longshore.core.options.CleanOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.FileInfo;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Prints the clean-up plan. Only the stream itself removes files. */
@Command(
    name = "clean",
    description =
        "Show what a clean-up setting would remove now. Options default to the stream's stored values.",
    footer = "  longshore clean /tmp/orders --dry-run -o cloudFiles.cleanSource=DELETE")
public final class CleanCommand extends CheckpointCommand {
  @Option(names = "--dry-run", description = "Required: only the stream itself removes files.")
  private boolean dryRun;

  /** The action for one file: {@code delete}, {@code move} or {@code keep}. */
  record PlannedAction(String action, String path, long size, String detail) {}

  /** The planned actions for one source, and the number of files that are not yet eligible. */
  record CleanupPlan(long removedFiles, long removedBytes, long notDue, List<PlannedAction> files) {
    void printText(Printer out) {
      out.printTable(
          files.stream()
              .map(planned -> List.of(planned.action, planned.path, planned.detail))
              .toList());
      out.printLine(
          "Would remove %s (%s) and keep %s; %s not due yet."
              .formatted(
                  Formatters.formatCount(removedFiles, "file"),
                  Formatters.formatSize(removedBytes),
                  Formatters.formatNumber(files.size() - removedFiles),
                  Formatters.formatNumber(notDue)));
    }
  }

  @Override
  protected boolean runOnSource(SourceCheckpoint checkpoint) throws IOException {
    Options options = resolveOptions(checkpoint);
    FileStoreFactory stores = createStoreFactory(options);
    FileFilter fileFilter = checkpoint.createFileFilter(stores, options);
    CleanupPolicy policy = new CleanupPolicy(fileFilter, options, stores);
    if (!dryRun) {
      throw createUsageError(
          "Add --dry-run. To remove files, run the stream with %s."
              .formatted(CleanOptions.CLEAN_SOURCE));
    } else if (policy.getMode() == CleanOptions.CleanMode.OFF) {
      throw createUsageError(
          "Clean-up is off for this stream. Specify a mode, such as -o %s=DELETE."
              .formatted(CleanOptions.CLEAN_SOURCE));
    }
    Map<String, FileInfo> listedFiles = new ConcurrentHashMap<>();
    long now = System.currentTimeMillis();
    List<PlannedAction> plannedActions = new ArrayList<>();
    AtomicLong notDue = new AtomicLong();
    try (LatestEntryIndex latestEntries = new LatestEntryIndex(checkpoint.snapshot().ledger());
        ConsumerCheckpoints consumers =
            new ConsumerCheckpoints(
                fileFilter.getBase(), options, stores, LedgerIndex.getDefaultRoot())) {
      checkpoint.visitSourceFiles(
          fileFilter,
          latestEntries,
          files -> files.forEach(file -> listedFiles.put(file.key(), file)));
      checkpoint.forEachEntry(entry -> {
        FileInfo file = listedFiles.get(entry.file().key());
        CleanupPolicy.Decision decision =
            file != null && latestEntries.isLatest(entry)
                ? policy.decideAction(entry, now)
                : CleanupPolicy.Decision.SKIP;
        if (decision == CleanupPolicy.Decision.NOT_DUE
            || (decision == CleanupPolicy.Decision.REMOVE
                && !consumers.haveAllIngested(entry.file()))) {
          notDue.incrementAndGet();
        } else if (file != null && decision != CleanupPolicy.Decision.SKIP) {
          plannedActions.add(planAction(checkpoint, entry, file, decision, policy));
        }
      });
    }
    LongSummaryStatistics removed =
        plannedActions.stream()
            .filter(planned -> !planned.action.equals("keep"))
            .mapToLong(PlannedAction::size)
            .summaryStatistics();
    CleanupPlan plan =
        new CleanupPlan(removed.getCount(), removed.getSum(), notDue.get(), plannedActions);
    printResult(plan, plan::printText);
    return true;
  }

  private static PlannedAction planAction(
      SourceCheckpoint checkpoint,
      FileEntry entry,
      FileInfo file,
      CleanupPolicy.Decision decision,
      CleanupPolicy policy) {
    String path = checkpoint.formatPath(file.key());
    if (decision == CleanupPolicy.Decision.KEEP) {
      return new PlannedAction("keep", path, file.size(), "not fully read");
    } else if (!file.isSameVersion(entry.file())) {
      return new PlannedAction("keep", path, file.size(), "changed after it was read");
    }
    String destination = policy.getDestinationKey(entry);
    return new PlannedAction(
        Formatters.formatEnum(policy.getMode()),
        path,
        file.size(),
        destination.isEmpty() ? "" : checkpoint.formatPath(destination));
  }
}
