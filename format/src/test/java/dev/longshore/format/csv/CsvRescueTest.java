package dev.longshore.format.csv;

import static dev.longshore.format.TextReaderFixture.csv;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.format.TextReaderFixture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvRescueTest {
  private final TextReaderFixture reader = csv().storedSchema("id INT, town STRING");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INT           | x9
          INT           | 5000000000
          INT           | 1.0
          TINYINT       | 128
          BIGINT        | 9223372036854775808
          DOUBLE        | 3,75
          DOUBLE        | 1f
          DOUBLE        | 1e-999
          DECIMAL(8,2)  | 12,50
          DECIMAL(8,2)  | 1,234
          DECIMAL(8,2)  | 1.005
          DECIMAL(8,2)  | 1000000
          DECIMAL(8,2)  | 1e999999
          BOOLEAN       | yes
          DATE          | 01/02/2024
          DATE          | 2024-02-30
          DATE          | 2024-05-01 junk
          TIMESTAMP     | 10:30
          TIMESTAMP_NTZ | 2024-05-01T10:00:00+02:00
          """)
  void typeMismatchIsRescued(String type, String value) {
    assertThat(csv().storedSchema("v " + type + ", n INT").readRows("v;n\n" + value + ";1"))
        .containsExactly("null|1|{\"v\":\"" + value + "\"}");
  }

  @Test
  void localeSelectsTheDecimalSeparator() {
    TextReaderFixture amounts = csv().storedSchema("v DECIMAL(8,2), n INT").selectColumns("v");

    assertThat(amounts.readRows("v;n\n1,234.50;1")).containsExactly("1234.50");
    assertThat(amounts.option("locale", "de-DE").readRows("v;n\n12,50;1\n1.234,5;2\n12.50;3"))
        .containsExactly("12.50", "1234.50", "null");
  }

  @Test
  void extraValuesAreRescuedByPosition() {
    assertThat(reader.readRows("id,town\n1,Oslo\n2,Rome,x,,y"))
        .containsExactly("1|Oslo|null", "2|Rome|{\"_c2\":\"x\",\"_c4\":\"y\"}");
  }

  @Test
  void shortRowKeepsItsValuesAndItsText() {
    assertThat(reader.readRows("id,town\n1,Oslo\n2"))
        .containsExactly("1|Oslo|null", "2|null|{\"_corrupt_record\":\"2\"}");
  }

  @Test
  void newColumnStopsTheReadEvenIfNothingIsSelected() {
    assertThatThrownBy(() -> reader.selectColumns().readRows("id,town\n1,Oslo", "id,tier\n1,gold"))
        .hasMessage("[NEW_FIELDS_IN_FILE] [tier]");
  }

  @Test
  void newColumnIsHandledByEvolutionMode() {
    String file = "id,tier\n1,gold";

    assertThat(reader.evolutionMode("rescue").readRows(file))
        .containsExactly("1|null|{\"tier\":\"gold\"}");
    assertThat(reader.evolutionMode("none").readRows(file)).containsExactly("1|null");
    assertThatThrownBy(() -> reader.option("failOnUnknownFields", true).readRows(file))
        .hasMessageContainingAll("in/day=05/data", "[tier]", "failOnUnknownFields");
  }

  @Test
  void widerTypeFailsIfWideningIsEnabled() {
    String file = "id,town\nx,Oslo\n5000000000,Rome";
    reader.selectColumns("town");

    assertThatThrownBy(() -> reader.evolutionMode("addNewColumnsWithTypeWidening").readRows(file))
        .hasMessage("[WIDENED_TYPES_IN_RECORD] {\"id\":\"5000000000\"}");
    assertThatThrownBy(
            () -> reader.evolutionMode("rescue").option("failOnWidenedFields", true).readRows(file))
        .hasMessageContainingAll("line 3", "failOnWidenedFields");
  }

  @Test
  void headerInAnotherCaseIsRescuedOnlyIfTheOptionIsSet() {
    assertThat(reader.option("readerCaseSensitive", true).readRows("ID,town\n1,Oslo"))
        .containsExactly("null|Oslo|{\"ID\":\"1\"}");
  }

  @Test
  void declaredSchemaIsPositionalUnlessTheHeaderHasItsNames() {
    TextReaderFixture declared = csv().declaredSchema("id INT, town STRING").option("header", true);

    assertThat(declared.readRows("a,b\n1,Oslo", "Town,id\nRome,2"))
        .containsExactly("1|Oslo", "2|Rome");
    assertThatThrownBy(() -> declared.option("enforceSchema", false).readRows("a,b\n1,Oslo"))
        .hasMessageContainingAll("in/day=05/data", "[a, b]");
    assertThat(declared.enableRescue().readRows("a,town\n1,Oslo"))
        .containsExactly("null|Oslo|{\"a\":\"1\"}");
  }

  @Test
  void singleVariantColumnStoresWholeRecords() {
    assertThat(
            csv()
                .option("singleVariantColumn", "v")
                .declaredSchema("v VARIANT")
                .readRows("id,zip,km,ok,none\n1,007,2.5,true,"))
        .containsExactly("{\"id\":1,\"km\":2.5,\"none\":null,\"ok\":true,\"zip\":\"007\"}");
  }
}
