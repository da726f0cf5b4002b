package dev.longshore.hadoop;

import java.util.List;
import java.util.ServiceLoader;
import org.apache.hadoop.conf.Configuration;

/** The {@link CloudProvider} implementations on the class path. */
final class CloudProviders {
  static final List<CloudProvider> ALL =
      ServiceLoader.load(CloudProvider.class, CloudProvider.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .toList();

  private CloudProviders() {}

  static void configureFileSystems(Configuration hadoop) {
    ALL.forEach(provider -> provider.configureFileSystems(hadoop));
  }
}
