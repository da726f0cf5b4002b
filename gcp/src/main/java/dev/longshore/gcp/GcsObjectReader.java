package dev.longshore.gcp;

import com.google.api.services.storage.Storage;
import dev.longshore.core.store.FileChangedException;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.HttpStatusException;
import dev.longshore.core.store.Location;
import dev.longshore.core.store.ResumableInputStream;
import dev.longshore.core.store.UnreadableFileException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;

/** Reads one generation of an object. */
final class GcsObjectReader implements ResumableInputStream.RangeSource {
  private final FileStore store;
  private final Storage.Objects objects;
  private final FileInfo file;
  private final Location location;

  GcsObjectReader(FileStore store, Storage.Objects objects, FileInfo file) {
    this.store = store;
    this.objects = objects;
    this.file = file;
    this.location = store.getLocation(file.key());
  }

  @Override
  public InputStream openAt(long position) throws IOException {
    Storage.Objects.Get storageRequest =
        objects
            .get(location.authority(), file.key())
            .setGeneration(GcsFileStore.getGeneration(file));
    // Sizes and offsets refer to the stored bytes, even with Content-Encoding: gzip.
    storageRequest.setReturnRawInputStream(true);
    if (position > 0) {
      storageRequest.getRequestHeaders().setRange("bytes=" + position + "-");
    }
    try {
      return GoogleErrors.executeRequest("read " + location, storageRequest::executeMedia)
          .getContent();
    } catch (HttpStatusException e) {
      if (GoogleErrors.isNotFound(e)) {
        throw store.statFile(file.key()).isPresent()
            ? new FileChangedException(location)
            : new FileNotFoundException(location + " does not exist");
      } else if (e.getStatusCode() == 400 || e.getStatusCode() == 403) {
        throw new UnreadableFileException(location, String.valueOf(e.getMessage()), e);
      }
      throw e;
    }
  }
}
