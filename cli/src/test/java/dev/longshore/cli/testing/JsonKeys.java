package dev.longshore.cli.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.core.Futures;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/**
 * Flattens {@code --json} output to lines of the form {@code PATH TYPE} or {@code PATH "VALUE"}.
 */
public final class JsonKeys {
  /** The keys whose values come from a fixed set. */
  private static final Set<String> ENUM_KEYS =
      Set.of(
          "state", "foundBy", "cleanup", "problem", "action", "result", "name", "mode", "format");

  private JsonKeys() {}

  public static Set<String> collectKeys(CommandResult result) {
    Set<String> keys = new TreeSet<>();
    result
        .out()
        .lines()
        .forEach(line ->
            addKeys("", "", Futures.callUnchecked(() -> new ObjectMapper().readTree(line)), keys));
    return keys;
  }

  private static void addKeys(String path, String name, JsonNode value, Set<String> keys) {
    if (value.isObject()) {
      value
          .properties()
          .forEach(field ->
              addKeys(path + "/" + field.getKey(), field.getKey(), field.getValue(), keys));
    } else if (value.isArray()) {
      value.forEach(element -> addKeys(path + "[]", name, element, keys));
    } else if (value.isTextual() && ENUM_KEYS.contains(name)) {
      keys.add(path + " " + value);
    } else {
      keys.add(path + " " + value.getNodeType().name().toLowerCase(Locale.ROOT));
    }
  }
}
