package dev.longshore.e2e.bundle;

import dev.longshore.core.notify.EventQueue;
import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import dev.longshore.hadoop.HadoopFileStoreFactory;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Sets up notifications where the store has them, and writes, lists, reads and moves a file. */
final class FileStoreExerciser {
  private FileStoreExerciser() {}

  /** Takes a directory, followed by Hadoop settings and options as {@code KEY=VALUE}. */
  public static void main(String[] arguments) throws IOException {
    Map<String, String> settings =
        Stream.of(arguments)
            .skip(1)
            .map(setting -> setting.split("=", 2))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    Configuration hadoop = new Configuration();
    settings.forEach(hadoop::set);
    HadoopFileStoreFactory storage = new HadoopFileStoreFactory(hadoop, Options.of(settings));
    Location directory = storage.resolveLocation(arguments[0]).toDirectory();
    for (Provisioner provisioner : storage.findProvisioner(directory).stream().toList()) {
      try (provisioner;
          EventQueue queue =
              provisioner.openQueue(provisioner.setUpResources("one").resources().queue())) {
        queue.acknowledgeMessages(queue.receiveMessages(Duration.ZERO));
      }
    }
    FileStore store = storage.openStore(directory);
    store.statFile(directory.key() + "a");
    store.createFile(directory.key() + "a", new byte[] {1});
    FileInfo file = store.listChildren(directory.key()).files().get(0);
    int content;
    try (InputStream bytes = store.openFile(file, 0)) {
      content = bytes.read();
    }
    System.out.println(
        "read " + content + ", move " + store.moveIfUnchanged(file, directory.key() + "b"));
  }
}
