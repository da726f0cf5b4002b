package dev.longshore.bench;

import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.Trigger;

/** Both sources on the same files: each is read once for its rows, which must agree, then timed. */
record BenchmarkComparison(Measurement longshore, Measurement spark) {
  /** One source's result, with a checkpoint that holds all the files. */
  record Measurement(RowDigest digest, Path checkpoint, double seconds) {}

  static BenchmarkComparison compareSources(
      BenchmarkEnvironment environment, String workload, BenchmarkSource source) throws Exception {
    return compareQueries(environment, workload, source, UnaryOperator.identity());
  }

  /** Applies {@code query} to the rows of each source. */
  static BenchmarkComparison compareQueries(
      BenchmarkEnvironment environment,
      String workload,
      BenchmarkSource source,
      UnaryOperator<Dataset<Row>> query)
      throws Exception {
    List<String> columns = source.getColumnNames();
    BenchmarkComparison comparison =
        new BenchmarkComparison(
            measureSource(environment, () -> query.apply(source.loadWithLongshore()), columns),
            measureSource(environment, () -> query.apply(source.loadWithSpark()), columns));
    comparison.longshore.digest.requireSame(comparison.spark.digest, workload);
    return comparison;
  }

  static Measurement measureSource(
      BenchmarkEnvironment environment, Supplier<Dataset<Row>> stream, List<String> columns)
      throws Exception {
    Queue<RowDigest> batches = new ConcurrentLinkedQueue<>();
    Path checkpoint = environment.newDirectoryPath();
    Consumer<Dataset<Row>> sink = batch -> batches.add(RowDigest.of(batch, columns));
    double first =
        Timing.measureOnce(() ->
            Queries.startQuery(stream.get(), checkpoint, Trigger.AvailableNow(), sink)
                .awaitTermination());
    double seconds =
        Timing.measureAfterWarmUp(
            first, () -> Queries.runAvailableNow(stream.get(), environment.newDirectoryPath()));
    return new Measurement(
        batches.stream().reduce(RowDigest.EMPTY, RowDigest::plus), checkpoint, seconds);
  }
}
