package dev.longshore.spark.sql.syntax;

/** A {@code REFRESH STREAMING TABLE} statement. */
public record RefreshStreamingTable(TableName table, boolean isFull) {
  public static final String KEYWORDS = "REFRESH STREAMING TABLE";

  public static RefreshStreamingTable parse(TokenStream tokens) {
    tokens.expectKeywords(KEYWORDS);
    RefreshStreamingTable statement =
        new RefreshStreamingTable(tokens.readTableName(), tokens.consumeIf("FULL"));
    if (tokens.isNext("ASYNC")) {
      throw TokenStream.createUnsupportedError("ASYNC", "run the statement in another thread");
    }
    tokens.consumeIf("SYNC");
    tokens.expectEnd();
    return statement;
  }
}
