package dev.longshore.cli.jobs;

import static dev.longshore.cli.testing.CommandResult.runLongshore;
import static dev.longshore.cli.testing.TestTables.writeFile;
import static dev.longshore.cli.testing.TestTables.writeJsonRecord;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.longshore.cli.console.ExitCode;
import dev.longshore.cli.testing.CommandResult;
import dev.longshore.cli.testing.TestTables;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RunTest {
  @TempDir Path directory;

  @Test
  void failedJobsDoNotStopOthers() throws IOException {
    writeJsonRecord(directory.resolve("orders/a.json"), 10);
    writeFile(directory.resolve("prices/day=1/a.csv"), "id;price\n11;no\n12;2\n");
    Path jobs =
        writeJobs(
            """
            defaults:
              sink: parquet
              options: {nullValue: no, sep: ","}
            jobs:
              absent: {source: DIR/absent, table: DIR/tables/absent}
              typo: {source: DIR/orders, table: DIR/tables/typo, partiton-by: id}
              orders: &orders
                source: DIR/orders
                table: DIR/tables/orders
              again:
                <<: *orders
              secret:
                <<: *orders
                conf:
                  fs.s3a.secret.key: ${LONGSHORE_TEST_UNSET}
              prices:
                source: DIR/prices
                table: DIR/tables/prices
                sink: delta
                partition-by: [day]
                options: {sep: ";"}
            """);

    CommandResult run = runLongshore("run", jobs, "--json").assertExitCode(ExitCode.FAILED);

    Map<String, JsonNode> results =
        run.out()
            .lines()
            .map(line -> new CommandResult(0, line, "").parseJson())
            .collect(Collectors.toMap(json -> json.get("job").asText(), json -> json));
    assertThat(results).hasSize(6);
    assertThat(results.get("prices").get("rows").asInt()).isEqualTo(2);
    assertThat(results.get("absent").get("exitCode").asInt()).isEqualTo(ExitCode.FAILED);
    assertThat(run.err())
        .contains(
            "absent: Failed: There are no files",
            "typo: Failed: Line 6: Unknown key 'partiton-by'",
            "again: Failed: The job orders also loads",
            "secret: Failed: Line 15: The environment variable LONGSHORE_TEST_UNSET");
    TestTables.assertIds("parquet", directory.resolve("tables/orders"), 10);
    assertThat(
            TestTables.collectRows(
                TestTables.readTable("delta", directory.resolve("tables/prices")), "id", "price"))
        .containsExactlyInAnyOrder("11|null", "12|2");
    assertThat(directory.resolve("tables/prices/day=1")).isDirectory();
  }

  @Test
  void placeholdersSelectTablesInsideTargetDirectory() throws IOException {
    Map<String, Integer> files =
        Map.of(
            "vendor=acme/2025/orders_1.json", 10,
            "vendor=acme/2026/orders_eu_2.json", 11,
            "vendor=acme/2026/orders2_1.json", 12,
            "vendor=a[1] é/2025/orders_1.json", 13,
            "vendor=../2025/escaped_1.json", 14,
            "vendor=acme/2025/_hidden_1.json", 15,
            "vendor=acme/2025/partial_1.json.part", 16);
    for (Map.Entry<String, Integer> file : files.entrySet()) {
      writeJsonRecord(directory.resolve("in").resolve(file.getKey()), file.getValue());
    }
    Files.createDirectories(directory.resolve("in/vendor=empty/2025"));
    Path jobs =
        writeJobs(
            """
            jobs:
              all:
                source: DIR/in/vendor={vendor}/*/{feed}_*.json
                table: DIR/tables/{vendor}/{feed}
                sink: parquet
            """);

    CommandResult run = runLongshore("run", jobs).assertExitCode(ExitCode.FAILED);

    assertThat(run.err().lines()).singleElement().asString().contains("'..' is not a valid value");
    assertThat(run.out().lines().map(line -> line.substring(0, line.indexOf(" from "))))
        .containsExactlyInAnyOrder(
            "all/acme/orders: Loaded 2 rows",
            "all/acme/orders2: Loaded 1 row",
            "all/a[1] é/orders: Loaded 1 row");
    assertThat(directory.toFile().list()).containsExactlyInAnyOrder("in", "tables", "jobs.yaml");
    TestTables.assertIds("parquet", directory.resolve("tables/acme/orders"), 10, 11);
    assertThat(runLongshore("run", jobs).out().lines())
        .hasSize(3)
        .allMatch(line -> line.contains("No new files"));
  }

  @Test
  void watchFindsNewValuesAndRestartsFailedJob() throws Exception {
    writeJsonRecord(directory.resolve("in/a/1.json"), 10);
    writeJsonRecord(directory.resolve("other/1.json"), 11);
    Path obstacle = writeFile(directory.resolve("other-table"), "a file");
    Path jobs =
        writeJobs(
            """
            jobs:
              other: {source: DIR/other, table: DIR/other-table}
              all: {source: "DIR/in/{feed}", table: "DIR/tables/{feed}"}
            """);
    Thread run = Thread.ofPlatform().start(() -> runLongshore("run", jobs, "--watch"));
    try {
      waitUntilRowCount("tables/a", 1);
      Files.delete(obstacle);
      writeJsonRecord(directory.resolve("in/a/2.json"), 12);
      writeJsonRecord(directory.resolve("in/b/1.json"), 13);

      waitUntilRowCount("tables/a", 2);
      waitUntilRowCount("tables/b", 1);
      waitUntilRowCount("other-table", 1);
    } finally {
      run.interrupt();
      run.join();
    }
    for (String table : List.of("tables/a", "tables/b", "other-table")) {
      runLongshore("verify", directory.resolve(table), "--rows").assertSuccess();
      assertThat(runLongshore("status", directory.resolve(table)).out()).contains("stopped");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                          | no jobs
          'jobs: {}'                                  | no jobs
          'job: {}'                                   | Unknown section 'job'
          'jobs: [a]'                                 | jobs must be a mapping
          'jobs: {a: {}, a: {}}'                      | The key 'a' is repeated
          'jobs: {a: {conf: {k: "hunter2}}}'          | Line 1: Invalid YAML
          'jobs: !!java.net.URL [hunter2]'            | Invalid YAML
          'jobs: {a: {source: in}}'                   | requires both source and table
          'jobs: {a: {source: "", table: t}}'         | source is empty
          'jobs: {a: {source: in, table: {x}}}'       | Quote a value
          'jobs: {a: {source: i, table: t, sink: x}}' | --sink
          'jobs: {a: {source: in, table: "t/{x}"}}'   | table has the placeholder {x}
          'jobs: {a: {source: "{x}/{y}", table: "t/{x}"}}' | source has the placeholder {y}
          'jobs: {a: {source: "*_{x}_*", table: "t/{x}"}}' | is ambiguous
          """)
  void invalidFileIsUsageError(String text, String expectedMessage) throws IOException {
    CommandResult run = runLongshore("run", writeJobs(text));

    run.assertError(ExitCode.USAGE, expectedMessage);
    assertThat(run.err()).doesNotContain("hunter2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE"})
  void readsFileWithByteOrderMarkAndCrLf(String charset) throws IOException {
    String text = "\uFEFFjobs:\r\n  é:\r\n    source: in\r\n";
    Path file = writeFile(directory.resolve("jobs.yaml"), text.getBytes(Charset.forName(charset)));

    assertThat(JobFile.read(file).jobs()).containsOnlyKeys("é");
  }

  private Path writeJobs(String text) throws IOException {
    return writeFile(directory.resolve("jobs.yaml"), text.replace("DIR", directory.toString()));
  }

  private void waitUntilRowCount(String table, int expected) {
    await()
        .atMost(Duration.ofMinutes(3))
        .until(() ->
            runLongshore("status", directory.resolve(table), "--json")
                    .parseJson()
                    .at("/rows/rows")
                    .asInt()
                == expected);
  }
}
