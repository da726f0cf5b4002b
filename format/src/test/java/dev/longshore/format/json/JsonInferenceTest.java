package dev.longshore.format.json;

import static dev.longshore.format.TextReaderFixture.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.format.TextReaderFixture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonInferenceTest {
  @Test
  void everyFieldIsAStringByDefault() {
    String file = "{\"n\":7.50,\"a\":{\"k\":1}}";

    assertThat(json().inferColumns(file)).isEqualTo("a:string,n:string");
    assertThat(json().readRows(file)).containsExactly("{\"k\":1}|7.50|null");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          7                       | null                   | bigint
          7                       | 1.5                    | double
          7                       | 99999999999999999999   | decimal(20,0)
          7                       | "x"                    | string
          7                       | {"k":1}                | string
          true                    | false                  | boolean
          NaN                     | 1                      | double
          1e999                   | 1                      | string
          null                    | null                   | string
          "2024-05-01"            | "2024-05-02"           | string
          []                      | [1]                    | array<bigint>
          [1]                     | [[1]]                  | array<string>
          {"k":1}                 | {"j":true}             | struct<j:boolean,k:bigint>
          [{"k":1},{"k":1.5}]     | null                   | array<struct<k:double>>
          """)
  void inferredTypeRepresentsAllSampledValues(String first, String second, String type) {
    String[] files = {"{\"v\":" + first + "}", "{\"v\":" + second + "}"};

    assertThat(json().inferTypes().inferColumns(files)).isEqualTo("v:" + type);
    assertThat(json().inferTypes().inferColumns(files[1] + files[0])).isEqualTo("v:" + type);
    assertThat(json().inferTypes().selectColumns(TextReaderFixture.RESCUED).readRows(files))
        .containsExactly("null", "null");
  }

  @Test
  void sparksInferenceOptionsApply() {
    String file = "{'d':1.25,'t':'2024-05-01T10:00:00Z','z':null}";

    assertThat(json().inferTypes().option("prefersDecimal", true).inferColumns(file))
        .isEqualTo("d:decimal(3,2),t:string,z:string");
    assertThat(json().inferTypes().option("inferTimestamp", true).inferColumns(file))
        .isEqualTo("d:double,t:timestamp,z:string");
    assertThat(json().inferTypes().option("dropFieldIfAllNull", true).inferColumns(file))
        .isEqualTo("d:double,t:string");
    assertThat(json().inferTypes().option("primitivesAsString", true).inferColumns("{'a':{'k':1}}"))
        .isEqualTo("a:struct<k:string>");
  }

  @Test
  void inferenceIgnoresMalformedRecord() {
    assertThat(json().inferTypes().inferColumns("{'n':1}\n{'n':'x','other':2,\n{'n':3}"))
        .isEqualTo("n:bigint");
  }

  @Test
  void unpairedSurrogateInNameDoesNotAffectAdjacentRecords() {
    assertThat(
            json()
                .selectColumns("n")
                .readRows("{'\\ud83d':1}\n{'\\ude00':1}\n{'\\ude00':1}\n{'n':1}"))
        .containsExactly("null", "null", "null", "1");
  }

  @Test
  void emptyFieldNameIsRescued() {
    assertThat(json().inferTypes().readRows("{'':1,'a':{'':2,'k':3},'b':{'':4}}"))
        .containsExactly("{3}|{\"\":1,\"a\":{\"\":2},\"b\":{\"\":4}}");
  }

  @Test
  void objectBeyondMaxColumnsIsInferredAsString() {
    String file = "{'m':{'a':1,'b':2}}\n{'m':{'c':3}}";

    assertThat(json().inferTypes().option("maxColumns", 2).inferColumns(file))
        .isEqualTo("m:string");
  }
}
