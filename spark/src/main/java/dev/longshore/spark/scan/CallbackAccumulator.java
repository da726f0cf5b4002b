package dev.longshore.spark.scan;

import java.io.Serializable;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.AccumulatorV2;
import org.jspecify.annotations.Nullable;

/**
 * Passes the values that tasks add, failed tasks included, to a callback on the driver before their
 * job ends. The callback runs on Spark's scheduler thread, so it must not block.
 */
final class CallbackAccumulator<T extends Serializable> extends AccumulatorV2<T, List<T>> {
  private static final long serialVersionUID = 1L;

  private final transient @Nullable Consumer<T> callback;

  /** Heartbeats serialize this list while the task adds to it. */
  private final CopyOnWriteArrayList<T> values = new CopyOnWriteArrayList<>();

  private CallbackAccumulator(@Nullable Consumer<T> callback) {
    this.callback = callback;
  }

  static <T extends Serializable> CallbackAccumulator<T> of(
      SparkSession spark, Consumer<T> callback) {
    CallbackAccumulator<T> accumulator = new CallbackAccumulator<>(callback);
    accumulator.register(spark.sparkContext(), scala.Option.empty(), /* countFailedValues= */ true);
    return accumulator;
  }

  @Override
  public void add(T value) {
    values.add(value);
  }

  @Override
  public void merge(AccumulatorV2<T, List<T>> other) {
    other.value().forEach(callback == null ? this::add : callback);
  }

  @Override
  public List<T> value() {
    return List.copyOf(values);
  }

  @Override
  public boolean isZero() {
    return values.isEmpty();
  }

  @Override
  public AccumulatorV2<T, List<T>> copy() {
    CallbackAccumulator<T> copy = new CallbackAccumulator<>(null);
    copy.values.addAll(values);
    return copy;
  }

  @Override
  public void reset() {
    values.clear();
  }
}
