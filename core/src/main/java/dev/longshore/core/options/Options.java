package dev.longshore.core.options;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import java.io.Serializable;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** User-provided options with case-insensitive keys. {@link #toString} omits secrets. */
public final class Options implements Serializable {
  public static final Options NONE = of(Map.of());

  private static final long serialVersionUID = 1L;
  private static final Pattern SECRET_KEY_PATTERN =
      Pattern.compile(
          "(?i)secret|password|token|credential|(access|account|private)[._]?key|\\.sas");

  private final TreeMap<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private Options() {}

  public static Options of(Map<String, String> values) {
    Options options = new Options();
    values.forEach((key, value) -> {
      if (value != null) {
        options.values.put(key, value);
      }
    });
    return options;
  }

  /** Returns the provided value or the default, and throws if the option has neither. */
  public <T> T get(Option<T> option) {
    return find(option)
        .orElseThrow(() ->
            new CloudFilesException(
                ErrorCode.CF_OPTION_REQUIRED,
                "Set the option %s to %s.".formatted(option, option.type())));
  }

  /** Returns the provided value or the default, if there is one. */
  public <T> Optional<T> find(Option<T> option) {
    return findRawValue(option)
        .or(() -> Optional.ofNullable(option.defaultValue()))
        .map(option::parseValue);
  }

  public boolean isSet(Option<?> option) {
    return findRawValue(option).isPresent();
  }

  /** Returns the values under a prefix such as {@code cloudFiles.resourceTag.}, by key suffix. */
  public Map<String, String> getByPrefix(Option<String> prefixOption) {
    Map<String, String> members = new TreeMap<>();
    values.forEach((key, value) -> {
      if (prefixOption.matchesKey(key)) {
        members.put(key.substring(prefixOption.getKey().length()), value);
      }
    });
    return members;
  }

  public Options with(String key, String value) {
    Options copy = of(values);
    copy.values.put(key, value);
    return copy;
  }

  /** Returns a copy without secrets, which is safe to store or to include in a plan. */
  public Options withoutSecrets() {
    Options copy = of(values);
    copy.values.keySet().removeIf(Options::isSecret);
    return copy;
  }

  public Map<String, String> asMap() {
    return Collections.unmodifiableMap(values);
  }

  private Optional<String> findRawValue(Option<?> option) {
    return option.keys().stream().map(values::get).filter(Objects::nonNull).findFirst();
  }

  private static boolean isSecret(String key) {
    return OptionCatalog.findOption(key)
        .map(Option::isSecret)
        .orElseGet(() -> SECRET_KEY_PATTERN.matcher(key).find());
  }

  @Override
  public String toString() {
    return withoutSecrets().values.toString();
  }
}
