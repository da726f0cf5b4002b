package dev.longshore.format.json;

import com.fasterxml.jackson.core.Base64Variants;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import dev.longshore.core.options.FormatOptions;
import dev.longshore.format.record.FieldMatcher;
import dev.longshore.format.record.ReadPlan;
import dev.longshore.format.record.RowBuilder;
import dev.longshore.format.rescue.RescuedFields;
import dev.longshore.format.schema.FieldMetadata;
import dev.longshore.format.shim.VariantBytes;
import dev.longshore.format.shim.VariantWriter;
import dev.longshore.format.value.MutableColumnVector;
import dev.longshore.format.value.ValueReader;
import dev.longshore.format.value.ValueReaders;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** Creates the reader for each type of a schema, once per decoder. */
final class JsonFieldReaders {
  private static final long MICROS_PER_SECOND = 1_000_000;

  private final ReadPlan plan;
  private final RowBuilder rows;
  private final JsonTokens tokens;
  private final ValueReaders rootValues;

  private final JsonTypeRules typeRules;

  JsonFieldReaders(ReadPlan plan, JsonSyntax syntax, RowBuilder rows, JsonRecordCursor records) {
    this.plan = plan;
    this.rows = rows;
    this.tokens = records.getTokens();
    this.rootValues = syntax.createValueReaders(plan.values());
    this.typeRules =
        new JsonTypeRules(plan.getOptions(), plan.caseSensitivity(), rootValues, records);
  }

  /** The reader of whole records, for the columns of the plan's value schema. */
  JsonStructReader createRecordReader() {
    Predicate<StructField> isSkipped = plan.createSkippedColumnFilter();
    List<JsonStructReader.Field> fields =
        createFields(plan.getValueSchema(), rootValues, false).stream()
            .map(field -> isSkipped.test(field.schema()) ? field.withoutConversion(tokens) : field)
            .toList();
    return new JsonStructReader(
        fields, FieldMatcher.ofColumns(plan), tokens, createUnknownFieldHandler(false));
  }

  /**
   * The reader for a type.
   *
   * @param isFixed whether the type never evolves, because it is hinted or inside a map
   */
  private JsonFieldReader createReader(DataType declared, ValueReaders values, boolean isFixed) {
    DataType type = ValueReaders.getPhysicalType(declared);
    if (type instanceof StructType struct) {
      return new JsonStructReader(
          createFields(struct, values, isFixed),
          FieldMatcher.ofStruct(struct, plan),
          tokens,
          createUnknownFieldHandler(isFixed));
    } else if (type instanceof ArrayType array) {
      return CollectionReader.ofArray(createReader(array.elementType(), values, isFixed), tokens);
    } else if (type instanceof MapType map) {
      return CollectionReader.ofMap(
          values.createReader(map.keyType()), createReader(map.valueType(), values, true), tokens);
    } else if (type instanceof StringType) {
      return new TextReader(tokens, values.createReader(type));
    } else if (type instanceof BinaryType) {
      return this::readBase64;
    } else if (VariantBytes.isVariant(type)) {
      return createVariantReader();
    }
    ValueReaders plainValues = values.withPlainNumbers();
    return new ScalarReader(
        tokens,
        createNumberReader(type, plainValues),
        type instanceof NumericType numeric ? values.createPlainNumberReader(numeric) : null,
        type instanceof BooleanType ? values.createReader(type) : ScalarReader.REJECT_ALL,
        createStringReader(type, values),
        plan.failsOnWiderTypes() && !isFixed ? () -> checkWidening(type, plainValues) : () -> {});
  }

  private List<JsonStructReader.Field> createFields(
      StructType struct, ValueReaders values, boolean isFixed) {
    return Stream.of(struct.fields())
        .map(field ->
            new JsonStructReader.Field(
                field,
                createReader(
                    field.dataType(),
                    values.forField(field),
                    isFixed || FieldMetadata.isHinted(field))))
        .toList();
  }

  private UnknownFieldHandler createUnknownFieldHandler(boolean isFixed) {
    return new UnknownFieldHandler(
        plan, plan.failsOnNewFields() && !isFixed, plan.isProvisional(), rows, tokens, typeRules);
  }

  private static ValueReader createNumberReader(DataType type, ValueReaders values) {
    // A number does not state its unit, so it is a time in seconds only if the user chose the type.
    if (type instanceof TimestampType && !values.isExact()) {
      return createEpochSecondsReader(values);
    }
    return type instanceof NumericType ? values.createReader(type) : ScalarReader.REJECT_ALL;
  }

  /**
   * As in Spark, a string is a number only as a decimal or as a name such as {@code NaN}. With
   * {@code locale} it can be any number, since only a string can have the locale's separators.
   */
  private ValueReader createStringReader(DataType type, ValueReaders values) {
    ValueReader reader = values.createReader(type);
    // Inference does not take such a string for a number.
    if (type instanceof BooleanType || (type instanceof NumericType && plan.isProvisional())) {
      return ScalarReader.REJECT_ALL;
    } else if (!(type instanceof NumericType)
        || type instanceof DecimalType
        || plan.getOptions().isSet(FormatOptions.LOCALE)) {
      return reader;
    }
    return (text, from, to, column, row) ->
        to > from && text[to - 1] > '9' && reader.read(text, from, to, column, row);
  }

  private static ValueReader createEpochSecondsReader(ValueReaders values) {
    ValueReader longs = values.createReader(DataTypes.LongType);
    return (text, from, to, column, row) -> {
      if (!longs.read(text, from, to, column, row)) {
        return false;
      }
      long seconds = column.getLong(row);
      long micros = seconds * MICROS_PER_SECOND;
      column.setLong(row, micros);
      if (micros / MICROS_PER_SECOND != seconds) {
        column.clearRow(row);
      }
      return !column.isNullAt(row);
    };
  }

  private void checkWidening(DataType type, ValueReaders values) {
    values
        .findWiderType(type, tokens.getText(), tokens.getTextStart(), tokens.getTextEnd())
        .ifPresent(wider -> rows.markWiderType());
  }

  private @Nullable String readBase64(JsonParser parser, MutableColumnVector column, int row)
      throws IOException {
    if (parser.hasToken(JsonToken.VALUE_STRING)) {
      String text = parser.getText();
      try {
        column.setBytes(row, Base64Variants.getDefaultVariant().decode(text));
        return null;
      } catch (IllegalArgumentException e) {
        return RescuedFields.quoteString(text);
      }
    }
    return parser.hasToken(JsonToken.VALUE_NULL) ? null : tokens.readCompactJson(parser);
  }

  JsonFieldReader createVariantReader() {
    boolean allowsDuplicateKeys = VariantWriter.allowsDuplicateKeys();
    return (parser, column, row) -> {
      boolean isStructure = parser.currentToken().isStructStart();
      JsonStreamContext inner = parser.getParsingContext();
      int depth = inner.getNestingDepth();
      int start = tokens.getTokenOffset(parser);
      try {
        column.setVariant(row, VariantWriter.fromJson(parser, allowsDuplicateKeys));
        return null;
      } catch (RuntimeException e) {
        while (isStructure && parser.getParsingContext().getNestingDepth() >= depth) {
          parser.nextToken();
        }
        return isStructure
            ? tokens.toCompactJsonFrom(start, parser)
            : tokens.readCompactJson(parser);
      }
    };
  }
}
