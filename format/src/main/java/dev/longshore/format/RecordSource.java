package dev.longshore.format;

import java.io.IOException;

/** The current record of an open file, as row building and type inference need it. */
public interface RecordSource {
  FileInput getFile();

  /** The number of decoded bytes that precede the record. It bounds the size of a batch. */
  long getOffset();

  RecordPosition getPosition();

  /** The record as text, for the corrupt-record column and {@code badRecordsPath}. */
  String getRecordText();

  /** The file and the position in it, for an error message. May read the file again. */
  default String formatPosition() throws IOException {
    return "%s, line %d".formatted(getFile().location(), getPosition().findLineNumber(getFile()));
  }
}
