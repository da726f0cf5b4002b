package dev.longshore.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.core.options.Options;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.FileStoreContract;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HdfsStoreTest extends FileStoreContract {
  @TempDir static Path data;
  private static MiniDFSCluster hdfs;
  private static HadoopFileStoreFactory storage;
  private static FileStore store;

  @BeforeAll
  static void startCluster() throws IOException {
    Configuration conf = new Configuration();
    // Closing a file otherwise waits 400 ms for the NameNode to receive its block report.
    conf.setInt("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", 10);
    conf.setInt("dfs.client.block.write.locateFollowingBlock.retries", 15);
    hdfs = new MiniDFSCluster.Builder(conf, data.toFile()).build();
    storage = new HadoopFileStoreFactory(hdfs.getConfiguration(0), Options.NONE);
    store = storage.openStore(storage.resolveLocation("/"));
  }

  @AfterAll
  static void stopCluster() {
    hdfs.close();
  }

  @Override
  protected FileStore getStore() {
    return store;
  }

  @Override
  protected void createDirectory(String key) throws IOException {
    hdfs.getFileSystem().mkdirs(FileSystems.toPath(store.getLocation(key)));
  }

  @Override
  protected List<String> getSpecialNames() {
    return super.getSpecialNames().stream().filter(name -> !name.contains(":")).toList();
  }

  @Test
  void relativePathResolvesAgainstHomeDirectory() throws IOException {
    assertThat(storage.resolveLocation("in/*.json"))
        .hasToString(hdfs.getFileSystem().getHomeDirectory() + "/in/*.json");
  }

  @Test
  void openFileIsReportedAndNotDeletedUntilClosed() throws IOException {
    String key = toKey("a");
    try (FSDataOutputStream writer =
        hdfs.getFileSystem().create(FileSystems.toPath(store.getLocation(key)))) {
      writer.writeBytes("read");
      writer.hflush();
      assertThat(store.isOpenForWriting(key)).isTrue();
      FileInfo file = store.statFile(key).orElseThrow();
      assertThat(store.deleteIfUnchanged(List.of(file)).getFirst().reason()).contains("open");
      writer.writeBytes("+unread");
    }
    assertThat(store.isOpenForWriting(key)).isFalse();
    assertThat(store.isOpenForWriting(toKey("absent"))).isFalse();
    assertThat(readText(key)).isEqualTo("read+unread");
    assertThat(store.listChildren(toKey("")).files()).hasSize(1);
  }
}
