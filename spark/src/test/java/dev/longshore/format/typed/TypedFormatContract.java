package dev.longshore.format.typed;

import static dev.longshore.format.TestRows.assertRows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.format.CorruptFileException;
import dev.longshore.format.FileInput;
import dev.longshore.format.Format;
import dev.longshore.format.TestFiles;
import dev.longshore.format.TestRows;
import dev.longshore.format.schema.LocalFileInput;
import dev.longshore.format.schema.SchemaFixture;
import dev.longshore.format.schema.StructTypes;
import dev.longshore.spark.TestSpark;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Parquet, Avro and ORC must all do. */
public abstract class TypedFormatContract {
  private static final String ALL_TYPES =
      """
      id, id % 2 = 0 AS flag, if(id % 3 = 0, null, int(id)) AS i, float(id / 4) AS f, id / 3 AS d,
      concat('é', id % 7) AS s, binary(string(id)) AS b, cast(id / 8 AS DECIMAL(9,3)) AS small,
      cast(id AS DECIMAL(30,5)) AS big, date'0001-01-01' + int(id * 97) AS day,
      timestamp_micros(id * 1234567891) AS at, timestamp_ntz'2024-01-02 03:04:05.678901' AS local,
      make_ym_interval(1, int(id)) AS months, array(array(id), null) AS xs, map(string(id), id) AS m,
      if(id % 5 = 0, null, named_struct('k', id, 'ys', array(named_struct('z', id)))) AS st
      FROM range(0, 5000, 1, 1)\
      """;

  protected SchemaFixture source;
  private final Format format;
  private final String name;
  private Path root;

  protected TypedFormatContract(Format format, String name) {
    this.format = format;
    this.name = name;
  }

  @BeforeEach
  void createSourceDirectory(@TempDir Path temporary) {
    root = temporary;
    source = TestSpark.newSourceDirectory(format, root);
  }

  /** Writes a file with Spark, in small blocks. */
  protected SchemaFixture writeWithSpark(String file, String select) throws IOException {
    Path out = root.resolve("out");
    DataFrameWriter<Row> writer =
        TestSpark.getSession().sql("SELECT " + select).write().format(name).mode("overwrite");
    writer
        .option("parquet.block.size", 50_000)
        .option("orc.stripe.row.count", 1000)
        .option("orc.rows.between.memory.checks", 1000);
    writer.save(out.toString());
    try (DirectoryStream<Path> parts = Files.newDirectoryStream(out, "part-*")) {
      TestFiles.writeFile(source.getPath(file), Files.readAllBytes(parts.iterator().next()));
    }
    return source;
  }

  private static List<String> formatSorted(List<Row> rows) {
    return rows.stream().map(TestRows::formatRow).sorted().toList();
  }

  @Test
  void readMatchesSparkForAllTypesWhenSplitOrPruned() throws IOException {
    writeWithSpark("f", ALL_TYPES).mode("none");
    Dataset<Row> spark =
        TestSpark.getSession().read().format(name).load(source.getPath("f").toString());
    List<String> expected = formatSorted(spark.collectAsList());
    assertThat(source.resolveSchema().getFullSchema())
        .isEqualTo(StructTypes.normalizeFields(spark.schema()));
    assertThat(formatSorted(source.readRows("f"))).hasSize(5000).isEqualTo(expected);
    assertThat(formatSorted(source.readInSplits("f", source.getFileInfo("f").size() / 7)))
        .isEqualTo(expected);
    assertThat(formatSorted(source.selectRows("st,i", "f")))
        .isEqualTo(formatSorted(spark.select("st", "i").collectAsList()));
    assertThat(source.selectRows("", "f", "f")).hasSize(10_000);
  }

  @Test
  void unknownMistypedAndWronglyCasedFieldsAreRescuedAtEveryDepth() throws IOException {
    writeWithSpark(
            "0",
            "1L n, 'a' t, 1 c, named_struct('k', 1L, 'j', 1) s, array(named_struct('k', 1)) xs, array(1) ys")
        .mode("rescue")
        .resolveSchema();
    writeWithSpark(
        "1",
        """
        2 n, 7 t, 3 C, named_struct('j', 'x', 'k', 4, 'z', true) s,
        array(null, named_struct('k', 5, 'z', 6)) xs, array('y') ys, nullif(1, 1) nothing,
        map('d', timestamp'2024-01-02 03:04:05.678901') extra\
        """);
    String rescued =
        """
        {"t":7,"C":3,"s":{"j":"x","z":true},"xs":[{},{"z":6}],"ys":["y"],\
        "extra":{"d":"2024-01-02T03:04:05.678901Z"},P}\
        """;
    String clean = "1|a|1|{1|1}|[{1}]|[1]|null";
    assertRows(
        source.readRows("0", "1", "0"),
        clean,
        "2|null|null|{4|null}|[null|{5}]|null|" + rescued,
        clean);
    assertRows(source.selectRows("_rescued_data", "1"), rescued);
    assertRows(source.option("readerCaseSensitive", "false").selectRows("c", "1"), "3");
  }

  @Test
  void newFieldsAndWiderTypesEvolveEvenWhenPruned() throws IOException {
    writeWithSpark("0", "1 n, named_struct('k', 1) s")
        .mode("addNewColumnsWithTypeWidening")
        .resolveSchema();
    writeWithSpark("1", "2.125 n, named_struct('k', 2, 'j', 'x') s, 'gold' tier");
    assertThatThrownBy(() -> source.selectRows("", "1"))
        .hasMessage("NEW_FIELDS_AND_WIDENED_TYPES [s.j, tier, n]");
    assertThat(source.evolveSchema("1").formatColumns())
        .startsWith("n:decimal(13,3),s:struct<k:int,j:string>,tier:string,");
    assertRows(source.readRows("0", "1"), "1.000|{1|null}|null|null", "2.125|{2|x}|gold|null");
  }

  @Test
  void typeMismatchWithoutRescueFollowsParseMode() throws IOException {
    writeWithSpark("f", "* FROM (SELECT id, if(id = 1, 'x', null) n FROM range(0, 2, 1, 1))")
        .declareSchema("id BIGINT, n INT");
    assertThatThrownBy(() -> source.readRows("f"))
        .hasMessageContainingAll("in/f", "[n]", "rescuedDataColumn");
    assertRows(source.option("mode", "PERMISSIVE").readRows("f"), "0|null", "1|null");
    assertRows(source.option("badRecordsPath", "/unused").selectRows("id", "f"), "0");
    assertThat(source.getBadRecords()).containsExactly("{\"id\":1,\"n\":\"x\"}");
    assertRows(
        source.option("rescuedDataColumn", "r").readRows("f"),
        "0|null|null",
        "1|null|{\"n\":\"x\",P}");
  }

  @Test
  void integersAndDoublesShareAColumnWhereExact() throws IOException {
    writeWithSpark("0", "explode(array(7L, 9007199254740993L)) n, array(1L, 9007199254740993L) xs");
    writeWithSpark("1", "1.5D n, array(2.5D) xs");
    String array = "\"xs\":[1,9007199254740993],P}";
    assertRows(
        source.readRows("0", "1"),
        "7.0|null|{" + array,
        "null|null|{\"n\":9007199254740993," + array,
        "1.5|[2.5]|null");
  }

  @Test
  void storedIntegerColumnAcceptsWholeDoubles() throws IOException {
    writeWithSpark("0", "1L n").resolveSchema();
    assertRows(
        writeWithSpark("1", "explode(array(2D, 2.5D)) n").readRows("1"),
        "2|null",
        "null|{\"n\":2.5,P}");
  }

  @Test
  void inferenceAndEvolutionEnforceMaxColumns() throws IOException {
    writeWithSpark("0", "1 a, 2 b").option("maxColumns", "1");
    assertThatThrownBy(source::resolveSchema).hasMessageContaining("maxColumns");
    source.option("maxColumns", "2").resolveSchema();
    writeWithSpark("1", "3 c");
    assertThatThrownBy(() -> source.evolveSchema("1")).hasMessageContaining("maxColumns");
  }

  @Test
  void hintDoesNotCastNarrowerType() throws IOException {
    assertRows(writeWithSpark("f", "1 n").hints("n BIGINT").readRows("f"), "null|{\"n\":1,P}");
  }

  @Test
  void readReportsCorruptionButPropagatesStoreFailure() throws IOException {
    StructType output =
        writeWithSpark("f", "id FROM range(0, 2000, 1, 1)").resolveSchema().getFullSchema();
    byte[] whole = Files.readAllBytes(source.getPath("f"));
    TestFiles.writeFile(source.getPath("cut"), Arrays.copyOf(whole, whole.length - 40));
    source.addFile("text", "not this format").addFile("empty");
    assertThatThrownBy(() -> source.readRows("cut")).isInstanceOf(CorruptFileException.class);
    assertThatThrownBy(() -> source.readRows("text")).isInstanceOf(CorruptFileException.class);
    assertThat(source.readRows("empty")).isEmpty();
    FileInput vanished = new LocalFileInput(source.getFileInfo("f"), 0, whole.length);
    Files.delete(source.getPath("f"));
    assertThatThrownBy(() -> source.readRows(output, List.of(vanished)))
        .isInstanceOf(FileNotFoundException.class);
  }

  @Test
  void largeFileIsReadInRanges() throws IOException {
    writeWithSpark("f", "xxhash64(id) a, xxhash64(-id) b, id FROM range(0, 100000, 1, 1)")
        .mode("none");
    assertThat(source.getFileInfo("f").size()).isGreaterThan(1 << 20);
    assertThat(
            source.readInSplits("f", 500_000).stream()
                .mapToLong(row -> row.getLong(2))
                .sorted()
                .toArray())
        .isEqualTo(LongStream.range(0, 100_000).toArray());
  }
}
