package dev.longshore.gcp;

import com.google.auth.oauth2.ComputeEngineCredentials;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.auth.oauth2.ServiceAccountCredentials;
import com.google.auth.oauth2.UserCredentials;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The settings of Hadoop's Cloud Storage connector, versions 2 to 4. */
final class GcsConnectorSettings {
  private static final Logger LOG = LoggerFactory.getLogger(GcsConnectorSettings.class);
  private static final List<String> PREFIXES = List.of("fs.gs.", "google.cloud.");
  private static final String KEY_FILE = "auth.service.account.json.keyfile";
  private static final String EMAIL = "auth.service.account.email";

  /** Prefixes of settings that only the Hadoop connector implements. */
  private static final List<String> CONNECTOR_ONLY_PREFIXES =
      List.of(
          "auth.access.token.provider",
          "auth.impersonation.",
          "auth.service.account.keyfile",
          "delegation.token.binding",
          "encryption.key",
          "proxy.address",
          "storage.http.headers.",
          "storage.service.path");

  private final Configuration hadoop;

  GcsConnectorSettings(Configuration hadoop) {
    this.hadoop = hadoop;
  }

  boolean needsHadoopStore() {
    return !hadoop.getBoolean("fs.gs.longshore.sdk.enabled", true)
        || !findSetting("requester.pays.mode").orElse("DISABLED").equalsIgnoreCase("DISABLED");
  }

  String getRootUrl() {
    return findSetting("storage.root.url").orElse("https://storage.googleapis.com/");
  }

  Optional<String> findProjectId() {
    return findSetting("project.id");
  }

  /** Returns empty if no credential is available or only the connector supports its type. */
  Optional<GoogleClientFactory> findClientFactory() throws IOException {
    if (CONNECTOR_ONLY_PREFIXES.stream().anyMatch(this::hasSettingWithPrefix)) {
      return Optional.empty();
    }
    return switch (findSetting("auth.type")
        .orElseGet(this::inferAuthType)
        .toUpperCase(Locale.ROOT)) {
      case "UNAUTHENTICATED" -> Optional.of(GoogleClientFactory.ANONYMOUS);
      case "COMPUTE_ENGINE" ->
          Optional.of(GoogleClientFactory.of(ComputeEngineCredentials.create()));
      case "APPLICATION_DEFAULT" -> findApplicationDefault();
      case "SERVICE_ACCOUNT_JSON_KEYFILE" -> Optional.of(fromFile(KEY_FILE));
      case "WORKLOAD_IDENTITY_FEDERATION_CREDENTIAL_CONFIG_FILE" ->
          Optional.of(fromFile("auth.workload.identity.federation.credential.config.file"));
      case "USER_CREDENTIALS" -> Optional.of(fromUserCredentials());
      case "PRIVATE_KEY" ->
          Optional.of(
              fromServiceAccount(
                  getRequiredSecret(EMAIL),
                  getRequiredSecret("auth.service.account.private.key.id"),
                  getRequiredSecret("auth.service.account.private.key")));
      default -> Optional.empty();
    };
  }

  GoogleClientFactory fromServiceAccount(String email, @Nullable String keyId, String pem) {
    try {
      ServiceAccountCredentials.Builder builder = ServiceAccountCredentials.newBuilder();
      Optional.ofNullable(keyId).ifPresent(builder::setPrivateKeyId);
      return GoogleClientFactory.of(
          builder
              .setClientEmail(email)
              // A key copied from its JSON file still has escaped line breaks.
              .setPrivateKeyString(pem.replace("\\n", "\n"))
              .setTokenServerUri(getTokenServerUri())
              .build());
    } catch (IOException | IllegalArgumentException e) {
      throw createAuthException(
          "The private key of %s is not a PKCS#8 key in PEM form.".formatted(email));
    }
  }

  /** Connector version 2 has no {@code auth.type}; it infers the type from the other settings. */
  private String inferAuthType() {
    if (findSetting(KEY_FILE).isPresent()) {
      return "SERVICE_ACCOUNT_JSON_KEYFILE";
    } else if (hasSettingWithPrefix(EMAIL)) {
      return "PRIVATE_KEY";
    } else if (hasSettingWithPrefix("auth.refresh.token")) {
      return "USER_CREDENTIALS";
    }
    return Boolean.parseBoolean(findSetting("auth.null.enable").orElse(""))
        ? "UNAUTHENTICATED"
        : "APPLICATION_DEFAULT";
  }

  private static Optional<GoogleClientFactory> findApplicationDefault() {
    try {
      return Optional.of(GoogleClientFactory.of(GoogleCredentials.getApplicationDefault()));
    } catch (IOException e) {
      LOG.info("Using the Hadoop connector for Cloud Storage: {}", e.getMessage());
      return Optional.empty();
    }
  }

  private GoogleClientFactory fromFile(String key) throws IOException {
    String file = getRequiredSecret(key);
    try (InputStream json = Files.newInputStream(Path.of(file))) {
      GoogleCredentials credentials = GoogleCredentials.fromStream(json);
      URI server = getTokenServerUri();
      return GoogleClientFactory.of(
          server != null && credentials instanceof ServiceAccountCredentials account
              ? account.toBuilder().setTokenServerUri(server).build()
              : credentials);
    } catch (IOException | IllegalArgumentException e) {
      // The value and the cause are omitted because either may contain the key.
      throw createAuthException(
          "fs.gs.%s must name a JSON credentials file that every machine can read.".formatted(key));
    }
  }

  private GoogleClientFactory fromUserCredentials() throws IOException {
    return GoogleClientFactory.of(
        UserCredentials.newBuilder()
            .setClientId(getRequiredSecret("auth.client.id"))
            .setClientSecret(getRequiredSecret("auth.client.secret"))
            .setRefreshToken(getRequiredSecret("auth.refresh.token"))
            .setTokenServerUri(getTokenServerUri())
            .build());
  }

  private @Nullable URI getTokenServerUri() {
    return findSetting("token.server.url").map(URI::create).orElse(null);
  }

  private Optional<String> findSetting(String key) {
    return PREFIXES.stream()
        .map(prefix -> prefix + key)
        .filter(name -> !isHadoopDefault(name))
        .map(name -> hadoop.getTrimmed(name, ""))
        .filter(value -> !value.isEmpty())
        .findFirst();
  }

  /**
   * Hadoop 3.5 defaults {@code auth.type} to the machine's account, which would hide a key file.
   */
  private boolean isHadoopDefault(String name) {
    return Arrays.equals(hadoop.getPropertySources(name), new String[] {"core-default.xml"});
  }

  private boolean hasSettingWithPrefix(String start) {
    return PREFIXES.stream()
        .flatMap(prefix -> hadoop.getPropsWithPrefix(prefix + start).values().stream())
        .anyMatch(value -> !value.isBlank());
  }

  private String getRequiredSecret(String key) throws IOException {
    for (String prefix : PREFIXES) {
      char[] value = hadoop.getPassword(prefix + key);
      if (value != null) {
        return new String(value).strip();
      }
    }
    throw createAuthException("Set fs.gs.%s in the Hadoop configuration.".formatted(key));
  }

  static CloudFilesException createAuthException(String remedy) {
    return new CloudFilesException(
        ErrorCode.CF_GCP_AUTHENTICATION, "Cannot authenticate to Google Cloud. " + remedy);
  }
}
