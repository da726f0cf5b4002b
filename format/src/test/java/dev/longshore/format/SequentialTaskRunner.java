package dev.longshore.format;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Runs tasks on the calling thread. */
public record SequentialTaskRunner() implements TaskRunner {
  @Override
  public int getParallelism() {
    return 2;
  }

  @Override
  public <T, R> List<R> runTasks(List<T> inputs, Task<T, R> task) throws IOException {
    List<R> results = new ArrayList<>();
    for (T input : inputs) {
      results.add(task.run(input));
    }
    return results;
  }
}
