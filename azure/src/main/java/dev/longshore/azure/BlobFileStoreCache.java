package dev.longshore.azure;

import com.azure.storage.blob.BlobContainerClientBuilder;
import com.azure.storage.blob.BlobServiceVersion;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;

/** Caches one store per container and connector configuration. */
final class BlobFileStoreCache {
  /** The first version whose published definition has {@code startFrom}. */
  private static final BlobServiceVersion VERSION = BlobServiceVersion.V2026_02_06;

  private static final Map<List<Object>, Optional<FileStore>> STORES = new ConcurrentHashMap<>();

  private BlobFileStoreCache() {}

  static Optional<FileStore> getOrCreateStore(Location root, Configuration hadoop)
      throws IOException {
    List<Object> settings =
        List.of(
            root,
            hadoop.getPropsWithPrefix("fs.azure."),
            hadoop.get("hadoop.security.credential.provider.path", ""));
    Optional<FileStore> cached = STORES.get(settings);
    if (cached != null) {
      return cached;
    }
    AzureConnectorSettings connector = new AzureConnectorSettings(root, new Configuration(hadoop));
    Optional<FileStore> created =
        connector.needsHadoopStore()
            ? Optional.empty()
            : connector
                .findCredential()
                .map(credential -> createStore(root, connector, credential));
    return Objects.requireNonNullElse(STORES.putIfAbsent(settings, created), created);
  }

  private static FileStore createStore(
      Location root, AzureConnectorSettings connector, StorageCredential credential) {
    return new BlobFileStore(
        root,
        new BlobContainerClientBuilder()
            .endpoint(connector.getEndpoint("blob"))
            .containerName(ContainerAuthority.of(root).name())
            .serviceVersion(VERSION)
            .httpClient(AzureHttpClient.INSTANCE)
            .retryOptions(AzureHttpClient.RETRY_OPTIONS)
            .addPolicy(credential.getSigningPolicy())
            .buildClient(),
        credential,
        connector);
  }
}
