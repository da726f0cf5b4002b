package dev.longshore.table.load;

import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.io.Serializable;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One attempt to write a batch. Each task creates a marker before its first data file, so that the
 * files of a task or process that dies can be found.
 */
record WriteAttempt(Location markerDirectory, long batchId, String id) implements Serializable {
  private static final Pattern MARKER_NAME =
      Pattern.compile("part-(\\d{1,18})-([0-9a-f]{12})-[0-9a-f]{12}");

  static WriteAttempt create(Location markerDirectory, long batchId) {
    return new WriteAttempt(markerDirectory, batchId, createRandomId());
  }

  /** Returns the attempt of a marker, or of a data file that a task wrote. */
  static Optional<WriteAttempt> parseName(Location markerDirectory, String name) {
    Matcher matcher = MARKER_NAME.matcher(name);
    return matcher.lookingAt()
        ? Optional.of(
            new WriteAttempt(markerDirectory, Long.parseLong(matcher.group(1)), matcher.group(2)))
        : Optional.empty();
  }

  /** Returns the marker's name, with which the names of the task's data files must start. */
  String createTaskMarker(FileStoreFactory stores) throws IOException {
    String name = "part-" + batchId + "-" + id + "-" + createRandomId();
    stores.openStore(markerDirectory).createFile(markerDirectory.resolve(name).key(), new byte[0]);
    return name;
  }

  private static String createRandomId() {
    return UUID.randomUUID().toString().substring(24);
  }
}
