package dev.longshore.e2e.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.spark.SchemaRestarts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Values, formats, partition paths and limits, through the packaged jar in one session. */
class ExactValuesIT {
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
            .config("spark.sql.shuffle.partitions", "1")
            .config("spark.sql.artifact.isolation.enabled", "false")
            .getOrCreate();
  }

  @AfterAll
  static void stopSpark() {
    spark.stop();
  }

  @Test
  void csvFormatsAreStoredAndInexactLaterValuesAreRescued() throws Exception {
    writeFile("1.csv", "zip;day;amount;due;qty", "12345;25/03/2026;1.234,50;03/04/2026;2.500");
    assertThat(loadStream("csv").schema())
        .isEqualTo(
            StructType.fromDDL(
                "zip INT, day DATE, amount DOUBLE, due STRING, qty STRING, _rescued_data STRING"));
    assertThat(runStream("csv", stream -> stream))
        .containsExactly("12345|2026-03-25|1234.5|03/04/2026|2.500|null");

    writeFile("2.csv", "zip;day;amount", "00123;03/04/2026;2.500");
    assertThat(runStream("csv", stream -> stream))
        .containsExactly(
            "null|2026-04-03|2500.0|null|null|{\"zip\":\"00123\",\"_file_path\":\"2.csv\"}");
  }

  @Test
  void localeAppliesToIntegers() {
    writeFile("1.csv", "id;quantity", "1;2.500");
    options.put("locale", "de-DE");
    assertThat(formatRows(createReader("csv").load(getInputPath()))).containsExactly("1|2500|null");
  }

  @Test
  void jsonDigitsAndFilePathFieldAreKept() throws Exception {
    options.put("cloudFiles.schemaEvolutionMode", "rescue");
    writeFile("1.json", "{\"big\":9007199254740993,\"x\":0.1}", "{\"big\":1.5}");
    assertThat(runStream("json", stream -> stream))
        .containsExactlyInAnyOrder("9007199254740993.0|0.1|null", "1.5|null|null");

    writeFile("2.json", "{\"x\":9007199254740993,\"_file_path\":\"mine\"}");
    assertThat(runStream("json", stream -> stream))
        .containsExactly(
            "null|null|{\"x\":9007199254740993,\"_file_path#2\":\"mine\",\"_file_path\":\"2.json\"}");
  }

  @Test
  void xmlFormatsAreDetected() {
    writeFile(
        "1.xml", "<rows><row><day>14 Mar 2026</day><n>1,234.50</n><zip>00123</zip></row></rows>");
    assertThat(formatRows(createReader("xml").load(getInputPath())))
        .containsExactly("2026-03-14|1234.5|00123|null");
  }

  @Test
  void declaredJsonColumnReadsNameInAnotherCase() {
    writeFile("1.json", "{\"ID\":7}");
    assertThat(formatRows(createReader("json").schema("id long").load(getInputPath())))
        .containsExactly("7");
  }

  @Test
  void partitionValuesAreDecodedAndRepeatedKeysKept() throws Exception {
    writeFile("city=S%C3%A3o%20Paulo/y=2027/m=11/d=02/h=03/m=00/a.json", "{\"id\":1}");
    assertThat(runStream("json", stream -> stream.select("city", "m", "m_2")))
        .containsExactly("São Paulo|11|00");
  }

  @Test
  void evolutionStopsAtMaxColumnsAndRescueModeContinues() throws Exception {
    options.put("maxColumns", "2");
    writeFile("1.json", "{\"a\":1,\"b\":2}");
    runStream("json", stream -> stream);
    writeFile("2.json", "{\"c\":3}");
    assertThatThrownBy(() -> runStream("json", stream -> stream))
        .hasMessageContainingAll("maxColumns", "MAP", "rescue");

    options.put("cloudFiles.schemaEvolutionMode", "rescue");
    assertThat(runStream("json", stream -> stream))
        .containsExactly("null|null|{\"c\":3,\"_file_path\":\"2.json\"}");
  }

  @Test
  void newColumnFailsStateOfAllColumnsUntilOldColumnsAreSelected() throws Exception {
    writeFile("1.json", "{\"id\":1}");
    assertThat(runStream("json", Dataset::dropDuplicates)).containsExactly("1|null");
    writeFile("2.json", "{\"id\":1,\"tier\":\"gold\"}", "{\"id\":2}");
    assertThatThrownBy(() -> runStream("json", Dataset::dropDuplicates))
        .hasMessageContaining("STATE_STORE_KEY_SCHEMA_NOT_COMPATIBLE");

    assertThat(runStream("json", stream -> stream.select("id", "_rescued_data").dropDuplicates()))
        .containsExactly("2|null");
  }

  private void writeFile(String name, String... lines) {
    try {
      Path file = root.resolve("in").resolve(name);
      Files.createDirectories(file.getParent());
      Files.write(file, List.of(lines));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String getInputPath() {
    return root.resolve("in").toString();
  }

  private Map<String, String> getOptions(String format) {
    Map<String, String> all = new HashMap<>(options);
    all.put("cloudFiles.format", format);
    all.put("cloudFiles.inferColumnTypes", "true");
    all.put("cloudFiles.settleTime", "0 seconds");
    all.put("rowTag", "row");
    return all;
  }

  private DataFrameReader createReader(String format) {
    return spark.read().format("cloudFiles").options(getOptions(format));
  }

  private Dataset<Row> loadStream(String format) {
    return spark
        .readStream()
        .format("cloudFiles")
        .options(getOptions(format))
        .option("cloudFiles.schemaLocation", root.resolve("checkpoint").toString())
        .load(getInputPath());
  }

  /** Reads the new files, restarting after a schema change, and returns their rows. */
  private List<String> runStream(String format, UnaryOperator<Dataset<Row>> query)
      throws Exception {
    List<String> rows = new CopyOnWriteArrayList<>();
    VoidFunction2<Dataset<Row>, Long> sink = (batch, _) -> rows.addAll(formatRows(batch));
    SchemaRestarts.run(() ->
        query
            .apply(loadStream(format))
            .writeStream()
            .foreachBatch(sink)
            .option("checkpointLocation", root.resolve("checkpoint").toString())
            .trigger(Trigger.AvailableNow())
            .start());
    return rows;
  }

  private List<String> formatRows(Dataset<Row> table) {
    return table.collectAsList().stream()
        .map(row -> row.mkString("|").replace("file:" + getInputPath() + "/", ""))
        .toList();
  }
}
