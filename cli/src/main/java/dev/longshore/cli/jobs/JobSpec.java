package dev.longshore.cli.jobs;

import dev.longshore.cli.console.CommandException;
import dev.longshore.core.filter.Glob;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The arguments of one load or, if {@code table} has placeholders, of one load for each value that
 * they have in the source.
 *
 * @param flags each in the form {@code --name=value}; they may contain secrets
 */
record JobSpec(String name, String source, String table, List<String> flags) {
  static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\w+)}");

  /** No value is {@code ..}, or has a separator, a scheme's colon or a percent escape. */
  private static final Pattern DIRECTORY_VALUE =
      Pattern.compile("[\\p{L}\\p{N}][^/\\\\:%{}`\\p{C}]*");

  Set<String> getPlaceholders() {
    return PLACEHOLDER
        .matcher(table)
        .results()
        .map(match -> match.group(1))
        .collect(Collectors.toSet());
  }

  JobSpec withFlags(List<String> addedFlags) {
    return new JobSpec(
        name, source, table, Stream.concat(flags.stream(), addedFlags.stream()).toList());
  }

  /** Returns the load for {@code values}, which {@link #validateValues} must also accept. */
  JobSpec withValues(Map<String, String> values) {
    return new JobSpec(
        name + "/" + String.join("/", values.values()),
        replacePlaceholders(source, values, Glob::quoteLiteral),
        replacePlaceholders(table, values, UnaryOperator.identity()),
        flags.stream()
            .map(flag -> replacePlaceholders(flag, values, UnaryOperator.identity()))
            .toList());
  }

  /** Rejects a value that could select a table outside the configured directory or namespace. */
  void validateValues(Map<String, String> values) {
    boolean isCatalogName = !table.contains("/");
    values.forEach((placeholder, value) -> {
      if (!DIRECTORY_VALUE.matcher(value).matches() || (isCatalogName && value.contains("."))) {
        throw new CommandException(
            "'%s' is not a valid value of {%s}. Rename it in the source: it must start with a letter or digit, and have no control character and none of \\ : %% { } `%s."
                .formatted(value, placeholder, isCatalogName ? " ." : ""));
      }
    });
  }

  String[] toArguments() {
    return Stream.concat(flags.stream(), Stream.of("--", source, table)).toArray(String[]::new);
  }

  private static String replacePlaceholders(
      String text, Map<String, String> values, UnaryOperator<String> quoter) {
    return PLACEHOLDER
        .matcher(text)
        .replaceAll(match -> {
          String value = values.get(match.group(1));
          return Matcher.quoteReplacement(value == null ? match.group() : quoter.apply(value));
        });
  }

  @Override
  public String toString() {
    return name;
  }
}
