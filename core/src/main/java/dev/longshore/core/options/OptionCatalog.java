package dev.longshore.core.options;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** All declared options, and the validation of user options against them. */
public final class OptionCatalog {
  private static final String PREFIX = "cloudFiles.";

  /** The options of one topic, in declaration order. */
  public record Section(String title, List<Option<?>> options) {}

  public static final List<Section> SECTIONS =
      List.of(
          createSection("Source", SourceOptions.class),
          createSection("Schema", SchemaOptions.class),
          createSection("Formats", FormatOptions.class),
          createSection("XML", XmlOptions.class),
          createSection("Excel", ExcelOptions.class),
          createSection("Archives", ArchiveOptions.class),
          createSection("Notifications", NotificationOptions.class),
          createSection("Shared feed", FeedOptions.class),
          createSection("Clean-up", CleanOptions.class),
          createSection("AWS", AwsOptions.class),
          createSection("Azure", AzureOptions.class),
          createSection("Google Cloud", GcpOptions.class),
          createSection("SFTP", SftpOptions.class));

  private OptionCatalog() {}

  public static Stream<Option<?>> streamOptions() {
    return SECTIONS.stream().flatMap(section -> section.options().stream());
  }

  /** Returns the option that has {@code key} as its key or alias. */
  public static Optional<Option<?>> findOption(String key) {
    return streamOptions().filter(option -> option.matchesKey(key)).findFirst();
  }

  /** Rejects invalid values, and unknown {@code cloudFiles.} keys unless validation is disabled. */
  public static void validateOptions(Options options) {
    streamOptions().forEach(option -> options.find(option));
    if (!options.get(SourceOptions.VALIDATE_OPTIONS)) {
      return;
    }
    List<String> unknown =
        options.asMap().keySet().stream()
            .filter(key -> key.regionMatches(true, 0, PREFIX, 0, PREFIX.length()))
            .filter(key -> findOption(key).isEmpty())
            .map(key -> key.toLowerCase(Locale.ROOT))
            .map(key -> "%s (did you mean %s?)".formatted(key, findNearestKey(key)))
            .toList();
    if (!unknown.isEmpty()) {
      throw new CloudFilesException(
          ErrorCode.CF_UNKNOWN_OPTION_KEYS_ERROR,
          "Found unknown option keys: %s. Correct them, or set %s to false."
              .formatted(String.join(", ", unknown), SourceOptions.VALIDATE_OPTIONS));
    }
  }

  private static String findNearestKey(String key) {
    String name = stripPrefix(key);
    return streamOptions()
        .map(Option::getKey)
        .min(
            Comparator.comparingInt(candidate -> computeEditDistance(name, stripPrefix(candidate))))
        .orElseThrow();
  }

  private static String stripPrefix(String key) {
    return key.toLowerCase(Locale.ROOT).replace(PREFIX.toLowerCase(Locale.ROOT), "");
  }

  private static int computeEditDistance(String from, String to) {
    int[] costs = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 0; i < from.length(); i++) {
      int diagonal = costs[0]++;
      for (int j = 0; j < to.length(); j++) {
        int replaced = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
        diagonal = costs[j + 1];
        costs[j + 1] = Math.min(replaced, Math.min(costs[j], diagonal) + 1);
      }
    }
    return costs[to.length()];
  }

  private static Section createSection(String title, Class<?> declarations) {
    List<Option<?>> options = new ArrayList<>();
    for (Field field : declarations.getFields()) {
      try {
        if (field.get(null) instanceof Option<?> option) {
          options.add(option);
        }
      } catch (IllegalAccessException e) {
        throw new IllegalStateException("Options are public constants", e);
      }
    }
    return new Section(title, List.copyOf(options));
  }
}
