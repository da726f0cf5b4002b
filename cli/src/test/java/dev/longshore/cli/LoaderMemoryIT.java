package dev.longshore.cli;

import static dev.longshore.cli.testing.TestTables.collectRows;
import static dev.longshore.cli.testing.TestTables.readTable;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.cli.testing.ChildProcess;
import dev.longshore.cli.testing.CommandResult;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Loads inputs that hardly compress on a heap of 512 MB. */
@Tag("long")
class LoaderMemoryIT {
  private static final long INPUT_SIZE = Long.getLong("longshore.inputMegabytes", 5000) * 1_000_000;

  @TempDir Path directory;
  private final Random random = new Random(1);

  @Test
  void loadsOneFileOfFiveGigabytes() throws IOException {
    assertLoadsAllRows(
        INPUT_SIZE,
        id ->
            "\"user\":{\"name\":\"%s\",\"tags\":[\"%s\"]}"
                .formatted(createText(300), createText(30)));
  }

  @Test
  void loadsValuesOfManyMegabytes() throws IOException {
    assertLoadsAllRows(INPUT_SIZE / 5, id -> "\"text\":\"" + createText(12_000_000) + "\"");
  }

  @Test
  void loadsThousandsOfColumns() throws IOException {
    assertLoadsAllRows(
        INPUT_SIZE / 5,
        id ->
            random
                .ints(0, 3000)
                .distinct()
                .limit(300)
                .mapToObj(column -> "\"c" + column + "\":\"" + createText(18) + "\"")
                .collect(Collectors.joining(",")));
  }

  @Test
  void loadsThousandsOfInterleavedPartitions() throws IOException {
    assertLoadsAllRows(
        INPUT_SIZE / 5,
        id -> "\"shop\":" + id % 2000 + ",\"text\":\"" + createText(300) + "\"",
        "--partition-by=shop");

    try (Stream<Path> files = Files.list(directory.resolve("table/shop=7"))) {
      assertThat(files).hasSizeBetween(1, 16);
    }
  }

  private void assertLoadsAllRows(long size, LongFunction<String> fields, String... flags)
      throws IOException {
    Path file = Files.createDirectory(directory.resolve("in")).resolve("rows.json");
    long rowCount = 0;
    try (Writer writer = Files.newBufferedWriter(file)) {
      for (long writtenSize = 0; writtenSize < size; rowCount++) {
        String line = "{\"id\":" + rowCount + "," + fields.apply(rowCount) + "}\n";
        writer.write(line);
        writtenSize += line.length();
      }
    }
    Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    Path table = directory.resolve("table");
    List<Object> command =
        new ArrayList<>(
            List.of(
                CommandResult.ROOT.resolve("bin/longshore"), "ingest", file.getParent(), table));
    command.addAll(List.of(flags));
    Map<String, String> environment =
        Map.of("LONGSHORE_JAVA_OPTS", "-Xmx512m -Djava.io.tmpdir=" + directory);

    try (ChildProcess child = new ChildProcess(directory, environment, command.toArray())) {
      child.waitForExit().assertSuccess();
    }

    assertThat(collectRows(readTable("delta", table), "count(id)", "sum(bigint(id))"))
        .containsExactly(rowCount + "|" + rowCount * (rowCount - 1) / 2);
  }

  private String createText(int byteCount) {
    byte[] bytes = new byte[byteCount];
    random.nextBytes(bytes);
    return Base64.getEncoder().encodeToString(bytes);
  }
}
