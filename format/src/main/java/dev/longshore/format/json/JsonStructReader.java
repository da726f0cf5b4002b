package dev.longshore.format.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.longshore.format.record.FieldMatcher;
import dev.longshore.format.record.RowBuilder;
import dev.longshore.format.rescue.RescuedFields;
import dev.longshore.format.value.MutableColumnVector;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** Reads an object into a struct, or a record into the columns. */
final class JsonStructReader implements JsonFieldReader {
  /** The fast path remembers each name, and objects keyed by IDs have an unbounded number. */
  private static final int MAX_IGNORED_NAMES = 4096;

  /** A field of the schema, and its reader. */
  record Field(StructField schema, JsonFieldReader reader) {
    Field withoutConversion(JsonTokens tokens) {
      return new Field(schema, new SkippingReader(tokens.getLexer()));
    }
  }

  /** Reads the values of a pruned column. */
  private record SkippingReader(JsonLexer lexer) implements JsonFieldReader {
    @Override
    public @Nullable String read(JsonParser parser, MutableColumnVector column, int row)
        throws IOException {
      // Marked as non-null, so that a duplicate key is still detected.
      if (!parser.skipChildren().hasToken(JsonToken.VALUE_NULL)) {
        column.setLong(row, 0);
      }
      return null;
    }

    @Override
    public ValueScanner createScanner(MutableColumnVector column) {
      return lexer.createSkippingScanner();
    }
  }

  /**
   * A value that was read under a name in another case. The exact name can still replace it, so its
   * rescued part is reported only at the end of the object.
   */
  private record CaseVariant(String name, int start, int end, @Nullable String rescuedJson) {}

  private final StructField[] fields;
  private final JsonFieldReader[] readers;
  private final SerializedString[] serializedNames;
  private final FieldMatcher names;
  private final JsonTokens tokens;
  private final UnknownFieldHandler unknownFields;

  /**
   * For each field, and at the last index for the start of the object, the field that followed it
   * in the previous object. Jackson compares an expected name as raw bytes, avoiding a lookup.
   */
  private final int[] successors;

  /** For each field, the {@link #objectCount} at which its exact name last occurred. */
  private final long[] lastOccurrences;

  private long objectCount;
  private int ignoredNameCount;

  // The state of the current object. A reader is not reentrant, since types are not recursive.
  private final Map<Integer, CaseVariant> caseVariants = new LinkedHashMap<>();
  private final RescuedFields rescuedFields = new RescuedFields();

  JsonStructReader(
      List<Field> fields,
      FieldMatcher names,
      JsonTokens tokens,
      UnknownFieldHandler unknownFields) {
    this.fields = fields.stream().map(Field::schema).toArray(StructField[]::new);
    this.readers = fields.stream().map(Field::reader).toArray(JsonFieldReader[]::new);
    this.serializedNames =
        fields.stream()
            .map(field -> new SerializedString(field.schema().name()))
            .toArray(SerializedString[]::new);
    this.names = names;
    this.tokens = tokens;
    this.unknownFields = unknownFields;
    this.successors = new int[fields.size() + 1];
    this.lastOccurrences = new long[fields.size()];
    Arrays.fill(successors, -1);
  }

  @Override
  public @Nullable String read(JsonParser parser, MutableColumnVector column, int row)
      throws IOException {
    if (!parser.hasToken(JsonToken.START_OBJECT)) {
      return parser.hasToken(JsonToken.VALUE_NULL) ? null : tokens.readCompactJson(parser);
    }
    column.setLong(row, 0);
    if (!rescuedFields.isEmpty()) {
      rescuedFields.clear();
    }
    readFields(parser, column, row, null);
    return rescuedFields.isEmpty() ? null : rescuedFields.toJson();
  }

  @Override
  public ValueScanner createScanner(MutableColumnVector column) {
    return new ObjectScanner(name -> createMemberScanner(column, name), column);
  }

  private @Nullable ValueScanner createMemberScanner(MutableColumnVector struct, String name) {
    int index = names.findExactIndex(name);
    if (index >= 0) {
      return readers[index].createScanner(struct.getChild(index));
    } else if (ignoredNameCount < MAX_IGNORED_NAMES
        && unknownFields.isIgnored(names.matchName(name).kind())) {
      ignoredNameCount++;
      return tokens.getLexer().createSkippingScanner();
    }
    return null;
  }

  /** Reads a whole record, and passes each rescued field to {@code rows}. */
  void readRecord(JsonParser parser, RowBuilder rows) throws IOException {
    readFields(parser, rows.getBatch().getRootVector(), rows.getBatch().getRowIndex(), rows);
  }

  private void readFields(
      JsonParser parser, MutableColumnVector struct, int row, @Nullable RowBuilder record)
      throws IOException {
    long objectNumber = ++objectCount;
    boolean hasCaseVariants = false;
    int previous = fields.length;
    while (true) {
      int index = readNextFieldIndex(parser, previous);
      if (index >= 0) {
        parser.nextToken();
        if (hasCaseVariants) {
          replaceCaseVariant(index, struct.getChild(index), row, record);
        }
        lastOccurrences[index] = objectNumber;
        previous = index;
        String rescuedJson = readField(parser, index, struct.getChild(index), row);
        if (rescuedJson != null) {
          rescueField(record, index, parser.currentName(), rescuedJson);
        }
      } else if (parser.hasToken(JsonToken.END_OBJECT)) {
        break;
      } else {
        if (!hasCaseVariants) {
          caseVariants.clear();
        }
        readInexactName(parser, struct, row, record);
        hasCaseVariants = !caseVariants.isEmpty();
      }
    }
    if (hasCaseVariants) {
      rescueCaseVariants(record);
    }
  }

  /** Advances to the next name or the object's end. Returns the field with that name, or -1. */
  private int readNextFieldIndex(JsonParser parser, int previous) throws IOException {
    int expected = successors[previous];
    if (expected < 0) {
      parser.nextToken();
    } else if (parser.nextFieldName(serializedNames[expected])) {
      return expected;
    }
    int index =
        parser.hasToken(JsonToken.END_OBJECT) ? -1 : names.findExactIndex(parser.currentName());
    successors[previous] = index < 0 ? expected : index;
    return index;
  }

  private @Nullable String readField(
      JsonParser parser, int index, MutableColumnVector column, int row) throws IOException {
    if (column.isNullAt(row)) {
      return readers[index].read(parser, column, row);
    } else if (unknownFields.plan().isRescueEnabled()) {
      return unknownFields.readUnknownField(parser, FieldMatcher.Kind.DUPLICATE);
    }
    unknownFields.reportDuplicateField(parser.currentName());
    column.clearRow(row);
    return readers[index].read(parser, column, row);
  }

  private void readInexactName(
      JsonParser parser, MutableColumnVector struct, int row, @Nullable RowBuilder record)
      throws IOException {
    String name = parser.currentName();
    FieldMatcher.Match match = names.matchName(name);
    int index = match.index();
    unknownFields.checkInexactName(match.kind());
    if (parser.nextToken() == JsonToken.VALUE_NULL) {
      return;
    } else if (index >= 0
        && lastOccurrences[index] != objectCount
        && !caseVariants.containsKey(index)) {
      int start = tokens.getTokenOffset(parser);
      String rescuedJson = readers[index].read(parser, struct.getChild(index), row);
      parser.finishToken();
      caseVariants.put(
          index, new CaseVariant(name, start, tokens.getParserOffset(parser), rescuedJson));
      return;
    }
    FieldMatcher.Kind kind = (index >= 0 ? names.getSecondNameMatch() : match).kind();
    String rescuedJson = unknownFields.readUnknownField(parser, kind);
    if (rescuedJson != null) {
      rescueField(record, -1, name, rescuedJson);
    } else if (kind == FieldMatcher.Kind.DUPLICATE) {
      unknownFields.reportDuplicateField(name);
    }
  }

  private void replaceCaseVariant(
      int index, MutableColumnVector column, int row, @Nullable RowBuilder record)
      throws IOException {
    CaseVariant variant = caseVariants.remove(index);
    if (variant == null) {
      return;
    }
    column.clearRow(row);
    if (unknownFields.plan().isRescueEnabled()) {
      rescueField(record, -1, variant.name(), tokens.toCompactJson(variant.start(), variant.end()));
    } else if (names.getSecondNameMatch().kind() == FieldMatcher.Kind.DUPLICATE) {
      unknownFields.reportDuplicateField(variant.name());
    }
  }

  private void rescueCaseVariants(@Nullable RowBuilder record) {
    caseVariants.forEach((index, variant) -> {
      if (variant.rescuedJson() != null) {
        rescueField(record, index, variant.name(), variant.rescuedJson());
      }
    });
  }

  private void rescueField(@Nullable RowBuilder record, int index, String name, String json) {
    if (record == null) {
      rescuedFields.addJson(name, json);
    } else if (index >= 0) {
      record.addTypeMismatch(fields[index], name, json);
    } else if (names.matchName(name).kind() == FieldMatcher.Kind.PARTITION) {
      boolean isString = json.startsWith("\"");
      record.addPartitionValue(name, isString ? json.substring(1, json.length() - 1) : json, json);
    } else {
      record.addUnknownField(name, json);
    }
  }
}
