package dev.longshore.aws.s3;

import dev.longshore.aws.testing.Moto;
import dev.longshore.aws.testing.MotoProxy;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.ObjectStore;
import dev.longshore.core.store.ObjectStoreContract;
import dev.longshore.hadoop.HadoopFileStoreFactory;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;

/** Runs the store contract on a moto bucket, configured through Hadoop settings. */
abstract class MotoStoreContract extends ObjectStoreContract {
  static final MotoProxy PROXY = new MotoProxy();

  private ObjectStore store;

  abstract String getBucketName();

  void configureHadoop(Configuration hadoop) {}

  static Configuration createHadoopConfiguration() {
    Configuration hadoop = new Configuration();
    PROXY.getS3aSettings().forEach(hadoop::set);
    return hadoop;
  }

  @BeforeEach
  void openStore() throws IOException {
    Configuration hadoop = createHadoopConfiguration();
    configureHadoop(hadoop);
    HadoopFileStoreFactory storage = new HadoopFileStoreFactory(hadoop, Options.NONE);
    store = (ObjectStore) storage.openStore(storage.resolveLocation("s3://" + getBucketName()));
    PROXY.reset();
  }

  @Override
  protected ObjectStore getStore() {
    return store;
  }

  @Override
  protected void putFile(String key, String content) {
    Moto.putObject(getBucketName(), key, content);
  }

  @Override
  protected void createDirectory(String key) {
    putFile(key, "");
  }

  /** Moto's conditional write is a non-atomic check followed by a write. */
  @Override
  protected boolean createsAtomically() {
    return false;
  }
}
