package dev.longshore.core.simulation;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs seeded schedules. Replay one failure with {@code -Dtest=SimulationTest -Dlongshore.seed=N}.
 */
class SimulationTest {
  /** Opening an index syncs several files, which would be most of a schedule's time on a disk. */
  static final class InMemory implements TempDirFactory {
    @Override
    public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext extension)
        throws IOException {
      Path memory = Path.of("/dev/shm");
      return Files.isWritable(memory)
          ? Files.createTempDirectory(memory, "longshore")
          : Files.createTempDirectory("longshore");
    }
  }

  /**
   * Each of these schedules contains a rare interleaving of a crash with a touch, skip or retry.
   */
  @ParameterizedTest
  @ValueSource(longs = {1149, 1665, 6934, 7011, 18950})
  void rareSchedulesDeliverEveryFileOnce(
      long seed, @TempDir(factory = InMemory.class) Path indexRoot) {
    SimulationRun.runSeed(seed, indexRoot);
  }

  @Test
  void everyFileIsDeliveredOnceUnderFaults(@TempDir(factory = InMemory.class) Path indexRoot) {
    runSchedules(SimulationRun::runSeed, 300, indexRoot);
  }

  @Test
  void everyFileIsDeliveredOnceOnAFeedThatDiesAndReturns(
      @TempDir(factory = InMemory.class) Path indexRoot) {
    runSchedules(SimulationRun::runSeedWithFeed, 100, indexRoot);
  }

  private static void runSchedules(
      BiConsumer<Long, Path> simulation, long quickCount, Path indexRoot) {
    Long only = Long.getLong("longshore.seed");
    long schedules =
        Long.getLong(
            "longshore.schedules", Boolean.getBoolean("longshore.long") ? 100_000 : quickCount);
    LongStream seeds = only == null ? LongStream.range(0, schedules) : LongStream.of(only);
    seeds
        .parallel()
        .forEach(
            seed -> simulation.accept(seed, indexRoot.resolve(Thread.currentThread().getName())));
  }
}
