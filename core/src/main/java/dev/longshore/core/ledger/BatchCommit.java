package dev.longshore.core.ledger;

import static java.util.Objects.requireNonNull;

import dev.longshore.core.ledger.FileEntry.IngestionState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * The outcome of the committed entries in {@code (start, end]}. A pending entry in neither list
 * becomes {@code UNREAD}, unless checkpoint format 1 recorded that it was read.
 *
 * @param results entries in their final state, in ascending order
 * @param requeued entries that return to the backlog under new sequence numbers, in ascending order
 */
public record BatchCommit(
    long start, long end, long time, List<FileEntry> results, List<FileEntry> requeued) {

  /** Returns a function that gives an entry's state after this commit, without writing it. */
  public UnaryOperator<FileEntry> toOverlay() {
    Map<Long, FileEntry> replacements = new HashMap<>();
    results.forEach(entry -> replacements.put(entry.sequenceNumber(), entry));
    requeued.forEach(
        entry -> replacements.put(entry.sequenceNumber(), entry.withState(IngestionState.WAITING)));
    RangeTransition committed = getCommittedTransition();
    return entry ->
        replacements.getOrDefault(entry.sequenceNumber(), requireNonNull(committed.applyTo(entry)));
  }

  RangeTransition getCommittedTransition() {
    return RangeTransition.of(RangeTransition.Kind.COMMITTED, start, end, time);
  }
}
