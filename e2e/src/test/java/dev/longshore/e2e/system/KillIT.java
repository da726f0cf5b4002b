package dev.longshore.e2e.system;

import dev.longshore.aws.testing.Moto;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * No row is lost or repeated by {@code kill -9}. A seed fixes the files and kill points, not the
 * timing.
 */
class KillIT {
  private static final int KILLS_PER_SEED = 20;

  @TempDir static Path archiveDirectory;
  @TempDir Path directory;

  @Test
  void killBetweenTheCommitsOfTableAndBatchRepeatsNothing() throws IOException {
    DriverLauncher launcher = new DriverLauncher(SparkRelease.MAIN, directory.resolve("machine"));
    KillScenario run = new KillScenario(new TestDeployment.LocalDeployment(directory), launcher, 0);
    run.killDriverAt(KillScenario.KillPoint.TABLE_COMMITTED);
    try (DriverProcess driver = launcher.startDriver()) {
      run.assertEachRowOnce(driver);
    }
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void killsOnDiskLeaveEachRowOnce(long seed) throws IOException {
    killAndCheck("disk", new TestDeployment.LocalDeployment(directory), seed);
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(longs = {6, 7, 8, 9, 10})
  void killsOnS3WithSqsLeaveEachRowOnce(long seed) throws IOException {
    killAndCheck("s3", new TestDeployment.S3Deployment(Moto.createBucket()), seed);
  }

  private void killAndCheck(String storeName, TestDeployment deployment, long seed)
      throws IOException {
    DriverLauncher launcher =
        deployment.configureLauncher(
            new DriverLauncher(SparkRelease.MAIN, directory.resolve("machine")));
    // Code generation would dominate the run time of each short-lived driver.
    launcher.withSetting("spark.sql.codegen.wholeStage", "false");
    launcher.withSetting("spark.sql.codegen.factoryMode", "NO_CODEGEN");
    KillScenario run = new KillScenario(deployment, launcher, seed);
    Path classes = archiveDirectory.resolve(storeName + ".jsa");
    if (!Files.exists(classes)) {
      archiveClasses(launcher, run, classes);
    }
    launcher.withJvmFlags("-XX:SharedArchiveFile=" + classes);
    for (int kill = 1; kill <= KILLS_PER_SEED; kill++) {
      KillScenario.KillPoint killPoint = run.chooseKillPoint();
      run.killDriverAt(killPoint);
      System.out.printf("%s, seed %d: kill %d at %s%n", storeName, seed, kill, killPoint);
    }
    try (DriverProcess driver = launcher.startDriver()) {
      run.assertEachRowOnce(driver);
    }
    System.out.printf("%s, seed %d: each row once in %s%n", storeName, seed, run);
  }

  /** Shared class data about halves the cost of each later start. */
  private static void archiveClasses(DriverLauncher launcher, KillScenario run, Path archive)
      throws IOException {
    try (DriverProcess driver =
        launcher.withJvmFlags("-XX:ArchiveClassesAtExit=" + archive).startDriver()) {
      run.assertEachRowOnce(driver);
      run.assertEachRowOnce(driver);
      driver.shutDown();
    }
  }
}
