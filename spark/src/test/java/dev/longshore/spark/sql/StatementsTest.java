package dev.longshore.spark.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.CloudFilesException;
import dev.longshore.spark.TestSpark;
import dev.longshore.spark.sql.syntax.CopyInto;
import dev.longshore.spark.sql.syntax.CreateStreamingTable;
import dev.longshore.spark.sql.syntax.TokenStream;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatementsTest {
  private static final SparkSession SPARK = TestSpark.getSession();
  private static final ParserInterface PARSER = SPARK.sessionState().sqlParser();

  private static TokenStream tokenize(String sql) {
    return Statements.createTokenStream(PARSER, sql);
  }

  @Test
  void copyIntoKeepsQuotedTextAndSkipsComments() {
    CopyInto statement =
        CopyInto.parse(
            tokenize(
                """
                /* a /* nested */ comment */ copy into `my db`.`a``b` -- FROM 'x'
                from (select trim(BOTH FROM 'a'), b::map<int,int>, ')' from r'C:\\in' '/it\\'s')
                fileformat = csv validate 15 rows
                format_options ("sep" = '\\t', header true, 'skipRows' = 2) copy_options ();
                """));

    assertThat(statement.table().parts()).containsExactly("my db", "a`b");
    assertThat(statement.source().selectList())
        .isEqualTo("trim(BOTH FROM 'a'), b::map<int,int>, ')'");
    assertThat(statement.source().path()).isEqualTo("C:\\in/it's");
    assertThat(statement.validatedRowCount()).isEqualTo(15);
    assertThat(statement.source().options())
        .isEqualTo(Map.of("sep", "\t", "header", "true", "skipRows", "2"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          COPY INTO t FROM 'p' WITH (CREDENTIAL (AWS_SECRET_KEY = 'hunter2')) FILEFORMAT = CSV | CLAUSE_NOT_SUPPORTED
          COPY INTO t FROM (SELECT * FROM 'p' WITH (CREDENTIAL hunter2)) FILEFORMAT = CSV | CLAUSE_NOT_SUPPORTED
          COPY INTO t FROM 'p' FILEFORMAT = CSV FORMAT_OPTIONS ('a' = hunter2) | SYNTAX_ERROR
          COPY INTO t FROM 'p' FILEFORMAT = CSV FORMAT_OPTIONS ('a' = 'hunter2 | SYNTAX_ERROR
          COPY INTO t FROM 'p' | SYNTAX_ERROR
          COPY INTO t FROM (SELECT a FROM 'p' GROUP BY a) FILEFORMAT = CSV | SYNTAX_ERROR
          COPY INTO t FROM 'p' FILEFORMAT = CSV FILES = ('a') PATTERN = 'b' | SYNTAX_ERROR
          COPY INTO t FROM 'p' FILEFORMAT = CSV FILES = ('a') FILES = ('b') | SYNTAX_ERROR
          COPY INTO t FROM 'p' FILEFORMAT = CSV COPY_OPTIONS ('forced' = 'true') | SYNTAX_ERROR
          COPY INTO t FROM 'p' FILEFORMAT = CSV COPY_OPTIONS ('force' = 'yes') | SYNTAX_ERROR
          COPY INTO t FROM 'p' FILEFORMAT = CSV; SELECT 1 | SYNTAX_ERROR
          COPY INTO absent FROM 'p' FILEFORMAT = CSV | INVALID_TARGET
          CREATE OR REFRESH STREAMING TABLE t SCHEDULE EVERY 1 HOUR AS SELECT 1 | CLAUSE_NOT_SUPPORTED
          CREATE OR REFRESH STREAMING TABLE t (a INT MASK f) AS SELECT 1 | CLAUSE_NOT_SUPPORTED
          CREATE OR REFRESH STREAMING TABLE t (a MAP<INT, INT) AS SELECT 1 | SYNTAX_ERROR
          CREATE OR REFRESH STREAMING TABLE t AS SELECT * FROM STREAM read_files('p' | SYNTAX_ERROR
          CREATE OR REFRESH STREAMING TABLE t | SYNTAX_ERROR
          REFRESH STREAMING TABLE t FULLY | SYNTAX_ERROR
          """)
  void invalidStatementFailsWithoutQuotingValues(String sql, String errorClass) {
    assertThatThrownBy(() -> SPARK.sql(sql))
        .isInstanceOf(CloudFilesException.class)
        .hasMessageStartingWith("[CF_SQL_" + errorClass + "]")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void planShowsNoOptions() throws ParseException {
    String sql = "COPY INTO t FROM 'p' FILEFORMAT = CSV FORMAT_OPTIONS ('fs.key' = 'hunter2')";

    assertThat(PARSER.parsePlan(sql).treeString())
        .contains("COPY INTO t")
        .doesNotContain("hunter2");
  }

  @Test
  void otherStatementsAreLeftToSpark() throws ParseException {
    assertThat(
            SPARK.sql("SELECT 'COPY INTO', :n", Map.<String, Object>of("n", 1)).first().mkString())
        .isEqualTo("COPY INTO1");
    assertThat(PARSER.parsePlan("CREATE STREAMING TABLE t AS SELECT * FROM STREAM s").nodeName())
        .isEqualTo("CreateStreamingTableAsSelect");
    assertThatThrownBy(() -> SPARK.sql("COPY t")).isInstanceOf(ParseException.class);
  }

  @Test
  void onlySourcesOfAQueryAreRewritten() {
    CreateStreamingTable statement =
        CreateStreamingTable.parse(
            tokenize(
                """
                CREATE OR REFRESH STREAMING LIVE TABLE t AS SELECT stream, 'STREAM read_files(' \
                FROM STREAM(read_files('a', k => f(1))) a, cloud_files('b', 'csv', map('x', 'y'));
                """),
            false);

    assertThat(statement.query().toSql("s/"))
        .isEqualTo(
            "SELECT stream, 'STREAM read_files(' FROM"
                + " stream_read_files('a', k => f(1), longshore_schema_location => 's/0') a,"
                + " cloud_files('b', 'csv', map('x', 'y'), longshore_schema_location => 's/1')");
    assertThat(statement.query().getOptionKeys()).containsExactly("k", "x");
  }

  @Test
  void reorderedSourcesNeedFullRefresh() {
    StreamingTableLayout layout = parseLayout("a", "b");

    assertThat(layout.findIncompatibleChange(parseLayout("a", "c"))).isEmpty();
    assertThat(layout.findIncompatibleChange(parseLayout("b", "a"))).isPresent();
  }

  private static StreamingTableLayout parseLayout(String firstPath, String secondPath) {
    String sql =
        "CREATE OR REFRESH STREAMING TABLE t AS FROM STREAM read_files('%s') UNION ALL FROM STREAM read_files('%s')"
            .formatted(firstPath, secondPath);
    return StreamingTableLayout.of(CreateStreamingTable.parse(tokenize(sql), false));
  }
}
