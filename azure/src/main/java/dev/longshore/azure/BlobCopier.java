package dev.longshore.azure;

import com.azure.storage.blob.BlobClient;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.models.BlobBeginCopySourceRequestConditions;
import com.azure.storage.blob.models.BlobProperties;
import com.azure.storage.blob.models.BlobRequestConditions;
import com.azure.storage.blob.models.CopyStatusType;
import com.azure.storage.blob.options.BlobBeginCopyOptions;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.HttpStatusException;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.function.Predicate;

/** Copies blobs within a container. The service may complete a copy asynchronously. */
final class BlobCopier {
  private static final Duration COPY_TIMEOUT = Duration.ofMinutes(10);
  private static final Set<String> DESTINATION_EXISTS_CODES =
      Set.of("BlobAlreadyExists", "PendingCopyOperation");

  private final Location root;
  private final BlobContainerClient container;
  private final StorageCredential credential;

  BlobCopier(Location root, BlobContainerClient container, StorageCredential credential) {
    this.root = root;
    this.container = container;
    this.credential = credential;
  }

  /** Returns false if the source version differs or the destination exists. */
  boolean copyBlob(FileInfo file, String destinationKey) throws IOException {
    String action = "copy %s to %s".formatted(root.withKey(file.key()), destinationKey);
    BlobClient destination = container.getBlobClient(destinationKey);
    BlobBeginCopyOptions options =
        new BlobBeginCopyOptions(
                credential.toCopySourceUrl(
                    BlobFileStore.getUrl(container.getBlobClient(file.key()))))
            .setSourceRequestConditions(
                new BlobBeginCopySourceRequestConditions()
                    .setIfMatch(BlobFileStore.toQuotedEtag(file)))
            .setDestinationRequestConditions(new BlobRequestConditions().setIfNoneMatch("*"));
    try {
      AzureErrors.executeRequest(action, () -> destination.beginCopy(options));
    } catch (HttpStatusException e) {
      if (DESTINATION_EXISTS_CODES.contains(e.getErrorCode())
          || e.hasErrorCode("TargetConditionNotMet")) {
        // The destination may be an earlier attempt's copy, which must complete before it is
        // compared.
        awaitCopy(action, destination);
      } else if (!AzureErrors.isPreconditionFailed(e) && !AzureErrors.isBlobNotFound(e)) {
        throw e;
      }
      return false;
    }
    BlobProperties copy = awaitCopy(action, destination);
    if (copy.getCopyStatus() != CopyStatusType.SUCCESS) {
      throw new IOException(
          "Cannot %s: the copy status is %s".formatted(action, copy.getCopyStatus()));
    }
    return true;
  }

  private static BlobProperties awaitCopy(String action, BlobClient blob) throws IOException {
    Predicate<BlobProperties> isPending =
        properties -> properties.getCopyStatus() == CopyStatusType.PENDING;
    BlobProperties properties =
        OperationPoller.pollWhile(
            isPending, COPY_TIMEOUT, () -> AzureErrors.executeRequest(action, blob::getProperties));
    if (isPending.test(properties)) {
      throw new IOException(
          "Cannot %s: the copy is still pending after %d minutes"
              .formatted(action, COPY_TIMEOUT.toMinutes()));
    }
    return properties;
  }
}
