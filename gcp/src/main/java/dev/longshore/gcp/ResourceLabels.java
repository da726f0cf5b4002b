package dev.longshore.gcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.NotificationOptions;
import dev.longshore.core.store.Location;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The labels of a topic or subscription: the user's tags, the stream id and the directory. Label
 * values have a limited length and alphabet, so the last two are hex-encoded across several labels.
 */
final class ResourceLabels {
  private static final String OWNER_PREFIX = "longshore-";
  private static final int CHUNK_LENGTH = 62;
  private static final Pattern KEY =
      Pattern.compile("[\\p{Ll}\\p{Lo}][\\p{Ll}\\p{Lo}\\p{N}_-]{0,62}");
  private static final Pattern VALUE = Pattern.compile("[\\p{Ll}\\p{Lo}\\p{N}_-]{0,63}");

  /** The stream that a resource belongs to. */
  record Owner(String streamId, Location directory) {}

  private ResourceLabels() {}

  static Map<String, String> of(Owner owner, Map<String, String> tags) {
    Map<String, String> labels = new TreeMap<>();
    tags.forEach((tagKey, value) -> {
      // Spark may have changed the case of an option's key already.
      String key = tagKey.toLowerCase(Locale.ROOT);
      checkLabel(KEY.matcher(key).matches() && !key.startsWith(OWNER_PREFIX), "KEY", tagKey);
      checkLabel(VALUE.matcher(value).matches(), "VALUE", tagKey);
      labels.put(key, value);
    });
    String hex =
        HexFormat.of().formatHex((owner.streamId() + "\0" + owner.directory()).getBytes(UTF_8));
    for (int start = 0; start < hex.length(); start += CHUNK_LENGTH) {
      labels.put(
          OWNER_PREFIX + start / CHUNK_LENGTH,
          hex.substring(start, Math.min(start + CHUNK_LENGTH, hex.length())));
    }
    return labels;
  }

  /** Returns empty unless Longshore created the resource. */
  static Optional<Owner> parseOwner(@Nullable Map<String, String> labels) {
    StringBuilder hex = new StringBuilder();
    for (int i = 0; labels != null && labels.containsKey(OWNER_PREFIX + i); i++) {
      hex.append(labels.get(OWNER_PREFIX + i));
    }
    try {
      String[] parts = new String(HexFormat.of().parseHex(hex), UTF_8).split("\0", 2);
      return parts.length == 2
          ? Optional.of(new Owner(parts[0], Location.parse(parts[1])))
          : Optional.empty();
    } catch (IllegalArgumentException notHex) {
      return Optional.empty();
    }
  }

  private static void checkLabel(boolean valid, String part, String tag) {
    if (!valid) {
      throw new CloudFilesException(
          ErrorCode.fromErrorClass("CF_INVALID_GCP_RESOURCE_TAG_" + part),
          ("Cannot create a label from %s%s. Use up to 63 lower-case letters, digits, hyphens and"
                  + " underscores, and a key that starts with a letter, but not with %s.")
              .formatted(NotificationOptions.RESOURCE_TAG, tag, OWNER_PREFIX));
    }
  }
}
