package dev.longshore.core.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class LocalStoreTest extends FileStoreContract {
  @TempDir Path temporaryDirectory;

  @Override
  protected FileStore getStore() {
    return LocalStore.INSTANCE;
  }

  @Override
  protected String getTestRootKey() {
    return Location.of(temporaryDirectory).toDirectory().key();
  }

  @Override
  protected void createDirectory(String key) throws IOException {
    Files.createDirectories(LocalStore.toPath(key));
  }

  @Override
  protected void interruptMove(String key, String destination) throws IOException {
    // A rename is atomic, so only the parent directory can be left behind.
    createDirectory(Keys.getParent(destination));
  }
}
