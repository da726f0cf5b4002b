package dev.longshore.azure;

import com.azure.core.http.rest.PagedIterable;
import com.azure.core.http.rest.PagedResponse;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobItemProperties;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.ListBlobsOptions;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Location;
import dev.longshore.core.store.ObjectStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lists one container in the key order of its namespace type. */
final class BlobLister {

  private final Location root;
  private final BlobContainerClient container;
  private final NamespaceDetector namespaceDetector;
  private boolean isOrderResolved;
  private Optional<BlobKeyOrder> order = Optional.empty();

  BlobLister(Location root, BlobContainerClient container, AzureConnectorSettings settings) {
    this.root = root;
    this.container = container;
    this.namespaceDetector = new NamespaceDetector(root, container, settings);
  }

  /** Directories and Hadoop's directory markers are listed as blobs. */
  static boolean isDirectory(String name, @Nullable Map<String, String> metadata) {
    return name.endsWith("/")
        || (metadata != null
            && metadata.entrySet().stream()
                .anyMatch(entry ->
                    entry.getKey().equalsIgnoreCase("hdi_isfolder")
                        && Boolean.parseBoolean(entry.getValue())));
  }

  /** Returns empty if the namespace type cannot be determined. */
  synchronized Optional<BlobKeyOrder> findOrder() throws IOException {
    if (!isOrderResolved) {
      order = namespaceDetector.detectKeyOrder();
      isOrderResolved = true;
    }
    return order;
  }

  ObjectStore.ListingPage listPage(ObjectStore.ListRequest request) throws IOException {
    PagedResponse<BlobItem> response =
        AzureErrors.executeRequest(
            "list " + root.withKey(request.prefix()), () -> fetchPage(request));
    List<FileInfo> files = new ArrayList<>();
    Set<String> directories = new LinkedHashSet<>();
    for (BlobItem item : response.getValue()) {
      if (Boolean.TRUE.equals(item.isPrefix())) {
        directories.add(item.getName());
      } else if (isDirectory(item.getName(), item.getMetadata())) {
        // In a flat namespace, an empty directory has only its marker blob and no prefix entry.
        if (request.isDelimited() && !item.getName().endsWith("/")) {
          directories.add(item.getName() + "/");
        }
      } else {
        BlobItemProperties blob = item.getProperties();
        files.add(
            BlobFileStore.toFileInfo(
                item.getName(),
                blob.getContentLength(),
                blob.getLastModified(),
                blob.getETag(),
                blob.getCopyStatus()));
      }
    }
    if (!request.startAfter().isEmpty()) {
      BlobKeyOrder keyOrder = findOrder().orElse(BlobKeyOrder.FLAT);
      checkSorted(files, keyOrder);
      files.removeIf(file -> keyOrder.compare(file.key(), request.startAfter()) <= 0);
      directories.removeIf(directory -> keyOrder.compare(directory, request.startAfter()) <= 0);
    }
    String token = response.getContinuationToken();
    return new ObjectStore.ListingPage(
        files, List.copyOf(directories), token == null || token.isEmpty() ? null : token);
  }

  private PagedResponse<BlobItem> fetchPage(ObjectStore.ListRequest request) {
    ListBlobsOptions options =
        new ListBlobsOptions()
            .setPrefix(request.prefix().isEmpty() ? null : request.prefix())
            .setMaxResultsPerPage(request.maxKeys())
            .setDetails(new BlobListDetails().setRetrieveMetadata(true).setRetrieveCopy(true));
    // Only a listing without a delimiter accepts a multi-level startFrom.
    if (!request.isDelimited() && !request.startAfter().isEmpty()) {
      options.setStartFrom(BlobKeyOrder.toStartFrom(request.startAfter()));
    }
    PagedIterable<BlobItem> listing =
        request.isDelimited()
            ? container.listBlobsByHierarchy("/", options, null)
            : container.listBlobs(options, null);
    String token = request.pageToken();
    return (token == null ? listing.iterableByPage() : listing.iterableByPage(token))
        .iterator()
        .next();
  }

  /** Key ranges computed in a different order than the listing's would skip files. */
  private void checkSorted(List<FileInfo> files, BlobKeyOrder expected) {
    for (int i = 1; i < files.size(); i++) {
      if (expected.compare(files.get(i - 1).key(), files.get(i).key()) > 0) {
        throw new CloudFilesException(
            ErrorCode.CF_UNEXPECTED_LISTING_ORDER,
            ("Azure listed %s before %s, which is not the order of a %s namespace. Correct"
                    + " fs.azure.account.hns.enabled, or set %s to false to list through Hadoop.")
                .formatted(
                    root.withKey(files.get(i - 1).key()),
                    files.get(i).key(),
                    expected.name().toLowerCase(Locale.ROOT),
                    AzureConnectorSettings.USE_SDK));
      }
    }
  }
}
