package dev.longshore.gcp;

import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import dev.longshore.core.store.ObjectStore;
import dev.longshore.gcp.testing.FakeGoogleCloud;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A new fake Google Cloud per test, accessed through the cloud provider. */
final class GcpFixture implements BeforeEachCallback, AfterEachCallback {
  final FakeGoogleCloud google = new FakeGoogleCloud();
  final Configuration hadoop = new Configuration(false);
  private Path keyDirectory;

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    keyDirectory = Files.createTempDirectory("longshore-keys");
    google.createHadoopSettings(keyDirectory).forEach(hadoop::set);
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    google.close();
    Files.delete(keyDirectory.resolve("service-account.json"));
    Files.delete(keyDirectory);
  }

  Optional<FileStore> findStore(Location location) throws IOException {
    return new GcpCloudProvider().findStore(location, hadoop, Options.NONE);
  }

  ObjectStore openStore(Location location) throws IOException {
    return (ObjectStore) findStore(location).orElseThrow();
  }

  Provisioner createProvisioner(Location directory, Map<String, String> options) {
    Options all = Options.of(options).with("cloudFiles.pubsubEndpoint", google.getUrl());
    return new GcpCloudProvider().findProvisioner(directory, hadoop, all).orElseThrow();
  }
}
