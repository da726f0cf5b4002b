package dev.longshore.format.csv;

import static dev.longshore.format.TextReaderFixture.csv;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.format.TextReaderFixture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvInferenceTest {
  @Test
  void eachFileIsReadByItsOwnHeader() {
    String[] files = {"id,town\n1,Oslo\n", "town,ID,zip\nRome,2,001\n"};

    assertThat(csv().inferColumns(files)).isEqualTo("id:string,town:string,zip:string");
    assertThat(csv().readRows(files)).containsExactly("1|Oslo|null|null", "2|Rome|001|null");
    assertThat(csv().option("mergeSchema", false).inferColumns(files))
        .isEqualTo("id:string,town:string");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1                    | -2                   | int
          1                    | 5000000000           | bigint
          1                    | 99999999999999999999 | decimal(20,0)
          1                    | 1.5                  | double
          0.5                  | NaN                  | double
          inf                  | nan                  | double
          1                    | x                    | string
          1                    | 00123                | string
          1                    | 1d                   | string
          TRUE                 | false                | boolean
          2024-05-01           | 2024-05-02           | date
          2024-05-01           | 2024-05-01 10:00:00  | timestamp
          01/02/2024           | 13/02/2024           | date
          01/02/2024           | 03/04/2024           | string
          10:30                | 11:45:00             | string
          2024-05              | 2024-06              | string
          ''                   | ''                   | string
          """)
  void inferredTypeFitsEverySampledValue(String first, String second, String type) {
    String[] files = {"v,n\n" + first + ",1", "v,n\n" + second + ",1"};

    assertThat(csv().inferTypes().inferColumns(files)).isEqualTo("v:" + type + ",n:int");
    assertThat(csv().inferTypes().inferColumns(files[1] + "\n" + first + ",1"))
        .isEqualTo("v:" + type + ",n:int");
    assertThat(csv().inferTypes().selectColumns(TextReaderFixture.RESCUED).readRows(files))
        .containsExactly("null", "null");
  }

  @Test
  void datesAreInferredByTheirPattern() {
    TextReaderFixture reader = csv().inferTypes().option("dateFormat", "dd/MM/yyyy");

    assertThat(reader.readRows("d,n\n01/02/2024,1")).containsExactly("2024-02-01|1|null");
  }

  @Test
  void fileWithoutAHeaderHasNumberedColumns() {
    assertThat(csv().inferTypes().option("header", false).inferColumns("1;x\n2;y"))
        .isEqualTo("_c0:int,_c1:string");
  }
}
