package dev.longshore.spark.scan;

import dev.longshore.format.scan.ScanTask;
import java.io.Serializable;

/**
 * One task of a scan, as Spark sends it to an executor.
 *
 * @param scanId unique to one planning of files into {@code taskCount} tasks
 */
record TaskAssignment(String scanId, int taskCount, ScanTask task) implements Serializable {}
