package dev.longshore.cli.status;

import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.console.Printer;
import dev.longshore.cli.state.CostEstimator;
import dev.longshore.cli.state.SourceCheckpoint;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.StreamStatus;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The output of {@code status} for one source. The component names are its JSON keys.
 *
 * @param state {@code running}, {@code stopped}, or {@code silent}: killed, or in a long batch
 * @param lastError the error that ended a run, until a later run succeeds
 * @param changedFiles files that changed after ingestion and whose current content the table may
 *     lack
 * @param problems the first problem files, oldest first
 * @param listCalls the list requests of the latest run
 * @param monthlyListCost dollars at that request rate; a finished run counts as at least an hour
 */
record StatusReport(
    Verdict verdict,
    @Nullable ErrorReport lastError,
    String source,
    boolean sourceMissing,
    boolean isFeed,
    String state,
    Map<String, FileTotals> files,
    RowTotals rows,
    FileTotals backlog,
    long lagSeconds,
    @Nullable String lastCommit,
    @Nullable String lastPoll,
    @Nullable Long schemaVersion,
    @Nullable Long queueDepth,
    @Nullable Long deadLetters,
    long cleanupBacklog,
    long problemFiles,
    long changedFiles,
    long quarantinedFiles,
    List<ProblemReport> problems,
    long pendingRequests,
    long listCalls,
    double monthlyListCost) {
  private static final int MAX_LISTED_PROBLEMS = 10;

  /** The lines that do not apply to a feed, which has no batches. */
  private static final List<String> BATCH_LABELS =
      List.of(
          "Last commit", "Backlog", "Rows", "Problem files", "Schema version", "Awaiting clean-up");

  record ProblemReport(String problem, String path) {}

  /** A recorded error. {@code file} is null unless reading one file caused it. */
  record ErrorReport(String time, String errorClass, String message, @Nullable String file) {
    static ErrorReport of(StreamStatus.LastError error) {
      return new ErrorReport(
          Formatters.formatTime(error.time()),
          error.errorClass(),
          error.message(),
          error.file().isEmpty() ? null : Formatters.formatPath(Location.parse(error.file())));
    }
  }

  /** A file count and total size. */
  record FileTotals(long files, long bytes) {
    String formatText() {
      return Formatters.formatCount(files, "file") + ", " + Formatters.formatSize(bytes);
    }
  }

  static StatusReport of(HealthCheck health, @Nullable Long schemaVersion) throws IOException {
    SourceCheckpoint checkpoint = health.checkpoint();
    LedgerStatistics statistics = health.statistics();
    StreamStatus status = checkpoint.status();
    StreamStatus.LastError error = status.lastError();
    List<ProblemFile> problems = statistics.getProblemFiles();
    Map<String, Long> metrics = status.metrics();
    Long queueDepth = metrics.get("approximateQueueSize");
    long listCalls = metrics.getOrDefault("numListCalls", 0L);
    return new StatusReport(
        health.computeVerdict(),
        error == null ? null : ErrorReport.of(error),
        Formatters.formatPath(checkpoint.getLoadPath()),
        status.isSourceMissing(),
        status.describesFeed(),
        status.isRunning() ? (health.isSilent() ? "silent" : "running") : "stopped",
        statistics.getTotalsByState(),
        statistics.getRowTotals(),
        statistics.getTotals(FileEntry.IngestionState.WAITING, FileEntry.IngestionState.PROCESSING),
        health.getLagSeconds(),
        formatOptionalTime(checkpoint.snapshot().committedAt()),
        formatOptionalTime(checkpoint.getLastPollTime()),
        schemaVersion,
        queueDepth,
        queueDepth == null ? null : metrics.get("numDeadLetters"),
        metrics.getOrDefault("numFilesAwaitingCleanup", 0L),
        problems.size(),
        problems.stream().filter(problem -> problem.entry().hasUnverifiedChange()).count(),
        problems.stream().filter(problem -> problem.type() == ProblemFile.Type.QUARANTINED).count(),
        problems.stream()
            .limit(MAX_LISTED_PROBLEMS)
            .map(problem ->
                new ProblemReport(
                    Formatters.formatEnum(problem.type()),
                    checkpoint.formatPath(problem.entry().file().key())))
            .toList(),
        checkpoint.readPendingRequests().size(),
        listCalls,
        Math.round(
                100
                    * CostEstimator.estimateListingCost(
                        checkpoint.getLoadPath(), listCalls / computeRunHours(status)))
            / 100.0);
  }

  private static double computeRunHours(StreamStatus run) {
    double hours = (run.polledAt() - run.startedAt()) / (double) Duration.ofHours(1).toMillis();
    return Math.max(hours, run.isRunning() ? 1.0 / 60 : 1);
  }

  private static @Nullable String formatOptionalTime(long epochMillis) {
    return epochMillis == 0 ? null : Formatters.formatTime(epochMillis);
  }

  void printText(Printer out, long now) {
    out.printLine(verdict.formatLine());
    out.printTable(
        Stream.of(formatErrorLines(now), List.of(List.of("Source", source)), formatMetricLines(now))
            .flatMap(List::stream)
            .toList());
    out.printTable(problems.stream().map(file -> List.of(file.problem, file.path)).toList());
    if (problemFiles > problems.size()) {
      out.printLine(
          "and %s more, which `longshore verify` lists."
              .formatted(Formatters.formatNumber(problemFiles - problems.size())));
    }
  }

  /** Returns label and value pairs for the last error; empty if there is none. */
  List<List<String>> formatErrorLines(long now) {
    List<List<String>> lines = new ArrayList<>();
    if (lastError != null) {
      lines.add(List.of("Last error", lastError.message.replace("\n", " ")));
      lines.add(List.of("Failed at", formatAge(lastError.time, now)));
      if (lastError.file != null) {
        lines.add(List.of("Failed file", lastError.file));
      }
    }
    return lines;
  }

  /** Returns a label and value pair for each metric. */
  List<List<String>> formatMetricLines(long now) {
    List<List<String>> lines = new ArrayList<>();
    String silentText = isFeed ? "silent (killed)" : "silent (killed, or in a long batch)";
    lines.add(List.of(isFeed ? "Feed" : "Stream", state.equals("silent") ? silentText : state));
    lines.add(List.of("Last poll", formatAge(lastPoll, now)));
    lines.add(List.of("Last commit", formatAge(lastCommit, now)));
    lines.add(List.of("Lag", Formatters.formatDuration(lagSeconds * 1000)));
    lines.add(List.of("Backlog", backlog.formatText()));
    files.forEach((name, totals) -> lines.add(List.of("Files " + name, totals.formatText())));
    lines.add(List.of("Rows", rows.formatText()));
    lines.add(List.of("Problem files", Formatters.formatNumber(problemFiles)));
    lines.add(List.of("Schema version", Objects.toString(schemaVersion, "none stored")));
    if (queueDepth != null) {
      lines.add(
          List.of(
              "Queue",
              Formatters.formatCount(queueDepth, "message")
                  + ", "
                  + Formatters.formatCount(
                      Objects.requireNonNullElse(deadLetters, 0L), "dead letter")));
    }
    lines.add(List.of("Awaiting clean-up", Formatters.formatCount(cleanupBacklog, "file")));
    if (pendingRequests > 0) {
      lines.add(List.of("Requests", Formatters.formatNumber(pendingRequests) + " pending"));
    }
    String rate = state.equals("stopped") ? "if it runs hourly" : "at this rate";
    String cost =
        monthlyListCost == 0
            ? ""
            : ", about %s a month %s".formatted(Formatters.formatDollars(monthlyListCost), rate);
    lines.add(
        List.of("List calls", Formatters.formatNumber(listCalls) + " in the latest run" + cost));
    lines.removeIf(line -> isFeed && BATCH_LABELS.contains(line.get(0)));
    return lines;
  }

  private static String formatAge(@Nullable String time, long now) {
    return time == null
        ? "never"
        : "%s (%s ago)"
            .formatted(time, Formatters.formatDuration(now - Instant.parse(time).toEpochMilli()));
  }
}
