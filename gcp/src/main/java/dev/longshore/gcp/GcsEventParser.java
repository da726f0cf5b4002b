package dev.longshore.gcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.core.notify.FileEvent;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Parses a bucket notification. The attributes are authoritative; the payload avoids a metadata
 * request.
 */
final class GcsEventParser {
  static final String FINALIZE = "OBJECT_FINALIZE";

  private static final ObjectMapper JSON = new ObjectMapper();

  private GcsEventParser() {}

  /**
   * Returns empty if the message is not a bucket notification.
   *
   * @param payload Base64; empty with payload format {@code NONE}
   */
  static Optional<List<FileEvent>> parse(Map<String, String> attributes, String payload) {
    String type = attributes.getOrDefault("eventType", "");
    String bucket = attributes.getOrDefault("bucketId", "");
    String name = attributes.getOrDefault("objectId", "");
    if (type.isEmpty() || bucket.isEmpty() || name.isEmpty()) {
      return Optional.empty();
    }
    Location file = new Location("gs", bucket, name);
    boolean isNewFile = type.equals(FINALIZE) && !name.endsWith("/");
    return Optional.of(
        List.of(isNewFile ? parseFinalizeEvent(file, payload) : new FileEvent.Other(file)));
  }

  private static FileEvent parseFinalizeEvent(Location file, String payload) {
    try {
      JsonNode object = JSON.readTree(Base64.getDecoder().decode(payload));
      return new FileEvent.Created(
          file,
          parseNonNegativeLong(object.path("size")),
          Instant.parse(object.path("timeCreated").asText()).toEpochMilli(),
          Long.toString(parseNonNegativeLong(object.path("generation"))));
    } catch (IOException | IllegalArgumentException | DateTimeException | ArithmeticException e) {
      return new FileEvent.LookupRequired(file, List.of());
    }
  }

  private static long parseNonNegativeLong(JsonNode number) {
    long value = Long.parseLong(number.asText());
    if (value < 0) {
      throw new NumberFormatException("Negative: " + value);
    }
    return value;
  }
}
