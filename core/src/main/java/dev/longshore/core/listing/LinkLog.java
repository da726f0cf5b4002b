package dev.longshore.core.listing;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;

/**
 * Stores a {@link LinkRegistry} as numbered JSON files in the checkpoint. The names of the record
 * components are JSON keys. Not thread-safe.
 */
final class LinkLog {
  private static final int MAX_SEGMENT_COUNT = 64;

  record Link(String key, String target) {}

  record Version(String key, long size, long modificationTime) {
    static Version of(FileInfo file) {
      return new Version(file.key(), file.size(), file.modificationTime());
    }
  }

  record Segment(List<Link> links, List<Version> supersededVersions) {
    static Segment createEmpty() {
      return new Segment(new ArrayList<>(), new ArrayList<>());
    }
  }

  /** Initialized on first use, since most sources contain no link. */
  private static final class Json {
    private static final ObjectMapper MAPPER = new ObjectMapper();
  }

  private final FileStore store;
  private final String directory;
  private final NavigableSet<Long> segmentNumbers = new TreeSet<>();

  LinkLog(FileStore store, Location sourceDirectory) {
    this.store = store;
    directory = sourceDirectory.resolve("links/").key();
  }

  /** Returns all segments, oldest first. */
  List<Segment> readSegments() throws IOException {
    segmentNumbers.clear();
    store.listChildren(directory).files().stream()
        .map(file -> Keys.getName(file.key()))
        .filter(name -> name.matches("0|[1-9]\\d{0,17}"))
        .forEach(name -> segmentNumbers.add(Long.parseLong(name)));
    List<Segment> segments = new ArrayList<>();
    for (long number : segmentNumbers) {
      Optional<byte[]> content = store.readFile(directory + number);
      if (content.isEmpty()) {
        // The running stream has compacted the log since the listing.
        return readSegments();
      }
      segments.add(parseSegment(directory + number, content.get()));
    }
    return segments;
  }

  private Segment parseSegment(String key, byte[] content) throws IOException {
    try {
      return Json.MAPPER.readValue(content, Segment.class);
    } catch (JsonProcessingException e) {
      throw new IOException(
          "Cannot parse the link log %s. Restore it from a backup of the checkpoint."
              .formatted(store.getLocation(key)),
          e);
    }
  }

  boolean needsCompaction() {
    return segmentNumbers.size() >= MAX_SEGMENT_COUNT;
  }

  void appendSegment(Segment segment) throws IOException {
    byte[] content = Json.MAPPER.writeValueAsBytes(segment);
    long number = segmentNumbers.isEmpty() ? 0 : segmentNumbers.last() + 1;
    // Segments are idempotent, so a write that is repeated under the next number is harmless.
    while (!store.createFile(directory + number, content)) {
      number++;
    }
    segmentNumbers.add(number);
  }

  /** Appends {@code snapshot}, which includes all earlier segments, and then deletes those. */
  void replaceSegments(Segment snapshot) throws IOException {
    appendSegment(snapshot);
    while (segmentNumbers.size() > 1) {
      store.deleteFile(directory + segmentNumbers.pollFirst());
    }
  }
}
