package dev.longshore.core.ledger;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Records checks for changes to ingested files. A crash may lose positions, which repeats work. */
public final class ChangeLog extends LedgerView {
  ChangeLog(Ledger ledger) {
    super(ledger);
  }

  /**
   * Durably applies updates, except to entries that clean-up has updated since they were read.
   *
   * @param updates from each entry as it was read to its replacement, or to a new entry for the
   *     path if that has no sequence number
   */
  public void applyUpdates(Map<FileEntry, FileEntry> updates) throws IOException {
    synchronized (ledger) {
      List<FileEntry> replaced = new ArrayList<>();
      List<FileEntry> added = new ArrayList<>();
      long firstChanged = getFirstChanged();
      for (Map.Entry<FileEntry, FileEntry> update : updates.entrySet()) {
        FileEntry expected = update.getKey();
        FileEntry next = update.getValue();
        if (getIndex().findEntry(expected.sequenceNumber()).equals(Optional.of(expected))) {
          (next.sequenceNumber() == 0 ? added : replaced).add(next);
          if (next.hasUnverifiedChange()
              && (firstChanged == 0 || next.sequenceNumber() < firstChanged)) {
            firstChanged = next.sequenceNumber();
          }
        }
      }
      if (!replaced.isEmpty() || !added.isEmpty()) {
        replaced.sort(Comparator.comparingLong(FileEntry::sequenceNumber));
        ledger.appendRecord(
            new LogRecord(List.of(), replaced, Map.of(LedgerProperty.FIRST_CHANGED, firstChanged)),
            added);
      }
    }
  }

  /** Returns the latest entries that are marked as changed, reading no entry before the first. */
  public List<FileEntry> findChangedEntries() throws IOException {
    List<FileEntry> changed = new ArrayList<>();
    if (getFirstChanged() != 0) {
      getIndex()
          .forEach(
              getFirstChanged() - 1,
              getState().lastSequenceNumber(),
              entry -> {
                if (entry.hasUnverifiedChange() && !getIndex().isSuperseded(entry)) {
                  changed.add(entry);
                }
              });
      ledger.setPropertyLazily(
          LedgerProperty.FIRST_CHANGED, changed.isEmpty() ? 0 : changed.get(0).sequenceNumber());
    }
    return changed;
  }

  private long getFirstChanged() {
    return ledger.getProperty(LedgerProperty.FIRST_CHANGED);
  }

  /** Entries up to this sequence number no longer count as recently read. */
  public long getRecentFilesStart() {
    return ledger.getProperty(LedgerProperty.RECENT_FILES_START);
  }

  public void setRecentFilesStart(long sequenceNumber) {
    ledger.setPropertyLazily(LedgerProperty.RECENT_FILES_START, sequenceNumber);
  }

  /** The last sequence number that the change scan checked. */
  public long getScanPosition() {
    return ledger.getProperty(LedgerProperty.CHANGE_SCAN_POSITION);
  }

  /** The time up to which the change scan has kept its schedule, or 0 before the first scan. */
  public long getScanTime() {
    return ledger.getProperty(LedgerProperty.CHANGE_SCAN_TIME);
  }

  public void setScanProgress(long position, long time) {
    ledger.setPropertyLazily(LedgerProperty.CHANGE_SCAN_POSITION, position);
    ledger.setPropertyLazily(LedgerProperty.CHANGE_SCAN_TIME, time);
  }
}
