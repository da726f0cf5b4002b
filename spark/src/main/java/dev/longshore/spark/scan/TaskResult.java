package dev.longshore.spark.scan;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.batch.TaskReport;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What a task attempt sends to the driver.
 *
 * @param error the read error that failed the attempt
 * @param file the path of the file that caused {@code error}, or empty
 * @param unwrittenReport the attempt's report, if the driver has to write it
 */
record TaskResult(
    TaskId taskId,
    boolean isSuccessful,
    @Nullable CloudFilesException error,
    String file,
    @Nullable TaskReport unwrittenReport)
    implements Serializable {
  record TaskId(String scanId, int taskIndex) implements Serializable {}
}
