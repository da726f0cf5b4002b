package dev.longshore.format.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.longshore.format.record.FieldMatcher;
import dev.longshore.format.record.ReadPlan;
import dev.longshore.format.record.RowBuilder;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads the fields of one struct that have no column.
 *
 * @param canEvolve whether a new field in this struct is a schema change
 * @param isProvisional the value of {@link ReadPlan#isProvisional}
 */
record UnknownFieldHandler(
    ReadPlan plan,
    boolean canEvolve,
    boolean isProvisional,
    RowBuilder rows,
    JsonTokens tokens,
    JsonTypeRules typeRules) {

  /** Reads the current value, and returns it as JSON if it is to be rescued or reported. */
  @Nullable String readUnknownField(JsonParser parser, FieldMatcher.Kind kind) throws IOException {
    if (parser.hasToken(JsonToken.VALUE_NULL)) {
      return null;
    } else if (canEvolve && kind == FieldMatcher.Kind.UNKNOWN) {
      // Inference creates no column for a value such as {}, so failing on it would repeat forever.
      int start = tokens.getTokenOffset(parser);
      boolean isStructure = parser.currentToken().isStructStart();
      boolean isNew = typeRules.producesColumn(parser);
      if (isNew) {
        rows.markNewField();
      } else if (!plan.isRescueEnabled()) {
        return null;
      }
      return isStructure ? tokens.toCompactJsonFrom(start, parser) : tokens.readCompactJson(parser);
    } else if (plan.isRescueEnabled()) {
      return tokens.readCompactJson(parser);
    }
    parser.skipChildren();
    return null;
  }

  /** Whether every value under a name of this kind is skipped, with no other effect. */
  boolean isIgnored(FieldMatcher.Kind kind) {
    return !plan.isRescueEnabled()
        && kind != FieldMatcher.Kind.FIELD
        && !(canEvolve && kind == FieldMatcher.Kind.UNKNOWN);
  }

  /** Inference samples every name, even if its value is null or is read under another case. */
  void checkInexactName(FieldMatcher.Kind kind) {
    if (kind != FieldMatcher.Kind.PARTITION && isProvisional) {
      rows.markNewField();
    }
  }

  /** Without rescue, a duplicate key loses a value, which only an explicit {@code mode} allows. */
  void reportDuplicateField(String name) {
    if (!plan.policy().mayRound()) {
      rows.markBadRecord("it has the field " + name + " twice");
    }
  }
}
