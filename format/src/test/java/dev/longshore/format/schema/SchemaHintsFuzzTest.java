package dev.longshore.format.schema;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.longshore.core.CloudFilesException;
import java.util.Objects;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.params.provider.ValueSource;

/** Replays its seeds in every run, and searches for more with {@code JAZZER_FUZZ=1}. */
@Order(1)
class SchemaHintsFuzzTest {
  private static final StructType SCHEMA =
      StructType.fromDDL("a STRING, s STRUCT<k:INT>, xs ARRAY<STRUCT<k:INT>>, m MAP<STRING,INT>");

  @ValueSource(
      strings = {
        "a INT, s.k DATE",
        "xs.element.k DECIMAL(8,2), m.value ARRAY<STRING>",
        "`a``.b` STRUCT<`x,y`: MAP<INT,INT>> COMMENT 'a, \\' b'",
        "n.element.element.z INTERVAL DAY TO SECOND",
        "a INT /* , */, `",
        "a DECIMAL(99999999999,1), s..k INT",
        ">>,,a:"
      })
  @FuzzTest(maxDuration = "1m")
  void applyHintsIsIdempotentOrThrowsHintError(String text) {
    StructType once;
    SchemaHints hints;
    try {
      hints = new SchemaHints(Objects.toString(text, ""), CaseSensitivity.INSENSITIVE);
      once = hints.applyHints(SCHEMA);
    } catch (CloudFilesException error) {
      assertThat(error.errorClass()).startsWith("CF_INVALID_SCHEMA_HINT");
      return;
    }
    assertThat(hints.applyHints(once)).isEqualTo(once);
    assertThat(DataType.fromJson(once.json())).isEqualTo(once);
  }
}
