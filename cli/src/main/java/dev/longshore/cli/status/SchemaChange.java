package dev.longshore.cli.status;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.format.schema.SchemaLog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The difference between a schema version and its predecessor.
 *
 * @param columns the added or retyped leaf columns, each with its type
 */
record SchemaChange(long version, long storedAt, List<String> columns) {
  static List<SchemaChange> readChanges(SchemaLog log) throws IOException {
    ObjectMapper json = new ObjectMapper();
    List<SchemaChange> changes = new ArrayList<>();
    Set<String> previousColumns = Set.of();
    for (SchemaLog.Entry entry : log.readEntries()) {
      List<String> columns = new ArrayList<>();
      collectColumns("", json.readTree(entry.dataSchemaJson()), columns);
      collectColumns("", json.readTree(entry.partitionSchemaJson()), columns);
      changes.add(
          new SchemaChange(
              entry.version(),
              entry.storedAtMillis(),
              columns.stream().filter(Predicate.not(previousColumns::contains)).toList()));
      previousColumns = Set.copyOf(columns);
    }
    return changes;
  }

  private static void collectColumns(String name, JsonNode type, List<String> columns) {
    if (type.isTextual()) {
      columns.add(name + ": " + type.asText());
    } else if (type.has("elementType") || type.has("valueType")) {
      collectColumns(
          name + "[]", type.path(type.has("valueType") ? "valueType" : "elementType"), columns);
    }
    for (JsonNode field : type.path("fields")) {
      collectColumns(
          (name.isEmpty() ? "" : name + ".") + field.path("name").asText(),
          field.path("type"),
          columns);
    }
  }
}
