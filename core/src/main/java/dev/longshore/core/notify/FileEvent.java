package dev.longshore.core.notify;

import dev.longshore.core.store.Location;
import java.util.List;

/** An event in a queue message. Its location may use any alias of the store's scheme. */
public sealed interface FileEvent {
  Location location();

  /** A finished file, with the event's time and a version tag in the same form as in a listing. */
  record Created(Location location, long size, long time, String versionTag) implements FileEvent {}

  /**
   * A file whose attributes must be fetched from the store, as after a rename.
   *
   * @param alternativeKeys keys to try in order if the file does not exist
   * @param mayBeIncomplete whether the file may still be empty and receive its content without a
   *     further event, in which case the message must not be acknowledged yet
   */
  record LookupRequired(Location location, List<String> alternativeKeys, boolean mayBeIncomplete)
      implements FileEvent {
    public LookupRequired(Location location, List<String> alternativeKeys) {
      this(location, alternativeKeys, false);
    }
  }

  /** Any other event, such as a delete, which may be relevant to another consumer. */
  record Other(Location location) implements FileEvent {}

  /** A directory that appeared with its content, as after a rename, and must be listed. */
  record DirectoryCreated(Location location) implements FileEvent {}
}
