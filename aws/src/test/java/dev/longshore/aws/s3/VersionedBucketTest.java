package dev.longshore.aws.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.aws.testing.Moto;
import dev.longshore.aws.testing.ProxyResponse;
import dev.longshore.core.store.FileChangedException;
import dev.longshore.core.store.FileInfo;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VersionedBucketTest extends MotoStoreContract {
  private static final String BUCKET = Moto.createBucket();

  @BeforeAll
  static void enableVersioning() {
    Moto.S3.putBucketVersioning(
        request -> request.bucket(BUCKET).versioningConfiguration(it -> it.status("Enabled")));
  }

  @Override
  String getBucketName() {
    return BUCKET;
  }

  @Override
  protected boolean keepsOldVersions() {
    return true;
  }

  @ParameterizedTest
  @ValueSource(strings = {"ListObjectVersions", "GetObject"})
  void deniedVersionAccessThrowsFileChanged(String operation) throws IOException {
    FileInfo planned = writeFile("a", "first");
    putFile(planned.key(), "second");
    PROXY.addInterceptor((proxyRequest, next) ->
        proxyRequest.isOperation(operation) && proxyRequest.target().contains("version")
            ? ProxyResponse.createError(proxyRequest, 403, "AccessDenied", "No")
            : next.sendRequest(proxyRequest));
    assertThatThrownBy(() -> readText(planned, 0)).isInstanceOf(FileChangedException.class);
  }

  @Test
  void plannedVersionOfEncodedKeyIsFound() throws IOException {
    putFile(toKey("d=1 +"), "zeroth");
    FileInfo planned = writeFile("d=1 +", "first");
    putFile(planned.key(), "second");
    putFile(planned.key() + "x", "first");
    assertThat(readText(planned, 0)).isEqualTo("first");
  }

  @Test
  void cleanupKeepsOldVersions() throws IOException {
    getStore().deleteIfUnchanged(List.of(writeFile("a", "1"), writeFile("b", "2")));
    getStore().moveIfUnchanged(writeFile("c", "3"), "elsewhere/" + toKey("c"));
    assertThat(listNames("", "", false)).isEmpty();
    assertThat(Moto.S3.listObjectVersions(it -> it.bucket(BUCKET).prefix(toKey(""))).versions())
        .hasSize(3);
  }
}
