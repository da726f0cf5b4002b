package dev.longshore.cli.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.cli.testing.CheckpointFixture;
import dev.longshore.core.ledger.FileEntry;
import dev.longshore.core.ledger.LedgerReader;
import dev.longshore.core.store.LocalStore;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LatestEntryIndexTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(longs = {0, 100})
  void findsLatestEntryOnDiskAndOnHeap(long maxHeapEntries) throws IOException {
    CheckpointFixture stream = new CheckpointFixture(directory);
    for (String name : List.of("a", "b", "a")) {
      stream.addFile(name, FileEntry.IngestionState.INGESTED, Instant.now());
    }
    LedgerReader ledger =
        LedgerReader.read(
                LocalStore.INSTANCE, Location.of(stream.writeCheckpoint().resolve("sources/0")))
            .orElseThrow();
    List<Boolean> isLatestFlags = new ArrayList<>();
    try (LatestEntryIndex latestEntries = new LatestEntryIndex(ledger, maxHeapEntries)) {
      ledger.forEach(entry -> isLatestFlags.add(latestEntries.isLatest(entry)));
      assertThat(latestEntries.findEntry("c")).isNull();
    }
    assertThat(isLatestFlags).containsExactly(false, true, true);
  }
}
