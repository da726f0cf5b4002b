package dev.longshore.format;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;

/** Runs serializable tasks in parallel, on a cluster or in this process. */
public interface TaskRunner {
  /** The work for one input. */
  @FunctionalInterface
  interface Task<T, R> extends Serializable {
    R run(T input) throws IOException;
  }

  /** The number of tasks that can run at once. */
  int getParallelism();

  /** Returns the results in input order. A task's {@code CloudFilesException} is not wrapped. */
  <T, R> List<R> runTasks(List<T> inputs, Task<T, R> task) throws IOException;
}
