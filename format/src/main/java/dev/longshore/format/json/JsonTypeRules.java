package dev.longshore.format.json;

import static dev.longshore.format.json.ValueScanner.FALLBACK;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.format.record.FieldMatcher;
import dev.longshore.format.schema.CaseSensitivity;
import dev.longshore.format.schema.StructTypes;
import dev.longshore.format.value.ScalarInferrer;
import dev.longshore.format.value.ScalarSampler;
import dev.longshore.format.value.ValueReaders;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The inference rules for one JSON file split. The decoder uses them too, so that both agree. */
final class JsonTypeRules {
  /** Deeper values are strings, because Spark cannot store or plan much deeper types. */
  private static final int MAX_TYPED_DEPTH = 100;

  private final UndoLog undoLog = new UndoLog();
  private final CaseSensitivity caseSensitivity;
  private final JsonTokens tokens;
  private final ScalarInferrer scalars;
  private final int maxFields;
  private final int typedDepth;
  private final boolean primitivesAsString;
  private final boolean dropsEmptyFields;

  JsonTypeRules(
      Options options,
      CaseSensitivity caseSensitivity,
      ValueReaders readers,
      JsonRecordCursor records) {
    this.caseSensitivity = caseSensitivity;
    this.tokens = records.getTokens();
    this.scalars = ScalarInferrer.forJson(readers, records, undoLog::addUndoStep);
    this.maxFields = options.get(FormatOptions.MAX_COLUMNS);
    this.typedDepth = options.get(SchemaOptions.INFER_COLUMN_TYPES) ? MAX_TYPED_DEPTH : 0;
    this.primitivesAsString = options.get(FormatOptions.PRIMITIVES_AS_STRING);
    this.dropsEmptyFields = options.get(FormatOptions.DROP_FIELD_IF_ALL_NULL);
  }

  UndoLog getUndoLog() {
    return undoLog;
  }

  int getMaxFields() {
    return maxFields;
  }

  /** Whether every value at this nesting depth is a string. */
  boolean isText(int depth) {
    return depth > typedDepth;
  }

  /** Whether every scalar token of this kind is a string. */
  boolean isText(JsonToken token) {
    return primitivesAsString && token != JsonToken.VALUE_STRING;
  }

  /** Finds the known field for a name. Evolution later ignores variants that would be rescued. */
  FieldMatcher createMatcher(StructType known) {
    return new FieldMatcher(known, caseSensitivity, true);
  }

  ScalarSampler createSampler(@Nullable StructField knownField) {
    return scalars.createSampler(knownField);
  }

  /** Adds the current token, which is a scalar other than null. An empty string has no type. */
  void addScalar(JsonParser parser, ScalarSampler sampler) throws IOException {
    JsonToken token = parser.currentToken();
    tokens.loadToken(parser);
    if (tokens.getTextStart() < tokens.getTextEnd()) {
      ScalarSampler.Syntax syntax =
          token.isNumeric()
              ? ScalarSampler.Syntax.JSON_NUMBER
              : token.isBoolean()
                  ? ScalarSampler.Syntax.JSON_BOOLEAN
                  : ScalarSampler.Syntax.JSON_STRING;
      sampler.addValue(syntax, tokens.getText(), tokens.getTextStart(), tokens.getTextEnd());
    }
  }

  /** The fast path of {@link #addScalar}, for a value that leaves the type as it is. */
  int scanScalar(byte[] bytes, int start, ScalarSampler sampler) {
    byte first = bytes[start];
    if (first == '{' || first == '[' || (primitivesAsString && first != '"')) {
      return FALLBACK;
    }
    int end = getLexer().skipValue(bytes, start);
    if (end == FALLBACK || !sampler.isOpen() || (first == '"' && end == start + 2)) {
      return end;
    }
    boolean isCovered;
    if (first == '"') {
      isCovered =
          JsonLexer.findStringStop(bytes, start + 1) == end - 1
              && sampler.coversValue(ScalarSampler.Syntax.JSON_STRING, bytes, start + 1, end - 1);
    } else if (first <= '9') {
      isCovered = sampler.coversNumber(getLexer().getNumberParser(), bytes, start, end);
    } else {
      isCovered = sampler.coversValue(ScalarSampler.Syntax.JSON_BOOLEAN, bytes, start, end);
    }
    undoLog.addCoveredValue(sampler);
    return isCovered ? end : FALLBACK;
  }

  JsonLexer getLexer() {
    return tokens.getLexer();
  }

  /** Reads the current value, and returns whether inference would create a column for it. */
  boolean producesColumn(JsonParser parser) throws IOException {
    InferredTypeNode node = new InferredTypeNode(this, 1, null, null);
    try {
      node.addValue(parser);
      return finishType(node.toType(), dropsEmptyFields) != null;
    } finally {
      undoLog.rollBackChanges();
    }
  }

  /**
   * Sorts fields by name and replaces null types. Returns null if no field remains. As in Spark, an
   * empty name creates no field.
   */
  static @Nullable DataType finishType(DataType type, boolean dropsEmptyFields) {
    if (type instanceof StructType struct) {
      List<StructField> fields = new ArrayList<>();
      for (StructField field : struct.fields()) {
        DataType finished = finishType(field.dataType(), dropsEmptyFields);
        if (finished != null && !field.name().isEmpty()) {
          fields.add(StructTypes.withType(field, finished));
        }
      }
      fields.sort(Comparator.comparing(StructField::name));
      return fields.isEmpty() ? null : StructTypes.of(fields);
    } else if (type instanceof ArrayType array) {
      DataType element = finishType(array.elementType(), dropsEmptyFields);
      return element == null ? null : new ArrayType(element, true);
    } else if (type instanceof NullType) {
      return dropsEmptyFields ? null : DataTypes.StringType;
    }
    return type;
  }
}
