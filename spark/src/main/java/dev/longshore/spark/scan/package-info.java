/**
 * Turns a list of files into Spark tasks and rows. Spark receives one synthetic file per scan task,
 * so that the task can prefetch and can handle a changed, missing or corrupt file individually. The
 * tasks of a micro-batch write reports to the checkpoint; this package never reads the ledger.
 */
@NullMarked
package dev.longshore.spark.scan;

import org.jspecify.annotations.NullMarked;
