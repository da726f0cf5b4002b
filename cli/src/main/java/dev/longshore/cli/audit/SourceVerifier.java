package dev.longshore.cli.audit;

import dev.longshore.cli.console.ProgressIndicator;
import dev.longshore.cli.state.LatestEntryIndex;
import dev.longshore.cli.state.SourceCheckpoint;
import dev.longshore.core.filter.FileFilter;
import dev.longshore.core.filter.TemporaryNames;
import dev.longshore.core.ledger.ContentComparator;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.LatestFileEntry;
import dev.longshore.core.store.FileChangedException;
import dev.longshore.core.store.FileInfo;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Lists a source and compares each file with the ledger. */
final class SourceVerifier {
  /** A modification time further in the future than this does not count as recent. */
  private static final long MAX_CLOCK_SKEW_MILLIS = Duration.ofMinutes(1).toMillis();

  /** Why a file that is not recorded as read is not reported. The names are printed. */
  enum ExclusionReason {
    JUST_LANDED,
    EMPTY,
    PRE_EXISTING,
    FORGOTTEN
  }

  record Finding(Problem problem, FileInfo file) {}

  private final SourceCheckpoint checkpoint;
  private final FileFilter fileFilter;
  private final long graceMillis;
  private final long now = System.currentTimeMillis();
  private final ListedVersions listedVersions = new ListedVersions();
  private final Map<String, Finding> findings = new ConcurrentHashMap<>();
  private final Map<ExclusionReason, Long> exclusionCounts = new ConcurrentSkipListMap<>();
  private final AtomicLong listedCount = new AtomicLong();

  SourceVerifier(SourceCheckpoint checkpoint, FileFilter fileFilter, Duration grace) {
    this.checkpoint = checkpoint;
    this.fileFilter = fileFilter;
    graceMillis = grace.toMillis();
  }

  /** Returns the findings, sorted by key. */
  List<Finding> verifySource(ProgressIndicator progress) throws IOException {
    long expected = checkpoint.getLedgerState().lastSequenceNumber();
    try (LatestEntryIndex latestEntries = new LatestEntryIndex(checkpoint.snapshot().ledger())) {
      checkpoint.visitSourceFiles(
          fileFilter.withUnfinishedUploads(),
          latestEntries,
          files -> {
            for (FileInfo file : files) {
              classifyListedFile(file, latestEntries.findEntry(file.key()));
            }
            progress.updateProgress(listedCount.get(), expected);
          });
      checkpoint.forEachEntry(entry -> {
        if (latestEntries.isLatest(entry)) {
          classifyEntry(entry);
        }
      });
    }
    removeConcurrentlyIngestedFindings();
    return findings.values().stream()
        .sorted(Comparator.comparing(finding -> finding.file.key()))
        .toList();
  }

  private void classifyListedFile(FileInfo file, @Nullable LatestFileEntry latestEntry) {
    boolean isRegistered = latestEntry != null && file.isSameVersion(latestEntry.file());
    if (!isRegistered && fileFilter.isUnfinishedUpload(file.key())) {
      if (file.modificationTime() < now - TemporaryNames.STALE_UPLOAD_AGE.toMillis()) {
        reportProblem(Problem.UNFINISHED_UPLOAD, file);
      }
      return;
    }
    listedCount.incrementAndGet();
    if (latestEntry != null
        && (isRegistered || latestEntry.pathState() == LatestFileEntry.PathState.OCCUPIED)) {
      listedVersions.addFile(latestEntry, file);
    } else {
      classifyUnregisteredFile(file);
    }
  }

  private void classifyUnregisteredFile(FileInfo file) {
    long existingBefore = checkpoint.getLedgerState().preExistingBefore();
    long expiredBefore = checkpoint.getLedgerState().expiredBefore();
    if (file.size() == 0) {
      countExclusion(ExclusionReason.EMPTY);
    } else if (existingBefore != 0 && file.modificationTime() <= existingBefore) {
      countExclusion(ExclusionReason.PRE_EXISTING);
    } else if (expiredBefore != 0 && file.modificationTime() < expiredBefore) {
      countExclusion(ExclusionReason.FORGOTTEN);
    } else {
      reportUnlessRecent(Problem.NOT_INGESTED, file);
    }
  }

  private void classifyEntry(FileEntry entry) throws IOException {
    FileInfo listedFile = listedVersions.findFile(entry).orElse(null);
    switch (entry.state()) {
      case WAITING, PROCESSING -> {
        // A file outside the current load path is not listed, but its batch still reads it.
        if (listedFile != null || existsOutsideFilter(entry.file())) {
          reportUnlessRecent(Problem.NOT_INGESTED, entry.file());
        } else {
          reportProblem(Problem.GONE, entry.file());
        }
      }
      case INGESTED -> {
        if (entry.hasUnverifiedChange()) {
          reportProblem(Problem.CHANGED, listedFile == null ? entry.file() : listedFile);
        } else if (listedFile != null && hasChanged(entry, listedFile)) {
          reportUnlessRecent(Problem.CHANGED, listedFile);
        }
      }
      case UNREAD -> reportProblem(Problem.UNREAD, entry.file());
      case SKIPPED_MISSING -> reportProblem(Problem.GONE, entry.file());
      case SKIPPED_CORRUPTED, SKIPPED_BY_OPERATOR -> reportProblem(Problem.SKIPPED, entry.file());
      case QUARANTINED -> reportProblem(Problem.QUARANTINED, entry.file());
      // A feed only proposes files, so its entries have no rows to miss.
      case PUBLISHED -> {}
      case PRE_EXISTING -> {
        if (listedFile == null || listedFile.isSameVersion(entry.file())) {
          countExclusion(ExclusionReason.PRE_EXISTING);
        } else {
          reportUnlessRecent(Problem.NOT_INGESTED, listedFile);
        }
      }
    }
  }

  private boolean hasChanged(FileEntry entry, FileInfo listedFile) throws IOException {
    try {
      return ContentComparator.compare(fileFilter.getStore(), entry, listedFile)
          != ContentComparator.Result.SAME;
    } catch (FileChangedException e) {
      return true;
    } catch (FileNotFoundException e) {
      // Clean-up removed the file after it was listed, so only its metadata can be compared.
      return !listedFile.isSameVersion(entry.file());
    }
  }

  private boolean existsOutsideFilter(FileInfo file) throws IOException {
    return !fileFilter.acceptsFile(file) && fileFilter.getStore().statFile(file.key()).isPresent();
  }

  /** A running stream may ingest, and even remove, files during the listing. */
  private void removeConcurrentlyIngestedFindings() throws IOException {
    if (findings.isEmpty()) {
      return;
    }
    SourceCheckpoint.readSource(checkpoint.log())
        .orElse(checkpoint)
        .snapshot()
        .forEachAfter(
            checkpoint.snapshot().committedSequenceNumber(),
            entry -> {
              Finding finding = findings.get(entry.file().key());
              if (finding != null
                  && entry.state() == FileEntry.IngestionState.INGESTED
                  && entry.file().isSameVersion(finding.file)
                  && ((finding.problem != Problem.CHANGED && finding.problem != Problem.QUARANTINED)
                      || entry.sequenceNumber()
                          > checkpoint.getLedgerState().lastSequenceNumber())) {
                findings.remove(entry.file().key());
              }
            });
  }

  private void reportUnlessRecent(Problem problem, FileInfo file) {
    if (graceMillis > 0
        && file.modificationTime() > now - graceMillis
        && file.modificationTime() < System.currentTimeMillis() + MAX_CLOCK_SKEW_MILLIS) {
      countExclusion(ExclusionReason.JUST_LANDED);
    } else {
      reportProblem(problem, file);
    }
  }

  private void reportProblem(Problem problem, FileInfo file) {
    findings.put(file.key(), new Finding(problem, file));
  }

  private void countExclusion(ExclusionReason reason) {
    exclusionCounts.merge(reason, 1L, Long::sum);
  }

  long getListedCount() {
    return listedCount.get();
  }

  Map<ExclusionReason, Long> getExclusionCounts() {
    return exclusionCounts;
  }
}
