package dev.longshore.e2e.files;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;

/** Each row reaches the sink once, however many names its file has, and none is destroyed. */
class FileIdentityIT {
  /** Creates temporary directories on tmpfs, a different mount from the default one. */
  static final class SharedMemoryFactory implements TempDirFactory {
    @Override
    public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext extension)
        throws IOException {
      return Files.createTempDirectory(Path.of("/dev/shm"), "longshore-test");
    }
  }

  private static SparkSession spark;

  private @TempDir Path root;
  private final Map<String, String> options = new HashMap<>();

  @BeforeAll
  static void startSpark() {
    spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", "false")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.log.level", "WARN")
            .config("spark.sql.artifact.isolation.enabled", "false")
            .getOrCreate();
  }

  @AfterAll
  static void stopSpark() {
    spark.stop();
  }

  private void writeFile(String name, String row) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    Files.writeString(root.resolve(name), row + "\n");
  }

  private void createLink(String name, String target) throws IOException {
    Files.deleteIfExists(root.resolve(name));
    Files.createSymbolicLink(root.resolve(name), root.resolve(target));
  }

  private void enableMove(Path destination) {
    options.put("cloudFiles.cleanSource", "MOVE");
    options.put("cloudFiles.cleanSource.moveDestination", destination.toString());
    options.put("cloudFiles.cleanSource.retentionDuration", "0 days");
    options.put("cloudFiles.cleanSource.waitForCompletion", "true");
  }

  private StreamingQuery startQuery() {
    return spark
        .readStream()
        .format("cloudFiles")
        .option("cloudFiles.format", "text")
        .option("cloudFiles.settleTime", "0 seconds")
        .option("cloudFiles.partitionColumns", "")
        .options(options)
        .load(root.resolve("in").toString())
        .writeStream()
        .format("text")
        .option("checkpointLocation", root.resolve("checkpoint").toString())
        .trigger(Trigger.AvailableNow())
        .start(root.resolve("table").toString());
  }

  /** Runs the query to its end and returns all rows in the sink. */
  private List<String> runIngestion() throws Exception {
    startQuery().awaitTermination();
    return spark
        .read()
        .text(root.resolve("table").toString())
        .as(Encoders.STRING())
        .collectAsList();
  }

  @Test
  void linksRepeatNoRowWhenAddedRetargetedOrReplaced() throws Exception {
    writeFile("in/date=2027-01-01/part", "inside 1");
    writeFile("outside/a", "outside 1");
    createLink("in/latest", "in/date=2027-01-01");
    createLink("in/first", "outside");
    createLink("in/second", "outside");
    assertThat(runIngestion()).containsExactlyInAnyOrder("inside 1", "outside 1");

    writeFile("in/date=2027-01-02/part", "inside 2");
    writeFile("outside/b", "outside 2");
    createLink("in/latest", "in/date=2027-01-02");
    Files.delete(root.resolve("in/first"));
    Files.move(root.resolve("in/second"), root.resolve("in/third"));
    assertThat(runIngestion())
        .containsExactlyInAnyOrder("inside 1", "outside 1", "inside 2", "outside 2");
  }

  @Test
  void linkToMoveDestinationRepeatsNoRow() throws Exception {
    writeFile("in/a", "a");
    createLink("in/done", "archive");
    enableMove(root.resolve("archive"));
    runIngestion();
    assertThat(runIngestion()).containsExactly("a");
    assertThat(root.resolve("archive").toFile().list()).containsExactly("a");
  }

  @Test
  void uploadIsReadOnlyUnderItsFinalName() throws Exception {
    List<String> suffixes = List.of(".filepart", ".part", ".partial", ".tmp");
    writeFile("in/finished", "finished");
    writeFile("in/desktop.ini", "[.ShellClassInfo]");
    for (String suffix : suffixes) {
      writeFile("in/a" + suffix, suffix);
    }
    assertThat(runIngestion()).containsExactly("finished");

    for (String suffix : suffixes) {
      Files.move(root.resolve("in/a" + suffix), root.resolve("in/a" + suffix + ".json"));
    }
    assertThat(runIngestion())
        .containsExactlyInAnyOrder("finished", ".filepart", ".part", ".partial", ".tmp");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void moveAcrossMountsDestroysNothingWhileWritersAppend(
      @TempDir(factory = SharedMemoryFactory.class) Path archive) throws Exception {
    assumeFalse(Files.getFileStore(archive).equals(Files.getFileStore(root)));
    enableMove(archive);
    options.put("cloudFiles.allowOverwrites", "false");
    writeFile("in/closed", "closed");
    List<String> rows = IntStream.range(0, 1000).mapToObj(i -> "row " + i).toList();

    try (Writer paused = Files.newBufferedWriter(root.resolve("in/paused"), CREATE, APPEND);
        Writer active = Files.newBufferedWriter(root.resolve("in/active"), CREATE, APPEND)) {
      appendRows(paused, rows.subList(0, 1));
      appendRows(active, rows.subList(0, 1));
      StreamingQuery query = startQuery();
      await()
          .atMost(Duration.ofMinutes(3))
          .pollInterval(Duration.ofMillis(1))
          .until(() -> Files.exists(root.resolve("checkpoint/commits/0")) || !query.isActive());
      appendRows(active, rows.subList(1, rows.size()));
      query.awaitTermination();
      appendRows(paused, rows.subList(1, rows.size()));
    }

    assertThat(archive.toFile().list()).containsExactly("closed");
    assertThat(archive.resolve("closed")).hasContent("closed\n");
    assertThat(root.resolve("in").toFile().list()).containsExactlyInAnyOrder("paused", "active");
    assertThat(Files.readAllLines(root.resolve("in/paused"))).isEqualTo(rows);
    assertThat(Files.readAllLines(root.resolve("in/active"))).isEqualTo(rows);
  }

  private static void appendRows(Writer writer, List<String> rows) throws IOException {
    for (String row : rows) {
      writer.write(row + "\n");
      writer.flush();
    }
  }
}
