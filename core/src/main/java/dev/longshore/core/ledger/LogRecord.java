package dev.longshore.core.ledger;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.LongStream;

/**
 * The content of one log file, applied atomically: first the transitions, then the entries.
 *
 * @param entries new or replaced, in ascending order
 */
record LogRecord(
    List<RangeTransition> transitions,
    List<FileEntry> entries,
    Map<LedgerProperty, Long> properties) {
  static final LogRecord EMPTY = of(Map.of());

  static LogRecord of(Map<LedgerProperty, Long> properties) {
    return new LogRecord(List.of(), List.of(), properties);
  }

  /** Returns the part of this record that affects sequence numbers in {@code (after, upTo]}. */
  LogRecord filterRange(long after, long upTo) {
    return new LogRecord(
        transitions.stream()
            .filter(transition -> transition.after() < upTo && transition.upTo() > after)
            .map(transition -> transition.restrictTo(after, upTo))
            .toList(),
        entries.subList(countEntriesUpTo(after), countEntriesUpTo(upTo)),
        Map.of());
  }

  /** Returns the affected blocks of sequence numbers. Block 0 starts at sequence number 1. */
  NavigableSet<Long> getBlockIndexes(int blockSize) {
    NavigableSet<Long> blocks = new TreeSet<>();
    for (RangeTransition transition : transitions) {
      LongStream.rangeClosed(transition.after() / blockSize, (transition.upTo() - 1) / blockSize)
          .forEach(blocks::add);
    }
    for (int next = 0; next < entries.size(); ) {
      long block = (entries.get(next).sequenceNumber() - 1) / blockSize;
      blocks.add(block);
      next = countEntriesUpTo((block + 1) * blockSize);
    }
    return blocks;
  }

  /** Returns one block's entries after this record, which must be filtered to that block. */
  List<FileEntry> applyTo(List<FileEntry> before) {
    List<FileEntry> after = new ArrayList<>(before.size() + entries.size());
    int next = 0;
    for (FileEntry entry : before) {
      while (next < entries.size() && entries.get(next).sequenceNumber() < entry.sequenceNumber()) {
        after.add(entries.get(next++));
      }
      boolean isReplaced =
          next < entries.size() && entries.get(next).sequenceNumber() == entry.sequenceNumber();
      FileEntry updated = isReplaced ? null : entry;
      for (int i = 0; i < transitions.size() && updated != null; i++) {
        updated = transitions.get(i).applyTo(updated);
      }
      if (updated != null) {
        after.add(updated);
      }
    }
    after.addAll(entries.subList(next, entries.size()));
    return after;
  }

  void writeTo(BinaryEncoder out) {
    out.writeVarLong(transitions.size());
    transitions.forEach(transition -> transition.writeTo(out));
    FileEntryCodec.writeEntries(out, entries);
    writeProperties(out, properties);
  }

  static LogRecord readFrom(BinaryDecoder in) {
    List<RangeTransition> transitions = in.readList(RangeTransition::readFrom);
    return new LogRecord(transitions, FileEntryCodec.readEntries(in), readProperties(in));
  }

  static void writeProperties(BinaryEncoder out, Map<LedgerProperty, Long> properties) {
    out.writeVarLong(properties.size());
    new TreeMap<>(properties)
        .forEach(
            (property, value) -> out.writeString(property.getStorageKey()).writeVarLong(value));
  }

  static Map<LedgerProperty, Long> readProperties(BinaryDecoder in) {
    Map<LedgerProperty, Long> properties = new EnumMap<>(LedgerProperty.class);
    for (int remaining = in.readCount(); remaining > 0; remaining--) {
      properties.put(LedgerProperty.fromStorageKey(in.readString()), in.readVarLong());
    }
    return properties;
  }

  private int countEntriesUpTo(long sequenceNumber) {
    int low = 0;
    int high = entries.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (entries.get(middle).sequenceNumber() <= sequenceNumber) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
