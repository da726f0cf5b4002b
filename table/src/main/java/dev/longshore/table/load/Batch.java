package dev.longshore.table.load;

import static java.util.Objects.requireNonNull;

import dev.longshore.core.batch.SplitReport;
import dev.longshore.core.batch.SplitReport.Outcome;
import dev.longshore.core.batch.TaskReport;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.ReadStatistics;
import dev.longshore.core.store.FileInfo;
import dev.longshore.format.scan.FileSplit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The files of one batch, in the versions that its next attempt reads. */
final class Batch {
  private final long id;
  private final Map<Long, FileSplit> files = new LinkedHashMap<>();
  private final Set<Long> replacingFiles = new HashSet<>();
  private final List<SplitReport> excludedReports = new ArrayList<>();
  private final List<QuarantinedFile> quarantinedFiles = new ArrayList<>();

  Batch(long id, List<FileEntry> entries) {
    this.id = id;
    for (FileEntry entry : entries) {
      putFile(FileSplit.ofWholeFile(entry.sequenceNumber(), entry.file()));
      if (entry.replacesEarlierRows()) {
        replacingFiles.add(entry.sequenceNumber());
      }
    }
  }

  long getId() {
    return id;
  }

  List<FileSplit> getFiles() {
    return List.copyOf(files.values());
  }

  List<FileInfo> getFileInfos() {
    return files.values().stream().map(FileSplit::file).toList();
  }

  /** Returns null if the file has been excluded. */
  @Nullable FileSplit findFile(long sequenceNumber) {
    return files.get(sequenceNumber);
  }

  void putFile(FileSplit file) {
    files.put(file.sequenceNumber(), file);
  }

  boolean replacesRows() {
    return !replacingFiles.isEmpty();
  }

  void excludeFile(FileSplit file, QuarantinedFile quarantined) {
    files.remove(file.sequenceNumber());
    quarantinedFiles.add(quarantined);
    excludedReports.add(
        new SplitReport(
            file.sequenceNumber(),
            Outcome.QUARANTINED,
            file.isChanged() ? file.file() : null,
            ReadStatistics.NO_ROWS));
  }

  List<QuarantinedFile> getQuarantinedFiles() {
    return quarantinedFiles;
  }

  /** Returns the keys whose earlier rows must be removed. A missing file keeps its rows. */
  Set<String> findReplacedKeys(List<SplitReport> splits) {
    Set<Long> replaced = new HashSet<>(replacingFiles);
    replaced.retainAll(files.keySet());
    splits.stream()
        .filter(split -> split.outcome() == Outcome.SKIPPED_MISSING)
        .forEach(split -> replaced.remove(split.sequenceNumber()));
    return replaced.stream()
        .map(file -> requireNonNull(files.get(file)).file().key())
        .collect(Collectors.toSet());
  }

  /** Returns the evidence for the ledger, as the report of a scan with one task. */
  TaskReport createReport(WriteAttempt attempt, List<SplitReport> splits) {
    List<SplitReport> all = new ArrayList<>(splits);
    all.addAll(excludedReports);
    return new TaskReport(attempt.id(), 0, 1, 0, true, all, null);
  }

  /** Removes the skipped files, and records the version that was read of each other one. */
  void applyReports(List<SplitReport> splits) {
    for (SplitReport split : splits) {
      FileInfo version = split.versionRead();
      if (split.outcome() != Outcome.READ) {
        files.remove(split.sequenceNumber());
      } else if (version != null) {
        files.computeIfPresent(
            split.sequenceNumber(), (number, planned) -> FileSplit.ofWholeFile(number, version));
      }
    }
  }
}
