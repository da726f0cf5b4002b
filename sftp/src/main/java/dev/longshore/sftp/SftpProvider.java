package dev.longshore.sftp;

import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import dev.longshore.hadoop.CloudProvider;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** Provides the store for {@code sftp://} locations. */
public final class SftpProvider implements CloudProvider {
  @Override
  public Optional<FileStore> findStore(Location location, Configuration hadoop, Options options)
      throws IOException {
    return location.isSftp()
        ? Optional.of(SftpFileStore.of(location, SftpSettings.of(location, hadoop, options)))
        : Optional.empty();
  }

  @Override
  public Optional<Provisioner> findProvisioner(
      Location directory, Configuration hadoop, Options options) {
    return Optional.empty();
  }
}
