package dev.longshore.core.simulation;

import dev.longshore.core.stream.FeedService;
import dev.longshore.core.testing.FaultInjector;
import dev.longshore.core.testing.FeedFixture;
import dev.longshore.core.testing.InMemoryFileStore;
import dev.longshore.core.testing.StreamFixture;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * The process of a shared feed, which runs a round whenever time passes. It fails, is killed, stays
 * down, returns with other options, and loses its directory or gets an old copy of it.
 */
final class SimulatedFeed implements FaultInjector {
  private final StreamFixture fixture;
  private final FeedFixture config;
  private final Scenario scenario;
  private final Random random;

  private FeedService service;
  private Map<String, InMemoryFileStore.StoredFile> backup = Map.of();
  private boolean isUp = true;
  private boolean injectsFaults = true;
  private boolean isKilled;
  private boolean isInStep;

  SimulatedFeed(StreamFixture fixture, Scenario scenario, Random random) {
    this.fixture = fixture;
    this.scenario = scenario;
    this.random = random;
    config = new FeedFixture(fixture);
    // The queue is the feed's, so its messages are not checked against the stream's ledger.
    fixture.queue.onDelete = _ -> {};
    fixture.clock.setBackgroundTask(this::runRound);
    chooseOptions();
  }

  private void chooseOptions() {
    config.options.put(
        "cloudFiles.useNotifications", "" + (scenario.isObjectStore() && random.nextBoolean()));
    config.options.put(
        "cloudFiles.useIncrementalListing",
        List.of("auto", "auto", "true", "false").get(random.nextInt(4)));
  }

  /** Returns the options of the feed if it is up, and otherwise those of the stream. */
  Map<String, String> getDiscoveryOptions() {
    return isUp ? config.options : fixture.options;
  }

  void runRandomEvent() {
    int choice = random.nextInt(10);
    if (!isUp && choice < 6) {
      chooseOptions();
      isUp = true;
      runRound();
    } else if (choice < 3) {
      stopFeed(random.nextBoolean());
    } else if (choice == 6) {
      backup = new HashMap<>(fixture.feedStore.files);
    } else if (choice == 7) {
      boolean wasUp = isUp;
      stopFeed(true);
      fixture.feedStore.files.clear();
      fixture.feedStore.files.putAll(random.nextBoolean() ? backup : Map.of());
      isUp = wasUp;
      // The queue may have delivered events to the lost ledger, which a graceful stop would hide.
      fixture.queue.deleteQueue();
    }
  }

  /** From now on the feed has no faults. In one of four schedules it never returns. */
  void disableFaults() {
    injectsFaults = false;
    if (random.nextInt(4) == 0) {
      stopFeed(true);
    } else {
      isUp = true;
    }
  }

  void stopFeed(boolean kills) {
    isUp = false;
    isKilled = kills;
    runStep(this::closeService);
  }

  private void runRound() {
    if (isUp && !isInStep) {
      runStep(() -> {
        if (service == null) {
          service = config.startFeed();
        }
        service.runRound();
      });
    }
  }

  private void closeService() throws IOException {
    FeedService closing = service;
    service = null;
    if (closing != null) {
      closing.close();
    }
  }

  /** Runs the step under the feed's own faults. A failed feed starts again at the next tick. */
  private void runStep(SimulatedDriver.Step step) {
    FaultInjector driverFaults = fixture.source.faults;
    setFaults(this);
    isInStep = true;
    try {
      step.run();
    } catch (IOException e) {
      if (!SimulatedDriver.InjectedFault.isCauseOf(e)) {
        throw new UncheckedIOException(e);
      } else if (service != null) {
        runStep(this::closeService);
      }
    } finally {
      isKilled = false;
      isInStep = false;
      setFaults(driverFaults);
    }
  }

  private void setFaults(FaultInjector faults) {
    fixture.source.faults = faults;
    fixture.queue.faults = faults;
    fixture.feedStore.faults = faults;
  }

  @Override
  public void beforeRequest(String operation, String key) throws IOException {
    if (isKilled || (injectsFaults && random.nextDouble() < scenario.faultRate() / 3)) {
      isKilled |= random.nextBoolean();
      throw new SimulatedDriver.InjectedFault(operation);
    }
  }

  @Override
  public void afterRequest(String operation, String key) throws IOException {
    beforeRequest(operation, key);
  }
}
