package dev.longshore.format.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.Futures;
import dev.longshore.core.options.SchemaOptions.EvolutionMode;
import dev.longshore.format.TestFiles;
import dev.longshore.format.json.JsonFormat;
import dev.longshore.spark.TestSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import scala.reflect.ClassTag;

class SchemaResolverTest {
  private static final String RESCUE = ",_rescued_data:string";

  private SchemaFixture fixture;

  @BeforeEach
  void createFixture(@TempDir Path root) {
    fixture = TestSpark.newSourceDirectory(new DdlFormat(), root);
  }

  @Test
  void schemaIsStoredInTheDocumentedLayoutAndInferredOnce() throws IOException {
    fixture.addFile("d=1/f", "a STRING").hints("a INT").resolveSchema();
    List<String> lines = Files.readAllLines(fixture.getVersionFile(0));
    assertThat(lines).hasSize(2).startsWith("v1");
    var json = new ObjectMapper().readTree(lines.get(1));
    assertThat(DataType.fromJson(json.get("dataSchemaJson").textValue()))
        .isEqualTo(StructType.fromDDL("a INT"));
    assertThat(DataType.fromJson(json.get("partitionSchemaJson").textValue()))
        .isEqualTo(StructType.fromDDL("d STRING"));
    SampleFileLister neverListed =
        (files, bytes) -> {
          throw new AssertionError("listed");
        };
    assertThat(fixture.createResolver().resolveForStream(null, neverListed).getFullSchema())
        .isEqualTo(StructType.fromDDL("a INT, d STRING, _rescued_data STRING"));
  }

  @Test
  void sampleSizeComesFromTheSession() throws IOException {
    String key = "spark.databricks.cloudFiles.schemaInference.sampleSize.numFiles";
    TestSpark.getSession().conf().set(key, "1");
    try {
      assertThat(fixture.addFile("1", "old INT").addFile("2", "fresh INT").formatColumns())
          .isEqualTo("fresh:int" + RESCUE);
    } finally {
      TestSpark.getSession().conf().unset(key);
    }
  }

  @Test
  void largeSampleRunsAsTasksAndReportsCorruptFile(@TempDir Path root) throws IOException {
    String records = "{\"a\":1,\"s\":\"%s\"}\n".formatted("x".repeat(1000)).repeat(34_000);
    fixture = TestSpark.newSourceDirectory(new JsonFormat(), root).inferTypes();
    fixture.addFile("1", records + "{\"a\":1.5}").addFile("2", "{\"b\":true}").addFile("3", "\0?");
    SparkContext context = TestSpark.getSession().sparkContext();
    int nextRdd = context.emptyRDD(ClassTag.Any()).id() + 1;
    assertThatThrownBy(fixture::resolveSchema)
        .isInstanceOf(CloudFilesException.class)
        .hasMessageContainingAll("CF_FAILED_TO_INFER_SCHEMA.OTHER", "in/3", "ignoreCorruptFiles");
    assertThat(fixture.option("ignoreCorruptFiles", "true").formatColumns())
        .isEqualTo("a:double,b:boolean,s:string" + RESCUE);
    assertThat(context.emptyRDD(ClassTag.Any()).id()).isGreaterThan(nextRdd);
  }

  @Test
  void footersOfManyFilesAreSampledInTasks() throws IOException {
    IntStream.range(0, 2001)
        .forEach(i -> fixture.addFile("f" + i, i == 1234 ? "a BIGINT" : "a INT"));
    assertThat(fixture.createResolver().resolveForBatch(null, fixture).data().toDDL())
        .isEqualTo("a BIGINT");
  }

  @Test
  void caseVariantsBecomeOneColumnAtEveryDepth() throws IOException {
    fixture.addFile("1", "qty INT, s STRUCT<k:INT>").addFile("2", "QTY BIGINT, s STRUCT<K:INT>");
    assertThat(
            SchemaFixture.formatColumns(
                fixture.createResolver().resolveForBatch(null, fixture).data()))
        .isEqualTo("qty:int,s:struct<k:int>");
    assertThat(fixture.option("readerCaseSensitive", "false").formatColumns())
        .startsWith("qty:bigint,s:struct<k:int>,");
  }

  @Test
  void oneEvolutionAddsEveryNewFieldOfTheBatch() throws IOException {
    fixture.addFile("d=1/0", "a INT, s ARRAY<STRUCT<k:INT>>").resolveSchema();
    fixture
        .addFile("1", "b INT, s STRING")
        .addFile("2", "A INT, a BIGINT, D INT, s ARRAY<STRUCT<j:DATE>>, c STRING");
    assertThat(fixture.evolveSchema("1", "2").evolveSchema("2", "1").formatColumns())
        .isEqualTo("a:int,s:array<struct<k:int,j:date>>,b:int,c:string,d:string" + RESCUE);
    assertThat(fixture.getVersionFile(2)).doesNotExist();
    assertThat(fixture.readRows("1")).isEmpty();
    assertThat(fixture.readRows("2")).isEmpty();
  }

  @Test
  void wideningIgnoresHintedColumnsAndRescuedValues() throws IOException {
    fixture
        .mode("addNewColumnsWithTypeWidening")
        .hints("h INT")
        .addFile("0", "a INT, h INT")
        .resolveSchema();
    fixture.addFile("1", "a STRING").addFile("2", "a BIGINT, h BIGINT");
    assertThatThrownBy(() -> fixture.readRows("1", "2")).hasMessage("WIDENED_TYPES [a]");
    assertThat(fixture.evolveSchema("1", "2").formatColumns()).isEqualTo("a:bigint,h:int" + RESCUE);
  }

  @Test
  void hintedStructsMapsAndCaseVariantsDoNotEvolve() throws IOException {
    fixture
        .hints("h STRUCT<k:INT>")
        .addFile("0", "a INT, m MAP<INT,STRUCT<k:INT>>")
        .resolveSchema();
    fixture.addFile("1", "A INT, h STRUCT<j:INT>, m MAP<INT,STRUCT<j:INT>>, _rescued_data STRING");
    assertThat(fixture.readRows("1")).isEmpty();
  }

  @Test
  void onlyTheReplayOfTheEvolvedBatchIsReadInRescueMode() throws IOException {
    fixture.addFile("0", "a INT").addFile("1", "a INT").evolveSchema("1");
    ResolvedSchema schema = fixture.resolveSchema();
    assertThat(
            schema
                .createReadSpec(schema.getFullSchema(), List.of(fixture.getFileInfo("1")))
                .evolution())
        .isEqualTo(EvolutionMode.RESCUE);
    assertThat(
            schema
                .createReadSpec(schema.getFullSchema(), List.of(fixture.getFileInfo("0")))
                .evolution())
        .isEqualTo(EvolutionMode.ADD_NEW_COLUMNS);
  }

  @Test
  void concurrentEvolutionsStoreAllColumns() throws IOException {
    ResolvedSchema first = fixture.addFile("0", "a INT").resolveSchema();
    List<String> names = IntStream.range(0, 8).mapToObj(i -> "c" + i).toList();
    names.forEach(name -> fixture.addFile(name, name + " INT"));
    Futures.forEach(
        Futures.createThreadPool("race", 8),
        names,
        name -> fixture.createResolver().evolveSchema(first, List.of(fixture.getFileInfo(name))));
    assertThat(fixture.resolveSchema().data().fieldNames()).hasSize(9).containsAll(names);
    assertThat(fixture.getVersionFile(9)).doesNotExist();
  }

  @Test
  void temporaryFileOfCrashedWriterIsIgnored() throws IOException {
    fixture.addFile("0", "a INT").resolveSchema();
    Files.writeString(fixture.getVersionFile(0).resolveSibling(".1.tmp"), "v1\n{\"data");
    assertThat(fixture.addFile("1", "b INT").evolveSchema("1").formatColumns())
        .isEqualTo("a:int,b:int" + RESCUE);
  }

  @ParameterizedTest
  @CsvSource({
    "'', CF_INCOMPLETE_LOG_FILE_IN_SCHEMA_LOG",
    "v1, CF_INCOMPLETE_LOG_FILE_IN_SCHEMA_LOG",
    "v2/{}, CF_UNSUPPORTED_LOG_VERSION",
    "{}, CF_LOG_FILE_MALFORMED",
    "v1/{\"data, CF_FAILED_TO_DESERIALIZE_PERSISTED_SCHEMA",
    "v1/{}, CF_FAILED_TO_DESERIALIZE_PERSISTED_SCHEMA"
  })
  void corruptLogFileThrowsWithPath(String content, String errorClass) {
    TestFiles.writeFile(fixture.getVersionFile(0), content.split("/"));
    assertThatThrownBy(fixture::resolveSchema)
        .hasMessageContainingAll("[" + errorClass + "]", "_schemas/0");
  }

  @ParameterizedTest
  @CsvSource({"rescue, a:int+_rescued_data:string", "failOnNewColumns, a:int", "none, a:int"})
  void declaredSchemaGainsARescueColumnOnlyInRescueMode(String mode, String columns)
      throws IOException {
    assertThat(fixture.declareSchema("a INT").mode(mode).formatColumns())
        .isEqualTo(columns.replace('+', ','));
    assertThat(fixture.getVersionFile(0)).doesNotExist();
  }

  @Test
  void declaredSchemaCannotEvolve() {
    assertThatThrownBy(fixture.declareSchema("a INT").mode("addNewColumns")::resolveSchema)
        .hasMessageContainingAll("[CF_ADD_NEW_NOT_SUPPORTED]", "schemaHints");
  }

  @Test
  void inferenceFailsWhenAllFilesAreEmpty() {
    assertThatThrownBy(fixture.addFile("empty")::resolveSchema)
        .hasMessageStartingWith("[CF_EMPTY_DIR_FOR_SCHEMA_INFERENCE]");
  }

  @Test
  void emptiedLogCannotEvolve() throws IOException {
    ResolvedSchema schema = fixture.addFile("0", "a INT").resolveSchema();
    Files.delete(fixture.getVersionFile(0));
    assertThatThrownBy(() -> fixture.createResolver().evolveSchema(schema, List.of()))
        .hasMessageStartingWith("[CF_CANNOT_EVOLVE_SCHEMA_LOG_EMPTY]");
  }
}
