package dev.longshore.e2e.format;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.testing.ServerProcess;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compression, encodings and CSV dialects, through the packaged jar. */
class TextFormatsIT {
  private static SparkSession spark;

  private @TempDir Path source;
  private @TempDir Path checkpoint;

  @BeforeAll
  static void startSpark() {
    spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", "false")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.log.level", "WARN")
            .config("spark.sql.shuffle.partitions", "1")
            .config("spark.sql.artifact.isolation.enabled", "false")
            .getOrCreate();
  }

  @AfterAll
  static void stopSpark() {
    spark.stop();
  }

  @Test
  void everyCompressedFileReturnsItsRow() throws Exception {
    Map<String, String> commands =
        Map.of(
            "a.json.lz4", "lz4 -c",
            "a.json.xz", "xz",
            "a.json.zst", "zstd",
            "a.json.bz2", "bzip2",
            "firehose-1", "gzip",
            "padded.json.gz", "gzip; head -c 512 /dev/zero",
            "plain.json.gz", "cat",
            "raw.json.snappy", formatSnappyCommand("o.write(snappy.compress(i.read()))"),
            "framed.json.snappy", formatSnappyCommand("snappy.stream_compress(i, o)"));
    for (Map.Entry<String, String> command : commands.entrySet()) {
      runShell("echo '{\"name\":\"%1$s\"}' | (%2$s) > %1$s", command.getKey(), command.getValue());
    }

    assertThat(runStream("json"))
        .containsExactlyInAnyOrderElementsOf(
            commands.keySet().stream().map(name -> name + "|null").toList());
  }

  @Test
  void truncatedFileFailsWithItsName() throws Exception {
    runShell("seq 10000 | lz4 -c | head -c 9000 > numbers.lz4");

    assertThatThrownBy(() -> runStream("text"))
        .hasMessageContainingAll("CF_FILE_CORRUPT", "numbers.lz4");
  }

  /** The file is large enough for both inference and the scan to consider splitting it. */
  @ParameterizedTest
  @ValueSource(strings = {"large.json.gz", "large"})
  void largeCompressedFileIsNotSplit(String name) throws Exception {
    Random random = new Random(0);
    byte[] payload = new byte[40_000];
    try (Writer writer = Files.newBufferedWriter(source.resolve("content"))) {
      for (int id = 0; id < 1000; id++) {
        random.nextBytes(payload);
        writer.write(
            "{\"id\":%d,\"s\":\"%s\"}\n"
                .formatted(id, Base64.getEncoder().encodeToString(payload)));
      }
    }
    runShell("gzip -1 < content > %s && rm content", name);

    assertThat(Files.size(source.resolve(name))).isGreaterThan(40_000_000);
    assertThat(formatRows(createReader("json").load(source.toString()).selectExpr("sum(id)")))
        .containsExactly("499500");
  }

  @Test
  void utf16FileIsReadAndNotSplit() throws IOException {
    String text = "\uFEFFid\ttown\r\n" + "1\tBø\r\n".repeat(1_000_000);
    Files.writeString(source.resolve("unicode.txt"), text, UTF_16LE);

    Dataset<Row> rows = createReader("csv").load(source.toString());

    assertThat(formatRows(rows.selectExpr("sum(id)", "max(town)"))).containsExactly("1000000|Bø");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '@',
      quoteCharacter = '`',
      textBlock =
          """
          header    @ true @ a,b / "\\\\server","a\\\\b"      @ \\\\server|a\\\\b|null
          header    @ true @ a,b / "E:\\",", z"               @ E:\\|, z|null
          header    @ true @ a,b / "say \\"hi\\"",x           @ say "hi"|x|null
          header    @ true @ a\tb / "Open\t5 / x\t6 / 12"\t7  @ "Open|5|null / x|6|null / 12"|7|null
          header    @ true @ id, name, town / 1, Alder, Lyon  @ 1|Alder|Lyon|null
          header    @ true @ town,2026 / Oslo,1               @ Oslo|1|null
          header    @ true @ d;x / 14.03.2026;1.234,50        @ 2026-03-14|1234.5|null
          header    @ true @ d,n / 03/04/2026,1               @ 03/04/2026|1|null
          locale    @ de   @ id;quantity / 1;2.500            @ 1|2500|null
          escape    @ \\   @ a|b / x\\|y|z                    @ x|y|z|null
          nullValue @ \\N  @ a,b / \\N,"\\\\N"                @ null|\\\\N|null
          """)
  void csvDialectReturnsTheWrittenValues(
      String option, String value, String lines, String expectedRows) throws IOException {
    Files.writeString(source.resolve("a.csv"), lines.replace(" / ", "\n"));

    assertThat(formatRows(createReader("csv").option(option, value).load(source.toString())))
        .containsExactlyInAnyOrder(expectedRows.split(" / "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          printf '7,1.5\\n8,2.5\\n' > b.csv           | b.csv | option header
          printf '<html>\\n<body>' > b.csv            | b.csv | not a header
          tar czf ../b.gz a.csv && mv ../b.gz .       | b.gz  | tar archive
          """)
  void implausibleHeaderStopsTheStreamAndKeepsTheSchema(
      String command, String expectedFile, String expectedMessage) throws Exception {
    source = Files.createDirectory(source.resolve("in"));
    Files.writeString(source.resolve("a.csv"), "id,amount\n1,0.5\n");
    assertThat(runStream("csv")).containsExactly("1|0.5|null");

    runShell("%s", command);

    assertThatThrownBy(() -> runStream("csv"))
        .hasMessageContainingAll(expectedFile, expectedMessage);
    assertThat(loadStream("csv").columns()).containsExactly("id", "amount", "_rescued_data");
  }

  @Test
  void laterValueWithLeadingZerosIsRescued() throws Exception {
    Files.writeString(source.resolve("a.csv"), "id,zip\n1,12345\n");
    assertThat(runStream("csv")).containsExactly("1|12345|null");

    Files.writeString(source.resolve("b.csv"), "id,zip\n2,00123\n");

    assertThat(runStream("csv")).singleElement().asString().startsWith("2|null|{\"zip\":\"00123\"");
  }

  private static DataFrameReader createReader(String format) {
    return spark.read().format("cloudFiles").options(createOptions(format));
  }

  private static Map<String, String> createOptions(String format) {
    return Map.of(
        "cloudFiles.format", format,
        "cloudFiles.inferColumnTypes", "true",
        "cloudFiles.settleTime", "0 seconds");
  }

  private Dataset<Row> loadStream(String format) {
    return spark
        .readStream()
        .format("cloudFiles")
        .options(createOptions(format))
        .option("cloudFiles.schemaLocation", checkpoint.toString())
        .load(source.toString());
  }

  private List<String> runStream(String format) throws Exception {
    List<String> rows = new ArrayList<>();
    VoidFunction2<Dataset<Row>, Long> collector = (batch, id) -> rows.addAll(formatRows(batch));
    loadStream(format)
        .writeStream()
        .foreachBatch(collector)
        .option("checkpointLocation", checkpoint.toString())
        .trigger(Trigger.AvailableNow())
        .start()
        .awaitTermination();
    return rows;
  }

  private static List<String> formatRows(Dataset<Row> rows) {
    return rows.collectAsList().stream().map(row -> row.mkString("|")).toList();
  }

  private static String formatSnappyCommand(String statement) {
    return "python -c 'import snappy, sys; i, o = sys.stdin.buffer, sys.stdout.buffer; %s'"
        .formatted(statement);
  }

  private void runShell(String template, Object... arguments) throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder("sh", "-c", template.formatted(arguments))
            .directory(source.toFile())
            .redirectErrorStream(true);
    Path tools = Path.of(ServerProcess.getToolPath("pydata/bin/python")).getParent();
    builder.environment().put("PATH", tools + ":" + System.getenv("PATH"));
    Process process = builder.start();
    String output = process.inputReader().readAllAsString();
    assertThat(process.waitFor()).as(output).isZero();
  }
}
