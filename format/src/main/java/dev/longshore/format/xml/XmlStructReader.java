package dev.longshore.format.xml;

import dev.longshore.core.options.XmlOptions;
import dev.longshore.format.record.FieldMatcher;
import dev.longshore.format.record.RowBuilder;
import dev.longshore.format.rescue.RescuedFields;
import dev.longshore.format.value.MutableColumnVector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Reads an element's members into a struct, or a row's into the columns. */
final class XmlStructReader {
  /** Receives the rescued JSON of one member. */
  @FunctionalInterface
  private interface RescueConsumer {
    void addValue(String name, FieldMatcher.Match match, String json);
  }

  private final XmlFieldReaders context;
  private final StructField[] fields;
  private final XmlFieldReader[] readers;
  private final FieldMatcher names;
  private final int wildcard;
  private final boolean mayGrow;

  XmlStructReader(XmlFieldReaders context, StructType struct, FieldMatcher names) {
    this.context = context;
    this.fields = struct.fields();
    this.readers = Stream.of(fields).map(context::createFieldReader).toArray(XmlFieldReader[]::new);
    this.names = names;
    this.wildcard =
        names.matchName(context.plan().getOptions().get(XmlOptions.WILDCARD_COLUMN)).index();
    this.mayGrow = context.plan().failsOnNewFields() && !context.isFixed();
  }

  @Nullable String readStruct(XmlElement element, MutableColumnVector struct, int row) {
    RescuedFields rescued = new RescuedFields();
    struct.setLong(row, 0);
    readMembers(element, struct, row, (name, match, json) -> rescued.addJson(name, json));
    return rescued.isEmpty() ? null : rescued.toJson();
  }

  void readRow(XmlElement element) {
    RowBuilder rows = context.rows();
    readMembers(
        element,
        rows.getBatch().getRootVector(),
        rows.getBatch().getRowIndex(),
        (name, match, json) -> {
          switch (match.kind()) {
            case FIELD -> rows.addTypeMismatch(fields[match.index()], name, json);
            case PARTITION -> rows.addPartitionValue(name, json.replaceAll("^\"|\"$", ""), json);
            case DUPLICATE ->
                rows.addTypeMismatch(fields[names.matchName(name).index()], name, json);
            case RESERVED, UNKNOWN -> rows.addUnknownField(name, json);
          }
        });
  }

  private void readMembers(
      XmlElement element, MutableColumnVector struct, int row, RescueConsumer rescued) {
    Map<String, List<XmlElement>> members = element.groupMembers(context.values().getValueTag());
    if (wildcard >= 0) {
      gatherUnknownChildren(element, members);
    }
    List<String> memberNames = List.copyOf(members.keySet());
    FieldMatcher.Match[] matches = names.matchNames(memberNames);
    int position = 0;
    for (var member : members.entrySet()) {
      FieldMatcher.Match match = matches[position++];
      String rescuedJson = readMember(match, member.getValue(), struct, row);
      if (rescuedJson != null) {
        rescued.addValue(member.getKey(), match, rescuedJson);
      }
    }
  }

  private @Nullable String readMember(
      FieldMatcher.Match match, List<XmlElement> occurrences, MutableColumnVector struct, int row) {
    if (match.kind() == FieldMatcher.Kind.FIELD) {
      return readers[match.index()].readField(occurrences, struct.getChild(match.index()), row);
    } else if (match.kind() == FieldMatcher.Kind.DUPLICATE) {
      return context.values().toJson(occurrences);
    } else if (mayGrow && match.kind() == FieldMatcher.Kind.UNKNOWN) {
      context.rows().markNewField();
      return context.values().toJson(occurrences);
    }
    String json = context.plan().isRescueEnabled() ? context.values().toJson(occurrences) : "null";
    return json.equals("null") ? null : json;
  }

  private void gatherUnknownChildren(XmlElement element, Map<String, List<XmlElement>> members) {
    for (Object item : element.content()) {
      if (item instanceof XmlElement child
          && names.matchName(child.name()).kind() == FieldMatcher.Kind.UNKNOWN) {
        members.remove(child.name());
        members.computeIfAbsent(fields[wildcard].name(), name -> new ArrayList<>()).add(child);
      }
    }
  }
}
