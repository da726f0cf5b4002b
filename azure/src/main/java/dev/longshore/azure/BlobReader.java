package dev.longshore.azure;

import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpMethod;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.util.Context;
import com.azure.storage.blob.specialized.BlobClientBase;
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
import java.util.Set;

/**
 * Reads one version of a blob. It uses the SDK's HTTP pipeline directly, because the SDK's stream
 * sends one request per block and buffers each block.
 */
final class BlobReader implements ResumableInputStream.RangeSource {

  private static final HttpHeaderName RANGE = HttpHeaderName.fromString("x-ms-range");
  private static final Set<String> UNREADABLE_CODES =
      Set.of(
          "AuthorizationPermissionMismatch",
          "BlobArchived",
          "BlobBeingRehydrated",
          "BlobUsesCustomerSpecifiedEncryption");

  private final FileStore store;
  private final BlobClientBase blob;
  private final FileInfo file;

  BlobReader(FileStore store, BlobClientBase blob, FileInfo file) {
    this.store = store;
    this.blob = blob;
    this.file = file;
  }

  @Override
  public InputStream openAt(long position) throws IOException {
    Location location = store.getLocation(file.key());
    String action = "read " + location;
    HttpRequest request =
        AzureHttpClient.createStorageRequest(
                HttpMethod.GET, BlobFileStore.getUrl(blob), blob.getServiceVersion())
            .setHeader(RANGE, "bytes=" + position + "-")
            .setHeader(HttpHeaderName.IF_MATCH, BlobFileStore.toQuotedEtag(file));
    HttpResponse response =
        AzureErrors.executeRequest(
            action, () -> blob.getHttpPipeline().sendSync(request, Context.NONE));
    if (response.getStatusCode() / 100 == 2) {
      return response.getBodyAsInputStreamSync();
    }
    response.close();
    HttpStatusException exception = AzureErrors.toException(action, response);
    if (AzureErrors.isBlobNotFound(exception)
        || AzureErrors.isPreconditionFailed(exception)
        || exception.getStatusCode() == 416) {
      // If-Match also fails for a deleted blob.
      throw store.statFile(file.key()).isPresent()
          ? new FileChangedException(location)
          : new FileNotFoundException(location + " does not exist");
    }
    throw UNREADABLE_CODES.contains(exception.getErrorCode())
        ? new UnreadableFileException(
            location, "Azure returned " + exception.getErrorCode(), exception)
        : exception;
  }
}
