package dev.longshore.e2e.system;

import dev.longshore.e2e.system.driver.StreamFactory;
import dev.longshore.e2e.system.driver.StreamingJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A directory of JSON files, a stream from it into a table, and the rows that the table must hold.
 */
final class PipelineFixture {
  private final Path directory;
  private final String sink;
  private final Map<String, String> options = new HashMap<>();
  private final List<String> expectedRows = new ArrayList<>();
  private int fileCount;

  PipelineFixture(Path directory, String sink) {
    this.directory = directory;
    this.sink = sink;
    options.put("cloudFiles.format", "json");
    options.put("cloudFiles.settleTime", "0 seconds");
    options.put("cloudFiles.schemaLocation", getCheckpointDirectory().toString());
  }

  PipelineFixture withOption(String key, String value) {
    options.put(key, value);
    return this;
  }

  Path getSourceDirectory() {
    return directory.resolve("source");
  }

  Path getCheckpointDirectory() {
    return directory.resolve("checkpoint");
  }

  Path getTableDirectory() {
    return directory.resolve("table");
  }

  StreamFactory createStream() {
    return StreamFactory.of(getSourceDirectory().toString(), Map.copyOf(options));
  }

  StreamingJob createJob() {
    return createJobFor(createStream());
  }

  StreamingJob createJobFor(StreamFactory rows) {
    return new StreamingJob(
        rows, sink, getTableDirectory().toString(), getCheckpointDirectory().toString());
  }

  /** Writes files of two rows each. */
  PipelineFixture writeFiles(int count) throws IOException {
    return writeFiles(count, "");
  }

  /** Writes files with a column beside {@code id}. */
  PipelineFixture writeFilesWithColumn(String column, int count) throws IOException {
    return writeFiles(count, ",\"%s\":\"x\"".formatted(column));
  }

  private PipelineFixture writeFiles(int count, String extraFields) throws IOException {
    for (int i = 0; i < count; i++) {
      String name = "%s-%05d".formatted(directory.getFileName(), fileCount++);
      List<String> rows =
          Stream.of("a", "b")
              .map(row -> "{\"id\":\"%s%s\"%s}".formatted(name, row, extraFields))
              .toList();
      LocalFiles.writeAtomically(
          getSourceDirectory().resolve(name + ".json"), rows.toArray(String[]::new));
      expectedRows.addAll(rows);
    }
    return this;
  }

  /** Writes enough files without rows for the local index to persist between runs. */
  PipelineFixture writeFilesToPersistIndex() throws IOException {
    Path emptyFileDirectory = Files.createDirectories(getSourceDirectory().resolve("blank"));
    for (int i = 0; i < 100_000; i++) {
      Files.writeString(emptyFileDirectory.resolve(i + ".json"), "\n");
    }
    return this;
  }

  List<String> getExpectedRows() {
    return List.copyOf(expectedRows);
  }

  void assertEachRowOnce(DriverProcess reader) {
    JsonRows.assertSameRows(reader.runCommand(createJob().readTable()), expectedRows);
  }
}
