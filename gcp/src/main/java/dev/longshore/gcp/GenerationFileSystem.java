package dev.longshore.gcp;

import dev.longshore.core.store.Keys;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.util.functional.RemoteIterators;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Wraps the Cloud Storage connector so that file statuses carry the object generation as their
 * ETag. The connector's own statuses have only a size and {@code updated}, which also changes with
 * metadata and storage class. Its checksum would cost a request per file, and would not match the
 * version tags of {@link GcsFileStore} and of notifications.
 *
 * <p>Only public connector methods are called. Reflection is needed because their types are
 * relocated differently in each build of the connector.
 */
final class GenerationFileSystem extends FilterFileSystem {
  private static final Logger LOG = LoggerFactory.getLogger(GenerationFileSystem.class);

  private final Object storage;
  private final Method listObjectInfo;
  private final Method getItemInfo;
  private final Constructor<?> resourceIdConstructor;
  private final Map<String, Method> itemGetters = new HashMap<>();

  private GenerationFileSystem(FileSystem connector) throws ReflectiveOperationException {
    super(connector);
    setConf(connector.getConf());
    Method getGcsFs = connector.getClass().getMethod("getGcsFs");
    Method getGcs = getGcsFs.getReturnType().getMethod("getGcs");
    Class<?> storageType = getGcs.getReturnType();
    Class<?> resourceIdType =
        Class.forName(
            storageType.getPackageName() + ".StorageResourceId",
            true,
            storageType.getClassLoader());
    storage = getGcs.invoke(getGcsFs.invoke(connector));
    listObjectInfo = storageType.getMethod("listObjectInfo", String.class, String.class);
    getItemInfo = storageType.getMethod("getItemInfo", resourceIdType);
    resourceIdConstructor = resourceIdType.getConstructor(String.class, String.class);
    for (String getter :
        List.of(
            "exists", "getObjectName", "getSize", "getModificationTime", "getContentGeneration")) {
      itemGetters.put(getter, getItemInfo.getReturnType().getMethod(getter));
    }
  }

  /** Returns {@code fileSystem} itself if it does not have the connector's API. */
  static FileSystem wrapConnector(FileSystem fileSystem) {
    try {
      return new GenerationFileSystem(fileSystem);
    } catch (ReflectiveOperationException e) {
      LOG.warn(
          "Cannot read object generations through {}, so a metadata update counts as an overwrite",
          fileSystem.getClass().getName(),
          e);
      return fileSystem;
    }
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    String key = toKey(path);
    if (!key.isEmpty()) {
      try {
        Object item =
            getItemInfo.invoke(storage, resourceIdConstructor.newInstance(getBucket(), key));
        if ((boolean) readProperty(item, "exists")) {
          return toFileStatus(item);
        }
      } catch (ReflectiveOperationException e) {
        throw unwrapException(e);
      }
    }
    // A directory or a missing path.
    return super.getFileStatus(path);
  }

  /** Returns no entries, instead of failing, if {@code directory} is missing or is a file. */
  @Override
  public RemoteIterator<FileStatus> listStatusIterator(Path directory) throws IOException {
    String prefix = Keys.toDirectoryKey(toKey(directory));
    List<FileStatus> statuses = new ArrayList<>();
    try {
      for (Object item : (List<?>) listObjectInfo.invoke(storage, getBucket(), prefix)) {
        statuses.add(toFileStatus(item));
      }
    } catch (ReflectiveOperationException e) {
      throw unwrapException(e);
    }
    return RemoteIterators.remoteIteratorFromIterable(statuses);
  }

  private FileStatus toFileStatus(Object item) throws ReflectiveOperationException {
    String name = (String) readProperty(item, "getObjectName");
    Path path = new Path(getUri().getScheme(), getBucket(), "/" + name);
    long modificationTime = (long) readProperty(item, "getModificationTime");
    return name.endsWith("/")
        ? new FileStatus(0, true, 1, 0, modificationTime, path)
        : new GenerationStatus(
            path,
            (long) readProperty(item, "getSize"),
            modificationTime,
            readProperty(item, "getContentGeneration").toString());
  }

  private Object readProperty(Object item, String getter) throws ReflectiveOperationException {
    return Objects.requireNonNull(itemGetters.get(getter)).invoke(item);
  }

  private String getBucket() {
    return getUri().getAuthority();
  }

  private static String toKey(Path path) {
    return path.toUri().getPath().substring(1);
  }

  private static IOException unwrapException(ReflectiveOperationException exception) {
    return exception.getCause() instanceof IOException cause ? cause : new IOException(exception);
  }

  private static final class GenerationStatus extends FileStatus implements EtagSource {
    private static final long serialVersionUID = 1L;

    private final String generation;

    GenerationStatus(Path path, long size, long modificationTime, String generation) {
      super(size, false, 1, 0, modificationTime, path);
      this.generation = generation;
    }

    @Override
    public String getEtag() {
      return generation;
    }
  }
}
