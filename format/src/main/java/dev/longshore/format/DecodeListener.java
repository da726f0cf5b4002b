package dev.longshore.format;

import java.io.IOException;

/** Receives the events of a decoder other than ordinary rows. */
public interface DecodeListener {
  /** A row has a value in the rescue column. */
  void onRescuedRow();

  /** Rows were not decoded, because statistics show that they fail the query's filter. */
  default void onSkippedRows(long rowCount) {}

  /** A record was excluded from the output because {@code badRecordsPath} is set. */
  void onBadRecord(String record, String reason) throws IOException;

  /**
   * The error to throw when the evolution mode requires the read to stop.
   *
   * @param fields a JSON object for one record, or a bracketed list of names for a file
   */
  RuntimeException createSchemaChangeError(ChangeType change, Scope scope, String fields);

  /** How the data differs from the schema. */
  enum ChangeType {
    NEW_FIELDS,
    WIDENED_TYPES,
    NEW_FIELDS_AND_WIDENED_TYPES
  }

  /** Whether the change was detected in a file's header or schema, or in one record. */
  enum Scope {
    FILE,
    RECORD
  }
}
