package dev.longshore.format.xml;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.format.CorruptFileException;
import dev.longshore.format.schema.StructTypes;
import dev.longshore.format.value.ScalarInferrer;
import dev.longshore.format.value.ScalarSampler;
import dev.longshore.format.value.TypeMerger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Accumulates the type of the elements at one path within the rows. */
final class ElementSampler {
  /** Deeper elements are kept as text, since Spark cannot store or plan much deeper types. */
  private static final int MAX_TYPED_DEPTH = 50;

  /** The state that all samplers of one file share. */
  record Context(XmlValues values, ScalarInferrer scalars, TypeMerger merger, Options options) {}

  private final Context context;
  private final int depth;
  private final @Nullable DataType knownType;
  private final ScalarSampler scalars;
  private final boolean infersTypes;
  private final Map<String, ElementSampler> members = new LinkedHashMap<>();
  private boolean isString;
  private boolean isRepeated;

  /** For a {@code knownField}, only what would evolve its type is recorded. */
  ElementSampler(Context context, int depth, @Nullable StructField knownField) {
    this.context = context;
    this.depth = depth;
    this.isRepeated = knownField != null && knownField.dataType() instanceof ArrayType;
    this.knownType = knownField == null ? null : getOccurrenceType(knownField.dataType());
    this.scalars = context.scalars().createSampler(knownField);
    this.infersTypes = context.options().get(SchemaOptions.INFER_COLUMN_TYPES);
  }

  /** Returns the type of one occurrence of an element whose field has {@code type}. */
  static DataType getOccurrenceType(DataType type) {
    return type instanceof ArrayType array ? array.elementType() : type;
  }

  void addElements(List<XmlElement> occurrences) throws CorruptFileException {
    isRepeated |= knownType == null && occurrences.size() > 1;
    for (XmlElement element : occurrences) {
      if (knownType instanceof StructType
          || (knownType == null && !element.isTextOnly() && depth < MAX_TYPED_DEPTH)) {
        for (var member : element.groupMembers(context.values().getValueTag()).entrySet()) {
          getMemberSampler(member.getKey()).addElements(member.getValue());
        }
      } else if (!isString && scalars.isOpen()) {
        addText(context.values().getText(element));
      }
    }
  }

  DataType toType() {
    List<StructField> fields = new ArrayList<>();
    members.forEach((name, member) -> fields.add(StructTypes.createField(name, member.toType())));
    DataType scalar = isString ? DataTypes.StringType : scalars.toType();
    DataType type =
        fields.isEmpty() ? scalar : context.merger().mergeTypes(StructTypes.of(fields), scalar);
    return isRepeated ? new ArrayType(type, true) : type;
  }

  private void addText(@Nullable String text) {
    if (text == null || text.isBlank()) {
      return;
    }
    String trimmed = text.trim();
    // Only a string keeps the spaces that ignoreSurroundingSpaces=false asks for.
    isString = knownType == null && (!infersTypes || trimmed.length() < text.length());
    if (!isString) {
      byte[] bytes = trimmed.getBytes(UTF_8);
      scalars.addValue(bytes, 0, bytes.length);
    }
  }

  private ElementSampler getMemberSampler(String name) throws CorruptFileException {
    ElementSampler member = members.get(name);
    if (member == null) {
      int maxFields = context.options().get(FormatOptions.MAX_COLUMNS);
      if (members.size() == maxFields) {
        throw new CorruptFileException(
            "an element has more than %d different fields (see %s)"
                .formatted(maxFields, FormatOptions.MAX_COLUMNS),
            null);
      }
      StructField knownField =
          knownType instanceof StructType struct && struct.getFieldIndex(name).isDefined()
              ? struct.apply(name)
              : null;
      member = new ElementSampler(context, depth + 1, knownField);
      members.put(name, member);
    }
    return member;
  }
}
