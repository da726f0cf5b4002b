package dev.longshore.azure;

import dev.longshore.azure.testing.Azurite;
import dev.longshore.azure.testing.AzuriteContainer;
import dev.longshore.azure.testing.TestCertificate;
import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import dev.longshore.core.store.ObjectStore;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** A new Azurite container, accessed through the cloud provider. */
final class AzureFixture {
  static {
    // Must run before the shared HTTP client is created.
    TestCertificate.installAsTrusted();
  }

  final Azurite azurite;
  final AzuriteContainer container;
  final Configuration hadoop = new Configuration(false);

  private AzureFixture(Azurite azurite) {
    this.azurite = azurite;
    this.container = azurite.createContainer();
    container.getHadoopSettings().forEach(hadoop::set);
  }

  static AzureFixture createForHttp() {
    return new AzureFixture(Azurite.getHttpInstance());
  }

  static AzureFixture createForHttps() {
    return new AzureFixture(Azurite.getHttpsInstance());
  }

  Optional<FileStore> findStore(Location location) throws IOException {
    return new AzureCloudProvider().findStore(location, hadoop, Options.NONE);
  }

  ObjectStore openStore(Location location) throws IOException {
    return (ObjectStore) findStore(location).orElseThrow();
  }

  Provisioner createProvisioner(Location directory, Map<String, String> options) {
    return new AzureCloudProvider()
        .findProvisioner(directory, hadoop, Options.of(options))
        .orElseThrow();
  }
}
