package dev.longshore.bench;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** The timing method that all suites use. */
final class Timing {
  private static final double SINGLE_RUN_THRESHOLD_SECONDS = 15;
  private static final double WARM_UP_ONLY_THRESHOLD_SECONDS = 60;
  private static final double MIN_TOTAL_SECONDS = 5;
  private static final int MIN_RUNS = 3;
  private static final int MAX_RUNS = 9;

  /** An operation to measure. */
  @FunctionalInterface
  interface TimedTask {
    void run() throws Exception;
  }

  private Timing() {}

  static double measureOnce(TimedTask workload) throws Exception {
    System.gc();
    long startTime = System.nanoTime();
    workload.run();
    return (System.nanoTime() - startTime) / 1e9;
  }

  static double measureWarm(TimedTask workload) throws Exception {
    return measureAfterWarmUp(measureOnce(workload), workload);
  }

  /** Returns the median of further runs. A longer {@code warmUp} time means fewer runs. */
  static double measureAfterWarmUp(double warmUp, TimedTask workload) throws Exception {
    if (warmUp > SINGLE_RUN_THRESHOLD_SECONDS) {
      return warmUp > WARM_UP_ONLY_THRESHOLD_SECONDS ? warmUp : measureOnce(workload);
    }
    List<Double> times = new ArrayList<>();
    for (double totalSeconds = 0;
        times.size() < MIN_RUNS
            || (totalSeconds < MIN_TOTAL_SECONDS && times.size() < MAX_RUNS); ) {
      times.add(measureOnce(workload));
      totalSeconds += times.getLast();
    }
    return computeMedian(times);
  }

  static double computeMedian(List<Double> values) {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  static void waitUntil(Callable<Boolean> condition) throws Exception {
    Instant deadline = Instant.now().plus(Duration.ofMinutes(20));
    while (!condition.call()) {
      checkState(Instant.now().isBefore(deadline), "Timed out after 20 minutes");
      Thread.sleep(25);
    }
  }

  static void checkState(boolean condition, String message) {
    if (!condition) {
      throw new IllegalStateException(message);
    }
  }
}
