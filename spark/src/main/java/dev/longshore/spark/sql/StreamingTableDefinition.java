package dev.longshore.spark.sql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.core.options.Options;
import dev.longshore.spark.sql.syntax.CreateStreamingTable;
import dev.longshore.spark.sql.syntax.SqlText;
import java.io.IOException;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.parser.ParserInterface;

/**
 * A {@code CREATE OR REFRESH STREAMING TABLE} statement, with what is needed to run it again.
 *
 * @param sql empty if it was not stored because it has a secret
 * @param isClustered see {@link CreateStreamingTable#parse}
 * @param namespace the catalog and namespace in which the query's names resolve, quoted
 */
record StreamingTableDefinition(String sql, boolean isClustered, String namespace) {
  private static final ObjectMapper JSON = new ObjectMapper();

  static StreamingTableDefinition of(SparkSession spark, String sql, boolean isClustered) {
    return new StreamingTableDefinition(sql, isClustered, getCurrentNamespace(spark));
  }

  static String getCurrentNamespace(SparkSession spark) {
    String namespace = spark.catalog().currentDatabase();
    String catalog = SqlText.quoteName(spark.catalog().currentCatalog());
    return namespace.isEmpty() ? catalog : catalog + "." + namespace;
  }

  static StreamingTableDefinition fromJson(byte[] json) throws IOException {
    JsonNode root = JSON.readTree(json);
    return new StreamingTableDefinition(
        root.path("sql").asText(),
        root.path("clustered").asBoolean(),
        root.path("namespace").asText());
  }

  CreateStreamingTable parseStatement(ParserInterface parser) {
    return CreateStreamingTable.parse(Statements.createTokenStream(parser, sql), isClustered);
  }

  /** Omits the text if {@code statement}, its parsed form, has a secret option. */
  byte[] toJson(CreateStreamingTable statement) throws IOException {
    boolean hasSecret =
        statement.query().getOptionKeys().stream()
            .map(key -> Options.of(Map.of(OptionKeys.toQualifiedKey(key), "")))
            .anyMatch(option -> option.withoutSecrets().asMap().isEmpty());
    return JSON.writeValueAsBytes(
        JSON.createObjectNode()
            .put("sql", hasSecret ? "" : sql)
            .put("clustered", isClustered)
            .put("namespace", namespace));
  }

  @Override
  public String toString() {
    return "StreamingTableDefinition";
  }
}
