package dev.longshore.azure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.azure.testing.Azurite;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Location;
import dev.longshore.core.store.ObjectMetadata;
import dev.longshore.core.store.ObjectStore;
import dev.longshore.core.store.RemovalResult;
import dev.longshore.core.store.UnreadableFileException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BlobFileStoreTest extends AzuriteStoreContract {
  @Test
  void missingContainerFailsListingAndStat() throws IOException {
    ObjectStore missing =
        fixture.openStore(Location.parse("abfs://missing@harbour.dfs.core.windows.net/"));
    assertThatThrownBy(() -> missing.listChildren("in/"))
        .hasMessageContainingAll("missing@", "ContainerNotFound");
    assertThatThrownBy(() -> missing.statFile("a")).hasMessageContaining("ContainerNotFound");
  }

  @Test
  void moveWorksUnderASas() throws IOException {
    fixture.hadoop.set("fs.azure.account.auth.type", "SAS");
    fixture.hadoop.set("fs.azure.sas.fixed.token", Azurite.createFullAccessSas());
    FileInfo file = writeFile("a", "1");
    assertThat(fixture.openStore(store.getRoot()).moveIfUnchanged(file, toKey("b")))
        .isEqualTo(RemovalResult.DONE);
    assertThat(fixture.container.listBlobs()).containsOnlyKeys(toKey("b"));
  }

  @Test
  void archivedBlobIsUnreadable() throws IOException {
    FileInfo file = writeFile("a", "1");
    fixture.container.archiveBlob(file.key());
    assertThatThrownBy(() -> readText(file, 0))
        .isInstanceOf(UnreadableFileException.class)
        .hasMessageContaining("BlobArchived");
  }

  @Test
  void deleteOfLeasedBlobFailsWithReason() throws IOException {
    FileInfo file = writeFile("a", "1");
    fixture.container.acquireLease(file.key());
    assertThat(store.deleteIfUnchanged(List.of(file)).get(0).reason())
        .contains(file.key(), "Lease");
    assertThat(readText(file.key())).isEqualTo("1");
  }

  @Test
  void emptyDirectoryIsListedOnceByItsMarker() throws IOException {
    fixture.container.createDirectoryMarker("empty/");
    fixture.container.createDirectoryMarker("full/");
    fixture.container.putBlob("full/a", "1");

    assertThat(store.listChildren("").directories()).containsExactlyInAnyOrder("empty/", "full/");
  }

  @Test
  void objectMetadataHasPropertiesAndTags() throws IOException {
    fixture.container.putBlobWithHeaders(
        "a",
        "hello",
        "x-ms-blob-type",
        "BlockBlob",
        "x-ms-blob-content-type",
        "text/csv",
        "x-ms-meta-origin",
        "till",
        "x-ms-tags",
        "team=sales");
    ObjectMetadata metadata = store.readObjectMetadata("a").orElseThrow();
    assertThat(metadata.mimeType()).isEqualTo("text/csv");
    assertThat(metadata.etag()).isEqualTo(store.statFile("a").orElseThrow().versionTag());
    assertThat(metadata.userMetadata()).isEqualTo(Map.of("origin", "till"));
    assertThat(metadata.systemMetadata()).containsEntry("x-ms-blob-type", "BlockBlob");
    assertThat(metadata.tags()).isEqualTo(Map.of("team", "sales"));
    assertThat(store.readObjectMetadata("absent")).isEmpty();
  }
}
