package dev.longshore.table.commit;

import dev.longshore.core.store.Location;
import dev.longshore.format.shim.VariantBytes;
import dev.longshore.table.write.HivePartitionField;
import dev.longshore.table.write.PartitionField;
import dev.longshore.table.write.WriteField;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.BinaryType;

/** Validates and resolves the columns by which a table is partitioned. */
public final class PartitionColumns {
  private PartitionColumns() {}

  /** Returns the fields that {@code names} denote, in any case. */
  public static List<WriteField> findFields(
      Location table, List<WriteField> fields, List<String> names) {
    List<WriteField> found = new ArrayList<>();
    for (String name : names) {
      WriteField field =
          fields.stream()
              .filter(candidate -> candidate.name().equalsIgnoreCase(name))
              .findFirst()
              .orElseThrow(() ->
                  TableErrors.createSchemaError(
                      table,
                      "The partition column %s is not among the columns %s."
                          .formatted(name, fields.stream().map(WriteField::name).toList())));
      if (found.contains(field)) {
        throw TableErrors.createSchemaError(
            table, "The partition column %s is given twice.".formatted(name));
      } else if (!field.children().isEmpty()
          || field.type() instanceof BinaryType
          || VariantBytes.isVariant(field.type())) {
        throw TableErrors.createSchemaError(
            table,
            "The partition column %s has the type %s. Choose a string, number, boolean, date or timestamp column."
                .formatted(name, field.type().sql()));
      }
      found.add(field);
    }
    return found;
  }

  /** Returns the partitioning of a format that does not store partition columns in data files. */
  public static List<PartitionField> createHiveFields(
      Location table, List<WriteField> fields, List<String> names) {
    List<WriteField> columns = findFields(table, fields, names);
    if (columns.size() == fields.size()) {
      throw TableErrors.createSchemaError(
          table, "At least one column must not be a partition column.");
    }
    return columns.stream()
        .<PartitionField>map(column -> new HivePartitionField(column, ZoneId.systemDefault()))
        .toList();
  }

  /** Throws unless {@code requested} is empty or equals {@code existing}. */
  public static void checkUnchanged(Location table, List<String> existing, List<String> requested) {
    boolean isSame =
        existing.size() == requested.size()
            && IntStream.range(0, existing.size())
                .allMatch(i -> existing.get(i).equalsIgnoreCase(requested.get(i)));
    if (!requested.isEmpty() && !isSame) {
      throw TableErrors.createSchemaError(
          table,
          "Its partition columns are %s, not %s. Omit --partition-by, or specify a new table."
              .formatted(existing, requested));
    }
  }
}
