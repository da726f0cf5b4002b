package dev.longshore.sftp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SftpOptions;
import dev.longshore.core.store.Location;
import dev.longshore.hadoop.HadoopFileStoreFactory;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.StreamSupport;
import org.apache.hadoop.conf.Configuration;

/**
 * The parameters of a connection. Stores with equal settings share one connection.
 *
 * @param privateKey the text of the key
 * @param knownHosts the content of the known hosts file
 */
record SftpSettings(
    String user,
    String host,
    int port,
    Optional<String> password,
    Optional<String> privateKey,
    Optional<String> privateKeyPassphrase,
    List<String> fingerprints,
    Optional<String> knownHosts) {
  private static final String OPTION_PREFIX = "cloudFiles.sftp.";
  private static final int DEFAULT_PORT = 22;
  private static final int MAX_PORT = 65_535;
  private static final Pattern AUTHORITY =
      Pattern.compile("(.+)@(?:\\[([\\p{XDigit}:.]+)]|([\\w.-]+))(?::([1-9]\\d{0,4}))?");

  static SftpSettings of(Location location, Configuration hadoop, Options provided)
      throws IOException {
    Matcher authority = AUTHORITY.matcher(location.authority());
    int port =
        authority.matches() && authority.group(4) != null
            ? Integer.parseInt(authority.group(4))
            : DEFAULT_PORT;
    if (!authority.matches() || port > MAX_PORT) {
      throw new CloudFilesException(
          ErrorCode.CF_INVALID_PATH,
          "The path %s needs a user, a host and optionally a port. Use the form sftp://user@host:22/absolute/path."
              .formatted(location));
    }
    Options options = mergeOptions(hadoop, provided);
    Optional<String> privateKey = options.find(SftpOptions.PRIVATE_KEY);
    if (privateKey.isEmpty() && !options.isSet(SftpOptions.PASSWORD)) {
      throw new CloudFilesException(
          ErrorCode.CF_OPTION_REQUIRED,
          "Set the option %s or %s to log in to %s. Secrets are not stored, so every run needs it."
              .formatted(SftpOptions.PASSWORD, SftpOptions.PRIVATE_KEY, location.withKey("")));
    }
    Optional<String> knownHostsFile = options.find(SftpOptions.KNOWN_HOSTS_FILE);
    return new SftpSettings(
        // Only escapes are decoded: a plus sign and a lone percent sign are literal.
        URLDecoder.decode(
            authority.group(1).replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8),
        authority.group(2) != null ? authority.group(2) : authority.group(3),
        port,
        options.find(SftpOptions.PASSWORD),
        privateKey,
        options.find(SftpOptions.PRIVATE_KEY_PASSPHRASE),
        options.find(SftpOptions.HOST_KEY_FINGERPRINT).orElse(List.of()),
        knownHostsFile.isEmpty()
            ? Optional.empty()
            : Optional.of(readKnownHosts(knownHostsFile.get(), hadoop)));
  }

  /**
   * A task receives no secret option. It finds the source's options in the Hadoop configuration,
   * which is broadcast and is part of no plan.
   */
  private static Options mergeOptions(Configuration hadoop, Options provided) {
    Map<String, String> merged = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    // The iterator returns raw values, where get() would expand ${...} in a password. Spark passes
    // options in lower case, so this order lets them override the cluster's settings.
    StreamSupport.stream(hadoop.spliterator(), false)
        .filter(e -> e.getKey().regionMatches(true, 0, OPTION_PREFIX, 0, OPTION_PREFIX.length()))
        .sorted(Comparator.comparing(Map.Entry::getKey))
        .forEach(setting -> merged.put(setting.getKey(), setting.getValue()));
    merged.putAll(provided.asMap());
    return Options.of(merged);
  }

  private static String readKnownHosts(String path, Configuration hadoop) throws IOException {
    HadoopFileStoreFactory stores = new HadoopFileStoreFactory(hadoop, Options.NONE);
    Location file = stores.resolveLocation(path);
    Optional<byte[]> content =
        file.isSftp() ? Optional.empty() : stores.openStore(file).readFile(file.key());
    return new String(
        content.orElseThrow(() ->
            new CloudFilesException(
                ErrorCode.CF_INVALID_OPTION_VALUE,
                "Cannot read %s for %s. Use a file that the driver and all executors can read without SFTP, or set %s instead."
                    .formatted(
                        file, SftpOptions.KNOWN_HOSTS_FILE, SftpOptions.HOST_KEY_FINGERPRINT))),
        UTF_8);
  }

  /** Omits the secrets. */
  @Override
  public String toString() {
    return "%s@%s:%d".formatted(user, host, port);
  }
}
