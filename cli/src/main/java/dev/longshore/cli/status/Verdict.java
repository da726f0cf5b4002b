package dev.longshore.cli.status;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.longshore.cli.console.Formatters;
import java.util.List;
import java.util.stream.Stream;

/**
 * The overall health of one source, which {@code status} prints first.
 *
 * @param reasons the failures, then the warnings
 */
record Verdict(Level level, List<String> reasons) {
  /** The names are printed. */
  enum Level {
    HEALTHY("Healthy"),
    WARNING("Warning"),
    FAILING("Failing");

    private final String label;

    Level(String label) {
      this.label = label;
    }

    @JsonValue
    @Override
    public String toString() {
      return Formatters.formatEnum(this);
    }
  }

  static Verdict of(List<String> failures, List<String> warnings) {
    Level levelWithoutFailures = warnings.isEmpty() ? Level.HEALTHY : Level.WARNING;
    return new Verdict(
        failures.isEmpty() ? levelWithoutFailures : Level.FAILING,
        Stream.concat(failures.stream(), warnings.stream()).toList());
  }

  String formatLine() {
    return level.label + (reasons.isEmpty() ? "" : ": " + String.join("; ", reasons)) + ".";
  }
}
