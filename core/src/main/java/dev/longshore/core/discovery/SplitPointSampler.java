package dev.longshore.core.discovery;

import dev.longshore.core.ledger.LedgerView;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.ObjectStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Known keys that divide the source into ranges of about equal size, for parallel listing. */
final class SplitPointSampler {
  private static final int KEYS_PER_RANGE = 8_000;
  private static final int MAX_RANGES = 128;
  private static final int SAMPLES_PER_RANGE = 8;

  private final FileStore store;
  private final LedgerView ledger;
  private List<String> keys = List.of();
  private long sampledAt;

  SplitPointSampler(FileStore store, LedgerView ledger) {
    this.store = store;
    this.ledger = ledger;
  }

  List<String> getSplitPoints() throws IOException {
    long first = ledger.getState().expiredSequenceNumber();
    long last = ledger.getState().lastSequenceNumber();
    if (last - sampledAt > (last - first) / 4 && store instanceof ObjectStore) {
      long samples = SAMPLES_PER_RANGE * Math.min(MAX_RANGES, (last - first) / KEYS_PER_RANGE);
      List<String> sample = new ArrayList<>();
      for (long i = 1; i < samples; i++) {
        ledger
            .getIndex()
            .findEntry(first + (last - first) * i / samples)
            .filter(entry -> entry.cleanup() == null)
            .ifPresent(entry -> sample.add(entry.file().key()));
      }
      sample.sort(Keys.BYTE_ORDER);
      keys =
          IntStream.iterate(SAMPLES_PER_RANGE, i -> i < sample.size(), i -> i + SAMPLES_PER_RANGE)
              .mapToObj(sample::get)
              .toList();
      sampledAt = last;
    }
    return keys;
  }
}
