package dev.longshore.sftp;

import dev.longshore.core.options.Options;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.FileStoreContract;
import dev.longshore.core.store.Location;
import dev.longshore.core.testing.FakeClock;
import dev.longshore.sftp.testing.SftpServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** The store against SSHD's server, on which many file transfer products are built. */
class SshdServerStoreTest extends FileStoreContract {
  private static SftpServer server;
  private static Location root;
  private static FileStore store;

  @BeforeAll
  static void startServer(@TempDir Path keyDirectory, @TempDir Path directory) throws IOException {
    SshClients.registerSecurityProvider();
    server = new SftpServer(keyDirectory);
    root = Location.parse(server.getUrl(SftpServer.SSHD_USER, directory)).toDirectory();
    SftpSettings settings =
        SftpSettings.of(root, new Configuration(false), Options.of(server.getOptions()));
    store = new SftpFileStore(root, settings, new FakeClock());
  }

  @AfterAll
  static void stopServer() throws IOException {
    server.close();
  }

  @Override
  protected FileStore getStore() {
    return store;
  }

  @Override
  protected String getTestRootKey() {
    return root.key();
  }

  @Override
  protected void createDirectory(String key) throws IOException {
    Files.createDirectories(Path.of("/" + key));
  }
}
