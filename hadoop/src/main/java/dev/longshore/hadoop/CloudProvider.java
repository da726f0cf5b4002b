package dev.longshore.hadoop;

import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/**
 * The store and notifications of one cloud, discovered by {@link java.util.ServiceLoader}. An
 * implementation loads no SDK class until it receives a location in its cloud.
 */
public interface CloudProvider {
  /** Returns the cloud's store, or empty to fall back to Hadoop. Clients are cached and shared. */
  Optional<FileStore> findStore(Location location, Configuration hadoop, Options options)
      throws IOException;

  /** Returns the provisioner for {@code directory}; empty if this cloud has no events for it. */
  Optional<Provisioner> findProvisioner(Location directory, Configuration hadoop, Options options)
      throws IOException;

  /** Returns {@code fileSystem}, or a wrapper that adds what it omits, such as version tags. */
  default FileSystem decorateFileSystem(FileSystem fileSystem) {
    return fileSystem;
  }

  /** Corrects Hadoop's default scheme mappings. Never overrides a mapping that the user set. */
  default void configureFileSystems(Configuration hadoop) {}
}
