package dev.longshore.core.options;

import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Renders the manual's options page from the declarations. */
final class OptionsPage {
  private OptionsPage() {}

  static String renderPage() {
    StringBuilder page =
        new StringBuilder(
            """
            <!-- Generated from the declarations in dev.longshore.core.options; see OptionsTest. -->
            # Options

            Keys and named values may be in any case. An unknown key that starts with `cloudFiles.` is an
            error, which names the nearest valid key. Spark's own [format options](formats.md) apply too.
            """);
    for (OptionCatalog.Section section : OptionCatalog.SECTIONS) {
      page.append("\n## ").append(section.title()).append("\n\n");
      page.append("| Option | Value | Default | Meaning |\n|---|---|---|---|\n");
      section.options().forEach(option -> page.append(renderRow(option)));
    }
    return page.toString();
  }

  private static String renderRow(Option<?> option) {
    String keys =
        option.keys().stream()
            .map(key -> "`" + key + (key.endsWith(".") ? "<name>`" : "`"))
            .collect(Collectors.joining(" or "));
    String defaultValue = option.defaultValue() == null ? "" : "`" + option.defaultValue() + "`";
    return Stream.of(keys, option.type(), defaultValue, option.description())
        .map(cell -> cell.replace("|", "\\|"))
        .collect(Collectors.joining(" | ", "| ", " |\n"));
  }
}
