package dev.longshore.format;

import dev.longshore.core.store.FileInfo;
import java.io.IOException;
import java.io.Serializable;

/** The position of a record in a file. It is cheap to create, unlike the record's line number. */
public interface RecordPosition extends Serializable {
  FileInfo file();

  /** The offset of the record in the decoded text. */
  long offset();

  /** Reads {@code input}, which is the whole of {@link #file}, up to the record. */
  long findLineNumber(FileInput input) throws IOException;
}
