package dev.longshore.azure;

import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The ABFS or WASB connector settings for one container. */
final class AzureConnectorSettings {
  private static final Logger LOG = LoggerFactory.getLogger(AzureConnectorSettings.class);

  static final String USE_SDK = "fs.azure.longshore.sdk.enabled";

  /** Settings that only the Hadoop connector implements. */
  private static final List<String> CONNECTOR_ONLY_KEYS =
      List.of(
          "fs.azure.encryption.encoded.client-provided-key",
          "fs.azure.encryption.context.provider.type",
          "fs.azure.client-provided-encryption-key");

  private final Location root;
  private final ContainerAuthority container;
  private final Configuration hadoop;

  AzureConnectorSettings(Location root, Configuration hadoop) {
    this.root = root;
    this.container = ContainerAuthority.of(root);
    this.hadoop = hadoop;
  }

  boolean needsHadoopStore() {
    return !hadoop.getBoolean(USE_SDK, true)
        || CONNECTOR_ONLY_KEYS.stream().anyMatch(key -> findSetting(key).isPresent())
        || !container.host().contains(".");
  }

  /** Returns the URL of the account's {@code blob}, {@code dfs} or {@code queue} service. */
  String getEndpoint(String service) {
    Optional<String> override =
        findSetting("fs.azure.abfs.endpoint").filter(address -> isAbfs() && address.contains(":"));
    String place =
        override
            .map(address -> address + "/" + container.getAccountName())
            .orElse(container.getServiceHost(service));
    // As in the connector, plain HTTP is allowed only with an account key or a SAS.
    boolean usesHttp =
        root.scheme().equals("wasb")
            || (root.scheme().equals("abfs")
                && !hadoop.getBoolean("fs.azure.always.use.https", true)
                && !usesTokens());
    return (usesHttp ? "http://" : "https://") + place;
  }

  Optional<Boolean> isHierarchical() {
    return findSetting("fs.azure.account.hns.enabled").map(Boolean::parseBoolean);
  }

  /** Returns empty if no credential is available or only the connector supports its type. */
  Optional<StorageCredential> findCredential() throws IOException {
    if (!isAbfs()) {
      return findWasbCredential();
    } else if (usesTokens()) {
      return findTokenCredential();
    } else if (getAuthType().equals("SAS")) {
      return findFixedSas();
    }
    return toAccountKeyCredential(
        findSecret(toAccountKey("fs.azure.account.key"), "fs.azure.account.key"));
  }

  private Optional<StorageCredential> findWasbCredential() throws IOException {
    if (hadoop.getBoolean("fs.azure.secure.mode", false)) {
      return Optional.empty();
    }
    Optional<String> sas = findSecret(toAccountKey("fs.azure.sas." + container.name()));
    return sas.isPresent()
        ? sas.map(StorageCredential::fromSasToken)
        : toAccountKeyCredential(findSecret(toAccountKey("fs.azure.account.key")));
  }

  private Optional<StorageCredential> toAccountKeyCredential(Optional<String> key) {
    // With a custom key provider, the configured value is not the key itself.
    boolean isLiteral =
        findSetting("fs.azure.account.keyprovider")
            .map(provider -> provider.endsWith(".SimpleKeyProvider"))
            .orElse(true);
    return key.filter(text -> isLiteral)
        .map(text -> StorageCredential.fromAccountKey(container.getAccountName(), text));
  }

  private Optional<StorageCredential> findFixedSas() throws IOException {
    if (findSetting("fs.azure.sas.token.provider.type").isPresent()) {
      return Optional.empty();
    }
    String key = "fs.azure.sas.fixed.token";
    return findSecret(toAccountKey(key + "." + container.name()), toAccountKey(key), key)
        .map(StorageCredential::fromSasToken);
  }

  private Optional<StorageCredential> findTokenCredential() {
    try {
      return Optional.of(StorageCredential.fromTokenSupplier(AbfsTokenSupplier.of(root, hadoop)));
    } catch (IOException | LinkageError e) {
      LOG.info(
          "Using the Hadoop connector for {}: cannot load its token provider ({})",
          root,
          e.getClass());
      return Optional.empty();
    }
  }

  private boolean isAbfs() {
    return root.scheme().startsWith("abfs");
  }

  private boolean usesTokens() {
    return Set.of("OAuth", "Custom").contains(getAuthType());
  }

  private String getAuthType() {
    return findSetting("fs.azure.account.auth.type").orElse("SharedKey");
  }

  private String toAccountKey(String key) {
    return key + "." + container.host();
  }

  private Optional<String> findSetting(String key) {
    return Optional.of(hadoop.getTrimmed(toAccountKey(key), hadoop.getTrimmed(key, "")))
        .filter(value -> !value.isEmpty());
  }

  private Optional<String> findSecret(String... keys) throws IOException {
    for (String key : keys) {
      char[] value = hadoop.getPassword(key);
      if (value != null && value.length > 0) {
        return Optional.of(new String(value).strip());
      }
    }
    return Optional.empty();
  }
}
