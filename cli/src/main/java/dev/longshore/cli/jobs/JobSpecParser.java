package dev.longshore.cli.jobs;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.SequenceNode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Converts a job's YAML settings to arguments of {@code ingest}, whose model defines the keys.
 *
 * @param defaults a job's own settings replace these, except that mappings are merged
 */
record JobSpecParser(
    CommandSpec ingest, Map<String, Node> defaults, Map<String, String> environment) {
  private static final String SOURCE = "source";
  private static final String TABLE = "table";
  private static final Pattern VARIABLE = Pattern.compile("\\$(\\$?)\\{(\\w+)}");

  JobSpec parseJob(String name, Node job) {
    Map<String, Node> overrides = JobFile.toMapping(job, "A job");
    Map<String, List<String>> arguments = new LinkedHashMap<>();
    defaults.forEach((key, node) -> {
      if (!overrides.containsKey(key) || isMapping(key, node)) {
        addArguments(arguments, key, node);
      }
    });
    overrides.forEach((key, node) -> addArguments(arguments, key, node));
    List<String> source = arguments.remove(SOURCE);
    List<String> table = arguments.remove(TABLE);
    if (source == null || table == null) {
      throw JobFile.createError(job, "A job requires both source and table.");
    }
    return new JobSpec(
        name,
        source.get(0),
        table.get(0),
        arguments.values().stream().flatMap(List::stream).toList());
  }

  private void addArguments(Map<String, List<String>> arguments, String key, Node node) {
    if (isPositional(key)) {
      arguments.put(key, List.of(readNonEmptyValue(key, node)));
      return;
    }
    OptionSpec option = findOption(key, node);
    String prefix = option.longestName() + "=";
    List<String> values = arguments.computeIfAbsent(prefix, unused -> new ArrayList<>());
    if (isMapping(key, node)) {
      JobFile.toMapping(node, key)
          .forEach((name, value) -> values.add(prefix + name + "=" + readValue(name, value)));
    } else if (node instanceof SequenceNode sequence) {
      List<String> items =
          sequence.getValue().stream().map(item -> readNonEmptyValue(key, item)).toList();
      if (option.isMultiValue()) {
        items.forEach(item -> values.add(prefix + item));
      } else if (!items.isEmpty()) {
        values.add(prefix + String.join(",", items));
      }
    } else {
      values.add(prefix + readNonEmptyValue(key, node));
    }
  }

  private static boolean isPositional(String key) {
    return key.equals(SOURCE) || key.equals(TABLE);
  }

  private boolean isMapping(String key, Node node) {
    return !isPositional(key) && findOption(key, node).typeInfo().isMap();
  }

  private OptionSpec findOption(String key, Node node) {
    OptionSpec option = ingest.optionsMap().get(key.equals("options") ? "--option" : "--" + key);
    if (option == null) {
      throw JobFile.createError(
          node,
          "Unknown key '%s'. Expected source, table, or a flag of ingest: %s."
              .formatted(
                  key,
                  ingest.options().stream()
                      .map(flag -> flag.longestName().substring("--".length()))
                      .sorted()
                      .collect(Collectors.joining(", "))));
    }
    return option;
  }

  private String readNonEmptyValue(String key, Node node) {
    String value = readValue(key, node);
    if (value.isEmpty()) {
      throw JobFile.createError(node, key + " is empty.");
    }
    return value;
  }

  private String readValue(String key, Node node) {
    return VARIABLE
        .matcher(JobFile.toScalar(node, key))
        .replaceAll(match ->
            Matcher.quoteReplacement(
                match.group(1).isEmpty()
                    ? readVariable(match.group(2), node)
                    : match.group().substring(1)));
  }

  /** An empty variable is rejected too, since it would turn a path into another valid path. */
  private String readVariable(String name, Node node) {
    String value = environment.getOrDefault(name, "");
    if (value.isEmpty()) {
      throw JobFile.createError(
          node, "The environment variable %s is not set, or is empty.".formatted(name));
    }
    return value;
  }
}
