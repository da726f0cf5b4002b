package dev.longshore.e2e.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.e2e.system.driver.DriverCommands;
import dev.longshore.e2e.system.driver.StreamingJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Executors are separate JVMs, which get the jar from the driver. */
@Tag("long")
@ParameterizedClass(name = "Spark {0}")
@ValueSource(strings = {"3.5", "4.2"})
class ClusterIT {
  @TempDir static Path clusterDirectory;
  private static StandaloneCluster cluster;
  private static DriverProcess driver;

  @Parameter String line;
  @TempDir Path directory;

  @BeforeParameterizedClassInvocation
  static void startCluster(String release) throws IOException {
    cluster = new StandaloneCluster(SparkRelease.findLatestPatch(release), clusterDirectory);
    driver =
        cluster.startDriver(
            new DriverLauncher(SparkRelease.findLatestPatch(release), clusterDirectory));
    driver.runCommand(DriverCommands.registerBlockingFunction());
  }

  @AfterParameterizedClassInvocation
  static void stopCluster() throws IOException {
    driver.close();
    cluster.close();
  }

  /** Files are moved only after a task reports them as read, so a lost report fails the test. */
  private PipelineFixture createPipeline() {
    return new PipelineFixture(directory, "delta")
        .withOption("cloudFiles.cleanSource", "MOVE")
        .withOption(
            "cloudFiles.cleanSource.moveDestination", directory.resolve("archive").toString())
        .withOption("cloudFiles.cleanSource.retentionDuration", "0 seconds")
        .withOption("cloudFiles.cleanSource.waitForCompletion", "true");
  }

  /** The first task that reaches a given row blocks until it is killed. */
  private StreamingJob createBlockingJob(PipelineFixture pipeline, Path pidLink) {
    String condition = "if(id LIKE '%-00030b', block_once('" + pidLink + "'), true)";
    return pipeline.createJobFor(pipeline.createStream().where(condition));
  }

  private void assertAllReadAndMoved(PipelineFixture pipeline) throws IOException {
    pipeline.assertEachRowOnce(driver);
    assertThat(LocalFiles.listFiles(pipeline.getSourceDirectory())).isEmpty();
  }

  @Test
  void executorKilledInMidBatchLosesNothing() throws IOException {
    Path pidLink = directory.resolve("block_once");
    PipelineFixture pipeline = createPipeline().writeFiles(200);
    StandaloneCluster.awaitExecutors(driver);
    Future<List<String>> query =
        driver.submitCommand(createBlockingJob(pipeline, pidLink).runAvailableNow());
    DriverProcess.awaitWithTimeout().until(() -> Files.isSymbolicLink(pidLink) || query.isDone());

    long pid = Long.parseLong(Files.readSymbolicLink(pidLink).toString());
    assertThat(query).isNotDone();
    assertThat(ProcessHandle.current().descendants().filter(process -> process.pid() == pid))
        .singleElement()
        .satisfies(executor -> assertThat(executor.pid()).isNotEqualTo(driver.getPid()))
        .satisfies(ProcessHandle::destroyForcibly);

    DriverProcess.awaitResult(query);
    assertAllReadAndMoved(pipeline);
  }

  /** Only a speculative task attempt can complete this batch. */
  @Test
  void speculativeTaskAddsNoDuplicates() throws IOException {
    Path pidLink = directory.resolve("block_once");
    PipelineFixture pipeline = createPipeline().writeFiles(200);
    StandaloneCluster.awaitExecutors(driver);

    driver.runCommand(createBlockingJob(pipeline, pidLink).runAvailableNow());

    assertThat(pidLink).isSymbolicLink();
    assertAllReadAndMoved(pipeline);
  }

  @Test
  void newColumnsFoundByExecutorsReachTheTable() throws IOException {
    PipelineFixture pipeline = createPipeline().writeFiles(10);
    driver.runCommand(pipeline.createJob().runAvailableNow());

    driver.runCommand(
        pipeline
            .writeFilesWithColumn("a", 100)
            .writeFilesWithColumn("b", 100)
            .createJob()
            .runAvailableNow());

    assertAllReadAndMoved(pipeline);
  }
}
