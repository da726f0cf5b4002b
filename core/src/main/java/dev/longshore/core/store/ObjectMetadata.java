package dev.longshore.core.store;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a store records about a file besides its content.
 *
 * @param systemMetadata the properties that the store defines, under the store's own names
 * @param tags null if the store has no tags, or denies access to them
 */
public record ObjectMetadata(
    @Nullable String mimeType,
    @Nullable String etag,
    Map<String, String> userMetadata,
    Map<String, String> systemMetadata,
    @Nullable Map<String, String> tags) {
  /** Returns the properties among {@code names} for which {@code lookup} returns a value. */
  public static Map<String, String> selectProperties(
      List<String> names, Function<String, @Nullable Object> lookup) {
    Map<String, String> properties = new HashMap<>();
    names.forEach(name ->
        Optional.ofNullable(lookup.apply(name))
            .ifPresent(value -> properties.put(name, value.toString())));
    return properties;
  }
}
