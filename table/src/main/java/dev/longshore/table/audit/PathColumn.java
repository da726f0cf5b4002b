package dev.longshore.table.audit;

import dev.longshore.table.write.WriteField;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;

/**
 * The string column, or field of a struct, that holds each row's source file.
 *
 * @param fields the column and its nested fields, down to the string
 */
public record PathColumn(List<WriteField> fields) implements Serializable {
  /** The column that the loader adds to a new table. */
  public static final String DEFAULT_NAME = "_source_file";

  /** Returns empty unless {@code name} is a string column, or the dotted path of a string field. */
  public static Optional<PathColumn> findColumn(List<WriteField> columns, String name) {
    return findFields(columns, List.of(name))
        .or(() -> findFields(columns, List.of(name.split("\\.", -1))))
        .map(PathColumn::new);
  }

  private static Optional<List<WriteField>> findFields(
      List<WriteField> columns, List<String> names) {
    List<WriteField> path = new ArrayList<>();
    List<WriteField> candidates = columns;
    for (String name : names) {
      Optional<WriteField> field =
          candidates.stream().filter(child -> child.name().equalsIgnoreCase(name)).findFirst();
      if (field.isEmpty()) {
        return Optional.empty();
      }
      path.add(field.get());
      candidates = field.get().type() instanceof StructType ? field.get().children() : List.of();
    }
    return Optional.of(List.copyOf(path))
        .filter(found -> found.get(found.size() - 1).type() instanceof StringType);
  }

  public String getName() {
    return fields.stream().map(WriteField::name).collect(Collectors.joining("."));
  }

  /** Returns {@code fileSchema} with only this column; empty if the file predates the column. */
  Optional<MessageType> projectSchema(MessageType fileSchema) {
    return projectField(fileSchema, 0).map(field -> new MessageType(fileSchema.getName(), field));
  }

  private Optional<Type> projectField(GroupType parent, int depth) {
    WriteField field = fields.get(depth);
    return parent.getFields().stream()
        .filter(stored ->
            (field.fieldId() != WriteField.NO_ID && stored.getId() != null)
                ? stored.getId().intValue() == field.fieldId()
                : stored.getName().equalsIgnoreCase(field.physicalName()))
        .findFirst()
        .flatMap(stored ->
            depth == fields.size() - 1
                ? Optional.of(stored)
                : projectField(stored.asGroupType(), depth + 1)
                    .map(child -> stored.asGroupType().withNewFields(child)));
  }
}
