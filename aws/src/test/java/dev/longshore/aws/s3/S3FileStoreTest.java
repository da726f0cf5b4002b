package dev.longshore.aws.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.aws.testing.Moto;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import dev.longshore.core.store.ObjectMetadata;
import dev.longshore.hadoop.HadoopFileStoreFactory;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.alias.CredentialProvider;
import org.apache.hadoop.security.alias.CredentialProviderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.sync.RequestBody;

class S3FileStoreTest extends MotoStoreContract {
  private static final String BUCKET = Moto.createBucket();

  @Override
  String getBucketName() {
    return BUCKET;
  }

  @Override
  protected List<String> getSpecialNames() {
    return Stream.concat(super.getSpecialNames().stream(), Stream.of("bell\u0007", " a ")).toList();
  }

  @Test
  void keysThatNoHadoopPathCanNameAreRead() throws IOException {
    for (String name : List.of("a//b", "a/../b", "a/./b")) {
      assertThat(readText(writeFile(name, name), 0)).isEqualTo(name);
    }
    assertThat(listNames("", "", false)).containsExactly("a/../b", "a/./b", "a//b");
  }

  @Test
  void legacyDirectoryMarkersAreSkipped() throws IOException {
    putFile(toKey("d_$folder$"), "");
    assertThat(listNames("", "", false)).isEmpty();
    assertThat(getStore().statFile(toKey("d_$folder$"))).isEmpty();
  }

  @Test
  void readSendsOneGetWithHadoopCredentials() throws IOException {
    FileInfo file = writeFile("a", "hello");
    PROXY.reset();
    assertThat(readText(file, 0)).isEqualTo("hello");
    assertThat(PROXY.getRequests())
        .singleElement()
        .matches(proxyRequest ->
            proxyRequest.isOperation("GetObject")
                && proxyRequest.getAccessKey().equals("hadoop-key"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"s3", "s3a", "s3n"})
  void schemesShareOneConnectionAndArePreserved(String scheme) throws IOException {
    Location location = new Location(scheme, BUCKET, "in/");
    FileStore store =
        new HadoopFileStoreFactory(createHadoopConfiguration(), Options.NONE).openStore(location);
    assertThat(store).isInstanceOf(S3FileStore.class);
    assertThat(store.getLocation("in/")).isEqualTo(location);
    assertThat(BucketConnection.of(location, createHadoopConfiguration()))
        .isSameAs(BucketConnection.of(getStore().getRoot(), createHadoopConfiguration()));
  }

  @Test
  void changedAndPerBucketCredentialsAreUsed() throws IOException {
    Configuration hadoop = createHadoopConfiguration();
    hadoop.set("fs.s3a.bucket." + BUCKET + ".access.key", "rotated");
    new HadoopFileStoreFactory(hadoop, Options.NONE).openStore(getStore().getRoot()).statFile("a");
    assertThat(PROXY.getRequests())
        .singleElement()
        .matches(proxyRequest -> proxyRequest.getAccessKey().equals("rotated"));
  }

  @Test
  void credentialsOfAnotherKeyStoreAreUsed(@TempDir Path directory) throws IOException {
    Configuration hadoop = createHadoopConfiguration();
    hadoop.set(
        CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH,
        "localjceks://file" + directory.resolve("keys"));
    CredentialProvider keys = CredentialProviderFactory.getProviders(hadoop).get(0);
    keys.createCredentialEntry("fs.s3a.access.key", "stored".toCharArray());
    keys.flush();
    new HadoopFileStoreFactory(hadoop, Options.NONE).openStore(getStore().getRoot()).statFile("a");
    assertThat(PROXY.getRequests())
        .singleElement()
        .matches(proxyRequest -> proxyRequest.getAccessKey().equals("stored"));
  }

  @Test
  void encryptionSettingsReachWrites() throws IOException {
    Configuration hadoop = createHadoopConfiguration();
    hadoop.set("fs.s3a.encryption.algorithm", "SSE-KMS");
    new HadoopFileStoreFactory(hadoop, Options.NONE)
        .openStore(getStore().getRoot())
        .createFile(toKey("a"), new byte[1]);
    assertThat(PROXY.getRequests("PutObject").get(0).headers())
        .containsEntry("x-amz-server-side-encryption", "aws:kms")
        .containsEntry("If-None-Match", "*");
  }

  @Test
  void missingBucketFailsListingAndRead() throws IOException {
    FileStore absent =
        new HadoopFileStoreFactory(createHadoopConfiguration(), Options.NONE)
            .openStore(Location.parse("s3://absent"));
    assertThatThrownBy(() -> absent.listChildren("in/"))
        .hasMessageContainingAll("s3://absent/in/", "NoSuchBucket");
    assertThatThrownBy(() -> absent.readFile("a")).hasMessageContaining("NoSuchBucket");
    assertThatThrownBy(() -> absent.openFile(new FileInfo("a", 1, 0, "t"), 0))
        .isNotInstanceOf(FileNotFoundException.class);
  }

  @Test
  void objectMetadataHasTagsOnlyIfTheyMayBeRead() throws IOException {
    Moto.S3.putObject(
        request ->
            request
                .bucket(BUCKET)
                .key(toKey("a"))
                .contentType("text/csv")
                .metadata(Map.of("origin", "till"))
                .tagging("team=sales"),
        RequestBody.fromString("hello"));
    ObjectMetadata metadata = getStore().readObjectMetadata(toKey("a")).orElseThrow();
    assertThat(metadata.mimeType()).isEqualTo("text/csv");
    assertThat(metadata.etag()).isEqualTo("5d41402abc4b2a76b9719d911017c592");
    assertThat(metadata.userMetadata()).isEqualTo(Map.of("origin", "till"));
    assertThat(metadata.systemMetadata()).containsEntry("Content-Length", "5");
    assertThat(metadata.tags()).isEqualTo(Map.of("team", "sales"));

    PROXY.failRequests("GetObjectTagging", 1, 403, "AccessDenied");
    assertThat(getStore().readObjectMetadata(toKey("a")).orElseThrow().tags()).isNull();
    assertThat(getStore().readObjectMetadata(toKey("absent"))).isEmpty();
  }
}
