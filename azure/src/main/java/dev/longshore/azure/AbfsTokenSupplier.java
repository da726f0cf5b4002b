package dev.longshore.azure;

import dev.longshore.core.Futures;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.azurebfs.AbfsConfiguration;
import org.apache.hadoop.fs.azurebfs.extensions.ExtensionHelper;
import org.apache.hadoop.fs.azurebfs.oauth2.AccessTokenProvider;

/**
 * Supplies OAuth tokens from the ABFS connector's token provider. This is the only class that
 * requires {@code hadoop-azure}.
 */
final class AbfsTokenSupplier {
  private AbfsTokenSupplier() {}

  static Futures.IoSupplier<String> of(Location root, Configuration hadoop) throws IOException {
    try {
      AccessTokenProvider provider =
          new AbfsConfiguration(hadoop, ContainerAuthority.of(root).host()).getTokenProvider();
      ExtensionHelper.bind(provider, URI.create(root.toString()), hadoop);
      return () -> provider.getToken().getAccessToken();
    } catch (IllegalAccessException | IllegalArgumentException e) {
      throw new IOException("Cannot read the OAuth settings for " + root, e);
    }
  }
}
