package dev.longshore.gcp;

import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import dev.longshore.hadoop.CloudProvider;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/** Handles the scheme {@code gs}. */
public final class GcpCloudProvider implements CloudProvider {
  private static final String SCHEME = "gs";
  private static final String HADOOP_GCP_PACKAGE = "org.apache.hadoop.fs.gs.";
  private static final String CONNECTOR_CLASS =
      "com.google.cloud.hadoop.fs.gcs.GoogleHadoopFileSystem";

  @Override
  public Optional<FileStore> findStore(Location location, Configuration hadoop, Options options)
      throws IOException {
    return location.scheme().equals(SCHEME)
        ? GcsFileStoreCache.getOrCreateStore(location.withKey(""), hadoop)
        : Optional.empty();
  }

  @Override
  public Optional<Provisioner> findProvisioner(
      Location directory, Configuration hadoop, Options options) {
    return directory.scheme().equals(SCHEME)
        ? Optional.of(new GcpProvisioner(directory.toDirectory(), hadoop, options))
        : Optional.empty();
  }

  @Override
  public FileSystem decorateFileSystem(FileSystem fileSystem) {
    return SCHEME.equals(fileSystem.getUri().getScheme())
        ? GenerationFileSystem.wrapConnector(fileSystem)
        : fileSystem;
  }

  /**
   * Hadoop 3.5's defaults are written for hadoop-gcp. If only gcs-connector is present, maps {@code
   * gs} to it, and converts sizes such as {@code 64m}, which it cannot parse, to bytes.
   */
  @Override
  public void configureFileSystems(Configuration hadoop) {
    String configured = hadoop.getTrimmed("fs.gs.impl", "");
    if (configured.startsWith(HADOOP_GCP_PACKAGE)
        && !hasClass(hadoop, configured)
        && hasClass(hadoop, CONNECTOR_CLASS)) {
      hadoop.set("fs.gs.impl", CONNECTOR_CLASS);
      hadoop.set("fs.AbstractFileSystem.gs.impl", "com.google.cloud.hadoop.fs.gcs.GoogleHadoopFS");
    }
    if (CONNECTOR_CLASS.equals(hadoop.getTrimmed("fs.gs.impl"))) {
      hadoop
          .getValByRegex("^fs\\.gs\\..*\\.(size|limit)$")
          .forEach((key, value) -> {
            if (value.matches("\\d+[kmg]")) {
              hadoop.setLong(key, hadoop.getLongBytes(key, 0));
            }
          });
    }
  }

  private static boolean hasClass(Configuration hadoop, String className) {
    return hadoop.getResource(className.replace('.', '/') + ".class") != null;
  }
}
