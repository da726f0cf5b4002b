package dev.longshore.spark.sql;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.format.shim.SparkCloudFilesException;
import dev.longshore.spark.shim.JsonPathRule;
import dev.longshore.spark.sql.syntax.SqlText;
import java.io.IOException;
import java.io.Serializable;
import java.io.StringWriter;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The right operand of {@code :} on a JSON string. Public for Spark's generated code. */
public record JsonPath(String text, List<Step> steps) implements Serializable {
  private static final Pattern STEP_PATTERN =
      Pattern.compile(
          "\\.`(?<quoted>(?:[^`]|``)*+)`|\\.(?<plain>[^.\\[]+)"
              + "|\\[(?<index>\\d+)]|\\[(?<quote>['\"])(?<exact>.*?)\\k<quote>]",
          Pattern.DOTALL);

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNumberLength(Integer.MAX_VALUE)
                  .build())
          .build();

  /** A field, or an array element if {@code name} is null. */
  public record Step(@Nullable String name, boolean isCaseSensitive, int index)
      implements Serializable {
    boolean matchesField(String field) {
      return isCaseSensitive ? field.equals(name) : field.equalsIgnoreCase(name);
    }
  }

  /** Resolves a call that {@link JsonPathRule} made. Other operand types are left to Spark. */
  static Expression resolveCall(List<Expression> arguments) {
    Expression operand = arguments.get(0);
    String path = arguments.get(1).eval(InternalRow.empty()).toString();
    String sourceText = arguments.get(2).eval(InternalRow.empty()).toString();
    return operand.dataType() instanceof StringType
        ? JsonPathRule.createInvocation(
            parse(SqlText.restoreBackticks(path, sourceText)), "extractValue", operand)
        : JsonPathRule.createOperator(operand, path);
  }

  /** Parses the text that Spark's parser produces, such as {@code $.a['b'][0]}. */
  static JsonPath parse(String text) {
    List<Step> steps = new ArrayList<>();
    Matcher step = STEP_PATTERN.matcher(text);
    for (int start = 1; start < text.length(); start = step.end()) {
      if (!step.region(start, text.length()).lookingAt()) {
        throw createError(
            "Cannot parse the JSON path %s. Use get_json_object instead.".formatted(text));
      } else if (step.group("index") != null) {
        BigInteger index = new BigInteger(step.group("index"));
        steps.add(
            new Step(null, true, index.min(BigInteger.valueOf(Integer.MAX_VALUE)).intValue()));
      } else if (step.group("exact") != null) {
        steps.add(new Step(step.group("exact").replaceAll("\\\\(['\"\\\\])", "$1"), true, -1));
      } else {
        String quoted = step.group("quoted");
        steps.add(
            new Step(quoted == null ? step.group("plain") : quoted.replace("``", "`"), false, -1));
      }
    }
    return new JsonPath(text, steps);
  }

  /** Returns null for invalid JSON, a missing value and a JSON null. */
  public @Nullable UTF8String extractValue(UTF8String json) {
    try (JsonParser parser = JSON.createParser(json.toString())) {
      String value = parser.nextToken() == null ? null : readValue(parser, 0);
      return parser.nextToken() == null ? UTF8String.fromString(value) : null;
    } catch (StreamConstraintsException e) {
      throw createError(
          "Cannot apply the JSON path %s: %s.".formatted(text, e.getOriginalMessage()));
    } catch (IOException invalidJson) {
      return null;
    }
  }

  /** Consumes the value at the parser's current token. */
  private @Nullable String readValue(JsonParser parser, int stepIndex) throws IOException {
    JsonToken token = parser.currentToken();
    if (stepIndex == steps.size()) {
      return token == JsonToken.VALUE_NULL
          ? null
          : token.isStructStart() ? copyContainer(parser) : parser.getText();
    } else if (token == JsonToken.START_OBJECT) {
      return readField(parser, stepIndex);
    }
    String value = null;
    for (int index = 0;
        token == JsonToken.START_ARRAY && parser.nextToken() != JsonToken.END_ARRAY;
        index++) {
      if (index == steps.get(stepIndex).index()) {
        value = readValue(parser, stepIndex + 1);
      } else {
        parser.skipChildren();
      }
    }
    return value;
  }

  private @Nullable String readField(JsonParser parser, int stepIndex) throws IOException {
    String value = null;
    String matchedName = null;
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      if (!steps.get(stepIndex).matchesField(name) || name.equals(matchedName)) {
        parser.skipChildren();
      } else if (matchedName == null) {
        matchedName = name;
        value = readValue(parser, stepIndex + 1);
      } else {
        throw createError(
            "The JSON path %s matches both %s and %s. Select one with brackets, as in ['%s']."
                .formatted(text, matchedName, name, name));
      }
    }
    return value;
  }

  /** Numbers are copied as text, so that none is rounded. */
  private static String copyContainer(JsonParser parser) throws IOException {
    StringWriter json = new StringWriter();
    try (JsonGenerator generator = JSON.createGenerator(json)) {
      int depth = 0;
      do {
        JsonToken token = depth == 0 ? parser.currentToken() : parser.nextToken();
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        if (token.isNumeric()) {
          generator.writeNumber(parser.getText());
        } else {
          generator.copyCurrentEvent(parser);
        }
      } while (depth > 0);
    }
    return json.toString();
  }

  private static CloudFilesException createError(String message) {
    return SparkCloudFilesException.from(
        new CloudFilesException(ErrorCode.CF_JSON_PATH_FAILED, message));
  }

  @Override
  public String toString() {
    return text;
  }
}
