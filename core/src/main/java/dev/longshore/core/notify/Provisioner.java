package dev.longshore.core.notify;

import dev.longshore.core.store.Location;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Creates, lists and deletes the cloud resources that publish the events of one directory. */
public interface Provisioner extends Closeable {
  /**
   * The resources of one stream. The component names are JSON keys.
   *
   * @param queue the queue's URL, name or subscription, as a user would configure it
   * @param details provider-specific identifiers, such as {@code topicArn}; never a secret
   */
  record Resources(String streamId, String path, String queue, Map<String, String> details) {}

  /**
   * The result of {@link #setUpResources}. If it has changes, earlier events may have been lost.
   */
  record SetUpResult(Resources resources, boolean hasChanges) {}

  /** Returns the queue that the options specify, if any. No resources are created for it. */
  Optional<String> getConfiguredQueue();

  /**
   * Creates the missing resources, named after {@code streamId} and the directory. Idempotent, also
   * after a crash at any step, and cheap if all resources exist.
   */
  SetUpResult setUpResources(String streamId) throws IOException;

  /** Connects to {@link #getConfiguredQueue} or to {@link Resources#queue}. */
  EventQueue openQueue(String queue) throws IOException;

  /**
   * Returns whether the store is still configured to publish the directory's events; true if that
   * cannot be determined. Called only for a {@link #getConfiguredQueue}.
   */
  default boolean isPublishing() throws IOException {
    return true;
  }

  /** Queries the cloud for Longshore's resources for this directory and its subdirectories. */
  List<Resources> listResources() throws IOException;

  /** Deletes and returns the resources that Longshore created for {@code streamId}. */
  List<Resources> tearDownResources(String streamId) throws IOException;

  /** Deletes the resources of exactly {@code directory}, and keeps those of its subdirectories. */
  default List<Resources> tearDownDirectoryResources(Location directory) throws IOException {
    List<Resources> removed = new ArrayList<>();
    for (Resources resources : listResources()) {
      if (Location.parse(resources.path()).contains(directory)) {
        removed.addAll(tearDownResources(resources.streamId()));
      }
    }
    return removed;
  }

  /** Throws the conflict error that {@link #setUpResources} would throw, without any change. */
  default void checkConflicts() throws IOException {}

  /** Returns how long after setup the store may take to start publishing events. */
  Duration getPropagationDelay();
}
