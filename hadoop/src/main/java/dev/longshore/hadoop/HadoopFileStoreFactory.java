package dev.longshore.hadoop;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.options.Options;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.LocalStore;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/** Resolves a user-provided path to its location, store and notification provisioner. */
public final class HadoopFileStoreFactory implements FileStoreFactory {
  private static final Pattern WITH_SCHEME = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*:/");

  private final Configuration hadoop;
  private final Options options;

  public HadoopFileStoreFactory(Configuration hadoop, Options options) {
    this.hadoop = hadoop;
    this.options = options;
  }

  @Override
  public Location resolveLocation(String path) {
    String mapped = new PathMap(hadoop).resolvePath(path);
    Location defaultRoot = Location.parse(FileSystem.getDefaultUri(hadoop) + "/");
    if (!defaultRoot.isLocal() && !WITH_SCHEME.matcher(mapped).lookingAt()) {
      return normalizeLocation(
          defaultRoot.withKey(mapped.startsWith("/") ? mapped : resolveRelativePath(mapped)));
    }
    Location location = Location.parse(mapped);
    if (location.authority().isEmpty() && location.scheme().equals(defaultRoot.scheme())) {
      return normalizeLocation(defaultRoot.withKey(location.key()));
    }
    if (location.authority().isEmpty() && FileSystems.isS3(location)) {
      throw new CloudFilesException(
          ErrorCode.CF_INVALID_PATH,
          "The path %s has no bucket. Use the form s3://bucket/prefix.".formatted(path));
    }
    return normalizeLocation(location);
  }

  /**
   * Returns the target of {@code path} in the path map; empty if none of its prefixes is mapped.
   */
  public Optional<String> findMappedPath(String path) {
    return new PathMap(hadoop).findMappedPath(path);
  }

  /**
   * Like {@link #findMappedPath}, but empty if the target is itself mapped, since {@code path} may
   * then be the real location.
   */
  public Optional<String> findNonRecursiveMapping(String path) {
    return findMappedPath(path).filter(target -> findMappedPath(target).isEmpty());
  }

  private String resolveRelativePath(String relative) {
    try {
      return FileSystem.get(hadoop).getWorkingDirectory().toUri().getPath() + "/" + relative;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot resolve the relative path " + relative, e);
    }
  }

  /** Removes {@code //}, {@code .} and {@code ..}, as Spark does for the same path. */
  private static Location normalizeLocation(Location location) {
    Location relative = location.withKey(location.key().replaceFirst("^/+", ""));
    String key = FileSystems.toPath(relative).toUri().getPath().substring(1);
    return location.withKey(location.key().endsWith("/") ? Keys.toDirectoryKey(key) : key);
  }

  @Override
  public FileStore openStore(Location location) throws IOException {
    if (location.isLocal()) {
      return LocalStore.INSTANCE;
    }
    for (CloudProvider provider : CloudProviders.ALL) {
      Optional<FileStore> store = provider.findStore(location, hadoop, options);
      if (store.isPresent()) {
        return store.get();
      }
    }
    CloudProviders.configureFileSystems(hadoop);
    FileSystem fileSystem = FileSystems.openFileSystem(location, hadoop);
    for (CloudProvider provider : CloudProviders.ALL) {
      fileSystem = provider.decorateFileSystem(fileSystem);
    }
    Location root = location.withKey("");
    return FileSystems.isS3(location)
        ? new HadoopObjectStore(fileSystem, root)
        : new HadoopDirectoryStore(fileSystem, root);
  }

  @Override
  public Optional<Provisioner> findProvisioner(Location directory) throws IOException {
    for (CloudProvider provider : CloudProviders.ALL) {
      Optional<Provisioner> provisioner = provider.findProvisioner(directory, hadoop, options);
      if (provisioner.isPresent()) {
        return provisioner;
      }
    }
    return Optional.empty();
  }
}
