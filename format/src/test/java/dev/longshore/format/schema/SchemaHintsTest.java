package dev.longshore.format.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaHintsTest {
  private static String applyHints(String schema, String hints) {
    SchemaHints parsed = new SchemaHints(hints, CaseSensitivity.INSENSITIVE);
    StructType once = parsed.applyHints(StructType.fromDDL(schema));
    assertThat(parsed.applyHints(once)).isEqualTo(once);
    return SchemaFixture.formatColumns(once);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          a STRING, b STRING             | a INT                        | a:int,b:string
          a STRUCT<k:INT>                | a MAP<STRING,STRING>         | a:map<string,string>
          a STRUCT<k:INT,j:INT>          | a.k DATE                     | a:struct<k:date,j:int>
          a ARRAY<STRING>                | a.element INT                | a:array<int>
          a ARRAY<STRUCT<s:DATE,t:DATE>> | a.element.s INT              | a:array<struct<s:int,t:date>>
          a MAP<STRING,STRING>           | a.key INT, a.value DATE      | a:map<int,date>
          a MAP<STRUCT<i:DATE>,STRUCT<p:INT>> | a.key.i INT, a.value.p DOUBLE | a:map<struct<i:int>,struct<p:double>>
          a STRUCT<value:STRING>         | a.value INT                  | a:struct<value:int>
          a INT                          | z DECIMAL(8, 2), y.x.element INT | a:int,z:decimal(8,2),y:struct<x:array<int>>
          qty STRING                     | Qty INT                      | Qty:int
          a INT                          | `x, y.z``` INT               | a:int,x, y.z`:int
          a INT                          | a: VARCHAR(3) NOT NULL COMMENT 'it\\'s, <', | a:string
          """)
  void hintOverridesTypeOrAddsColumn(String schema, String hints, String expected) {
    assertThat(applyHints(schema, hints)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a INT, A DATE            | CF_INVALID_SCHEMA_HINTS_OPTION | overlap
          x STRUCT<k:INT>, x.j INT | CF_INVALID_SCHEMA_HINTS_OPTION | overlap
          a NUMBER                 | CF_INVALID_SCHEMA_HINTS_OPTION | a NUMBER
          order id INT             | CF_INVALID_SCHEMA_HINTS_OPTION | back-quotes
          a                        | CF_INVALID_SCHEMA_HINTS_OPTION | a SQL type
          a.k INT                  | CF_INVALID_SCHEMA_HINT_COLUMN  | inferColumnTypes
          xs.sku INT               | CF_INVALID_SCHEMA_HINT_COLUMN  | ARRAY<INT>
          m.key INT                | CF_INVALID_SCHEMA_HINT_COLUMN  | a map or a struct
          """)
  void invalidHintThrowsWithCause(String hints, String errorClass, String cause) {
    assertThatThrownBy(() -> applyHints("a STRING, xs ARRAY<INT>", hints))
        .hasMessageStartingWith("[" + errorClass + "]")
        .hasMessageContaining(cause);
  }

  @Test
  void hintBeyondMaxDepthThrows() {
    for (String hint : List.of("a " + "ARRAY<".repeat(50_000), "a.".repeat(50_000) + "a INT")) {
      assertThatThrownBy(() -> applyHints("b INT", hint)).hasMessageContaining("100 levels");
    }
  }
}
