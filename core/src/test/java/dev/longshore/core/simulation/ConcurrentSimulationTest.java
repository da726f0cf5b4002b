package dev.longshore.core.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.Futures;
import dev.longshore.core.simulation.SimulatedDriver.InjectedFault;
import dev.longshore.core.testing.FakeStreamExecution;
import dev.longshore.core.testing.FaultInjector;
import dev.longshore.core.testing.InMemoryObjectStore;
import dev.longshore.core.testing.StreamFixture;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Files arrive during store faults and restarts, on real threads and the system clock. A seed fixes
 * the options and the files, but not the interleaving.
 */
class ConcurrentSimulationTest {
  private static final double FAULT_RATE = 0.003;

  @TempDir(factory = SimulationTest.InMemory.class)
  private Path indexRoot;

  static LongStream getQuickSeeds() {
    return LongStream.range(0, 4);
  }

  static LongStream getLongSeeds() {
    return LongStream.range(4, 44);
  }

  @ParameterizedTest
  @MethodSource("getQuickSeeds")
  void everyFileIsDeliveredOnce(long seed) throws IOException {
    runSchedule(seed, 600);
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource("getLongSeeds")
  void everyFileIsDeliveredOnceInLongerRuns(long seed) throws IOException {
    runSchedule(seed, 4000);
  }

  private void runSchedule(long seed, int fileCount) throws IOException {
    Random random = new Random(seed);
    StreamFixture fixture = createFixture(seed, random);
    List<String> expectedNames = createNames(fileCount, random);
    fixture.addFiles(expectedNames.getFirst());
    setFaults(fixture, createFaultInjector(new Random(random.nextLong())));

    try (ExecutorService executor = Executors.newSingleThreadExecutor()) {
      CompletableFuture<Boolean> writer =
          Futures.supplyAsync(
              executor, () -> writeFiles(fixture, expectedNames.subList(1, fileCount)));
      while (!writer.isDone()) {
        runUntilStopOrFault(fixture, random);
      }
      Futures.awaitResult(writer);
    }
    setFaults(fixture, FaultInjector.NONE);
    fixture.runAvailableNow();

    assertThat(fixture.getRows().stream().sorted())
        .containsExactlyElementsOf(expectedNames.stream().sorted().toList());
  }

  private StreamFixture createFixture(long seed, Random random) {
    StreamFixture fixture =
        seed % 2 == 0 ? StreamFixture.ofObjects(indexRoot) : StreamFixture.ofDirectories(indexRoot);
    fixture.clock.followSystemClock();
    fixture.executorFactory = Futures::createThreadPool;
    if (fixture.source instanceof InMemoryObjectStore objects) {
      // Small pages make the source large enough for active ranges and parallel listing.
      objects.pageSize = 10 + random.nextInt(40);
    }
    return fixture
        .setOption("settleTime", "5 milliseconds")
        .setOption("maxFilesPerTrigger", 20 + random.nextInt(200))
        .setOption("allowOverwrites", seed / 2 % 2 == 0);
  }

  /** Mostly in key order, with every tenth file in a random earlier directory. */
  private static List<String> createNames(int fileCount, Random random) {
    List<String> names = new ArrayList<>();
    for (int index = 0; index < fileCount; index++) {
      int hour = index % 10 == 9 ? random.nextInt(index) / 50 : index / 50;
      names.add("device=%d/hour=%03d/f%05d".formatted(random.nextInt(3), hour, index));
    }
    return names;
  }

  private static boolean writeFiles(StreamFixture fixture, List<String> names) {
    for (String name : names) {
      fixture.addFiles(name);
      fixture.clock.sleep(1);
    }
    return true;
  }

  private static FaultInjector createFaultInjector(Random random) {
    return new FaultInjector() {
      @Override
      public void beforeRequest(String operation, String key) throws IOException {
        if (random.nextDouble() < FAULT_RATE) {
          throw new InjectedFault(operation);
        }
        Thread.yield();
      }

      @Override
      public void afterRequest(String operation, String key) throws IOException {
        beforeRequest(operation, key);
      }
    };
  }

  private static void setFaults(StreamFixture fixture, FaultInjector faults) {
    fixture.source.faults = faults;
    fixture.checkpointStore.faults = faults;
  }

  private static void runUntilStopOrFault(StreamFixture fixture, Random random) throws IOException {
    try (FakeStreamExecution execution = fixture.startStream()) {
      if (random.nextInt(3) == 0) {
        execution.stream.enableAvailableNow();
      }
      int remainingTriggers = random.nextInt(6);
      while (remainingTriggers > 0 && execution.runTrigger()) {
        remainingTriggers--;
      }
      if (remainingTriggers == 0 && random.nextBoolean()) {
        // The next run replays this batch.
        execution.planBatch();
      }
    } catch (IOException | UncheckedIOException | CloudFilesException e) {
      if (!InjectedFault.isCauseOf(e)) {
        throw e;
      }
    }
  }
}
