package dev.longshore.core.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
  private static void validateOption(String key, String value) {
    OptionCatalog.validateOptions(Options.of(Map.of(key, value)));
  }

  @ParameterizedTest
  @CsvSource({
    "cloudFiles.maxFilePerTrigger, cloudFiles.maxFilesPerTrigger",
    "CLOUDFILES.schemaLocaton, cloudFiles.schemaLocation",
    "cloudFiles.pathGlobFilter, pathGlobFilter"
  })
  void unknownKeyErrorSuggestsNearestKey(String key, String nearest) {
    assertThatThrownBy(() -> validateOption(key, "1"))
        .hasMessageContainingAll(
            "CF_UNKNOWN_OPTION_KEYS_ERROR", key.toLowerCase(Locale.ROOT), "mean " + nearest + "?");
  }

  @ParameterizedTest
  @CsvSource({
    "cloudFiles.allowOverwrites, yes",
    "cloudFiles.maxFilesPerTrigger, 0",
    "cloudFiles.maxBytesPerTrigger, 99999999p",
    "cloudFiles.backfillInterval, 1 fortnight",
    "cloudFiles.backfillInterval, 1.5 months",
    "cloudFiles.cleanSource, archive",
    "modifiedAfter, 2030-13-01"
  })
  void invalidValueErrorNamesOptionAndType(String key, String value) {
    assertThatThrownBy(() -> validateOption(key, value))
        .hasMessageContainingAll(key, value, "it must be");
  }

  @Test
  void everyDefaultParsesAndEveryOptionIsDescribed() {
    assertThat(OptionCatalog.streamOptions())
        .allSatisfy(option -> {
          assertThat(Options.NONE.find(option).isPresent())
              .isEqualTo(option.defaultValue() != null);
          assertThat(option.description()).as(option.getKey()).isNotBlank();
        });
    assertThat(OptionCatalog.streamOptions().flatMap(option -> option.keys().stream()))
        .doesNotHaveDuplicates();
  }

  @Test
  void monthIsACalendarMonth() {
    long january31 = Instant.parse("2031-01-31T00:00:00Z").toEpochMilli();
    assertThat(Instant.ofEpochMilli(Interval.parse("INTERVAL 1 Month 36 hours").addTo(january31)))
        .isEqualTo("2031-03-01T12:00:00Z");
  }

  @Test
  void toStringOmitsSecrets() {
    Options options =
        Options.of(
            Map.of(
                "fs.s3a.secret.key", "hunter2", "cloudFiles.awsSecretKey", "hunter2", "sep", ";"));
    assertThat(options.toString()).isEqualTo("{sep=;}");
  }

  @Test
  void optionsPageMatchesTheDeclarations() throws IOException {
    Path page = Path.of(System.getProperty("longshore.root"), "docs/options.md");
    if (Boolean.getBoolean("longshore.rewrite")) {
      Files.writeString(page, OptionsPage.renderPage());
    }
    assertThat(page)
        .as("rewrite it: mvn -pl core test -Dtest=OptionsTest -Dlongshore.rewrite")
        .hasContent(OptionsPage.renderPage());
  }
}
