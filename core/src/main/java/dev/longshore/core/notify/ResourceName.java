package dev.longshore.core.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.store.Location;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Locale;

/**
 * Derives cloud resource names that satisfy the strictest naming rules, those of an Azure queue.
 */
public final class ResourceName {
  private static final int MAX_SLUG_LENGTH = 50;
  private static final int DIGEST_BYTES = 6;

  private ResourceName() {}

  /**
   * Returns up to 63 lower-case letters, digits and single hyphens, identical for scheme aliases.
   */
  public static String of(String prefix, String streamId, Location directory) {
    String slug = (prefix + "-" + streamId).toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
    String readable = slug.substring(0, Math.min(slug.length(), MAX_SLUG_LENGTH));
    String digest =
        computeDigest(
            streamId + "\n" + directory.getFileSystemUri() + "/" + directory.toDirectory().key());
    return (readable + "-" + digest).replace("--", "-").replaceFirst("^-", "");
  }

  private static String computeDigest(String text) {
    try {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
      return HexFormat.of().formatHex(hash, 0, DIGEST_BYTES);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-256", e);
    }
  }
}
