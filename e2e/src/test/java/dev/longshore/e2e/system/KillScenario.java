package dev.longshore.e2e.system;

import dev.longshore.e2e.system.driver.StreamFactory;
import dev.longshore.e2e.system.driver.StreamingJob;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Future;

/** One stream into Delta Lake whose driver is killed repeatedly while files arrive. */
final class KillScenario {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(20);
  private static final int MAX_FILES_PER_DRIVER = 12;

  /** The driver is killed as soon as a file appears in a directory: between two durable writes. */
  enum KillPoint {
    LEDGER_WRITTEN("checkpoint/sources/0/ledger", "log-.*"),
    BATCH_PLANNED("checkpoint/offsets", "\\d+"),
    SCHEMA_EVOLVED("checkpoint/_schemas", "\\d+"),
    DATA_WRITTEN("table", "part-.*"),
    TABLE_COMMITTED("table/_delta_log", "\\d+\\.json"),
    BATCH_COMMITTED("checkpoint/commits", "\\d+");

    private final String directory;
    private final String namePattern;

    KillPoint(String directory, String namePattern) {
      this.directory = directory;
      this.namePattern = namePattern;
    }

    List<String> listFiles(TestDeployment deployment) {
      return deployment.listNames(directory).stream()
          .filter(name -> name.matches(namePattern))
          .toList();
    }
  }

  private final TestDeployment deployment;
  private final DriverLauncher launcher;
  private final Random random;
  private final StreamingJob job;
  private final List<String> expectedRows = new ArrayList<>();
  private int fileCount;
  private int columnCount;

  KillScenario(TestDeployment deployment, DriverLauncher launcher, long seed) {
    this.deployment = deployment;
    this.launcher = launcher;
    random = new Random(seed);
    Map<String, String> options = new HashMap<>(deployment.getDiscoveryOptions());
    options.put("cloudFiles.format", "json");
    options.put("cloudFiles.schemaLocation", deployment.getUri("checkpoint"));
    StreamFactory rows = StreamFactory.of(deployment.getUri("source"), options);
    job =
        new StreamingJob(
            rows, "delta", deployment.getUri("table"), deployment.getUri("checkpoint"));
  }

  /** Starts a driver, writes files, and kills it. */
  void killDriverAt(KillPoint killPoint) throws IOException {
    List<String> existingFiles = killPoint.listFiles(deployment);
    if (killPoint == KillPoint.SCHEMA_EVOLVED || random.nextInt(8) == 0) {
      columnCount++;
    }
    writeFile();
    int lastFile = fileCount + MAX_FILES_PER_DRIVER;
    try (DriverProcess driver = launcher.startDriver()) {
      Future<List<String>> query = driver.submitCommand(job.runContinuously());
      DriverProcess.awaitWithTimeout()
          .pollInterval(POLL_INTERVAL)
          .until(() -> {
            if (fileCount < lastFile && random.nextInt(50) == 0) {
              writeFile();
            }
            return query.isDone() || !existingFiles.containsAll(killPoint.listFiles(deployment));
          });
      if (query.isDone()) {
        throw new AssertionError("The query ended: " + DriverProcess.awaitResult(query));
      }
    }
  }

  KillPoint chooseKillPoint() {
    return KillPoint.values()[random.nextInt(KillPoint.values().length)];
  }

  /** Names and directories are random, so files arrive out of order. Each has the newest column. */
  private void writeFile() throws IOException {
    StringBuilder content = new StringBuilder();
    for (int remainingRows = random.nextInt(1, 20); remainingRows > 0; remainingRows--) {
      String row = "{\"id\":\"row %d\",\"c%d\":\"x\"}".formatted(expectedRows.size(), columnCount);
      expectedRows.add(row);
      content.append(row).append('\n');
    }
    String name =
        "source/%d/%d-%d.json".formatted(random.nextInt(4), random.nextInt(100), fileCount++);
    deployment.writeFile(name, content.toString());
  }

  /** Lets one driver finish, and compares the table with the expected rows. */
  void assertEachRowOnce(DriverProcess driver) throws IOException {
    writeFile();
    driver.runCommand(job.runAvailableNow());
    JsonRows.assertSameRows(driver.runCommand(job.readTable()), expectedRows);
  }

  @Override
  public String toString() {
    return "%d files, %d rows, %d new columns"
        .formatted(fileCount, expectedRows.size(), columnCount);
  }
}
