package dev.longshore.format.schema;

import dev.longshore.format.DecodeListener.ChangeType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The differences between an evolved schema and the known one, as dotted paths. */
public record SchemaChange(List<String> added, List<String> widened) {
  /**
   * {@code evolved} must come from {@link SchemaMerger}, which preserves the indexes of known
   * fields.
   */
  public static SchemaChange from(StructType known, StructType evolved) {
    SchemaChange change = new SchemaChange(new ArrayList<>(), new ArrayList<>());
    change.compareTypes("", known, evolved);
    return change;
  }

  /** Empty if nothing changed. */
  public Optional<ChangeType> findChangeType() {
    if (added.isEmpty()) {
      return widened.isEmpty() ? Optional.empty() : Optional.of(ChangeType.WIDENED_TYPES);
    }
    return Optional.of(
        widened.isEmpty() ? ChangeType.NEW_FIELDS : ChangeType.NEW_FIELDS_AND_WIDENED_TYPES);
  }

  /** The paths in brackets, such as {@code [tier, buyer.born]}. */
  public String formatPaths() {
    return Stream.concat(added.stream(), widened.stream()).toList().toString();
  }

  private void compareTypes(String path, DataType known, DataType evolved) {
    if (known instanceof StructType before && evolved instanceof StructType after) {
      for (int i = 0; i < after.fields().length; i++) {
        StructField field = after.fields()[i];
        String fieldPath = path.isEmpty() ? field.name() : path + "." + field.name();
        if (i < before.fields().length) {
          compareTypes(fieldPath, before.fields()[i].dataType(), field.dataType());
        } else {
          added.add(fieldPath);
        }
      }
    } else if (known instanceof ArrayType before && evolved instanceof ArrayType after) {
      compareTypes(path + ".element", before.elementType(), after.elementType());
    } else if (!known.equals(evolved)) {
      widened.add(path);
    }
  }
}
