package dev.longshore.sftp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.longshore.core.options.Options;
import dev.longshore.core.store.DirectoryStore;
import dev.longshore.core.store.Location;
import dev.longshore.hadoop.HadoopFileStoreFactory;
import dev.longshore.sftp.testing.SftpServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Host keys and credentials. */
class SftpLoginTest {
  private static final String KEY = "cloudFiles.sftp.privateKey";
  private static final String PASSPHRASE = "cloudFiles.sftp.privateKeyPassphrase";
  private static final String PASSWORD = "cloudFiles.sftp.password";
  private static final String FINGERPRINT = "cloudFiles.sftp.hostKeyFingerprint";
  private static final String KNOWN_HOSTS = "cloudFiles.sftp.knownHostsFile";
  private static final String WRONG_FINGERPRINT = "SHA256:" + "A".repeat(43);

  private static SftpServer server;

  @BeforeAll
  static void startServer(@TempDir Path keyDirectory) throws IOException {
    // Otherwise the server, which shares SSHD's classes here, would register its default.
    SshClients.registerSecurityProvider();
    server = new SftpServer(keyDirectory);
  }

  @AfterAll
  static void stopServer() throws IOException {
    server.close();
  }

  private static boolean logIn(Map<String, String> options) throws IOException {
    return logIn(server.getUrl(SftpServer.USER, Path.of("/")), new Configuration(false), options);
  }

  private static boolean logIn(String url, Configuration hadoop, Map<String, String> options)
      throws IOException {
    HadoopFileStoreFactory stores = new HadoopFileStoreFactory(hadoop, Options.of(options));
    Location location = stores.resolveLocation(url);
    return ((DirectoryStore) stores.openStore(location)).isDirectory(location.key());
  }

  private static boolean logInWithPassword(String password, String fingerprint) throws IOException {
    return logIn(Map.of(PASSWORD, password, FINGERPRINT, fingerprint));
  }

  @ParameterizedTest
  @FieldSource("dev.longshore.sftp.testing.SftpServer#HOST_KEY_TYPES")
  void anyHostKeyOfTheServerIsAccepted(String type, @TempDir Path directory) throws IOException {
    String fingerprints = WRONG_FINGERPRINT + ", " + server.getFingerprint(type) + "=";
    Path knownHosts =
        Files.writeString(
            directory.resolve("known_hosts"),
            "# comment\n\ninvalid line\n" + server.getKnownHostsLine(type));

    assertThat(logIn(Map.of(KEY, server.getPrivateKey(), FINGERPRINT, fingerprints))).isTrue();
    assertThat(logIn(Map.of(KEY, server.getPrivateKey(), KNOWN_HOSTS, "" + knownHosts))).isTrue();
  }

  @Test
  void unconfiguredHostKeyIsRejectedWithAllFingerprints() throws IOException {
    assertThatThrownBy(() -> logIn(Map.of(KEY, server.getPrivateKey())))
        .hasMessageContainingAll(
            "CF_SFTP_HOST_KEY_REJECTED",
            "No host key is configured",
            server.getFingerprint("ed25519"),
            server.getFingerprint("ecdsa"),
            server.getFingerprint("rsa"));
  }

  @Test
  void revokedKeyAndKeyOfAnotherHostAreRejected(@TempDir Path directory) throws IOException {
    Path knownHosts =
        Files.writeString(
            directory.resolve("known_hosts"),
            "@revoked "
                + server.getKnownHostsLine("ed25519")
                + server.getKnownHostsLine("ecdsa").replaceFirst("\\S+", "other.example.com"));

    assertThatThrownBy(
            () -> logIn(Map.of(KEY, server.getPrivateKey(), KNOWN_HOSTS, "" + knownHosts)))
        .hasMessageContainingAll("CF_SFTP_HOST_KEY_REJECTED", "its keys have changed");
  }

  @Test
  void passwordIsNotSentToServerWithAnotherHostKey() {
    assertThatThrownBy(() -> logInWithPassword("unsent", WRONG_FINGERPRINT))
        .hasMessageContaining("CF_SFTP_HOST_KEY_REJECTED");
    assertThat(server.receivedPasswords).doesNotContain("unsent");
  }

  @Test
  void wrongPasswordFailsWithoutRetriesAndIsNotShown() {
    Throwable failure =
        catchThrowable(() -> logInWithPassword("typo1", server.getFingerprint("rsa")));

    assertThat(failure).hasMessageContaining("CF_SFTP_AUTHENTICATION_FAILED").hasNoCause();
    assertThat(failure.getMessage()).doesNotContain("typo1");
    // Once for each of the methods keyboard-interactive and password.
    assertThat(server.receivedPasswords).filteredOn("typo1"::equals).hasSizeBetween(1, 2);
  }

  @Test
  void taskFindsPasswordInHadoopConfiguration() throws IOException {
    Configuration hadoop = new Configuration(false);
    hadoop.set(PASSWORD, "the cluster's default");
    hadoop.set("cloudfiles.sftp.password", server.getPassword());
    String url = "sftp://bob%%40example.com@127.0.0.1:%d/".formatted(server.getPort());

    assertThat(logIn(url, hadoop, Map.of(FINGERPRINT, server.getFingerprint("rsa")))).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "ed25519, RFC4716, s3cret phrase",
    "ecdsa, PKCS8, ''",
    "ecdsa, PKCS8, s3cret phrase",
    "ecdsa, PEM, ''",
    "rsa, PEM, s3cret phrase"
  })
  void keyOfEachFormatLogsInHoweverItsLinesAreJoined(String type, String format, String passphrase)
      throws IOException {
    String key = server.createUserKey(passphrase, "-t", type, "-m", format, "-a", "1");
    String fingerprint = server.getFingerprint("ed25519");

    for (String separator : List.of("\n", "\r\n", "\\n", " ")) {
      String text = key.replace("\n", separator);
      assertThat(logIn(Map.of(KEY, text, PASSPHRASE, passphrase, FINGERPRINT, fingerprint)))
          .isTrue();
    }
  }

  @Test
  void unusableKeyIsExplainedAndNotShown() throws IOException {
    String key = server.createUserKey("s3cret phrase", "-t", "ed25519", "-a", "1");

    assertThatThrownBy(() -> logIn(Map.of(KEY, key)))
        .hasMessageContaining(PASSPHRASE + " is needed")
        .hasNoCause();
    assertThatThrownBy(() -> logIn(Map.of(KEY, key, PASSPHRASE, "typo")))
        .hasMessageContaining(PASSPHRASE + " is wrong");
    assertThatThrownBy(() -> logIn(Map.of(KEY, "/keys/id_ed25519")))
        .hasMessageContaining("not its path")
        .hasMessageNotContaining("id_ed25519");
    assertThatThrownBy(() -> logIn(Map.of())).hasMessageContainingAll(KEY, PASSWORD);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sftp://ann:hunter2@127.0.0.1/in", "sftp://ann:hunter2/x@127.0.0.1/in"})
  void passwordInPathIsRejectedAndNotShown(String url) {
    assertThatThrownBy(() -> Location.parse(url))
        .hasMessageContainingAll("CF_SECRET_IN_PATH", PASSWORD)
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sftp://127.0.0.1/in", "sftp:/in", "sftp://ann@127.0.0.1:99999/in"})
  void incompletePathIsRejected(String url) {
    assertThatThrownBy(() -> logIn(url, new Configuration(false), Map.of(PASSWORD, "x")))
        .hasMessageContaining("sftp://user@host:22/absolute/path");
  }

  @Test
  void bouncyCastleIsNotRegisteredForTheApplication() {
    assertThat(Security.getProvider("BC")).isNull();
  }
}
