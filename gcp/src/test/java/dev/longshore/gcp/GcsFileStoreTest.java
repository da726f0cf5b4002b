package dev.longshore.gcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.store.FileChangedException;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Location;
import dev.longshore.core.store.ObjectMetadata;
import dev.longshore.core.store.ObjectStore;
import dev.longshore.core.store.ObjectStoreContract;
import dev.longshore.core.store.RemovalResult;
import dev.longshore.core.store.UnreadableFileException;
import dev.longshore.gcp.testing.FakeBucket;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class GcsFileStoreTest extends ObjectStoreContract {
  @RegisterExtension final GcpFixture fixture = new GcpFixture();
  private final FakeBucket bucket = fixture.google.createBucket();
  private ObjectStore store;

  @BeforeEach
  void openStore() throws IOException {
    store = fixture.openStore(bucket.toLocation(""));
  }

  @Override
  protected ObjectStore getStore() {
    return store;
  }

  @Override
  protected void putFile(String key, String content) {
    bucket.putObject(key, content);
  }

  @Override
  protected void createDirectory(String key) {
    bucket.putObject(key, "");
  }

  @Test
  void smallFileIsReadInOneRequest() throws IOException {
    FileInfo file = writeFile("a", "1");
    fixture.google.getAccessControl().getUsedPermissions().clear();
    assertThat(readText(file, 0)).isEqualTo("1");
    assertThat(fixture.google.getAccessControl().getUsedPermissions())
        .containsExactly("storage.objects.get");
  }

  @Test
  void truncatedDownloadResumes() throws IOException {
    String content =
        IntStream.range(0, 50_000).mapToObj(i -> i + ",").collect(Collectors.joining());
    FileInfo file = writeFile("a", content);
    bucket.truncateDownloads(3);
    assertThat(readText(file, 5)).isEqualTo(content.substring(5));
  }

  @Test
  void readOfOverwrittenEmptyObjectFails() throws IOException {
    FileInfo empty = writeFile("a", "");
    putFile(empty.key(), "filled");
    assertThatThrownBy(() -> readText(empty, 0)).isInstanceOf(FileChangedException.class);
  }

  @Test
  void throttlingAndAnExpiredTokenAreRetried() throws IOException {
    FileInfo file = writeFile("a", "1");
    fixture.google.revokeTokens();
    fixture.google.getAccessControl().failNextRequests(429, 503);
    assertThat(store.listChildren(toKey("")).files()).containsExactly(file);
  }

  @Test
  void versionedBucketKeepsOldGenerationsReadable() throws IOException {
    bucket.enableVersioning();
    FileInfo first = writeFile("a", "first");
    FileInfo second = writeFile("a", "second");
    assertThat(readText(first, 0)).isEqualTo("first");
    assertThat(store.deleteIfUnchanged(List.of(first))).containsExactly(RemovalResult.CHANGED);
    assertThat(store.deleteIfUnchanged(List.of(second))).containsExactly(RemovalResult.DONE);
    assertThat(readText(second, 0)).isEqualTo("second");
  }

  @Test
  void deleteIsConditionalForFileWithoutGeneration() throws IOException {
    FileInfo file = writeFile("a", "first");
    FileInfo untagged = new FileInfo(file.key(), file.size(), file.modificationTime(), "");
    assertThat(readText(untagged, 0)).isEqualTo("first");
    putFile(file.key(), "the second");
    assertThat(store.deleteIfUnchanged(List.of(untagged))).containsExactly(RemovalResult.CHANGED);
  }

  @Test
  void missingBucketFailsListingAndStat() throws IOException {
    ObjectStore missing = fixture.openStore(Location.parse("gs://missing/"));
    assertThatThrownBy(() -> missing.listChildren("in/")).hasMessageContaining("gs://missing/in/");
    assertThatThrownBy(() -> missing.statFile("a")).hasMessageContaining("bucket does not exist");
  }

  @Test
  void deniedReadIsUnreadableAndDeniedDeleteFails() throws IOException {
    FileInfo file = writeFile("a", "1");
    fixture
        .google
        .getAccessControl()
        .getDeniedPermissions()
        .addAll(List.of("storage.objects.get", "storage.objects.delete"));
    assertThatThrownBy(() -> readText(file, 0)).isInstanceOf(UnreadableFileException.class);
    assertThat(store.deleteIfUnchanged(List.of(file)).get(0).reason()).contains(file.key(), "403");
  }

  @Test
  void gzipContentEncodingReturnsStoredBytes() throws IOException {
    bucket.putObject(toKey("a.json"), "stored".getBytes(UTF_8), "gzip");

    assertThat(readText(store.statFile(toKey("a.json")).orElseThrow(), 0)).isEqualTo("stored");
  }

  @Test
  void objectMetadataHasTheResourcesFieldsAndNoTags() throws IOException {
    FileInfo file = writeFile("a", "hello");
    ObjectMetadata metadata = store.readObjectMetadata(file.key()).orElseThrow();
    assertThat(metadata.mimeType()).isEqualTo("application/octet-stream");
    assertThat(metadata.etag()).isEqualTo("E" + file.versionTag());
    assertThat(metadata.userMetadata()).isEmpty();
    assertThat(metadata.systemMetadata())
        .containsEntry("size", "5")
        .containsEntry("generation", file.versionTag())
        .doesNotContainKey("contentEncoding");
    assertThat(metadata.tags()).isNull();
    assertThat(store.readObjectMetadata(toKey("absent"))).isEmpty();
  }
}
