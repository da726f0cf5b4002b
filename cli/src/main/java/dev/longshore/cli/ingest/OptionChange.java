package dev.longshore.cli.ingest;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A stored option that differs from the previous run. A null value means that it is not set. */
record OptionChange(String option, @Nullable String oldValue, @Nullable String newValue) {
  static List<OptionChange> findChanges(Map<String, String> previous, Map<String, String> current) {
    Set<String> keys = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    keys.addAll(previous.keySet());
    keys.addAll(current.keySet());
    return keys.stream()
        .map(key -> new OptionChange(key, previous.get(key), current.get(key)))
        .filter(change -> !Objects.equals(change.oldValue, change.newValue))
        .toList();
  }

  String formatLine() {
    return "Option %s changed from %s to %s."
        .formatted(option, formatValue(oldValue), formatValue(newValue));
  }

  private static String formatValue(@Nullable String value) {
    return value == null ? "its default" : "'" + value + "'";
  }
}
