package dev.longshore.spark.sql.syntax;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A {@code CREATE OR REFRESH STREAMING TABLE} statement.
 *
 * @param columns the definition of each declared column by its name, in order
 * @param layoutClauses partitioning, clustering and location, as {@code CREATE TABLE} takes them
 */
public record CreateStreamingTable(
    TableName table,
    Map<String, String> columns,
    List<Expectation> expectations,
    @Nullable String provider,
    List<String> layoutClauses,
    @Nullable String comment,
    Map<String, String> properties,
    StreamingQueryText query) {
  public static final String KEYWORDS = "CREATE OR REFRESH STREAMING";

  /** {@code isClustered} declares that {@code PARTITIONED BY} stands for {@code CLUSTER BY}. */
  public static CreateStreamingTable parse(TokenStream tokens, boolean isClustered) {
    return new Parser(tokens, isClustered).parseStatement();
  }

  /** Returns the statement in the syntax of Spark Declarative Pipelines. */
  public static String toPipelineSql(TokenStream tokens) {
    consumeKeywords(tokens);
    return "CREATE STREAMING TABLE " + StreamingQueryText.parse(tokens).toSql(null);
  }

  private static void consumeKeywords(TokenStream tokens) {
    tokens.expectKeywords(KEYWORDS);
    tokens.consumeIf("LIVE");
    tokens.expectKeywords("TABLE");
  }

  /** Returns the properties as the list that follows {@code TBLPROPERTIES}. */
  public static String formatProperties(Map<String, String> properties) {
    return properties.entrySet().stream()
        .map(entry ->
            SqlText.quoteString(entry.getKey()) + " = " + SqlText.quoteString(entry.getValue()))
        .collect(Collectors.joining(", ", "(", ")"));
  }

  private static final class Parser {
    private final TokenStream tokens;
    private final boolean isClustered;
    private final Map<String, String> columns = new LinkedHashMap<>();
    private final Map<String, Expectation> expectations = new LinkedHashMap<>();
    private final Map<String, String> layoutClauses = new TreeMap<>();
    private final Map<String, String> properties = new TreeMap<>();
    private @Nullable String provider;
    private @Nullable String comment;

    Parser(TokenStream tokens, boolean isClustered) {
      this.tokens = tokens;
      this.isClustered = isClustered;
    }

    CreateStreamingTable parseStatement() {
      consumeKeywords(tokens);
      TableName table = tokens.readTableName();
      if (tokens.consumeIf("(")) {
        do {
          parseElement();
        } while (tokens.consumeIf(","));
        tokens.expectKeywords(")");
      }
      while (!tokens.consumeIf("AS")) {
        parseClause();
      }
      return new CreateStreamingTable(
          table,
          columns,
          List.copyOf(expectations.values()),
          provider,
          new ArrayList<>(layoutClauses.values()),
          comment,
          properties,
          StreamingQueryText.parse(tokens));
    }

    private void parseElement() {
      if (!isAtConstraint()) {
        String name = tokens.readIdentifier();
        String definition =
            tokens.readText(() -> isAtConstraint() || tokens.isNextAnyOf(",", "MASK"));
        if (columns.put(name, SqlText.quoteName(name) + " " + definition) != null) {
          throw tokens.createSyntaxError("the column " + name + " is declared twice");
        }
      }
      while (isAtConstraint()) {
        parseConstraint();
      }
      if (tokens.isNext("MASK")) {
        throw TokenStream.createUnsupportedError("MASK", "mask the column in a view");
      }
    }

    private boolean isAtConstraint() {
      return tokens.isNextAnyOf("CONSTRAINT", "PRIMARY KEY", "FOREIGN KEY");
    }

    private void parseConstraint() {
      String name = tokens.consumeIf("CONSTRAINT") ? tokens.readIdentifier() : "";
      if (tokens.isNextAnyOf("PRIMARY KEY", "FOREIGN KEY", "REFERENCES")) {
        // Keys are only informational, and Spark's catalog cannot store them.
        tokens.readText(() -> tokens.isNextAnyOf(",", "CONSTRAINT"));
        return;
      }
      tokens.expectKeywords("EXPECT");
      String condition = tokens.readParenthesizedText();
      Expectation.Action action = Expectation.Action.KEEP_ROW;
      if (tokens.consumeIf("ON VIOLATION DROP ROW")) {
        action = Expectation.Action.DROP_ROW;
      } else if (tokens.consumeIf("ON VIOLATION")) {
        tokens.expectKeywords("FAIL UPDATE");
        action = Expectation.Action.FAIL_UPDATE;
      }
      if (expectations.put(name, new Expectation(name, condition, action)) != null) {
        throw tokens.createSyntaxError("the expectation " + name + " is declared twice");
      }
    }

    private void parseClause() {
      if (tokens.consumeIf("USING")) {
        provider = tokens.readIdentifier().toLowerCase(Locale.ROOT);
      } else if (tokens.consumeIf("PARTITIONED BY")) {
        addLayoutColumns(isClustered ? "CLUSTER BY" : "PARTITIONED BY");
      } else if (tokens.isNext("CLUSTER BY AUTO")) {
        throw TokenStream.createUnsupportedError("CLUSTER BY AUTO", "name the columns instead");
      } else if (tokens.consumeIf("CLUSTER BY")) {
        addLayoutColumns("CLUSTER BY");
      } else if (tokens.consumeIf("LOCATION")) {
        layoutClauses.put("location", "LOCATION " + SqlText.quoteString(tokens.readString()));
      } else if (tokens.consumeIf("COMMENT")) {
        comment = tokens.readString();
      } else if (tokens.consumeIf("TBLPROPERTIES")) {
        properties.putAll(tokens.readOptions());
      } else if (tokens.isNextAnyOf("SCHEDULE", "TRIGGER")) {
        throw TokenStream.createUnsupportedError(
            "A schedule (SCHEDULE or TRIGGER ON UPDATE)",
            "run REFRESH STREAMING TABLE from a job scheduler");
      } else if (tokens.isNext("WITH")) {
        throw TokenStream.createUnsupportedError("WITH ROW FILTER", "filter the rows in a view");
      } else {
        throw tokens.createSyntaxError("expected a table clause, or AS and a query");
      }
    }

    private void addLayoutColumns(String keywords) {
      String clause = "%s (%s)".formatted(keywords, tokens.readParenthesizedText());
      if (layoutClauses.put("columns", clause) != null) {
        throw tokens.createSyntaxError("a table takes only one PARTITIONED BY or CLUSTER BY");
      }
    }
  }
}
