package dev.longshore.cli.audit;

import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.LatestFileEntry;
import dev.longshore.core.store.FileInfo;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The file that a listing found for each ledger entry. An unchanged file takes one bit, plus its
 * change time if the store has one. Thread-safe.
 */
final class ListedVersions {
  private static final int PAGE_SIZE = 4096;

  private final BitSet sameVersions = new BitSet();
  private final Map<Integer, long[]> changeTimePages = new HashMap<>();
  private final Map<Integer, FileInfo> otherVersions = new HashMap<>();

  synchronized void addFile(LatestFileEntry entry, FileInfo file) {
    int index = Math.toIntExact(entry.sequenceNumber());
    if (!file.isSameVersion(entry.file())) {
      otherVersions.put(index, file);
      return;
    }
    sameVersions.set(index);
    if (file.changeTime() != 0) {
      long[] page = changeTimePages.computeIfAbsent(index / PAGE_SIZE, key -> new long[PAGE_SIZE]);
      page[index % PAGE_SIZE] = file.changeTime();
    }
  }

  synchronized Optional<FileInfo> findFile(FileEntry entry) {
    int index = Math.toIntExact(entry.sequenceNumber());
    if (!sameVersions.get(index)) {
      return Optional.ofNullable(otherVersions.get(index));
    }
    long[] page = changeTimePages.get(index / PAGE_SIZE);
    long changeTime = page == null ? 0 : page[index % PAGE_SIZE];
    FileInfo file = entry.file();
    return Optional.of(
        new FileInfo(
            file.key(), file.size(), file.modificationTime(), file.versionTag(), changeTime));
  }
}
