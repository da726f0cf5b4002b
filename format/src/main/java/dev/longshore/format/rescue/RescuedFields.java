package dev.longshore.format.rescue;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The JSON object of values rescued from one record, or from one struct or map in it. Keys are
 * unique, because JSON parsers drop duplicates: a repeated name gets the suffix {@code #2}, {@code
 * #3}, ...
 */
public final class RescuedFields {
  private final List<String> names = new ArrayList<>();
  private final List<String> values = new ArrayList<>();

  /** Adds a value that is already JSON, such as a number or a nested {@link #toJson}. */
  public RescuedFields addJson(String name, String json) {
    names.add(name);
    values.add(json);
    return this;
  }

  /** Adds a value as a JSON string. */
  public RescuedFields addText(String name, String text) {
    return addJson(name, quoteString(text));
  }

  public boolean isEmpty() {
    return names.isEmpty();
  }

  public void clear() {
    names.clear();
    values.clear();
  }

  public String toJson() {
    return toJson(null);
  }

  /**
   * Formats the object.
   *
   * @param reservedName the name of the last member, which keeps it if another member has it too
   */
  String toJson(@Nullable String reservedName) {
    Set<String> allNames = new HashSet<>(names);
    boolean hasDuplicates = allNames.size() < names.size();
    Map<String, Integer> counts = new HashMap<>();
    StringBuilder json = new StringBuilder("{");
    for (int index = 0; index < names.size(); index++) {
      String name = names.get(index);
      boolean isReserved = name.equals(reservedName);
      String key = name;
      if (hasDuplicates && !(isReserved && index == names.size() - 1)) {
        if (isReserved) {
          counts.putIfAbsent(name, 1);
        }
        key = createUniqueKey(name, counts, allNames);
      }
      appendQuoted(key, json.append(index == 0 ? "" : ",")).append(':').append(values.get(index));
    }
    return json.append('}').toString();
  }

  /** The text as a JSON string. */
  public static String quoteString(String text) {
    return appendQuoted(text, new StringBuilder(text.length() + 2)).toString();
  }

  private static String createUniqueKey(
      String name, Map<String, Integer> counts, Set<String> allNames) {
    while (true) {
      int count = counts.merge(name, 1, Integer::sum);
      String key = count == 1 ? name : name + "#" + count;
      if (count == 1 || allNames.add(key)) {
        return key;
      }
    }
  }

  private static StringBuilder appendQuoted(String text, StringBuilder json) {
    JsonStringEncoder.getInstance().quoteAsString(text, json.append('"'));
    return json.append('"');
  }
}
