package dev.longshore.core.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Location;
import dev.longshore.core.testing.FakeClock;
import dev.longshore.core.testing.InMemoryFileStore;
import dev.longshore.core.testing.InMemoryObjectStore;
import dev.longshore.core.testing.StreamFixture;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LedgerTest {
  private static final Location DIRECTORY = StreamFixture.SOURCE_DIRECTORY;
  private static final String FILES = DIRECTORY.resolve("ledger/").key();

  private final InMemoryObjectStore store = new InMemoryObjectStore("state", new FakeClock());
  @TempDir Path indexes;

  private Ledger openLedger(String machine) throws IOException {
    return Ledger.open(
        new Ledger.Config(
            store, DIRECTORY, "mem://data", () -> 0, indexes.resolve(machine), Runnable::run));
  }

  private static List<FileEntry> createEntries(int from, int to) {
    Random random = new Random(from);
    return IntStream.range(from, to)
        .mapToObj(i -> {
          String key = "in/year=2030/month=01/day=%02d/part-%07d.json".formatted(i / 5000, i);
          String etag = "%016x%016x".formatted(random.nextLong(), random.nextLong());
          FileInfo file = new FileInfo(key, random.nextInt(100_000), 1000L * i, etag);
          return FileEntry.of(
              file,
              FileEntry.DiscoveryMode.LISTING,
              1000L * i + 5,
              FileEntry.IngestionState.WAITING);
        })
        .toList();
  }

  private void registerFiles(int writes, int filesEach) throws IOException {
    try (Ledger ledger = openLedger("a")) {
      for (int i = 0; i < writes; i++) {
        int first = (int) ledger.getState().lastSequenceNumber();
        ledger.getFileRegistry().registerFiles(createEntries(first, first + filesEach));
      }
    }
  }

  private List<FileEntry> readStoredEntries() throws IOException {
    List<FileEntry> entries = new ArrayList<>();
    LedgerReader.read(store, DIRECTORY).orElseThrow().forEach(entries::add);
    return entries;
  }

  @Test
  void indexAndCheckpointAgreeAcrossSnapshotsAndMachines() throws IOException {
    registerFiles(70, 1500);
    try (Ledger ledger = openLedger("a")) {
      Random random = new Random(1);
      List<FileEntry> results =
          ledger.getBatchLog().planBatch(0, 70_000, 8).stream()
              .map(entry ->
                  entry.toBuilder()
                      .state(FileEntry.IngestionState.INGESTED)
                      .statistics(new ReadStatistics(random.nextInt(5000), 0, random.nextInt()))
                      .build())
              .toList();
      ledger.getBatchLog().commitBatch(new BatchCommit(0, 70_000, 9, results, List.of()));
    }
    List<FileEntry> stored = readStoredEntries();
    assertThat(stored)
        .extracting(FileEntry::sequenceNumber)
        .isEqualTo(LongStream.rangeClosed(1, 105_000).boxed().toList());
    assertThat(stored.stream().filter(entry -> entry.state() == FileEntry.IngestionState.INGESTED))
        .hasSize(70_000);
    for (String machine : List.of("a", "b")) {
      try (Ledger ledger = openLedger(machine)) {
        assertThat(ledger.getIndex().getEntries(0, 105_000).equals(stored)).isTrue();
        assertThat(
                ledger.getIndex().findLatestEntry(stored.get(99_999).file().key()).sequenceNumber())
            .isEqualTo(100_000);
      }
    }
    long bytes = store.files.values().stream().mapToLong(file -> file.info().size()).sum();
    assertThat(bytes / 105_000).as("checkpoint bytes a file").isLessThan(40);
  }

  @Test
  void indexThatIsAheadOfARestoredCheckpointIsRebuilt() throws IOException {
    registerFiles(1, 100_000);
    Map<String, InMemoryFileStore.StoredFile> backup = new HashMap<>(store.files);
    registerFiles(1, 10);
    store.files.clear();
    store.files.putAll(backup);
    try (Ledger ledger = openLedger("b")) {
      ledger.getFileRegistry().registerFiles(createEntries(200_000, 200_001));
    }
    try (Ledger ledger = openLedger("a")) {
      assertThat(
              ledger
                  .getIndex()
                  .findLatestEntry(createEntries(100_000, 100_001).get(0).file().key()))
          .isNull();
      assertThat(
              ledger
                  .getIndex()
                  .findLatestEntry(createEntries(200_000, 200_001).get(0).file().key()))
          .isNotNull();
    }
  }

  @Test
  void checkpointFileCountIsBounded() throws IOException {
    for (int restart = 0; restart < 20; restart++) {
      registerFiles(30, 1);
      assertThat(store.files).hasSizeLessThan(70);
    }
    assertThat(indexes.resolve("a")).isEmptyDirectory();
  }

  @Test
  void rejectsSecondDriverOnSameMachine() throws IOException {
    try (Ledger first = openLedger("a")) {
      assertThatThrownBy(() -> openLedger("a"))
          .hasMessageContaining("CF_METADATA_FILE_CONCURRENTLY_USED");
      first.getFileRegistry().registerFiles(createEntries(0, 1));
    }
    assertThat(readStoredEntries()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 70})
  void pausedDriverCannotWriteAgain(int writesMeanwhile) throws IOException {
    try (Ledger paused = openLedger("b")) {
      registerFiles(writesMeanwhile, 1);
      assertThatThrownBy(() -> paused.getFileRegistry().registerFiles(createEntries(500, 501)))
          .hasMessageContaining("Another driver");
    }
    assertThat(readStoredEntries())
        .hasSize(writesMeanwhile)
        .noneMatch(entry -> entry.file().key().contains("500"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"snapshot-64", "part-64-0", "log-65"})
  void corruptFileFailsWithItsName(String name) throws IOException {
    registerFiles(66, 1);
    byte[] valid = store.files.get(FILES + name).content();
    byte[] altered = valid.clone();
    altered[altered.length / 2] ^= 1;
    byte[] another = store.files.get(FILES + "log-66").content();
    for (byte[] damaged :
        List.of(new byte[0], Arrays.copyOf(valid, valid.length - 1), altered, another)) {
      store.replaceFile(FILES + name, damaged);
      assertThatThrownBy(() -> openLedger("a"))
          .hasMessageContainingAll("CF_CHECKPOINT_DAMAGED", name, "backup");
    }
    store.deleteFile(FILES + name);
    assertThatThrownBy(() -> openLedger("a"))
        .hasMessageContainingAll("CF_CHECKPOINT_DAMAGED", "missing");
  }

  @Test
  void replacedDriverDoesNotStopItsSuccessor() throws IOException {
    try (Ledger replaced = openLedger("a");
        Ledger successor = openLedger("b")) {
      assertThatThrownBy(() -> replaced.getFileRegistry().registerFiles(createEntries(0, 1)))
          .hasMessageContaining("Another driver");
      successor.getFileRegistry().registerFiles(createEntries(1, 3));
    }
    assertThat(readStoredEntries()).hasSize(2);
  }

  @Test
  void rejectsNewerFormatVersion() throws IOException {
    registerFiles(1, 1);
    store.files.get(FILES + "log-1").content()[7] = 3;
    assertThatThrownBy(() -> openLedger("a"))
        .hasMessageContainingAll("format version 3", "Upgrade");
  }

  @Test
  void readerFollowsReplacedSnapshot() throws IOException {
    registerFiles(64, 1);
    SnapshotSegment segment =
        LedgerReader.read(store, DIRECTORY).orElseThrow().getSegments().get(0);
    registerFiles(64, 1);
    assertThat(segment.readEntries(store)).hasSize(128);
  }
}
