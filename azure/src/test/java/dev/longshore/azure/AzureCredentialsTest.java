package dev.longshore.azure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.azure.testing.Azurite;
import dev.longshore.azure.testing.AzuriteQueue;
import dev.longshore.azure.testing.FakeEntraId;
import dev.longshore.azure.testing.FakeEventGrid;
import dev.longshore.core.notify.EventQueue;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Location;
import dev.longshore.core.store.ObjectStore;
import dev.longshore.core.store.RemovalResult;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests each credential type over TLS. */
class AzureCredentialsTest {
  private static final String AUTH_TYPE = "fs.azure.account.auth.type";
  private static final String ACCOUNT_KEY = "fs.azure.account.key.harbour.dfs.core.windows.net";

  private final AzureFixture fixture = AzureFixture.createForHttps();
  @AutoClose private final FakeEventGrid eventGrid = new FakeEventGrid(fixture.azurite);
  private final Location abfss =
      new Location("abfss", fixture.container.toLocation("").authority(), "");
  private final String wasbHost = "harbour.blob.core.test:" + fixture.azurite.getBlobPort();
  private final Location wasbs =
      new Location("wasbs", fixture.container.getName() + "@" + wasbHost, "");

  private void assertCanUseBlobs(Location root) throws IOException {
    fixture.container.putBlob("in/a", "1");
    ObjectStore store = fixture.openStore(root);
    FileInfo file = store.listChildren("in/").files().get(0);
    try (InputStream content = store.openFile(file, 0)) {
      assertThat(content).hasContent("1");
    }
    assertThat(store.createFile("out/a", new byte[1])).isTrue();
    assertThat(store.deleteIfUnchanged(List.of(file))).containsExactly(RemovalResult.DONE);
    assertThat(fixture.container.listBlobs()).containsOnlyKeys("out/a");
  }

  private void assertCanConsume(Map<String, String> options) throws IOException {
    fixture.hadoop.set("fs.azure.abfs.endpoint", "127.0.0.1:" + fixture.azurite.getQueuePort());
    AzuriteQueue messages = fixture.azurite.getQueue("q" + UUID.randomUUID()).createQueue();
    messages.sendMessage("1");
    try (EventQueue queue =
        fixture.createProvisioner(abfss, options).openQueue(messages.getName())) {
      queue.acknowledgeMessages(queue.receiveMessages(Duration.ofMinutes(1)));
    }
    assertThat(messages.countMessages()).isZero();
  }

  @Test
  void accountKeyAuthorizesBlobsAndQueues() throws IOException {
    assertCanUseBlobs(abfss);
    assertCanConsume(Map.of());
  }

  @Test
  void fixedSasAuthorizesBlobsAndQueues() throws IOException {
    fixture.hadoop.unset(ACCOUNT_KEY);
    fixture.hadoop.set(AUTH_TYPE, "SAS");
    fixture.hadoop.set("fs.azure.sas.fixed.token", "?" + Azurite.createFullAccessSas());
    assertCanUseBlobs(abfss);
    assertCanConsume(Map.of());
  }

  @Test
  void abfsTokenProviderAuthorizesBlobsAndQueues() throws IOException {
    fixture.hadoop.unset(ACCOUNT_KEY);
    fixture.hadoop.set(AUTH_TYPE, "OAuth");
    fixture.hadoop.set(
        "fs.azure.account.oauth.provider.type",
        "org.apache.hadoop.fs.azurebfs.oauth2.ClientCredsTokenProvider");
    fixture.hadoop.set(
        "fs.azure.account.oauth2.client.endpoint", eventGrid.getUrl() + "/tenant/oauth2/token");
    fixture.hadoop.set("fs.azure.account.oauth2.client.id", FakeEntraId.CLIENT);
    fixture.hadoop.set("fs.azure.account.oauth2.client.secret", FakeEntraId.SECRET);
    assertCanUseBlobs(abfss);
    assertCanConsume(Map.of());
  }

  @Test
  void servicePrincipalAuthorizesQueues() throws IOException {
    fixture.hadoop.unset(ACCOUNT_KEY);
    Map<String, String> options = new HashMap<>(eventGrid.getOptions());
    options.remove("cloudFiles.connectionString");
    assertCanConsume(options);
  }

  @Test
  void wasbsAcceptsAccountKey() throws IOException {
    fixture.hadoop.set("fs.azure.account.key." + wasbHost, Azurite.KEY);
    assertCanUseBlobs(wasbs);
  }

  @Test
  void wasbsAcceptsContainerSas() throws IOException {
    fixture.hadoop.set(
        "fs.azure.sas." + fixture.container.getName() + "." + wasbHost,
        Azurite.createFullAccessSas());
    assertCanUseBlobs(wasbs);
  }

  @ParameterizedTest
  @CsvSource({"d3Jvbmc=, HTTP 40", "not base64!, CF_INVALID_CREDENTIALS"})
  void invalidKeyIsRejectedWithoutItsValue(String key, String expected) {
    fixture.hadoop.set(ACCOUNT_KEY, key);
    assertThatThrownBy(() -> fixture.openStore(abfss).listChildren(""))
        .hasMessageContaining(expected)
        .satisfies(e -> assertThat(Throwables.getStackTrace(e)).doesNotContain(key));
  }

  @ParameterizedTest
  @CsvSource({
    "fs.azure.account.keyprovider, com.example.Keys",
    "fs.azure.account.auth.type, SAS",
    "fs.azure.encryption.context.provider.type, com.example.Contexts",
    "fs.azure.longshore.sdk.enabled, false"
  })
  void connectorOnlySettingFallsBackToHadoop(String key, String value) throws IOException {
    fixture.hadoop.set(key, value);
    assertThat(fixture.findStore(abfss)).isEmpty();
  }

  @Test
  void pathWithoutContainerIsRejected() {
    assertThatThrownBy(
            () -> fixture.findStore(Location.parse("abfss://harbour.dfs.core.windows.net/in")))
        .hasMessageContaining("abfss://CONTAINER@ACCOUNT");
  }
}
