package dev.longshore.cli.audit;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.longshore.cli.console.Formatters;

/** Why the table may differ from the source's files. The names are printed. */
enum Problem {
  NOT_INGESTED,
  CHANGED,
  SKIPPED,
  QUARANTINED,
  GONE,
  UNREAD,
  UNFINISHED_UPLOAD,
  ROWS_DIFFER,
  UNKNOWN_FILE,
  UNKNOWN_COUNT,
  UNATTRIBUTED_ROWS;

  @JsonValue
  @Override
  public String toString() {
    return Formatters.formatEnum(this);
  }
}
