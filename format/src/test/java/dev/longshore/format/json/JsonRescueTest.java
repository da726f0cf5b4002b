package dev.longshore.format.json;

import static dev.longshore.format.TextReaderFixture.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.format.MemoryFile;
import dev.longshore.format.TextReaderFixture;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonRescueTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          INT                  ; "seven"                   ; null           ; "seven"
          INT                  ; "7"                       ; null           ; "7"
          INT                  ; ""                        ; null           ; ""
          INT                  ; 1.50                      ; null           ; 1.50
          INT                  ; 5000000000                ; null           ; 5000000000
          INT                  ; { "k" : [1] }             ; null           ; {"k":[1]}
          FLOAT                ; 1e60                      ; null           ; 1e60
          BOOLEAN              ; 1                         ; null           ; 1
          DECIMAL(8,2)         ; "12,50"                   ; null           ; "12,50"
          DECIMAL(8,2)         ; 1.005                     ; null           ; 1.005
          DATE                 ; "01/02/2024"              ; null           ; "01/02/2024"
          DATE                 ; "2024-05-01T10:00:00"     ; null           ; "2024-05-01T10:00:00"
          TIMESTAMP            ; "10:30"                   ; null           ; "10:30"
          TIMESTAMP            ; 9000000000000000          ; null           ; 9000000000000000
          BINARY               ; "%"                       ; null           ; "%"
          STRUCT<k:INT>        ; [1]                       ; null           ; [1]
          STRUCT<k:INT>        ; {"k":3,"z":true}          ; {3}            ; {"z":true}
          STRUCT<k:INT,j:INT>  ; {"k":"x","j":2,"K":4}     ; {null|2}       ; {"k":"x","K":4}
          ARRAY<INT>           ; [1,"x",3]                 ; null           ; [1,"x",3]
          ARRAY<STRUCT<k:INT>> ; [{"k":1},{"k":2,"z":0}]   ; [{1}|{2}]      ; [{},{"z":0}]
          MAP<STRING,INT>      ; {"a":1,"b":"x"}           ; null           ; {"a":1,"b":"x"}
          MAP<INT,INT>         ; {"1":1,"b":2}             ; null           ; {"1":1,"b":2}
          """)
  void typeMismatchIsRescuedVerbatim(String type, String value, String column, String rescued) {
    TextReaderFixture read = json().storedSchema("v " + type + ", n INT").evolutionMode("rescue");

    assertThat(read.readRows("{\"v\":" + value + ",\"n\":1}\n{\"n\":2}"))
        .containsExactly(column + "|1|{\"v\":" + rescued + "}", "null|2|null");
  }

  @Test
  void caseVariantIsRescuedUnlessReaderIsCaseInsensitive() {
    TextReaderFixture read = json().storedSchema("n STRING");

    assertThat(read.readRows("{'N':9}")).containsExactly("null|{\"N\":9}");
    assertThat(read.option("readerCaseSensitive", false).readRows("{'N':9}"))
        .containsExactly("9|null");
  }

  @Test
  void inferredColumnWithoutRescueReadsCaseVariant() {
    assertThat(json().storedSchema("n STRING").evolutionMode("none").readRows("{'N':9}"))
        .containsExactly("9");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'ID':7}           | 7
          {'id':7,'ID':'x'}  | 7
          {'ID':'x','id':7}  | 7
          {'ID':8,'id':null} | null
          {'id':null,'ID':8} | null
          {'Id':7,'ID':8}    | 7
          """)
  void declaredColumnReadsCaseVariantUnlessExactNameIsPresent(String record, String expected) {
    assertThat(json().declaredSchema("id LONG").readRows(record)).containsExactly(expected);
    assertThat(json().declaredSchema("s STRUCT<id:LONG>").readRows("{'s':" + record + "}"))
        .containsExactly("{" + expected + "}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"8", "\"x\"", "{\"k\":[1.50]}"})
  void caseVariantBesideExactNameIsRescuedOrFails(String value) {
    TextReaderFixture rescuing =
        json().storedSchema("id LONG").option("readerCaseSensitive", false);
    TextReaderFixture strict = json().storedSchema("id LONG").evolutionMode("none");
    for (String record : List.of("{'ID':" + value + ",'id':7}", "{'id':7,'ID':" + value + "}")) {
      assertThat(rescuing.readRows(record + "{'iD':9}"))
          .containsExactly("7|{\"ID\":" + value + "}", "9|null");
      assertThatThrownBy(() -> strict.readRows(record)).hasMessageContaining("ID twice");
    }
  }

  @Test
  void numberIsEpochSecondsOnlyInDeclaredTimestampColumn() {
    assertThat(json().storedSchema("t TIMESTAMP").readRows("{'t':86400}"))
        .containsExactly("null|{\"t\":86400}");
    assertThat(
            json()
                .declaredSchema("t TIMESTAMP")
                .readSparkRows(List.of(MemoryFile.of("{'t':86400}"))))
        .extracting(row -> row.getTimestamp(0).toInstant().toString())
        .containsExactly("1970-01-02T00:00:00Z");
  }

  @Test
  void rescuedKeysAreUnique() {
    assertThat(
            json()
                .storedSchema("n INT")
                .evolutionMode("rescue")
                .readRows("{'n':1,'n':2,'n':3,'n#2':4,'_file_path':5}"))
        .containsExactly("1|{\"n\":2,\"n#3\":3,\"n#2\":4,\"_file_path#2\":5}");
  }

  @Test
  void duplicateKeyIsRescued() {
    assertThat(json().storedSchema("n INT").readRows("{'n':1,'n':2}"))
        .containsExactly("1|{\"n\":2}");
  }

  @Test
  void duplicateKeyWithoutRescueFailsUnlessModeIsSet() {
    TextReaderFixture read = json().declaredSchema("n STRING, m INT");

    assertThatThrownBy(() -> read.selectColumns("m").readRows("{'n':1,'n':2}"))
        .hasMessageContaining("n twice");
    assertThat(read.option("mode", "FAILFAST").selectColumns("n").readRows("{'n':1,'n':2}"))
        .containsExactly("2");
  }

  @Test
  void nullsAreNeverRescued() {
    assertThat(json().storedSchema("n INT").readRows("{'n':null,'N':null,'other':null}"))
        .containsExactly("null|null");
  }

  @Test
  void fieldNamedLikeTheRescueColumnIsRescued() {
    assertThat(json().storedSchema("n INT").readRows("{'_rescued_data':'mine'}"))
        .containsExactly("null|{\"_rescued_data\":\"mine\"}");
  }

  @Test
  void partitionFieldIsRescuedOnlyIfItDiffersFromPath() {
    assertThat(
            json()
                .storedSchema("n INT")
                .partitionedBy("day")
                .readRows("{'day':5}{'DAY':'05'}{'day':'6'}"))
        .containsExactly("null|null", "null|null", "null|{\"day\":\"6\"}");
  }

  @Test
  void typeMismatchInPrunedColumnIsRescued() {
    assertThat(
            json()
                .storedSchema("n INT, m INT")
                .selectColumns(TextReaderFixture.RESCUED)
                .readRows("{'n':'x','m':1}"))
        .containsExactly("{\"n\":\"x\"}");
  }

  @Test
  void singleVariantColumnStoresWholeRecords() {
    TextReaderFixture read =
        json()
            .option("singleVariantColumn", "v")
            .declaredSchema("v VARIANT, _corrupt_record STRING");

    assertThat(read.readRows("{\"a\":[1,\"x\"]}\n[1,2]\n{\"a\":\n7\n{\"k\":1,\"k\":2}\n\"last\""))
        .containsExactly(
            "{\"a\":[1,\"x\"]}|null",
            "[1,2]|null",
            "null|{\"a\":",
            "7|null",
            "null|{\"k\":1,\"k\":2}",
            "\"last\"|null");
  }
}
