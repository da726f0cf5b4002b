package dev.longshore.table.load;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.batch.SplitReport;
import dev.longshore.table.write.DataFile;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of one task.
 *
 * @param prefix the prefix of its files' names, and the name of its marker
 * @param files empty unless it read every split to the end or skipped it
 * @param badFiles the files to quarantine
 * @param error the failure that ended the task
 */
record TaskOutput(
    String prefix,
    List<DataFile> files,
    List<SplitReport> splits,
    List<BadFile> badFiles,
    @Nullable TaskError error)
    implements Serializable {

  /** A file whose content cannot be loaded. */
  record BadFile(long sequenceNumber, String errorClass, String reason) implements Serializable {}

  /**
   * A failure that repeats on every attempt, so the engine must not retry the task.
   *
   * @param file the path of the file that was being read, or empty
   */
  record TaskError(CloudFilesException exception, String file) implements Serializable {
    /** A cause from a cloud SDK may not be serializable. */
    private Object writeReplace() {
      return exception.getCause() == null ? this : new TaskError(exception.withoutCause(), file);
    }
  }
}
