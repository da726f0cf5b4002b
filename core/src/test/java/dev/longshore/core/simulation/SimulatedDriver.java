package dev.longshore.core.simulation;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.SourceFileException;
import dev.longshore.core.store.Location;
import dev.longshore.core.stream.AdminRequest;
import dev.longshore.core.testing.FakeStreamExecution;
import dev.longshore.core.testing.FaultInjector;
import dev.longshore.core.testing.StreamFixture;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Random;

/** Runs the stream under injected faults, and reacts to its stops as an operator would. */
final class SimulatedDriver implements FaultInjector {
  /** A step that may fail. */
  interface Step {
    void run() throws IOException;
  }

  private final StreamFixture fixture;
  private final Scenario scenario;
  private final Oracle oracle;
  private final SourceWriter writer;
  private final Random random;
  private FakeStreamExecution execution;
  private State state = State.HEALTHY;
  private boolean injectsFaults = true;
  private boolean wasSourceEmpty;

  /** True while the simulation itself, not the stream, uses the stores. */
  private boolean isSuspended;

  private enum State {
    HEALTHY,
    /** Every further request of this driver fails. */
    KILLED,
    /** A second driver ran while this one was paused. */
    FENCED
  }

  SimulatedDriver(
      StreamFixture fixture, Scenario scenario, Oracle oracle, SourceWriter writer, Random random) {
    this.fixture = fixture;
    this.scenario = scenario;
    this.oracle = oracle;
    this.writer = writer;
    this.random = random;
    fixture.source.faults = this;
    fixture.checkpointStore.faults = this;
    fixture.feedStore.faults = this;
    fixture.queue.faults = this;
    fixture.source.onRemoval = file -> oracle.checkRemoval(file, state == State.FENCED);
    fixture.queue.onDelete =
        message -> runWithoutFaults(() -> oracle.checkMessageDeletion(message));
  }

  /** Stops injecting faults. The options then stay as they are, also across restarts. */
  void disableFaults() {
    injectsFaults = false;
  }

  /** Returns whether a batch ran, or the stream stopped and must be started again. */
  boolean runTrigger() {
    boolean[] isIdle = {false};
    runStep(() -> isIdle[0] = !runTriggerOn(getExecution()));
    return !isIdle[0];
  }

  private boolean runTriggerOn(FakeStreamExecution target) throws IOException {
    boolean ranBatch = target.runTrigger();
    if (!ranBatch) {
      oracle.recordIdleTrigger();
    }
    return ranBatch;
  }

  void runAvailableNow() {
    stopOrKill();
    wasSourceEmpty = fixture.source.files.subMap("in/", "in0").isEmpty();
    runStep(() -> {
      getExecution().stream.enableAvailableNow();
      execution.runUntilIdle();
    });
    stopStream();
  }

  private FakeStreamExecution getExecution() throws IOException {
    if (execution == null) {
      state = State.HEALTHY;
      if (injectsFaults) {
        scenario.chooseRunOptions(fixture, random);
      }
      execution = startExecution();
    }
    return execution;
  }

  private FakeStreamExecution startExecution() throws IOException {
    oracle.recordStart();
    FakeStreamExecution started = fixture.startStream();
    started.onPlan = oracle::checkPlan;
    started.sinkCatchesErrors = scenario.sinkCatchesErrors();
    return started;
  }

  private void runStep(Step step) {
    try {
      step.run();
      if (state != State.HEALTHY) {
        stopStream();
      }
    } catch (IOException | CloudFilesException e) {
      handleFailure(e);
      stopOrKill();
    }
    oracle.throwViolations();
  }

  private void handleFailure(Exception failure) {
    if (InjectedFault.isCauseOf(failure)
        || (state == State.FENCED && failure instanceof IOException)) {
      return;
    }
    ErrorCode code =
        failure instanceof CloudFilesException e ? ErrorCode.fromErrorClass(e.errorClass()) : null;
    switch (code) {
      case CF_FILE_GREW_AFTER_READ, CF_FILE_CHANGED_AFTER_READ -> {
        String key = Location.parse(((SourceFileException) failure).getFilePath()).key();
        oracle.checkStopForChange(key);
        forceRetry(key);
      }
      case CF_SINK_DROPPED_BATCH -> oracle.checkStopForDroppedBatch();
      case CF_SINK_CAUGHT_ERROR -> requireExpected(scenario.sinkCatchesErrors(), failure);
      case CF_METADATA_FILE_CONCURRENTLY_USED, CF_CHECKPOINT_MISMATCH ->
          requireExpected(state == State.FENCED, failure);
      case CF_SOURCE_NOT_FOUND -> requireExpected(wasSourceEmpty, failure);
      case null, default -> requireExpected(false, failure);
    }
  }

  private static void requireExpected(boolean isExpected, Exception failure) {
    if (!isExpected) {
      throw new IllegalStateException("The stream failed unexpectedly", failure);
    }
  }

  private void forceRetry(String key) {
    writer.completeAllWrites();
    FileHistory history = oracle.findHistory(key);
    if (history != null) {
      history.permittedRepeats++;
      runWithoutFaults(() -> fixture.submitRequest(AdminRequest.Action.RETRY, "/" + key, true));
    }
  }

  void stopOrKill() {
    if (injectsFaults && random.nextBoolean()) {
      state = State.KILLED;
      oracle.recordInterruption();
    }
    stopStream();
  }

  void stopStream() {
    try {
      if (execution != null) {
        execution.close();
      }
    } catch (IOException | CloudFilesException e) {
      handleFailure(e);
    } finally {
      execution = null;
    }
  }

  /** Releases the index, whatever state the run is in. */
  void abortStream() {
    state = State.KILLED;
    try {
      stopStream();
    } catch (IllegalStateException e) {
      // The failure that ended the run is the one to report.
    }
  }

  /** Starts a driver on another machine while this one is paused inside a request. */
  private void runSecondDriver() {
    oracle.recordInterruption();
    Path indexRoot = fixture.indexRoot;
    fixture.indexRoot = indexRoot.resolve("second");
    runWithoutFaults(() -> {
      try (FakeStreamExecution second = startExecution()) {
        for (int remaining = random.nextInt(4); remaining > 0; remaining--) {
          runTriggerOn(second);
        }
      } catch (CloudFilesException e) {
        handleFailure(e);
      }
    });
    fixture.indexRoot = indexRoot;
    state = State.FENCED;
  }

  @Override
  public void beforeRequest(String operation, String key) throws IOException {
    afterRequest(operation, key);
    if (isSuspended || !injectsFaults) {
      return;
    }
    if (scenario.faultRate() > 0 && random.nextInt(60) == 0) {

      writer.writeAnyFile();
    }
    if (scenario.hasSecondDriver() && state == State.HEALTHY && random.nextInt(150) == 0) {
      runSecondDriver();
    }
  }

  @Override
  public void afterRequest(String operation, String key) throws IOException {
    // Reads fail more often under a sink that catches errors, or that case would be rare.
    double rate =
        scenario.sinkCatchesErrors() && operation.equals("open") ? 0.05 : scenario.faultRate();
    if (!isSuspended && (state == State.KILLED || (injectsFaults && random.nextDouble() < rate))) {
      if (state == State.HEALTHY && random.nextBoolean()) {
        state = State.KILLED;
      }
      oracle.recordInterruption();
      throw new InjectedFault(operation);
    }
  }

  void runWithoutFaults(Step step) {
    boolean wasSuspended = isSuspended;
    isSuspended = true;
    try {
      step.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      isSuspended = wasSuspended;
    }
  }

  /** A request that fails, or succeeds and reports failure, or the death of the driver. */
  static final class InjectedFault extends IOException {
    InjectedFault(String operation) {
      super("Injected into " + operation);
    }

    static boolean isCauseOf(Throwable failure) {
      return failure != null && (failure instanceof InjectedFault || isCauseOf(failure.getCause()));
    }
  }
}
