package dev.longshore.aws.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.aws.testing.Moto;
import dev.longshore.core.store.ObjectStore;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;

/** Tests the Hadoop object store, which is used when no SDK v2 client is available. */
class S3aFallbackTest extends MotoStoreContract {
  private static final String BUCKET = Moto.createBucket();

  @Override
  String getBucketName() {
    return BUCKET;
  }

  @Override
  void configureHadoop(Configuration hadoop) {
    hadoop.setInt("fs.s3a.list.version", 1);
  }

  @Override
  protected boolean supportsRangeListing() {
    return false;
  }

  @Test
  void nestedDirectoriesAreListedInOneRequest() throws IOException {
    List.of("a/1", "b/2", "b/c/3").forEach(name -> putFile(toKey(name), name));
    assertThat(listNames("", "", false)).hasSize(3);
    assertThat(PROXY.getRequests()).hasSize(1);
  }

  @Test
  void usedTokenFailsRatherThanEndingTheListing() throws IOException {
    List.of("1", "2", "3").forEach(name -> putFile(toKey(name), name));
    String token =
        getStore()
            .listObjects(new ObjectStore.ListRequest(toKey(""), "", false, 1, null))
            .nextPageToken();
    ObjectStore.ListRequest next = new ObjectStore.ListRequest(toKey(""), "", false, 1, token);
    getStore().listObjects(next);
    assertThatThrownBy(() -> getStore().listObjects(next)).hasMessageContaining("must start again");
  }
}
