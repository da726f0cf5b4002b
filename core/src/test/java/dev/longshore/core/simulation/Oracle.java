package dev.longshore.core.simulation;

import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.notify.EventQueue;
import dev.longshore.core.notify.FileEvent;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.testing.InMemoryFileStore;
import dev.longshore.core.testing.StreamFixture;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Checks the table, the store and the queue against the guarantees. What it permits follows only
 * from what writers, operators and faults did, never from the ledger under test.
 */
final class Oracle {
  private final StreamFixture fixture;
  private final Scenario scenario;
  private final List<FileHistory> histories = new ArrayList<>();
  private final Map<String, FileHistory> latestHistories = new HashMap<>();
  private final Map<Long, List<FileEntry>> plans = new HashMap<>();
  private final Set<String> requestedKeys = new HashSet<>();
  private final Set<String> movedContents = new HashSet<>();

  /** For each version tag, its position among the writes that must each be registered. */
  private final Map<String, Integer> writeIndexes = new HashMap<>();

  /** Kept until the next check, because the stream may catch what is thrown into it. */
  private final List<String> violations = new ArrayList<>();

  private Phase phase = Phase.BEFORE_FIRST_START;
  private long firstStartTime;
  private boolean wasRestored;

  private enum Phase {
    BEFORE_FIRST_START,
    DURING_FIRST_LISTING,
    AFTER_FIRST_LISTING
  }

  Oracle(StreamFixture fixture, Scenario scenario) {
    this.fixture = fixture;
    this.scenario = scenario;
  }

  void recordStart() {
    if (phase == Phase.BEFORE_FIRST_START) {
      phase = Phase.DURING_FIRST_LISTING;
      firstStartTime = fixture.clock.getMillis();
    }
  }

  /** An empty trigger shows that a listing has completed. */
  void recordIdleTrigger() {
    phase = Phase.AFTER_FIRST_LISTING;
  }

  FileHistory findHistory(String key) {
    FileHistory history = latestHistories.get(key);
    return history == null || history.isRemoved ? null : history;
  }

  void recordWrite(String key, String content, long modificationTime) {
    FileHistory history = findHistory(key);
    if (history == null) {
      history = new FileHistory(key);
      FileHistory previous = latestHistories.put(key, history);

      history.hasAmbiguousAge =
          previous != null
              && previous.wasRemovedByFencedDriver
              && scenario.overwriteMode() == Scenario.OverwriteMode.FALSE;
      histories.add(history);
    }
    long now = fixture.clock.getMillis();
    history.versions.add(new FileHistory.Version(content, now, modificationTime));
    if (scenario.includesExistingFiles()) {
      return;
    }
    if (phase == Phase.BEFORE_FIRST_START) {
      history.preExistingCount++;
      history.hasAmbiguousAge |= modificationTime > now;
    } else if (phase == Phase.DURING_FIRST_LISTING) {
      history.hasAmbiguousAge |=
          history.preExistingCount > 0
              || modificationTime <= firstStartTime
              || modificationTime > now;
    }
  }

  void recordVersionTag(FileInfo file) {
    boolean readsEachVersion = scenario.overwriteMode() == Scenario.OverwriteMode.TRUE;
    writeIndexes.put(
        file.versionTag(),
        readsEachVersion ? writeIndexes.size() : histories.indexOf(findHistory(file.key())));
  }

  /** A fault or a takeover can hide the result of any removal that is in progress. */
  void recordInterruption() {
    if (fixture.options.containsKey("cloudFiles.cleanSource")) {
      List<String> rows = fixture.getRows();
      histories.stream()
          .filter(history -> !history.isRemoved && !history.findDeliveredVersions(rows).isEmpty())
          .forEach(history -> history.mayHaveUnrecordedRemoval = true);
    }
  }

  /** The restored ledger does not know what the table has received since the backup. */
  void recordRestore(long firstUncommittedBatch) {
    wasRestored = true;
    plans.clear();
    List<String> rows =
        fixture.table.tailMap(firstUncommittedBatch, true).values().stream()
            .flatMap(List::stream)
            .toList();
    histories.stream()
        .filter(history -> !history.findDeliveredVersions(rows).isEmpty())
        .forEach(history -> history.permittedRepeats++);
  }

  /** A skip or its retry may remove this file from an uncommitted batch, or return it. */
  void recordOperatorRequest(String key) {
    requestedKeys.add(key);
  }

  void checkPlan(long batchId, List<FileEntry> entries) {
    // A driver that was paused at its start may replay a batch that another has committed.
    if (fixture.checkpointStore.files.containsKey("ckpt/commits/" + batchId)) {
      return;
    }
    List<FileEntry> firstPlan = plans.computeIfAbsent(batchId, id -> entries);
    checkCondition(
        describePlan(firstPlan).equals(describePlan(entries)), "batch " + batchId + " changed");
  }

  private List<String> describePlan(List<FileEntry> entries) {
    return entries.stream()
        .filter(entry -> !requestedKeys.contains(entry.file().key()))
        .map(entry -> entry.sequenceNumber() + entry.file().key())
        .toList();
  }

  void checkRemoval(InMemoryFileStore.StoredFile file, boolean isByFencedDriver) {
    boolean isCommitted =
        fixture.table.entrySet().stream()
            .filter(batch ->
                wasRestored
                    || fixture.checkpointStore.files.containsKey("ckpt/commits/" + batch.getKey()))
            .anyMatch(batch -> batch.getValue().contains(file.getText()));
    checkCondition(
        isCommitted, "removed although its content is in no committed batch: " + file.info());
    FileHistory history = findHistory(file.info().key());
    history.isRemoved = true;
    history.wasRemovedByFencedDriver = isByFencedDriver;
    if ("MOVE".equals(fixture.options.get("cloudFiles.cleanSource"))) {
      movedContents.add(file.getText());
    }
  }

  void checkMessageDeletion(EventQueue.Message message) throws IOException {
    if (scenario.hasMaxFileAge() || wasRestored || scenario.hasSecondDriver()) {
      return;
    }
    List<FileEntry> entries = fixture.readEntries();
    for (FileEvent event : message.events()) {
      FileEvent.Created created = (FileEvent.Created) event;
      boolean isRegistered =
          entries.stream()
              .map(FileEntry::file)
              .filter(file -> file.key().equals(created.location().key()))
              .anyMatch(file ->
                  writeIndexes.get(file.versionTag()) >= writeIndexes.get(created.versionTag()));
      checkCondition(isRegistered, "message deleted before its version was registered: " + created);
    }
  }

  /** The stream may stop only for a path whose rows in the table are not its current content. */
  void checkStopForChange(String key) {
    List<String> rows = fixture.getRows();
    boolean hasOtherDelivery =
        histories.stream()
            .filter(history -> history.key.equals(key))
            .flatMap(history -> history.findDeliveredVersions(rows).stream())
            .anyMatch(version -> !version.equals(latestHistories.get(key).getLatestVersion()));
    checkCondition(
        scenario.overwriteMode() == Scenario.OverwriteMode.UNSET && hasOtherDelivery,
        "stopped for unchanged " + key);
  }

  void checkStopForDroppedBatch() {
    checkCondition(wasRestored, "reported a dropped batch that the sink wrote");
  }

  private void checkCondition(boolean condition, String violation) {
    if (!condition) {
      violations.add(violation);
    }
  }

  void throwViolations() {
    if (!violations.isEmpty()) {
      throw new OracleViolation(violations.getFirst());
    }
  }

  /** Checks that by now every file has been delivered as often as the options specify. */
  void checkDeliveries(String deadline) {
    List<String> rows = fixture.getRows();
    int knownRowCount = 0;
    for (FileHistory history : histories) {
      List<FileHistory.Version> delivered = history.findDeliveredVersions(rows);
      int rowCount =
          delivered.stream()
              .mapToInt(version -> Collections.frequency(rows, version.content()))
              .sum();
      knownRowCount += rowCount;
      checkCondition(
          rowCount - delivered.size() <= history.permittedRepeats, "repeated: " + history);
      checkCondition(!isMissing(history, delivered), "not delivered " + deadline + ": " + history);
      checkCondition(
          !hasExcludedVersion(history, delivered), "delivered an excluded version: " + history);
    }
    checkCondition(rows.size() == knownRowCount, "delivered an incomplete file: " + rows);
    throwViolations();
  }

  private boolean isMissing(FileHistory history, List<FileHistory.Version> delivered) {
    if (history.hasAmbiguousAge
        || history.versions.size() == history.preExistingCount
        || mayBeTooOld(history)) {
      return false;
    }
    return switch (scenario.overwriteMode()) {
      case TRUE -> !delivered.contains(history.getLatestVersion());
      // The stream stops for a later version, and the operator then forces a retry.
      case UNSET ->
          history.preExistingCount == 0 && !delivered.contains(history.getLatestVersion());
      case FALSE -> history.preExistingCount == 0 && delivered.isEmpty();
    };
  }

  private boolean mayBeTooOld(FileHistory history) {
    long cutoff = fixture.clock.getMillis() - Scenario.MAX_FILE_AGE.toMillis();
    return scenario.hasMaxFileAge() && history.getLatestVersion().modificationTime() < cutoff;
  }

  private boolean hasExcludedVersion(FileHistory history, List<FileHistory.Version> delivered) {
    if (!history.hasAmbiguousAge
        && delivered.stream()
            .anyMatch(v -> history.versions.indexOf(v) < history.preExistingCount)) {
      return true;
    }
    // Once its entry has expired, or its removal is in doubt, an overwrite looks like a new file.
    long age = fixture.clock.getMillis() - history.versions.getFirst().writtenAt();
    boolean mayLookNew =
        history.mayHaveUnrecordedRemoval
            || (scenario.hasMaxFileAge() && age > Scenario.MAX_FILE_AGE.toMillis());
    return scenario.overwriteMode() != Scenario.OverwriteMode.TRUE
        && !mayLookNew
        && delivered.size() > 1 + history.permittedRepeats;
  }

  /** Checks that every moved file is in the destination, and that clean-up, if on, has finished. */
  void checkCleanup() {
    Set<String> archived =
        fixture.source.files.subMap("archive/", "archive0").values().stream()
            .map(InMemoryFileStore.StoredFile::getText)
            .collect(Collectors.toSet());
    checkCondition(
        archived.containsAll(movedContents), "a moved file is not in the move destination");
    List<String> rows = fixture.getRows();
    for (FileHistory history : histories) {
      // An entry can expire in a run without clean-up, and a modified file is left in place.
      boolean isDue =
          fixture.options.containsKey("cloudFiles.cleanSource")
              && !mayBeTooOld(history)
              && history.versions.size() == 1
              && !history.wasTouched
              && rows.contains(history.getLatestVersion().content());
      checkCondition(!isDue || history.isRemoved, "not cleaned: " + history);
    }
    throwViolations();
  }
}
