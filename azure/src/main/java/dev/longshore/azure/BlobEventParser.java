package dev.longshore.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.core.notify.FileEvent;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.net.URLDecoder;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Parses a queue message: Event Grid or CloudEvents schema, single or array, plain or Base64. */
final class BlobEventParser {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern SUBJECT =
      Pattern.compile("/blobServices/default/containers/([^/]+)/blobs/(.+)", Pattern.DOTALL);
  private static final Pattern ACCOUNT = Pattern.compile("(?i).*/storageAccounts/([^/#]+).*");
  private static final Pattern URL =
      Pattern.compile("https?://([^./]+)[^/]*/[^/]+/(.+)", Pattern.DOTALL);
  private static final Set<String> COMMIT_APIS =
      Set.of("PutBlob", "PutBlockList", "FlushWithClose", "SftpCommit");

  private BlobEventParser() {}

  /**
   * Returns empty if {@code body} is not a storage event.
   *
   * @param awaitsCopies whether to keep the message while its copy destination is empty
   */
  static Optional<List<FileEvent>> parse(String body, boolean awaitsCopies) {
    try {
      String text = body.strip();
      JsonNode root =
          text.startsWith("{") || text.startsWith("[")
              ? JSON.readTree(text)
              : JSON.readTree(Base64.getDecoder().decode(text));
      List<FileEvent> events = new ArrayList<>();
      for (JsonNode event : root.isArray() && !root.isEmpty() ? root : List.of(root)) {
        events.addAll(parseEvent(event, awaitsCopies));
      }
      return Optional.of(events);
    } catch (IOException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  private static List<FileEvent> parseEvent(JsonNode event, boolean awaitsCopies) {
    String type = getFirstField(event, "eventType", "type");
    JsonNode data = event.path("data");
    if (!type.startsWith("Microsoft.Storage.")) {
      throw new IllegalArgumentException("Not a storage event");
    }
    return switch (type) {
      case "Microsoft.Storage.BlobCreated" ->
          switch (data.path("api").asText()) {
            case "CreateFile", "SftpCreate" -> toIgnoredEvent(event);
            // A hierarchical namespace publishes an event when a copy starts, but none when it
            // completes.
            case "CopyBlob" -> List.of(toLookupEvent(getCandidateLocations(event), awaitsCopies));
            default -> List.of(toCreationEvent(event, data));
          };
      case "Microsoft.Storage.BlobRenamed" ->
          List.of(toLookupEvent(getCandidateLocations(event), false));
      case "Microsoft.Storage.DirectoryRenamed" ->
          getCandidateLocations(event).stream()
              .<FileEvent>map(directory -> new FileEvent.DirectoryCreated(directory.toDirectory()))
              .toList();
      default -> toIgnoredEvent(event);
    };
  }

  private static List<FileEvent> toIgnoredEvent(JsonNode event) {
    return List.of(new FileEvent.Other(getCandidateLocations(event).get(0)));
  }

  /**
   * Uses the event's version only for a committed blob with an unambiguous name. An empty blob may
   * be a directory marker.
   */
  private static FileEvent toCreationEvent(JsonNode event, JsonNode data) {
    List<Location> candidates = getCandidateLocations(event);
    long size = data.path("contentLength").asLong();
    String tag = data.path("eTag").asText("").replace("\"", "");
    if (!COMMIT_APIS.contains(data.path("api").asText())
        || candidates.size() > 1
        || size <= 0
        || tag.isEmpty()) {
      return toLookupEvent(candidates, false);
    }
    try {
      Instant time = OffsetDateTime.parse(getFirstField(event, "eventTime", "time")).toInstant();
      return new FileEvent.Created(candidates.get(0), size, time.toEpochMilli(), tag);
    } catch (DateTimeException | ArithmeticException e) {
      return toLookupEvent(candidates, false);
    }
  }

  private static FileEvent toLookupEvent(List<Location> candidates, boolean mayBeIncomplete) {
    return new FileEvent.LookupRequired(
        candidates.get(0),
        candidates.stream().skip(1).map(Location::key).toList(),
        mayBeIncomplete);
  }

  /** Returns the blob name from the subject, followed by the name from the URL if it differs. */
  private static List<Location> getCandidateLocations(JsonNode event) {
    Matcher subject = SUBJECT.matcher(event.path("subject").asText());
    Matcher account = ACCOUNT.matcher(getFirstField(event, "topic", "source"));
    Matcher url = URL.matcher(getFirstField(event.path("data"), "url", "destinationUrl"));
    boolean hasUrl = url.matches();
    if (!subject.matches() || !(account.matches() || hasUrl)) {
      throw new IllegalArgumentException("The event names no blob");
    }
    String accountName = (account.matches() ? account : url).group(1).toLowerCase(Locale.ROOT);
    String name = subject.group(2);
    Location file =
        new Location("abfss", subject.group(1) + "@" + accountName + ".dfs.core.windows.net", name);
    return Stream.of(name, decodePercentEscapes(hasUrl ? url.group(2) : name))
        .distinct()
        .map(file::withKey)
        .toList();
  }

  private static String decodePercentEscapes(String name) {
    try {
      return URLDecoder.decode(name.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException notEncoded) {
      return name;
    }
  }

  private static String getFirstField(JsonNode node, String field, String otherField) {
    return node.path(node.has(field) ? field : otherField).asText();
  }
}
