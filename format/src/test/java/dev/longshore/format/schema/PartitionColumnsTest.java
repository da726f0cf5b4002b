package dev.longshore.format.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartitionColumnsTest {
  private SchemaFixture fixture;

  @BeforeEach
  void createFixture(@TempDir Path root) {
    fixture = new SchemaFixture(new DdlFormat(), root.resolve("above=1")).mode("none");
  }

  private String formatValues(String name) throws IOException {
    return fixture
        .resolveSchema()
        .partitions()
        .getValues(Location.of(fixture.getPath(name)).key())
        .toString();
  }

  @ParameterizedTest
  @CsvSource({
    "1, -12, int",
    "1, 5000000000, bigint",
    "1, 2.5, double",
    "2024-01-31, 2024-02-29, date",
    "2024-01-31, 2024-01-31 10%3A00%3A00, timestamp",
    "7, __HIVE_DEFAULT_PARTITION__, int",
    "7, 00123, string",
    "1.9, 1.10, string",
    "1, 99999999999999999999, string",
    "2024-01-31, 2024-02-30, string"
  })
  void inferredTypeRepresentsAllSampledValues(String one, String other, String type)
      throws IOException {
    fixture.inferTypes().addFile("p=" + one + "/f", "a INT").addFile("p=" + other + "/f", "a INT");
    assertThat(fixture.formatColumns()).isEqualTo("a:int,p:" + type);
  }

  @Test
  void getValuesDecodesEscapesAndIgnoresOtherDirectories() throws IOException {
    fixture.addFile("eu/c=x/raw/d=5/k=v.json", "a INT").hints("D INT");
    assertThat(fixture.formatColumns()).isEqualTo("a:int,c:string,D:int");
    assertThat(formatValues("us/C=a%2Fb=c/d=07/f")).isEqualTo("[a/b=c,7]");
    assertThat(formatValues("c=__HIVE_DEFAULT_PARTITION__/f")).isEqualTo("[null,null]");
  }

  @ParameterizedTest
  @CsvSource({
    "S%C3%A3o%20Paulo, São Paulo",
    "%e6%9d%b1%F0%9F%98%80, 東😀",
    "a+b%2B%24%5C, a+b+$\\",
    "100%, 100%",
    "%2541, %41",
    "S%E3o, S%E3o"
  })
  void percentEscapesAreDecodedAsUtf8(String encoded, String expected) throws IOException {
    fixture.addFile("citt%C3%A0=" + encoded + "/f", "a INT");
    assertThat(fixture.formatColumns()).isEqualTo("a:int,città:string");
    assertThat(formatValues("citt%C3%A0=" + encoded + "/f")).isEqualTo("[" + expected + "]");
  }

  @ParameterizedTest
  @CsvSource({"m", "M"})
  void repeatedKeyGetsItsOwnColumn(String minuteKey) throws IOException {
    String file = "y=2027/m=11/d=02/h=03/" + minuteKey + "=00/f";
    assertThat(fixture.addFile(file, "a INT").resolveSchema().partitions().getNames())
        .containsExactly("y", "m", "d", "h", minuteKey + "_2");
    assertThat(formatValues(file)).isEqualTo("[2027,11,02,03,00]");
  }

  @Test
  void repeatedKeyWithoutStoredColumnFailsUntilListed() throws IOException {
    fixture.addFile("m=10/f", "a INT").resolveSchema();
    assertThat(formatValues("m=11/m=11/f")).isEqualTo("[11]");
    assertThatThrownBy(() -> formatValues("m=11/m=00/f"))
        .hasMessageContainingAll("m=11/m=00/f", "partitionColumns to 'm,m_2'");
    fixture.option("cloudFiles.partitionColumns", "m,m_2");
    assertThat(formatValues("m=11/m=00/f")).isEqualTo("[11,00]");
  }

  @Test
  void inexactValueOfInferredColumnFailsUnlessHinted() throws IOException {
    fixture.inferTypes().addFile("p=12/f", "a INT").resolveSchema();
    assertThat(formatValues("p=01/f")).isEqualTo("[1]");
    assertThatThrownBy(() -> formatValues("p=00123/f"))
        .hasMessageContainingAll("00123", "schemaHints");
    fixture.hints("p INT");
    assertThat(formatValues("p=00123/f")).isEqualTo("[123]");
  }

  @Test
  void conflictingLayoutsProduceNoColumnsUnlessListed() throws IOException {
    fixture.addFile("d=5/f", "a INT").addFile("d=6/h=2/f", "a INT");
    assertThat(fixture.formatColumns()).isEqualTo("a:int");
    assertThat(fixture.option("cloudFiles.partitionColumns", "d, h").formatColumns())
        .isEqualTo("a:int,d:string,h:string");
    assertThat(formatValues("d=5/f")).isEqualTo("[5,null]");
  }

  @Test
  void partitionColumnOverridesDataColumnUnlessDisabled() throws IOException {
    fixture.addFile("d=5/f", "D INT, a INT");
    assertThat(
            SchemaFixture.formatColumns(
                fixture.createResolver().resolveForBatch(null, fixture).getFullSchema()))
        .isEqualTo("a:int,d:string");
    assertThat(fixture.option("cloudFiles.partitionColumns", "").formatColumns())
        .isEqualTo("D:int,a:int");
  }

  @Test
  void declaredSchemaSelectsPartitionKeysAndTypes() throws IOException {
    List<FileInfo> files =
        fixture.addFile("d=5/h=2/f", "a INT").declareSchema("d BIGINT, a INT").listLayoutSample();
    assertThat(fixture.formatColumns()).isEqualTo("d:bigint,a:int");
    assertThat(fixture.resolveSchema().resolveForFiles(files).partitions().getSchema().toDDL())
        .isEqualTo("d BIGINT");
  }

  @Test
  void typeMismatchFailsUnlessHintedAsString() throws IOException {
    fixture.inferTypes().addFile("d=5/f", "a INT").resolveSchema();
    assertThatThrownBy(() -> formatValues("d=late/f"))
        .hasMessageContainingAll("CF_PARTITON_INFERENCE_ERROR", "d=late/f", "schemaHints");
    fixture.hints("d STRING");
    assertThat(formatValues("d=late/f")).isEqualTo("[late]");
  }
}
