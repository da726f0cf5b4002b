package dev.longshore.format.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.longshore.format.CorruptFileException;
import dev.longshore.format.record.FieldMatcher;
import dev.longshore.format.schema.ColumnLimit;
import dev.longshore.format.schema.FieldMetadata;
import dev.longshore.format.schema.StructTypes;
import dev.longshore.format.value.ScalarSampler;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The values sampled at one path in the records. If the path is in the known schema, only values
 * that extend its type count, because the others will be rescued.
 */
final class InferredTypeNode implements ValueScanner {
  private enum Kind {
    /** Null, or scalars that {@link #sampler} describes. */
    SCALAR,
    OBJECT,
    ARRAY,
    /** A string regardless of further values. */
    TEXT
  }

  /**
   * A field, and the one that followed it in the previous object, as in {@link JsonStructReader}.
   */
  private static final class Member {
    private final SerializedString name;
    private final InferredTypeNode node;
    private @Nullable Member successor;
    private boolean isRegistered;

    Member(String name, InferredTypeNode node) {
      this.name = new SerializedString(name);
      this.node = node;
    }
  }

  private final JsonTypeRules rules;
  private final int depth;

  /** The field of the known schema that is or contains this node, and this node's type in it. */
  private final @Nullable StructField knownField;

  private final @Nullable DataType knownType;

  /** Whether no value can extend the known type. */
  private final boolean isKnownAndFixed;

  private final Map<String, Member> fields = new HashMap<>();
  private final Member start = new Member("", this);
  private Kind kind = Kind.SCALAR;
  private @Nullable ScalarSampler sampler;
  private @Nullable InferredTypeNode element;
  private @Nullable FieldMatcher knownFields;
  private @Nullable ObjectScanner objectScanner;

  InferredTypeNode(
      JsonTypeRules rules,
      int depth,
      @Nullable StructField knownField,
      @Nullable DataType knownType) {
    this.rules = rules;
    this.depth = depth;
    this.knownField = knownField;
    this.knownType = knownType;
    this.isKnownAndFixed =
        knownType != null
            && !(knownType instanceof StructType
                || knownType instanceof ArrayType
                || knownType instanceof NumericType);
  }

  DataType toType() {
    return switch (kind) {
      case TEXT -> DataTypes.StringType;
      case SCALAR -> sampler == null ? DataTypes.NullType : sampler.toType();
      case ARRAY -> new ArrayType(element == null ? DataTypes.NullType : element.toType(), true);
      case OBJECT -> {
        List<StructField> types = new ArrayList<>();
        new TreeMap<>(fields)
            .forEach(
                (name, field) -> types.add(StructTypes.createField(name, field.node.toType())));
        yield StructTypes.of(types);
      }
    };
  }

  /** Reads the value that starts at the current token. */
  void addValue(JsonParser parser) throws IOException {
    JsonToken token = parser.currentToken();
    if (kind == Kind.TEXT || isKnownAndFixed || token == JsonToken.VALUE_NULL) {
      parser.skipChildren();
    } else if (token == JsonToken.START_OBJECT && acceptStructure(Kind.OBJECT)) {
      addFields(parser);
    } else if (token == JsonToken.START_ARRAY && acceptStructure(Kind.ARRAY)) {
      addElements(parser);
    } else if (knownType != null) {
      if (knownType instanceof NumericType && token.isNumeric()) {
        addScalar(parser);
      }
      parser.skipChildren();
    } else if (token.isStructStart() || rules.isText(depth) || rules.isText(token)) {
      setKind(Kind.TEXT);
      parser.skipChildren();
    } else if (kind == Kind.SCALAR) {
      addScalar(parser);
    } else if (parser.getTextLength() > 0) {
      setKind(Kind.TEXT);
    }
  }

  /** The fast path of {@link #addValue}, for a value that leaves every type as it is. */
  @Override
  public int scanValue(byte[] bytes, int from, int row) {
    if (kind == Kind.OBJECT) {
      if (objectScanner == null) {
        objectScanner = new ObjectScanner(this::findFieldNode, null);
      }
      return objectScanner.scanValue(bytes, from, row);
    } else if (kind == Kind.ARRAY) {
      return scanElements(bytes, from);
    } else if (kind == Kind.TEXT || isKnownAndFixed) {
      return rules.getLexer().skipValue(bytes, from);
    }
    return sampler == null ? FALLBACK : rules.scanScalar(bytes, from, sampler);
  }

  private int scanElements(byte[] bytes, int from) {
    ValueScanner elements = element == null ? NONE : element;
    int index = bytes[from] == '[' ? JsonLexer.skipWhitespace(bytes, from + 1) : FALLBACK;
    while (index != FALLBACK && bytes[index] != ']') {
      index =
          JsonLexer.skipSeparator(bytes, JsonLexer.scanNullable(elements, bytes, index, 0), ']');
    }
    return index == FALLBACK ? FALLBACK : index + 1;
  }

  private @Nullable InferredTypeNode findFieldNode(String name) {
    Member member = fields.get(name);
    return member == null ? null : member.node;
  }

  private void addScalar(JsonParser parser) throws IOException {
    if (sampler == null) {
      sampler = rules.createSampler(knownField);
    }
    if (sampler.isOpen()) {
      rules.addScalar(parser, sampler);
    }
  }

  /** Becomes an object or an array, if the known type and the earlier values allow it. */
  private boolean acceptStructure(Kind structure) {
    if (kind == structure) {
      return true;
    }
    boolean isAllowed =
        knownType == null
            ? kind == Kind.SCALAR && toType() instanceof NullType && !rules.isText(depth)
            : structure == Kind.OBJECT
                ? knownType instanceof StructType
                : knownType instanceof ArrayType;
    if (isAllowed) {
      setKind(structure);
    }
    return isAllowed;
  }

  private void addFields(JsonParser parser) throws IOException {
    Member previous = start;
    for (Member member; (member = readNextMember(parser, previous)) != null; previous = member) {
      parser.nextToken();
      member.node.addValue(parser);
    }
  }

  private @Nullable Member readNextMember(JsonParser parser, Member previous) throws IOException {
    Member expected = previous.successor;
    if (expected == null || !expected.isRegistered) {
      parser.nextToken();
    } else if (parser.nextFieldName(expected.name)) {
      return expected;
    }
    if (parser.hasToken(JsonToken.END_OBJECT)) {
      return null;
    }
    Member member = fields.get(parser.currentName());
    previous.successor = member == null ? addField(parser.currentName()) : member;
    return previous.successor;
  }

  private void addElements(JsonParser parser) throws IOException {
    if (element == null) {
      DataType elementType = knownType instanceof ArrayType array ? array.elementType() : null;
      element = new InferredTypeNode(rules, depth + 1, knownField, elementType);
    }
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      element.addValue(parser);
    }
  }

  private Member addField(String name) throws CorruptFileException {
    Member field = new Member(name, createChild(name));
    if (fields.size() < rules.getMaxFields()) {
      rules.getUndoLog().countNode();
      fields.put(name, field);
      field.isRegistered = true;
      rules
          .getUndoLog()
          .addUndoStep(() -> {
            fields.remove(name);
            field.isRegistered = false;
          });
    } else if (knownType == null) {
      // The names are probably data, such as IDs. A string is lossless, and a hint can make it a
      // map.
      setKind(Kind.TEXT);
    } else {
      throw new CorruptFileException(
          "%s more than %d different fields. %s"
              .formatted(
                  knownField == null
                      ? "its records have"
                      : "the struct " + knownField.name() + " has",
                  fields.size(),
                  ColumnLimit.REMEDY),
          null);
    }
    return field;
  }

  private InferredTypeNode createChild(String name) {
    StructField field = null;
    if (knownType instanceof StructType struct) {
      knownFields = knownFields == null ? rules.createMatcher(struct) : knownFields;
      int index = knownFields.matchName(name).index();
      field = index < 0 ? null : struct.fields()[index];
    }
    // A hinted field never evolves, like a known string.
    DataType type =
        field == null
            ? null
            : FieldMetadata.isHinted(field) ? DataTypes.StringType : field.dataType();
    return new InferredTypeNode(rules, depth + 1, field, type);
  }

  private void setKind(Kind next) {
    Kind previous = kind;
    rules.getUndoLog().addUndoStep(() -> kind = previous);
    kind = next;
  }
}
