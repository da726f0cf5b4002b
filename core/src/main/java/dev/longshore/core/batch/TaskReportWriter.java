package dev.longshore.core.batch;

import dev.longshore.core.ledger.LedgerFileFormat;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.io.Serializable;

/** Writes the reports of one batch attempt. The driver sends it to the tasks. */
public record TaskReportWriter(Location directory, BatchAttempt attempt) implements Serializable {
  /** Durable on return. The store must be that of {@link #directory}. */
  public void write(FileStore checkpointStore, TaskReport report) throws IOException {
    Location file = directory.resolve(TaskReportStore.createFileName(attempt));
    // The name is unique, so an existing file is this request's own first attempt.
    checkpointStore.createFile(
        file.key(), LedgerFileFormat.encodeFile(file, TaskReportCodec.encodeReport(report)));
  }
}
