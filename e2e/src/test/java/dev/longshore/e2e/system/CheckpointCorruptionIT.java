package dev.longshore.e2e.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.longshore.e2e.system.driver.DriverCommandException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A corrupt checkpoint yields either the expected rows or a failure without data loss. */
@Tag("long")
class CheckpointCorruptionIT {
  private static final String LEDGER = "sources/0/ledger/";

  /** One file per batch, and enough batches for the ledger to have a snapshot with a part. */
  private static final int BATCHES = 34;

  @TempDir static Path directory;
  private static DriverProcess driver;
  private static PipelineFixture pipeline;

  enum Corruption {
    EMPTIED,
    HALVED,
    ALTERED,
    REMOVED;

    void applyTo(Path file) throws IOException {
      byte[] content = Files.readAllBytes(file);
      content[content.length * 2 / 3] ^= this == ALTERED ? 1 : 0;
      deleteWithChecksum(file);
      switch (this) {
        case EMPTIED -> Files.createFile(file);
        case HALVED -> Files.write(file, Arrays.copyOf(content, content.length / 2));
        case ALTERED -> Files.write(file, content);
        case REMOVED -> {}
      }
    }
  }

  @BeforeAll
  static void runAndBackUp() throws IOException {
    driver = new DriverLauncher(SparkRelease.MAIN, directory.resolve("machine")).startDriver();
    pipeline = new PipelineFixture(directory.resolve("live"), "json");
    pipeline.withOption("cloudFiles.maxFilesPerTrigger", "1").writeFiles(BATCHES - 1);
    driver.runCommand(pipeline.createJob().runAvailableNow());
    driver.runCommand(pipeline.writeFilesWithColumn("more", 1).createJob().runAvailableNow());
    // New files are pending, and one batch would combine them with any that are replanned.
    pipeline.withOption("cloudFiles.maxFilesPerTrigger", "10").writeFilesWithColumn("more", 2);
    LocalFiles.copyDirectory(directory.resolve("live"), directory.resolve("backup"));
  }

  @BeforeEach
  void restoreBackup() throws IOException {
    LocalFiles.deleteDirectory(directory.resolve("live"));
    LocalFiles.copyDirectory(directory.resolve("backup"), directory.resolve("live"));
  }

  @AfterAll
  static void stopDriver() throws IOException {
    driver.close();
  }

  static Stream<Arguments> listLongshoreFiles() {
    return combineWithCorruptions(
        LEDGER + "writer-",
        LEDGER + "log-",
        LEDGER + "snapshot-",
        LEDGER + "part-",
        "sources/0/status",
        "_schemas/");
  }

  static Stream<Arguments> listSparkFiles() {
    return combineWithCorruptions("metadata", "offsets/", "commits/");
  }

  private static Stream<Arguments> combineWithCorruptions(String... kinds) {
    return Stream.of(kinds)
        .flatMap(kind ->
            Stream.of(Corruption.values()).map(corruption -> Arguments.of(kind, corruption)));
  }

  @ParameterizedTest(name = "{0} {1}")
  @MethodSource("listLongshoreFiles")
  void corruptLongshoreFileIsToleratedOrReported(String kind, Corruption corruption)
      throws IOException {
    runWithCorruption(corruption, findLatestFile(kind))
        .ifPresent(failure -> assertThat(failure).contains("[CF_", "/checkpoint/" + kind));
  }

  /** Spark reads these first, so most of the error messages are Spark's. */
  @ParameterizedTest(name = "{0} {1}")
  @MethodSource("listSparkFiles")
  void corruptSparkFileLosesNoRows(String kind, Corruption corruption) throws IOException {
    runWithCorruption(corruption, findLatestFile(kind));
  }

  @Test
  void removedLastCommitIsRunAgainWithTheSameFiles() throws IOException {
    assertThat(runWithCorruption(Corruption.REMOVED, findLatestFile("commits/"))).isEmpty();
  }

  /** The sink skips a batch number that it has seen, and would skip new files under it too. */
  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void removedCommittedBatchesStopTheStream(int count) throws IOException {
    for (int i = 0; i < count; i++) {
      deleteWithChecksum(findLatestFile("commits/"));
      deleteWithChecksum(findLatestFile("offsets/"));
    }
    assertThatThrownBy(() -> driver.runCommand(pipeline.createJob().runAvailableNow()))
        .hasMessageContaining("CF_SINK_AHEAD_OF_CHECKPOINT");
  }

  @Test
  void decreasedOffsetStopsTheStream() throws IOException {
    Path file = findLatestFile("offsets/");
    String offsets = Files.readString(file);
    deleteWithChecksum(file);
    Files.writeString(file, offsets.replace("\"seqNum\":" + BATCHES, "\"seqNum\":20"));
    assertThatThrownBy(() -> driver.runCommand(pipeline.createJob().runAvailableNow()))
        .hasMessageContaining("CF_CHECKPOINT_MISMATCH");
  }

  /** Runs the stream, and on failure again with {@code file} restored. Asserts each row once. */
  private static Optional<String> runWithCorruption(Corruption corruption, Path file)
      throws IOException {
    byte[] originalContent = Files.readAllBytes(file);
    corruption.applyTo(file);
    DriverCommandException failure =
        catchThrowableOfType(
            DriverCommandException.class,
            () -> driver.runCommand(pipeline.createJob().runAvailableNow()));
    Optional<String> message = Optional.ofNullable(failure).map(Throwable::getMessage);
    System.out.printf("%s %s: %s%n", file.getFileName(), corruption, message.orElse("no failure"));
    if (failure != null) {
      deleteWithChecksum(file);
      Files.write(file, originalContent);
      driver.runCommand(pipeline.createJob().runAvailableNow());
    }
    pipeline.assertEachRowOnce(driver);
    return message;
  }

  private static Path findLatestFile(String kind) throws IOException {
    String prefix = pipeline.getCheckpointDirectory() + "/" + kind;
    return LocalFiles.listFiles(pipeline.getCheckpointDirectory()).stream()
        .filter(file -> file.toString().startsWith(prefix))
        .filter(file -> !file.toString().endsWith(".crc"))
        .max(Comparator.comparing((Path file) -> file.toString().length()).thenComparing(f -> f))
        .orElseThrow();
  }

  /** Also deletes Hadoop's .crc file, which would detect corruption only on a local disk. */
  private static void deleteWithChecksum(Path file) throws IOException {
    Files.deleteIfExists(file);
    Files.deleteIfExists(file.resolveSibling("." + file.getFileName() + ".crc"));
  }
}
