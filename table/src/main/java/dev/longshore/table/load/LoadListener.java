package dev.longshore.table.load;

import java.io.IOException;

/** Receives the events of a load. */
public interface LoadListener {
  /** The source and the table accept the settings. No batch has started. */
  default void onValidated(Provenance provenance) throws IOException {}

  /** Called from any thread. */
  default void onProgress(long completedFileCount, long knownFileCount) {}

  /** Called after the commit of the file's batch. */
  default void onQuarantined(QuarantinedFile file) {}
}
