package dev.longshore.format.schema;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every mode in every structured format, through the real source. */
class EvolutionModesTest {
  private @TempDir Path root;

  static Stream<String> listFormats() {
    return Stream.of("json", "csv", "xml", "parquet", "avro", "orc");
  }

  private StreamSchemaFixture createSource(String format) throws IOException {
    return new StreamSchemaFixture(format, root)
        .option("rowTag", "row")
        .inferTypes()
        .addSelect("1 id, 1 n")
        .storeInferredSchema();
  }

  @ParameterizedTest
  @MethodSource("listFormats")
  void oneRestartAddsEveryNewColumnOfTheBatchEvenIfPruned(String format) throws Exception {
    StreamSchemaFixture source =
        createSource(format).addSelect("2 id, 'gold' tier").addSelect("3 id, true vip");

    assertThat(source.runExpectingFailure("id"))
        .hasMessageContaining("[UNKNOWN_FIELD_EXCEPTION.NEW_FIELDS_IN_");
    assertThat(source.runStream())
        .containsExactlyInAnyOrder("2|null|gold|null|null", "3|null|null|true|null");
    assertThat(source.getVersionFile(2)).doesNotExist();
  }

  @ParameterizedTest
  @MethodSource("listFormats")
  void wideningPromotesNumbersAndRescuesTypeMismatches(String format) throws Exception {
    StreamSchemaFixture source = createSource(format).mode("addNewColumnsWithTypeWidening");
    source
        .addSelect("2 id, 'x' n")
        .addSelect("3 id, 123456789012345678901234 n")
        .addSelect("4 id, 5 n");

    assertThat(source.runExpectingFailure("id"))
        .hasMessageContaining("[UNKNOWN_FIELD_EXCEPTION.NEW_TYPE_FOR_FIELDS_IN_");
    assertThat(source.runStream())
        .containsExactlyInAnyOrder(
            "2|null|{\"n\":\"x\",P}", "3|123456789012345678901234|null", "4|5|null");
  }

  @ParameterizedTest
  @MethodSource("listFormats")
  void valueThatDiffersFromPartitionPathIsRescued(String format) throws Exception {
    StreamSchemaFixture source = new StreamSchemaFixture(format, root).option("rowTag", "row");
    source.addSelectIn("at=10%3A30", "explode(array('10:30', '10:31', '10:30')) at, 'x' s");

    assertThat(source.runStream())
        .containsExactlyInAnyOrder("x|10:30|null", "x|10:30|{\"at\":\"10:31\",P}", "x|10:30|null");
  }

  @ParameterizedTest
  @MethodSource("listFormats")
  void nonEvolvingModesFailRescueOrDropNewColumn(String format) throws Exception {
    StreamSchemaFixture source = createSource(format).addSelect("2 id, 'x' n, 'gold' tier");

    assertThat(source.mode("failOnNewColumns").runExpectingFailure())
        .hasMessageContainingAll("tier", "automatic retry: false");
    assertThat(source.mode("rescue").runStream())
        .containsExactly("2|null|{\"n\":\"x\",\"tier\":\"gold\",P}");
    assertThat(source.mode("none").addSelect("3 id, 4 n, 'gold' tier").runStream())
        .containsExactly("3|4");
    assertThat(source.getVersionFile(1)).doesNotExist();
  }

  @ParameterizedTest
  @MethodSource("listFormats")
  void declaredColumnWithoutRescueReadsNameInAnotherCase(String format) throws Exception {
    StreamSchemaFixture source =
        new StreamSchemaFixture(format, root).option("rowTag", "row").option("header", "true");
    assertThat(source.declareSchema("id LONG").addSelect("7L ID").runStream()).containsExactly("7");
  }

  @ParameterizedTest
  @MethodSource("listFormats")
  void rescuedFieldNamedFilePathKeepsBothValues(String format) throws Exception {
    StreamSchemaFixture source =
        new StreamSchemaFixture(format, root).option("rowTag", "row").option("header", "true");
    source.declareSchema("id LONG").mode("rescue").addSelect("7L id, 'mine' _file_path");
    assertThat(source.runStream()).containsExactly("7|{\"_file_path#2\":\"mine\",P}");
  }
}
