package dev.longshore.hadoop;

import dev.longshore.core.store.ConditionalRemover;
import dev.longshore.core.store.ConditionalRemover.RenameResult;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Keys;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The primitives of {@link ConditionalRemover} on a Hadoop file system. */
record HadoopFileOperations(HadoopFileStore store) implements ConditionalRemover.FileOperations {
  /** The schemes on which a rename is atomic and preserves the file's version. */
  private static final Set<String> ATOMIC_RENAME_SCHEMES =
      Set.of("hdfs", "viewfs", "webhdfs", "swebhdfs", "maprfs");

  @Override
  public boolean hasAtomicRename() {
    return ATOMIC_RENAME_SCHEMES.contains(store.getRoot().scheme());
  }

  @Override
  public RenameResult renameFile(String key, String destinationKey) throws IOException {
    FileSystem fileSystem = store.fileSystem;
    Path source = store.toPath(key);
    Path destination = store.toPath(destinationKey);
    if (fileSystem.exists(destination)) {
      return RenameResult.DESTINATION_EXISTS;
    }
    if (!Keys.getParent(key).equals(Keys.getParent(destinationKey))) {
      fileSystem.mkdirs(store.toPath(Keys.getParent(destinationKey)));
    }
    if (fileSystem.rename(source, destination)) {
      return RenameResult.RENAMED;
    } else if (!fileSystem.exists(source)) {
      throw new FileNotFoundException(source.toString());
    } else if (fileSystem.exists(destination)) {
      return RenameResult.DESTINATION_EXISTS;
    }
    throw new IOException("Cannot rename %s to %s".formatted(source, destination));
  }

  /** A rename never reports a different mount here, so the destination already exists. */
  @Override
  public boolean copyFile(String key, String destinationKey) {
    return false;
  }

  @Override
  public Set<String> findOpenFiles(List<FileInfo> files) throws IOException {
    Set<String> openKeys = new HashSet<>();
    for (FileInfo file : files) {
      if (store.isOpenForWriting(file.key())) {
        openKeys.add(file.key());
      }
    }
    return openKeys;
  }
}
