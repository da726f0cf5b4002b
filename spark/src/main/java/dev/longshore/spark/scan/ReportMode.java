package dev.longshore.spark.scan;

/** How the reports of a micro-batch's tasks reach the checkpoint. */
public enum ReportMode {
  /** Each task writes its report before it succeeds. */
  WRITE_IN_TASK,

  /** The driver writes them, because executors may not see a checkpoint on its file system. */
  WRITE_ON_DRIVER,

  /** The sink already holds the batch, so only the reports of the run that wrote it apply. */
  DISCARD
}
