package dev.longshore.gcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.store.Location;
import dev.longshore.core.store.ObjectStore;
import dev.longshore.gcp.testing.FakeBucket;
import dev.longshore.gcp.testing.FakeGoogleCloud;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GcsConnectorSettingsTest {
  private static final String KEY_FILE = "fs.gs.auth.service.account.json.keyfile";

  @RegisterExtension final GcpFixture fixture = new GcpFixture();
  private final FakeBucket bucket = fixture.google.createBucket();

  @BeforeEach
  void uploadObject() {
    bucket.putObject("a", "1");
  }

  @Test
  void olderConnectorsKeyFileIsUsed() throws IOException {
    fixture.hadoop.set(
        "google.cloud.auth.service.account.json.keyfile", fixture.hadoop.get(KEY_FILE));
    fixture.hadoop.unset(KEY_FILE);
    fixture.hadoop.unset("fs.gs.auth.type");
    assertThat(fixture.openStore(bucket.toLocation("")).statFile("a")).isPresent();
  }

  @Test
  void olderConnectorsInlineKeyIsUsed() throws IOException {
    fixture.hadoop.unset(KEY_FILE);
    fixture.hadoop.unset("fs.gs.auth.type");
    fixture.hadoop.set("fs.gs.auth.service.account.email", FakeGoogleCloud.EMAIL);
    fixture.hadoop.set("fs.gs.auth.service.account.private.key.id", "1");
    fixture.hadoop.set("fs.gs.auth.service.account.private.key", FakeGoogleCloud.getPrivateKey());
    assertThat(fixture.openStore(bucket.toLocation("")).statFile("a")).isPresent();
  }

  @Test
  void changedSettingsCreateNewStore() throws IOException {
    ObjectStore authenticated = fixture.openStore(bucket.toLocation("x/"));
    assertThat(fixture.openStore(bucket.toLocation("y/"))).isSameAs(authenticated);
    fixture.hadoop.set("fs.gs.auth.type", "UNAUTHENTICATED");
    assertThatThrownBy(() -> fixture.openStore(bucket.toLocation("")).statFile("a"))
        .hasMessageContaining("401");
  }

  @ParameterizedTest
  @CsvSource({
    "fs.gs.auth.type, ACCESS_TOKEN_PROVIDER",
    "fs.gs.auth.access.token.provider.impl, com.example.Tokens",
    "fs.gs.auth.impersonation.service.account, other@example.com",
    "fs.gs.delegation.token.binding, com.example.Binding",
    "fs.gs.encryption.key, a2V5",
    "fs.gs.requester.pays.mode, AUTO",
    "fs.gs.longshore.sdk.enabled, false"
  })
  void connectorOnlySettingFallsBackToHadoop(String key, String value) throws IOException {
    fixture.hadoop.set(key, value);
    assertThat(fixture.findStore(bucket.toLocation(""))).isEmpty();
  }

  @Test
  void inlineKeyAsPathIsRejectedWithoutItsValue() {
    fixture.hadoop.set(KEY_FILE, "{\"private_key\":\"hush\"}");
    assertThatThrownBy(() -> fixture.openStore(bucket.toLocation("")))
        .hasMessageContainingAll("CF_GCP_AUTHENTICATION", KEY_FILE)
        .hasMessageNotContaining("hush")
        .hasNoCause();
  }

  @Test
  void otherSchemesHaveNoStore() throws IOException {
    assertThat(fixture.findStore(Location.parse("s3://bucket/"))).isEmpty();
  }

  @Test
  void hadoopDefaultAuthTypeDoesNotHideKeyFile() throws IOException {
    Configuration withDefaults = new Configuration();
    withDefaults.set(KEY_FILE, fixture.hadoop.get(KEY_FILE));
    assertThat(withDefaults.get("fs.gs.auth.type")).isEqualTo("COMPUTE_ENGINE");

    // Only a key file gives a project id, and reading it sends no request.
    assertThat(
            new GcsConnectorSettings(withDefaults)
                .findClientFactory()
                .orElseThrow()
                .findProjectId())
        .contains(FakeGoogleCloud.PROJECT);
  }
}
