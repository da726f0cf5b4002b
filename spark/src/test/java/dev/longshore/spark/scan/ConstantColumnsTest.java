package dev.longshore.spark.scan;

import static dev.longshore.format.TestFiles.writeFile;
import static dev.longshore.format.TestRows.assertRows;
import static dev.longshore.spark.TestSpark.getSession;
import static dev.longshore.spark.TestSpark.newStreamReader;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import dev.longshore.format.TestRows;
import dev.longshore.spark.source.SourceFixture;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConstantColumnsTest extends SourceFixture {
  private static final int COLUMNAR_ROW_COUNT = 5000;

  private Dataset<Row> readBatch(String schema) {
    return getSession()
        .read()
        .format("cloudFiles")
        .option("cloudFiles.format", "json")
        .schema(schema)
        .load(sourceDirectory.toString());
  }

  private static String[] formatRows(Dataset<Row> table) {
    return table.collectAsList().stream().map(TestRows::formatRow).toArray(String[]::new);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, COLUMNAR_ROW_COUNT})
  void constantColumnsMatchSparkInRowAndColumnarScans(int rowsPerFile) throws Exception {
    for (int file = 0; file < 3; file++) {
      writeJsonFile(
          "day=" + file + "/é " + file + "%.json",
          IntStream.range(file * rowsPerFile, (file + 1) * rowsPerFile).toArray());
    }
    String metadata =
        "struct(_metadata.file_path, _metadata.file_name, _metadata.file_size, _metadata.file_block_start,"
            + " _metadata.file_block_length, _metadata.file_modification_time)";
    String[] columns = {"day", metadata, "id", "input_file_name()", "input_file_block_length()"};
    String schema = "id INT, day INT";
    String[] expected =
        formatRows(
            getSession()
                .read()
                .schema(schema)
                .json(sourceDirectory.toString())
                .selectExpr(columns));
    assertThat(
            runStream(loadSource(newStreamReader("json").schema(schema)).selectExpr(columns))
                .stream()
                .map(TestRows::formatRow)
                .sorted())
        .containsExactly(Stream.of(expected).sorted().toArray(String[]::new));
    String plan = readBatch(schema).selectExpr(columns).queryExecution().executedPlan().toString();
    assertThat(plan.contains("Batched: true")).isEqualTo(rowsPerFile == COLUMNAR_ROW_COUNT);
  }

  @Test
  void onlySelectedColumnsAreDecoded() {
    writeFile(sourceDirectory.resolve("a.json"), "{\"id\":1,\"note\":\"x\"}");
    Dataset<Row> notes = readBatch("id INT, note STRING").select("note");
    assertThat(notes.queryExecution().executedPlan().toString())
        .contains("ReadSchema: struct<note:string>");
    assertRows(notes, "x");
  }

  @Test
  void queryWithoutDataColumnsKeepsEveryRow() throws Exception {
    writeJsonFile("a.json", 1, 2);
    writeJsonFile("b.json", 3);
    assertRows(
        runStream(
            loadSource(newIdReader()).select("_metadata.file_name").where("file_name != 'b.json'")),
        "a.json",
        "a.json");
    assertThat(readBatch("id INT").count()).isEqualTo(3);
  }

  @Test
  void dataColumnNamedMetadataShadowsFileMetadata() throws Exception {
    writeFile(sourceDirectory.resolve("a.json"), "{\"_metadata\":\"mine\"}");
    assertRows(
        runStream(
            loadSource(newStreamReader("json").schema("_metadata STRING")).select("_metadata")),
        "mine");
  }

  @Test
  void batchReadDoesNotOpenPrunedFiles() {
    writeJsonFile("day=1/a.json", 1);
    writeCorruptFile("day=1/corrupt.json.gz");
    writeCorruptFile("day=2/corrupt-too.json.gz");
    assertRows(
        readBatch("id INT, day INT").where("day = 1 AND _metadata.file_name != 'corrupt.json.gz'"),
        "1|1");
  }

  @Test
  void largeFileIsSplitAmongTasks() throws Exception {
    setSessionConf("spark.sql.files.maxPartitionBytes", 20_000);
    Path file = writeJsonFile("a.json", IntStream.range(0, 6000).toArray());
    Dataset<Row> blocks =
        readBatch("id INT")
            .selectExpr("spark_partition_id() task", "_metadata.file_block_length length")
            .distinct();
    assertRows(
        blocks.selectExpr("count(DISTINCT task) > 2", "sum(length)"), "true|" + Files.size(file));
    assertRows(readBatch("id INT"), getIdsBelow(6000));
  }

  @Test
  void compressedFilesAreReadWholeByTheirExtension() throws Exception {
    setSessionConf("spark.sql.files.maxPartitionBytes", 10);
    Configuration hadoop = new Configuration();
    List<String> extensions = List.of(".gz", ".bz2", ".deflate", ".lz4", ".snappy");
    for (int id = 0; id < extensions.size(); id++) {
      String name = "a.json" + extensions.get(id);
      var codec = new CompressionCodecFactory(hadoop).getCodec(new org.apache.hadoop.fs.Path(name));
      try (OutputStream out =
          codec.createOutputStream(Files.newOutputStream(sourceDirectory.resolve(name)))) {
        out.write(toJsonLines(id).getBytes(UTF_8));
      }
    }
    writeFile(sourceDirectory.resolve("a.json.ZST"), Zstd.compress(toJsonLines(5).getBytes(UTF_8)));
    assertRows(runStream(newIdReader()), getIdsBelow(6));
  }

  @Test
  void declaredNotNullColumnsAreNullable() throws Exception {
    writeFile(sourceDirectory.resolve("a.json"), "{\"code\":\"ab\"}");
    String schema = "id INT NOT NULL, code STRING";
    assertRows(runStream(loadSource(newStreamReader("json").schema(schema))), "null|ab");
    assertRows(readBatch(schema).where("id IS NULL"), "null|ab");
  }
}
