package dev.longshore.core.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.core.ledger.FileEntry.DiscoveryMode;
import dev.longshore.core.ledger.FileEntry.IngestionState;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.testing.FakeClock;
import dev.longshore.core.testing.InMemoryObjectStore;
import dev.longshore.core.testing.StreamFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class Format1MigrationTest {
  private static final Path SAMPLE =
      Path.of(
          System.getProperty("longshore.root"),
          "e2e/src/test/checkpoints/format-1/sources/0/ledger");

  private final InMemoryObjectStore store = new InMemoryObjectStore("state", new FakeClock());

  private LedgerReader readLedger() throws IOException {
    return LedgerReader.read(store, StreamFixture.SOURCE_DIRECTORY).orElseThrow();
  }

  private List<FileEntry> readEntries() throws IOException {
    List<FileEntry> entries = new ArrayList<>();
    readLedger().forEach(entries::add);
    return entries;
  }

  @Test
  void releasedLedgerKeepsItsEntriesWhenRewrittenInFormat2(@TempDir Path index) throws IOException {
    String directory = StreamFixture.SOURCE_DIRECTORY.resolve("ledger/").key();
    try (Stream<Path> files = Files.list(SAMPLE)) {
      for (Path file : files.toList()) {
        store.createFile(directory + file.getFileName(), Files.readAllBytes(file));
      }
    }
    List<FileEntry> released = readEntries();
    LedgerState releasedState = readLedger().getState();
    assertThat(released)
        .hasSize((int) releasedState.lastSequenceNumber())
        .allMatch(entry -> entry.statistics() == null);
    assertThat(released)
        .filteredOn(entry -> entry.sequenceNumber() <= releasedState.committedSequenceNumber())
        .hasSizeGreaterThan(20)
        .allMatch(entry -> entry.state() == IngestionState.INGESTED && entry.wasFullyRead());

    Ledger.Config config =
        new Ledger.Config(
            store,
            StreamFixture.SOURCE_DIRECTORY,
            readLedger().getFileSystemUri(),
            () -> 0,
            index,
            Runnable::run);
    try (Ledger ledger = Ledger.open(config)) {
      // Enough writes for a snapshot, which replaces every file of format 1.
      for (int i = 0; i < 64; i++) {
        ledger.getImportLog().replaceEntries(released.subList(0, 1));
      }
    }
    assertThat(readEntries()).isEqualTo(released);
    assertThat(readLedger().getState()).isEqualTo(releasedState);
    assertThat(store.files.values()).allMatch(file -> file.content()[7] == 2);
  }

  @Test
  void entryCommittedWithoutBeingReadDecodesAsUnread() {
    FileEntry stored =
        FileEntry.of(
            new FileInfo("a", 1, 1, ""), DiscoveryMode.LISTING, 1, IngestionState.INGESTED);
    BinaryEncoder out = new BinaryEncoder();
    FileEntryCodec.writeEntries(out, List.of(stored));
    assertThat(FileEntryCodec.readEntries(new BinaryDecoder(out.toBytes())))
        .containsExactly(stored.withState(IngestionState.UNREAD));
  }
}
