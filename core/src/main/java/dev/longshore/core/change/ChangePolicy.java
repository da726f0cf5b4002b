package dev.longshore.core.change;

/** What a stream does with an ingested file whose content has changed. */
public enum ChangePolicy {
  /** Fails. This is the only choice for an engine that cannot remove rows or report a result. */
  STOP,
  /** Marks the entry as changed, and continues with the other files. */
  REPORT,
  /** Registers the new version, whose batch removes the file's earlier rows. */
  REPLACE,
  /** Registers the new version, and keeps the earlier rows. */
  APPEND,
  /** Does not look for changes. */
  IGNORE
}
