package dev.longshore.spark.scan;

import dev.longshore.core.CloudFilesException;
import dev.longshore.format.TaskRunner;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/** Runs each input as one task of a Spark job. */
public record SparkTaskRunner(SparkSession spark) implements TaskRunner {
  @Override
  public int getParallelism() {
    return spark.sparkContext().defaultParallelism();
  }

  @Override
  public <T, R> List<R> runTasks(List<T> inputs, Task<T, R> task) {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    try {
      return context
          .parallelize(
              inputs.stream().map(JavaSerialization::serializeValue).toList(),
              Math.max(1, inputs.size()))
          .map(input ->
              JavaSerialization.serializeValue(task.run(JavaSerialization.deserializeValue(input))))
          .collect()
          .stream()
          .<R>map(JavaSerialization::deserializeValue)
          .toList();
    } catch (Exception e) { // Spark wraps a task's failure in an undeclared checked exception.
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof CloudFilesException taskFailure) {
          throw taskFailure;
        }
      }
      throw e;
    }
  }
}
