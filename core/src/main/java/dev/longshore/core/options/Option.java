package dev.longshore.core.options;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import java.time.DateTimeException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The declaration of one option. Keys are case-insensitive.
 *
 * @param keys the key, then its aliases; a key that ends with a dot is a prefix, as for tags
 * @param type describes the valid values, for error messages and docs
 * @param parser throws {@link IllegalArgumentException} for an invalid value
 * @param defaultValue the default, unparsed
 */
public record Option<T>(
    List<String> keys,
    String type,
    Function<String, T> parser,
    @Nullable String defaultValue,
    String description,
    ErrorCode errorCode,
    boolean isSecret) {

  private static final String PATH = "a path";

  public static <T> Option<T> of(String key, String type, Function<String, T> parser) {
    return new Option<>(
        List.of(key), type, parser, null, "", ErrorCode.CF_INVALID_OPTION_VALUE, false);
  }

  public static Option<String> ofString(String key) {
    return of(key, "text", Function.identity());
  }

  public static Option<String> ofPath(String key) {
    return of(key, PATH, ValueParsers::parsePath);
  }

  /** Declares the URL of a service that receives credentials. Trailing slashes are removed. */
  public static Option<String> ofEndpoint(String key) {
    return of(key, "an https address, or an http one on this machine", ValueParsers::parseEndpoint);
  }

  /** Declares a string that must not appear in any log, plan, error or checkpoint. */
  public static Option<String> ofSecret(String key) {
    return new Option<>(
        List.of(key),
        "a secret",
        Function.identity(),
        null,
        "",
        ErrorCode.CF_INVALID_OPTION_VALUE,
        true);
  }

  public static Option<Boolean> ofBoolean(String key) {
    return of(key, "true or false", ValueParsers::parseBoolean);
  }

  public static Option<Integer> ofInteger(String key, int min) {
    return of(key, "an integer of at least " + min, text -> ValueParsers.parseInteger(text, min));
  }

  public static Option<Long> ofByteSize(String key) {
    return of(key, "a size such as 10g", ValueParsers::parseByteSize);
  }

  public static Option<Interval> ofInterval(String key) {
    return of(key, "an interval such as 2 days", Interval::parse);
  }

  /**
   * Declares an enum option, matched case-insensitively against each constant's {@code toString}.
   */
  public static <E extends Enum<E>> Option<E> ofEnum(String key, Class<E> choices) {
    List<E> all = List.of(choices.getEnumConstants());
    String names = all.stream().map(String::valueOf).collect(Collectors.joining(", "));
    return of(key, "one of " + names, text -> ValueParsers.parseChoice(text, all));
  }

  public Option<T> withAlias(String alias) {
    List<String> all = Stream.concat(keys.stream(), Stream.of(alias)).toList();
    return new Option<>(all, type, parser, defaultValue, description, errorCode, isSecret);
  }

  public Option<T> withDefault(String value) {
    return new Option<>(keys, type, parser, value, description, errorCode, isSecret);
  }

  public Option<T> withErrorCode(ErrorCode otherErrorCode) {
    return new Option<>(keys, type, parser, defaultValue, description, otherErrorCode, isSecret);
  }

  public Option<T> withDescription(String text) {
    return new Option<>(keys, type, parser, defaultValue, text, errorCode, isSecret);
  }

  public boolean isPath() {
    return type.equals(PATH);
  }

  public String getKey() {
    return keys.get(0);
  }

  boolean matchesKey(String providedKey) {
    return keys.stream()
        .anyMatch(key ->
            key.endsWith(".")
                ? providedKey.regionMatches(true, 0, key, 0, key.length())
                : providedKey.equalsIgnoreCase(key));
  }

  T parseValue(String value) {
    try {
      return parser.apply(value);
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw new CloudFilesException(
          errorCode, "Cannot use '%s' for %s: it must be %s.".formatted(value, getKey(), type), e);
    }
  }

  @Override
  public String toString() {
    return getKey();
  }
}
