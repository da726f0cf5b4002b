package dev.longshore.azure;

import dev.longshore.core.store.ObjectStore;
import dev.longshore.core.store.ObjectStoreContract;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;

/** The store contract on a new container of Azurite's. */
abstract class AzuriteStoreContract extends ObjectStoreContract {
  final AzureFixture fixture = AzureFixture.createForHttp();
  ObjectStore store;

  void configureHadoop(Configuration hadoop) {}

  @BeforeEach
  void openStore() throws IOException {
    configureHadoop(fixture.hadoop);
    store = fixture.openStore(fixture.container.toLocation(""));
  }

  @Override
  protected ObjectStore getStore() {
    return store;
  }

  @Override
  protected void putFile(String key, String content) {
    fixture.container.putBlob(key, content);
  }

  @Override
  protected void createDirectory(String key) {
    fixture.container.createDirectoryMarker(key);
  }
}
