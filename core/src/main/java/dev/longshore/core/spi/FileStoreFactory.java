package dev.longshore.core.spi;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.Optional;

/** Opens stores with the host's configuration and credentials. */
public interface FileStoreFactory {
  /** Makes a user's path absolute, through the prefix map and the default file system. */
  Location resolveLocation(String path);

  FileStore openStore(Location location) throws IOException;

  /** Returns empty if the directory's store has no notifications. */
  Optional<Provisioner> findProvisioner(Location directory) throws IOException;

  default Provisioner requireProvisioner(Location directory) throws IOException {
    return findProvisioner(directory)
        .orElseThrow(() ->
            new CloudFilesException(
                ErrorCode.CF_EVENT_NOTIFICATION_NOT_SUPPORTED,
                "The store of %s has no notifications. Use a path on S3, Azure Storage or Google Cloud Storage."
                    .formatted(directory)));
  }
}
