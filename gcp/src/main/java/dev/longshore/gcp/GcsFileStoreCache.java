package dev.longshore.gcp;

import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;

/** Caches one store per bucket and connector configuration. */
final class GcsFileStoreCache {
  private static final Map<List<Object>, Optional<FileStore>> STORES = new ConcurrentHashMap<>();

  private GcsFileStoreCache() {}

  static Optional<FileStore> getOrCreateStore(Location root, Configuration hadoop)
      throws IOException {
    List<Object> settings =
        List.of(
            root,
            hadoop.getPropsWithPrefix("fs.gs."),
            hadoop.getPropsWithPrefix("google.cloud."),
            Arrays.toString(hadoop.getPropertySources("fs.gs.auth.type")),
            hadoop.get("hadoop.security.credential.provider.path", ""));
    Optional<FileStore> cached = STORES.get(settings);
    if (cached != null) {
      return cached;
    }
    GcsConnectorSettings connector = new GcsConnectorSettings(hadoop);
    Optional<FileStore> created =
        connector.needsHadoopStore()
            ? Optional.empty()
            : connector
                .findClientFactory()
                .map(clientFactory ->
                    new GcsFileStore(
                        root, clientFactory.createStorageClient(connector.getRootUrl())));
    return Objects.requireNonNullElse(STORES.putIfAbsent(settings, created), created);
  }
}
