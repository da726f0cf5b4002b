package dev.longshore.cli.jobs;

import dev.longshore.cli.console.CommandException;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * The YAML node tree of a job file. No object is constructed from it, so every scalar keeps its
 * text: {@code no} is not a boolean, and {@code 010} is not octal.
 *
 * @param defaults the settings that every job inherits
 * @param jobs each job's settings, by name
 */
record JobFile(Map<String, Node> defaults, Map<String, Node> jobs) {
  private static final String DEFAULTS = "defaults";
  private static final String JOBS = "jobs";
  private static final int MAX_ALIAS_COUNT = 10_000;

  static JobFile read(Path file) throws IOException {
    Node root = composeDocument(file);
    Map<String, Node> sections = toMapping(root, "The file");
    sections.forEach((key, node) -> {
      if (!key.equals(DEFAULTS) && !key.equals(JOBS)) {
        throw createError(node, "Unknown section '%s'. Expected defaults or jobs.".formatted(key));
      }
    });
    Node defaults = sections.get(DEFAULTS);
    Node jobs = sections.get(JOBS);
    if (jobs == null || toMapping(jobs, JOBS).isEmpty()) {
      throw createError(root, "The file has no jobs.");
    }
    return new JobFile(
        defaults == null ? Map.of() : toMapping(defaults, DEFAULTS), toMapping(jobs, JOBS));
  }

  private static Node composeDocument(Path file) throws IOException {
    LoaderOptions options = new LoaderOptions();
    options.setMergeOnCompose(true);
    options.setMaxAliasesForCollections(MAX_ALIAS_COUNT);
    try (Reader reader = new UnicodeReader(Files.newInputStream(file))) {
      Node root = new Yaml(options).compose(reader);
      if (root == null) {
        throw new CommandException("The file has no jobs.");
      }
      return root;
    } catch (MarkedYAMLException e) {
      // The exception's own message quotes the line, which may contain a secret.
      throw new CommandException(
          "Line %d: Invalid YAML: %s.".formatted(e.getProblemMark().getLine() + 1, e.getProblem()));
    } catch (YAMLException e) {
      throw new CommandException(
          e.getCause() instanceof CharacterCodingException
              ? "The file is not valid UTF-8."
              : "Invalid YAML: " + e.getMessage());
    }
  }

  /** Returns the entries of {@code node} in order, and rejects a repeated key. */
  static Map<String, Node> toMapping(Node node, String name) {
    if (!(node instanceof MappingNode mapping)) {
      throw createError(node, "%s must be a mapping of 'key: value' lines.".formatted(name));
    }
    Map<String, Node> entries = new LinkedHashMap<>();
    for (NodeTuple entry : mapping.getValue()) {
      String key = toScalar(entry.getKeyNode(), "A key");
      if (entries.put(key, entry.getValueNode()) != null) {
        throw createError(entry.getKeyNode(), "The key '%s' is repeated.".formatted(key));
      }
    }
    return entries;
  }

  static String toScalar(Node node, String name) {
    if (node instanceof ScalarNode scalar) {
      return scalar.getValue();
    }
    throw createError(
        node, "%s must be one value. Quote a value that starts with { or [.".formatted(name));
  }

  static CommandException createError(Node node, String message) {
    return new CommandException(
        "Line %d: %s".formatted(node.getStartMark().getLine() + 1, message));
  }
}
