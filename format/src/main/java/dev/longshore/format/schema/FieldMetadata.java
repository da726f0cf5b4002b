package dev.longshore.format.schema;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The metadata that Longshore attaches to fields. Decoders receive it, but no table does. */
public final class FieldMetadata {
  /** The detected date pattern of a field, or of its array elements. Stored in the schema log. */
  public static final String DATE_FORMAT = "longshore.dateFormat";

  /** The detected number notation, likewise. */
  public static final String NUMBER_FORMAT = "longshore.numberFormat";

  /** Present on a hinted field. Not stored, because hints are applied at every start. */
  private static final String HINTED = "longshore.hinted";

  private FieldMetadata() {}

  /** Whether a hint set the field's type. Such a type never widens and never gains a field. */
  public static boolean isHinted(StructField field) {
    return field.metadata().contains(HINTED);
  }

  public static Optional<String> findString(StructField field, String key) {
    return field.metadata().contains(key)
        ? Optional.of(field.metadata().getString(key))
        : Optional.empty();
  }

  /** The metadata of a hinted field, with the detected formats of the field that it replaces. */
  static Metadata createHinted(@Nullable StructField replaced) {
    return copyFormats(replaced).putBoolean(HINTED, true).build();
  }

  /** The schema as the schema log stores it. */
  static StructType removeHints(StructType schema) {
    return StructTypes.transformFields(
        schema,
        field ->
            isHinted(field)
                ? new StructField(field.name(), field.dataType(), true, copyFormats(field).build())
                : field);
  }

  /** The schema as the user sees it. */
  static StructType removeAll(StructType schema) {
    return StructTypes.transformFields(
        schema,
        field ->
            Stream.of(HINTED, DATE_FORMAT, NUMBER_FORMAT).anyMatch(field.metadata()::contains)
                ? StructTypes.createField(field.name(), field.dataType())
                : field);
  }

  private static MetadataBuilder copyFormats(@Nullable StructField field) {
    MetadataBuilder metadata = new MetadataBuilder();
    if (field != null) {
      for (String key : List.of(DATE_FORMAT, NUMBER_FORMAT)) {
        findString(field, key).ifPresent(format -> metadata.putString(key, format));
      }
    }
    return metadata;
  }
}
