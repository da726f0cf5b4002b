package dev.longshore.spark.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.longshore.core.CloudFilesException;
import dev.longshore.spark.sql.syntax.CopyInto;
import dev.longshore.spark.sql.syntax.CreateStreamingTable;
import dev.longshore.spark.sql.syntax.RefreshStreamingTable;
import dev.longshore.spark.sql.syntax.TokenStream;
import java.util.Objects;
import java.util.function.Supplier;
import org.junit.jupiter.params.provider.ValueSource;

/** Replays its seeds in every run, and searches for more with {@code JAZZER_FUZZ=1}. */
class SqlSyntaxFuzzTest {
  @ValueSource(
      strings = {
        "COPY INTO `a b`.t FROM (SELECT a::int, ')' FROM r'p' 'q') FILEFORMAT = CSV VALIDATE 5 ROWS"
            + " FILES = ('a', 'b') FORMAT_OPTIONS (\"sep\" = '\\t', header true) COPY_OPTIONS ();",
        "COPY INTO t BY POSITION FROM 'p' /* a /* b */ */ FILEFORMAT = JSON PATTERN = '*' -- c",
        "CREATE OR REFRESH STREAMING TABLE t (a MAP<INT,INT> COMMENT 'x', CONSTRAINT c EXPECT (a > 0)"
            + " ON VIOLATION DROP ROW) PARTITIONED BY (a) TBLPROPERTIES ('k' = 'v')"
            + " AS SELECT * FROM STREAM read_files('p', format => 'csv') JOIN STREAM(u)",
        "REFRESH STREAMING TABLE a.b FULL",
        "$.a['b.c'][0].`d`"
      })
  @FuzzTest(maxDuration = "1m")
  void anyTextParsesOrThrowsSyntaxError(String input) {
    String text = Objects.toString(input, "");
    assertParsesOrIsRejected(() -> CopyInto.parse(tokenize(text)));
    assertParsesOrIsRejected(() -> CreateStreamingTable.parse(tokenize(text), false));
    assertParsesOrIsRejected(() -> RefreshStreamingTable.parse(tokenize(text)));
    assertParsesOrIsRejected(() -> JsonPath.parse(text));
  }

  private static TokenStream tokenize(String sql) {
    return new TokenStream(sql, literal -> literal);
  }

  private static void assertParsesOrIsRejected(Supplier<Object> parser) {
    try {
      assertThat(parser.get()).isNotNull();
    } catch (CloudFilesException error) {
      assertThat(error.errorClass()).matches("CF_(SQL|JSON_PATH|INVALID)_.*");
    }
  }
}
