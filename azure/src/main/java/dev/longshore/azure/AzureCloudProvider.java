package dev.longshore.azure;

import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import dev.longshore.hadoop.CloudProvider;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;

/** Handles the schemes {@code abfs}, {@code abfss}, {@code wasb} and {@code wasbs}. */
public final class AzureCloudProvider implements CloudProvider {
  private static final Set<String> SCHEMES = Set.of("abfs", "abfss", "wasb", "wasbs");

  @Override
  public Optional<FileStore> findStore(Location location, Configuration hadoop, Options options)
      throws IOException {
    return SCHEMES.contains(location.scheme())
        ? BlobFileStoreCache.getOrCreateStore(location.withKey(""), hadoop)
        : Optional.empty();
  }

  @Override
  public Optional<Provisioner> findProvisioner(
      Location directory, Configuration hadoop, Options options) {
    return SCHEMES.contains(directory.scheme())
        ? Optional.of(new AzureProvisioner(directory.toDirectory(), hadoop, options))
        : Optional.empty();
  }
}
