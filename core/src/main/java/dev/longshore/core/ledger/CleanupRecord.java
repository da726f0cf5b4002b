package dev.longshore.core.ledger;

import dev.longshore.core.options.CleanOptions;

/**
 * The state of a file's removal from the source.
 *
 * @param time milliseconds since the epoch
 * @param destination the key that a move goes to; empty for a delete
 * @param reason why the file was not removed; empty otherwise
 */
public record CleanupRecord(Stage stage, long time, String destination, String reason) {
  /** Stored by ordinal: add new constants last. */
  public enum Stage {
    /** The request may have been sent, and its result is not recorded yet. */
    STARTED,
    DONE,
    /** Another process removed the file first. */
    GONE,
    /** Not removed, and never retried. */
    KEPT,
    /** Not removed; a later pass retries. */
    FAILED
  }

  public CleanOptions.CleanMode getMode() {
    return destination.isEmpty() ? CleanOptions.CleanMode.DELETE : CleanOptions.CleanMode.MOVE;
  }

  /** Whether the file is no longer in the source, so that a new file may reuse its path. */
  public boolean isRemovedFromSource() {
    return stage == Stage.DONE || stage == Stage.GONE;
  }
}
