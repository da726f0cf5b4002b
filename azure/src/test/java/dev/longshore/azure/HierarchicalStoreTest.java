package dev.longshore.azure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.longshore.azure.testing.HierarchicalNamespaceProxy;
import dev.longshore.core.Futures;
import dev.longshore.core.store.FileChangedException;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.ObjectStore;
import dev.longshore.core.store.RemovalResult;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HierarchicalStoreTest extends AzuriteStoreContract {
  @AutoClose
  private final HierarchicalNamespaceProxy proxy =
      new HierarchicalNamespaceProxy(fixture.container);

  @Override
  void configureHadoop(Configuration hadoop) {
    hadoop.set("fs.azure.abfs.endpoint", proxy.getAddress());
  }

  @Test
  void listingSortsSlashFirstAndSendsStartFrom() throws IOException {
    for (String name : List.of("a-b", "a.b", "a/b", "a0b")) {
      putFile(toKey(name), name);
    }
    assertThat(listNames("", "a/b", false)).containsExactly("a-b", "a.b", "a0b");
    assertThat(proxy.getRequests())
        .anyMatch(request -> request.getParameter("startFrom").equals(toKey("a/b")));
  }

  @Test
  void wrongNamespaceSettingFailsRangeListing() throws IOException {
    putFile(toKey("a/b"), "1");
    putFile(toKey("a-b"), "2");
    proxy.failNextRequests(403);
    assertThat(store.getKeyOrder()).isEqualTo(BlobKeyOrder.FLAT);
    assertThatThrownBy(() ->
            store.listObjects(new ObjectStore.ListRequest(toKey(""), toKey("0"), false, 10, null)))
        .hasMessageContainingAll("CF_UNEXPECTED_LISTING_ORDER", "fs.azure.account.hns.enabled");
  }

  @Test
  void unknownNamespaceDisablesRangeListing() throws IOException {
    proxy.failRootAclRequests(403, "AuthorizationPermissionMismatch");

    assertThat(openStoreWithoutAccountInformation().supportsRangeListing()).isFalse();
  }

  @Test
  void rootAclIdentifiesHierarchicalNamespace() throws IOException {
    assertThat(openStoreWithoutAccountInformation().getKeyOrder())
        .isEqualTo(BlobKeyOrder.HIERARCHICAL);
    assertThat(proxy.getRequests().getLast())
        .matches(request -> request.method().equals("HEAD"))
        .matches(request -> request.path().endsWith("/" + fixture.container.getName() + "/"))
        .matches(request -> request.getHeader("Authorization").startsWith("SharedKey "));
  }

  @ParameterizedTest
  @CsvSource({"400, HierarchicalNamespaceNotEnabled", "409, EndpointUnsupportedAccountFeatures"})
  void rootAclErrorIdentifiesFlatNamespace(int status, String errorCode) throws IOException {
    proxy.failRootAclRequests(status, errorCode);
    ObjectStore flatStore = openStoreWithoutAccountInformation();

    assertThat(flatStore.supportsRangeListing()).isTrue();
    assertThat(flatStore.getKeyOrder()).isEqualTo(BlobKeyOrder.FLAT);
  }

  /** Denies Get Account Information, as Azure does for the built-in data roles. */
  private ObjectStore openStoreWithoutAccountInformation() throws IOException {
    fixture.hadoop.unset("fs.azure.account.hns.enabled");
    proxy.failNextRequests(403);
    return fixture.openStore(fixture.container.toLocation(""));
  }

  @Test
  void unfinishedCopyCountsAsEmpty() throws IOException {
    putFile(toKey("a"), "full size");
    proxy.getPendingCopies().add(toKey("a"));
    assertThat(store.statFile(toKey("a")).orElseThrow().size()).isZero();
    assertThat(store.listChildren(toKey("")).files())
        .extracting(FileInfo::size)
        .containsExactly(0L);
  }

  @Test
  void moveKeepsSourceUntilCopyCompletes() throws IOException {
    FileInfo file = writeFile("in/a", "1");
    proxy.getPendingCopies().add(toKey("out/a"));
    CompletableFuture<RemovalResult> move =
        Futures.supplyAsync(
            ForkJoinPool.commonPool(), () -> store.moveIfUnchanged(file, toKey("out/a")));
    await()
        .until(() ->
            proxy.getRequests().stream()
                    .filter(r ->
                        r.method().equals("HEAD")
                            && r.path().endsWith(toKey("out/a").replace("/", "%2F")))
                    .count()
                > 1);
    assertThat(store.statFile(file.key())).contains(file);
    proxy.getPendingCopies().clear();
    assertThat(Futures.awaitResult(move)).isEqualTo(RemovalResult.DONE);
  }

  @Test
  void serverErrorsAreRetried() throws IOException {
    FileInfo file = writeFile("a", "1");
    proxy.failNextRequests(503, 500);
    assertThat(store.listChildren(toKey("")).files()).containsExactly(file);
    proxy.failNextRequests(503);
    assertThat(readText(file, 0)).isEqualTo("1");
    proxy.failNextRequests(503);
    assertThat(readText(file.key())).isEqualTo("1");
    proxy.failNextRequests(503);
    assertThat(store.createFile(toKey("b"), new byte[1])).isTrue();
    proxy.failNextRequests(503);
    assertThat(store.deleteIfUnchanged(List.of(file))).containsExactly(RemovalResult.DONE);
  }

  @Test
  void truncatedDownloadResumesOnlyInSameVersion() throws IOException {
    String content =
        IntStream.range(0, 50_000).mapToObj(i -> i + ",").collect(Collectors.joining());
    FileInfo file = writeFile("a", content);
    proxy.truncateDownloads(3);
    assertThat(readText(file, 5)).isEqualTo(content.substring(5));

    proxy.truncateDownloads(1);
    try (InputStream bytes = store.openFile(file, 0)) {
      putFile(file.key(), content.replace(',', ';'));
      assertThatThrownBy(bytes::readAllBytes).isInstanceOf(FileChangedException.class);
    }
  }

  @Test
  void smallFileIsReadInOneRequest() throws IOException {
    FileInfo file = writeFile("a", "1");
    proxy.getRequests().clear();
    assertThat(readText(file, 0)).isEqualTo("1");
    assertThat(proxy.getRequests()).hasSize(1);
  }
}
