package dev.longshore.spark.shim;

import static java.util.Objects.requireNonNull;

import dev.longshore.format.shim.DynamicMethod;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.spark.sql.streaming.StreamingQuery;

/** Detects threads that wait in {@code processAllAvailable}, of which Spark tells no source. */
public final class ProgressWaiters {
  private static final String EXECUTION = SparkInternals.STREAMING_PACKAGE + "StreamExecution";
  private static final DynamicMethod GET_LOCK =
      DynamicMethod.ofMethod(EXECUTION, "awaitProgressLock");
  private static final DynamicMethod GET_CONDITION =
      DynamicMethod.ofMethod(EXECUTION, "awaitProgressLockCondition");

  private final ReentrantLock lock;
  private final Condition condition;

  /** Takes a result of {@link SinkInternals#getCurrentQuery}. */
  public ProgressWaiters(StreamingQuery query) {
    lock = (ReentrantLock) requireNonNull(GET_LOCK.invoke(query));
    condition = (Condition) requireNonNull(GET_CONDITION.invoke(query));
  }

  public boolean hasWaiters() {
    lock.lock();
    try {
      return lock.hasWaiters(condition);
    } finally {
      lock.unlock();
    }
  }
}
