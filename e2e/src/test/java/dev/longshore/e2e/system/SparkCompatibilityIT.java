package dev.longshore.e2e.system;

import static dev.longshore.e2e.system.driver.DriverCommands.runSql;
import static dev.longshore.e2e.system.driver.DriverCommands.selectFirstColumn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.e2e.system.driver.DriverCommands;
import dev.longshore.e2e.system.driver.StreamFactory;
import dev.longshore.e2e.system.driver.StreamingJob;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests all features on the oldest and newest minor version of Spark; a long run, on each. */
@ParameterizedClass(name = "{0}")
@MethodSource("listReleases")
class SparkCompatibilityIT {
  @TempDir static Path driverDirectory;
  private static DriverProcess driver;

  @Parameter SparkRelease release;
  @TempDir Path directory;

  static List<SparkRelease> listReleases() {
    List<SparkRelease> all = SparkRelease.LATEST_PATCHES;
    return BuildOutputs.IS_LONG_RUN ? all : List.of(all.getFirst(), all.getLast());
  }

  @BeforeParameterizedClassInvocation
  static void startDriver(SparkRelease release) throws IOException {
    driver =
        new CheckpointFixture(driverDirectory)
            .configureMount(new DriverLauncher(release, driverDirectory))
            .startDriver();
  }

  @AfterParameterizedClassInvocation
  static void stopDriver() throws IOException {
    driver.close();
  }

  private PipelineFixture createPipeline(String format) {
    return new PipelineFixture(directory, "json").withOption("cloudFiles.format", format);
  }

  private static List<String> runAndReadTable(StreamingJob job) {
    driver.runCommand(job.runAvailableNow());
    return driver.runCommand(job.readTable());
  }

  private static void writeWithSpark(Path target, String format, String query) {
    driver.runCommand(
        runSql("INSERT OVERWRITE DIRECTORY '%s' USING %s %s".formatted(target, format, query)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro"})
  void typedFilesAreReadRescuedAndEvolved(String format) {
    PipelineFixture pipeline = createPipeline(format);
    StreamingJob job = pipeline.createJob();
    writeWithSpark(
        pipeline.getSourceDirectory().resolve("a"),
        format,
        "SELECT 1L n, 1.50 price, DATE'2024-02-29' day, TIMESTAMP'2024-02-29 10:00:00' at,"
            + " named_struct('tags', array('x'), 'counts', map('k', 2)) nested");
    driver.runCommand(job.runAvailableNow());
    writeWithSpark(
        pipeline.getSourceDirectory().resolve("b"), format, "SELECT 'two' n, true added");

    assertThat(runAndReadTable(job))
        .satisfiesExactlyInAnyOrder(
            row ->
                assertThat(row)
                    .isEqualTo(
                        "{\"n\":1,\"price\":1.50,\"day\":\"2024-02-29\","
                            + "\"at\":\"2024-02-29T10:00:00.000Z\","
                            + "\"nested\":{\"tags\":[\"x\"],\"counts\":{\"k\":2}}}"),
            row ->
                assertThat(row)
                    .startsWith("{\"added\":true,\"_rescued_data\":\"{\\\"n\\\":\\\"two\\\""));
  }

  static Stream<Arguments> listTextFiles() {
    return Stream.of(
        Arguments.of(
            "json",
            "{\"at\":\"2024-02-29T10:00:00Z\",\"n\":1,\"price\":1.5}",
            "{\"n\":\"two\",\"added\":true}"),
        Arguments.of("csv", "at,n,price\n2024-02-29T10:00:00Z,1,1.5", "n,added\ntwo,true"),
        Arguments.of(
            "xml",
            "<row><at>2024-02-29T10:00:00Z</at><n>1</n><price>1.5</price></row>",
            "<row><n>two</n><added>true</added></row>"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("listTextFiles")
  void textFilesAreInferredRescuedAndEvolved(String format, String first, String second)
      throws IOException {
    PipelineFixture pipeline =
        createPipeline(format)
            .withOption("cloudFiles.inferColumnTypes", "true")
            .withOption("cloudFiles.schemaHints", "at timestamp, price decimal(4,2)")
            .withOption("rowTag", "row");
    LocalFiles.writeAtomically(pipeline.getSourceDirectory().resolve("a"), first);
    driver.runCommand(pipeline.createJob().runAvailableNow());
    LocalFiles.writeAtomically(pipeline.getSourceDirectory().resolve("b"), second);

    assertThat(runAndReadTable(pipeline.createJob()))
        .satisfiesExactlyInAnyOrder(
            row ->
                assertThat(row)
                    .isEqualTo("{\"at\":\"2024-02-29T10:00:00.000Z\",\"n\":1,\"price\":1.50}"),
            row ->
                assertThat(row)
                    .startsWith("{\"added\":true,\"_rescued_data\":\"{\\\"n\\\":\\\"two\\\""));
  }

  @Test
  void textIsReadByLine() throws IOException {
    PipelineFixture pipeline = createPipeline("text");
    LocalFiles.writeAtomically(pipeline.getSourceDirectory().resolve("a"), "one", "two");
    assertThat(runAndReadTable(pipeline.createJob()))
        .containsExactlyInAnyOrder("{\"value\":\"one\"}", "{\"value\":\"two\"}");
  }

  @Test
  void binaryFileIsReadWhole() throws IOException {
    PipelineFixture pipeline = createPipeline("binaryFile");
    LocalFiles.writeAtomically(pipeline.getSourceDirectory().resolve("a"), "ab");
    assertThat(
            runAndReadTable(
                pipeline.createJobFor(
                    pipeline.createStream().select("length", "hex(content) hex"))))
        .containsExactly("{\"length\":3,\"hex\":\"61620A\"}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "json",
        "json OPTIONS (compression 'gzip')",
        "csv OPTIONS (header true, compression 'bzip2')",
        "parquet",
        "orc",
        "avro"
      })
  void largeFilesAreReadInBatch(String format) {
    writeWithSpark(directory, format, "SELECT id, 'row ' || id name FROM range(0, 50000, 1, 1)");
    String query = "SELECT count(*) n, sum(id) ids, max(name) name FROM read_files('%s')";
    assertThat(driver.runCommand(runSql(query.formatted(directory))))
        .containsExactly("{\"n\":50000,\"ids\":1249975000,\"name\":\"row 9999\"}");
  }

  @Test
  void metadataAndPartitionsDescribeEachFile() throws IOException {
    PipelineFixture pipeline = createPipeline("json");
    LocalFiles.writeAtomically(pipeline.getSourceDirectory().resolve("day=1/a.json"), "{\"id\":1}");
    LocalFiles.writeAtomically(
        pipeline.getSourceDirectory().resolve("day=2/b.json"), "{\"id\":22}");
    LocalFiles.writeAtomically(pipeline.getSourceDirectory().resolve("day=3/c.json"), "{\"id\":3}");
    StreamFactory rows =
        pipeline
            .createStream()
            .where("day < '3'")
            .select(
                "concat_ws(' ', id, day, _metadata.file_name, _metadata.file_size,"
                    + " endswith(input_file_name(), _metadata.file_name)) x");
    assertThat(runAndReadTable(pipeline.createJobFor(rows)))
        .containsExactlyInAnyOrder(
            "{\"x\":\"1 1 a.json 9 true\"}", "{\"x\":\"22 2 b.json 10 true\"}");
  }

  @Test
  void newColumnStopsTheQueryOnceAndReachesTheTable() throws IOException {
    PipelineFixture pipeline =
        new PipelineFixture(directory, release.hasDelta() ? "delta" : "json").writeFiles(1);
    driver.runCommand(pipeline.createJob().runOnce());
    pipeline.writeFilesWithColumn("more", 1);

    assertThatThrownBy(() -> driver.runCommand(pipeline.createJob().runOnce()))
        .hasMessageContainingAll("UnknownFieldException", "[UNKNOWN_FIELD_EXCEPTION.", "more");
    driver.runCommand(pipeline.createJob().runOnce());

    pipeline.assertEachRowOnce(driver);
  }

  @Test
  void progressReportsMetricsAndStateListsFiles() throws IOException {
    PipelineFixture pipeline =
        createPipeline("json").withOption("cloudFiles.maxFilesPerTrigger", "2").writeFiles(3);

    assertThat(driver.runCommand(pipeline.createJob().runAvailableNow()))
        .satisfiesExactly(
            first -> assertThat(first).contains("\"numInputRows\":4", "\"numFilesOutstanding\""),
            last -> assertThat(last).contains("\"numInputRows\":2", "\"numRescuedRows\":\"0\""));
    String states =
        "SELECT ingestion_state FROM cloud_files_state('%s') WHERE commit_time IS NOT NULL";
    assertThat(
            driver.runCommand(
                selectFirstColumn(states.formatted(pipeline.getCheckpointDirectory()))))
        .containsExactly("INGESTED", "INGESTED", "INGESTED");
  }

  @Test
  void readFilesStreamsWithVersionSpecificSyntax() throws IOException {
    PipelineFixture pipeline = createPipeline("json").writeFiles(2);
    String query = "SELECT * FROM %s('%s', format => 'json', schemaLocation => '%s')";
    String function = release.isAtLeast("4.2") ? "STREAM read_files" : "stream_read_files";
    StreamingJob job =
        pipeline.createJobFor(
            StreamFactory.ofSql(
                query.formatted(function, pipeline.getSourceDirectory(), directory)));
    driver.runCommand(job.runAvailableNow());
    pipeline.writeFilesWithColumn("more", 1);

    assertThat(runAndReadTable(job))
        .containsExactlyInAnyOrderElementsOf(pipeline.getExpectedRows());
  }

  @Test
  void variantIsReadWhereSparkHasIt() throws IOException {
    PipelineFixture pipeline = createPipeline("json").withOption("singleVariantColumn", "v");
    LocalFiles.writeAtomically(pipeline.getSourceDirectory().resolve("a"), "{\"a\":[1,2.5,\"x\"]}");
    if (release.isAtLeast("4.0")) {
      assertThat(runAndReadTable(pipeline.createJob()))
          .containsExactly("{\"v\":{\"a\":[1,2.5,\"x\"]}}");
    } else {
      assertThatThrownBy(() -> runAndReadTable(pipeline.createJob()))
          .hasMessageContainingAll("singleVariantColumn", "Spark 4");
    }
  }

  @Test
  void cleanSourceMovesCommittedFiles() throws IOException {
    Path archive = directory.resolve("archive");
    PipelineFixture pipeline =
        createPipeline("json")
            .withOption("cloudFiles.cleanSource", "MOVE")
            .withOption("cloudFiles.cleanSource.moveDestination", archive.toString())
            .withOption("cloudFiles.cleanSource.retentionDuration", "0 seconds")
            .withOption("cloudFiles.cleanSource.waitForCompletion", "true")
            .writeFiles(2);

    assertThat(runAndReadTable(pipeline.createJob()))
        .containsExactlyInAnyOrderElementsOf(pipeline.getExpectedRows());
    assertThat(LocalFiles.listFiles(pipeline.getSourceDirectory())).isEmpty();
    assertThat(LocalFiles.listFiles(archive)).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"format-1", "format-2"})
  void storedCheckpointResumes(String format) throws IOException {
    new CheckpointFixture(driverDirectory)
        .assertResumes(driver, CheckpointFixture.STORED_CHECKPOINTS.resolve(format));
  }

  @Test
  void secretOptionIsInNoPlan() throws IOException {
    PipelineFixture pipeline =
        createPipeline("json").withOption("cloudFiles.clientSecret", "hush-hush").writeFiles(1);
    assertThat(driver.runCommand(DriverCommands.explainPlans(pipeline.createStream())))
        .contains("cloudFiles")
        .doesNotContain("hush-hush");
    assertThat(runAndReadTable(pipeline.createJob()))
        .containsExactlyInAnyOrderElementsOf(pipeline.getExpectedRows());
  }
}
