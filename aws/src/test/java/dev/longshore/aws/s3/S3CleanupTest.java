package dev.longshore.aws.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.aws.IamPolicy;
import dev.longshore.aws.testing.IamPolicyEnforcer;
import dev.longshore.aws.testing.Moto;
import dev.longshore.aws.testing.MotoProxy;
import dev.longshore.aws.testing.ProxyRequest;
import dev.longshore.aws.testing.ProxyResponse;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Location;
import dev.longshore.core.store.RemovalResult;
import dev.longshore.hadoop.HadoopFileStoreFactory;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;

/** Deletes and moves under races, crashes and partial failures. */
class S3CleanupTest {
  private static final MotoProxy PROXY = MotoStoreContract.PROXY;

  private static final int MULTIPART_SIZE = 6_000_000;

  private final String bucket = Moto.createBucket();
  private S3FileStore store;

  @BeforeEach
  void openStore() throws IOException {
    Configuration hadoop = MotoStoreContract.createHadoopConfiguration();
    hadoop.set("fs.s3a.multipart.threshold", "5M");
    hadoop.set("fs.s3a.multipart.size", "5M");
    store =
        (S3FileStore)
            S3FileStore.createIfSupported(new Location("s3", bucket, ""), hadoop).orElseThrow();
    PROXY.reset();
  }

  private FileInfo createFile(String key, String content) throws IOException {
    Moto.putObject(bucket, key, content);
    return store.statFile(key).orElseThrow();
  }

  private String readText(String key) throws IOException {
    return new String(store.readFile(key).orElseThrow(), UTF_8);
  }

  private void writeBeforeRequest(String operation, String key, String content) {
    PROXY.addInterceptor(
        operation,
        1,
        (proxyRequest, next) -> {
          Moto.putObject(bucket, key, content);
          return next.sendRequest(proxyRequest);
        });
  }

  @Test
  void bulkDeleteSendsOneRequestWithEachEtag() throws IOException {
    List<FileInfo> files =
        List.of(createFile("a", "1"), createFile("b", "2"), createFile("c", "3"));
    assertThat(store.deleteIfUnchanged(files)).containsOnly(RemovalResult.DONE);
    assertThat(Moto.listKeys(bucket, "")).isEmpty();
    assertThat(PROXY.getRequests("DeleteObject")).isEmpty();
    assertThat(PROXY.getRequests("DeleteObjects"))
        .map(ProxyRequest::getBodyText)
        .singleElement()
        .asString()
        .contains(files.stream().map(file -> "<ETag>" + file.versionTag() + "</ETag>").toList());
  }

  @Test
  void bulkDeleteReadsPerKeyErrors() throws IOException {
    List<FileInfo> files =
        List.of(createFile("a", "1"), createFile("b", "2"), createFile("c", "3"));
    String response =
        """
        <DeleteResult><Error><Key>a</Key><Code>PreconditionFailed</Code></Error>
        <Error><Key>b</Key><Code>InternalError</Code></Error>
        <Error><Key>c</Key><Code>AccessDenied</Code></Error></DeleteResult>\
        """;
    PROXY.addInterceptor(
        "DeleteObjects", 1, (proxyRequest, next) -> ProxyResponse.of(200, response));
    writeBeforeRequest("DeleteObjects", "a", "overwritten");
    PROXY.addInterceptor((proxyRequest, next) ->
        proxyRequest.isOperation("DeleteObject") && proxyRequest.getKey().equals("c")
            ? ProxyResponse.createError(proxyRequest, 403, "AccessDenied", "No")
            : next.sendRequest(proxyRequest));
    List<RemovalResult> results = store.deleteIfUnchanged(files);
    assertThat(results).startsWith(RemovalResult.CHANGED, RemovalResult.DONE);
    assertThat(results.get(2).reason()).contains(bucket + "/c", "AccessDenied");
    assertThat(Moto.listKeys(bucket, "")).containsExactly("a", "c");
  }

  @Test
  void deleteFallsBackWhenConditionsAreUnsupported() throws IOException {
    List<FileInfo> files = List.of(createFile("a", "1"), createFile("b", "2"));
    PROXY.addInterceptor((proxyRequest, next) ->
        proxyRequest.isOperation("DeleteObjects") || proxyRequest.headers().containsKey("If-Match")
            ? ProxyResponse.createError(proxyRequest, 501, "NotImplemented", "No")
            : next.sendRequest(proxyRequest));
    assertThat(store.deleteIfUnchanged(files)).containsOnly(RemovalResult.DONE);
    assertThat(Moto.listKeys(bucket, "")).isEmpty();
  }

  @Test
  void conditionalDeleteKeepsObjectOverwrittenAfterHead() throws IOException {
    FileInfo file = createFile("a", "old");
    writeBeforeRequest("DeleteObject", "a", "new");
    assertThat(store.deleteIfUnchanged(List.of(file))).containsExactly(RemovalResult.CHANGED);
    assertThat(readText("a")).isEqualTo("new");
  }

  @ParameterizedTest
  @ValueSource(strings = {"CopyObject", "DeleteObject"})
  void moveKeepsObjectOverwrittenConcurrently(String step) throws IOException {
    FileInfo file = createFile("in/a", "old");
    writeBeforeRequest(step, "in/a", "new");
    assertThat(store.moveIfUnchanged(file, "out/a")).isEqualTo(RemovalResult.CHANGED);
    assertThat(readText("in/a")).isEqualTo("new");
  }

  @Test
  void moveKeepsDestinationCreatedConcurrently() throws IOException {
    FileInfo file = createFile("in/a", "ours");
    PROXY.addInterceptor(
        "CopyObject",
        1,
        (proxyRequest, next) -> {
          Moto.putObject(bucket, "out/a", "them");
          return "*".equals(proxyRequest.headers().get("If-None-Match"))
              ? ProxyResponse.createError(proxyRequest, 412, "PreconditionFailed", "Taken")
              : next.sendRequest(proxyRequest);
        });
    assertThat(store.moveIfUnchanged(file, "out/a")).isEqualTo(RemovalResult.DESTINATION_EXISTS);
    assertThat(List.of(readText("in/a"), readText("out/a"))).containsExactly("ours", "them");
  }

  @ParameterizedTest
  @ValueSource(strings = {"<Error><Code>InternalError</Code><Message>x</Message></Error>", " "})
  void copyErrorWithStatus200DeletesNothing(String body) throws IOException {
    FileInfo file = createFile("in/a", "1");
    PROXY.addInterceptor("CopyObject", 100, (proxyRequest, next) -> ProxyResponse.of(200, body));
    assertThat(store.moveIfUnchanged(file, "out/a").outcome())
        .isEqualTo(RemovalResult.Outcome.FAILED);
    assertThat(Moto.listKeys(bucket, "")).containsExactly("in/a");
  }

  @Test
  void interruptedMoveResumesWhenCopyHasDifferentEtag() throws IOException {
    FileInfo file = createFile("in/a", "1");
    PROXY.failRequests("DeleteObject", 1, 403, "AccessDenied");
    assertThat(store.moveIfUnchanged(file, "out/a").outcome())
        .isEqualTo(RemovalResult.Outcome.FAILED);
    PROXY.addInterceptor((proxyRequest, next) ->
        proxyRequest.getKey().equals("out/a")
            ? next.sendRequest(proxyRequest).withHeader("ETag", "\"kms\"")
            : next.sendRequest(proxyRequest));
    assertThat(store.moveIfUnchanged(file, "out/a")).isEqualTo(RemovalResult.DONE);
    assertThat(Moto.listKeys(bucket, "")).containsExactly("out/a");
  }

  @Test
  void moveKeepsStorageClassTypeAndMetadata() throws IOException {
    Moto.S3.putObject(
        put ->
            put.bucket(bucket)
                .key("a")
                .storageClass("STANDARD_IA")
                .contentType("text/csv")
                .metadata(Map.of("owner", "sales")),
        RequestBody.fromString("1"));
    store.moveIfUnchanged(store.statFile("a").orElseThrow(), "b");
    HeadObjectResponse moved = store.headObject("b").orElseThrow();
    assertThat(moved.storageClassAsString()).isEqualTo("STANDARD_IA");
    assertThat(moved.contentType()).startsWith("text/csv");
    assertThat(moved.metadata()).containsEntry("owner", "sales");
  }

  @Test
  void destinationOverTheKeyLimitIsReported() throws IOException {
    assertThat(store.moveIfUnchanged(createFile("a", "1"), "é".repeat(513)).reason())
        .contains("1024 bytes", "moveDestination");
    assertThat(Moto.listKeys(bucket, "")).containsExactly("a");
  }

  @Test
  void failedMultipartCopyIsAborted() throws IOException {
    FileInfo file = createFile("a", "1");
    PROXY.addInterceptor((proxyRequest, next) ->
        proxyRequest.isOperation("HeadObject") && proxyRequest.getKey().equals("a")
            ? next.sendRequest(proxyRequest).withHeader("Content-Length", "6000000000")
            : next.sendRequest(proxyRequest));
    PROXY.failRequests("UploadPartCopy", 1, 403, "InvalidObjectState");
    assertThat(store.moveIfUnchanged(file, "b").reason()).contains("InvalidObjectState");
    assertThat(PROXY.getRequests("UploadPartCopy").get(0).headers())
        .containsEntry("x-amz-copy-source-if-match", '"' + file.versionTag() + '"');
    assertThat(Moto.S3.listMultipartUploads(it -> it.bucket(bucket)).uploads()).isEmpty();
    assertThat(Moto.listKeys(bucket, "")).containsExactly("a");
  }

  @ParameterizedTest
  @ValueSource(ints = {10, MULTIPART_SIZE})
  void movePreservesContentAndTagsUnderGeneratedPolicy(int size) throws IOException {
    String content = "0123456789".repeat(size / 10);
    Moto.S3.putObject(
        put -> put.bucket(bucket).key("in/a").tagging("team=a%20b&cost=1").cacheControl("no-cache"),
        RequestBody.fromString(content));
    Options options =
        Options.NONE
            .with("cloudFiles.cleanSource", "MOVE")
            .with("cloudFiles.cleanSource.moveDestination", "s3://" + bucket + "/out");
    PROXY.addInterceptor(
        new IamPolicyEnforcer(
            IamPolicy.generateMinimalPolicy(
                store.getLocation("in/"),
                options,
                new HadoopFileStoreFactory(new Configuration(), options),
                List.of())));

    assertThat(store.moveIfUnchanged(store.statFile("in/a").orElseThrow(), "out/a"))
        .isEqualTo(RemovalResult.DONE);

    assertThat(PROXY.getRequests("UploadPartCopy")).hasSize(size == MULTIPART_SIZE ? 2 : 0);
    assertThat(readText("out/a").equals(content)).isTrue();
    assertThat(store.headObject("out/a").orElseThrow().cacheControl()).isEqualTo("no-cache");
    assertThat(Moto.S3.getObjectTagging(get -> get.bucket(bucket).key("out/a")).tagSet())
        .map(tag -> tag.key() + "=" + tag.value())
        .containsExactlyInAnyOrder("team=a b", "cost=1");
  }

  @Test
  void objectAboveDefaultThresholdUsesMultipartCopy() throws IOException {
    BucketConnection connection =
        BucketConnection.of(store.getRoot(), MotoStoreContract.createHadoopConfiguration());
    assertThat(connection.requiresMultipartCopy(128L << 20)).isFalse();
    assertThat(connection.requiresMultipartCopy((128L << 20) + 1)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, MULTIPART_SIZE})
  void moveFallsBackWhenIfNoneMatchIsNotImplemented(int size) throws IOException {
    FileInfo file = createFile("a", "x".repeat(size));
    PROXY.addInterceptor((proxyRequest, next) ->
        proxyRequest.headers().containsKey("If-None-Match")
            ? ProxyResponse.createError(proxyRequest, 400, "NotImplemented", "No")
            : next.sendRequest(proxyRequest));

    assertThat(store.moveIfUnchanged(file, "b")).isEqualTo(RemovalResult.DONE);
    assertThat(Moto.listKeys(bucket, "")).containsExactly("b");
  }

  @Test
  void multipartCopyKeepsConcurrentDestinationWhenConditionIsIgnored() throws IOException {
    FileInfo file = createFile("a", "x".repeat(MULTIPART_SIZE));
    writeBeforeRequest("UploadPartCopy", "b", "foreign");
    PROXY.addInterceptor(
        (proxyRequest, next) -> next.sendRequest(proxyRequest.withoutHeader("If-None-Match")));

    assertThat(store.moveIfUnchanged(file, "b")).isEqualTo(RemovalResult.DESTINATION_EXISTS);
    assertThat(readText("b")).isEqualTo("foreign");
    assertThat(Moto.listKeys(bucket, "")).containsExactly("a", "b");
    assertThat(Moto.S3.listMultipartUploads(list -> list.bucket(bucket)).uploads()).isEmpty();
  }

  @Test
  void bulkPreconditionFailureOfUnchangedObjectIsRetriedIndividually() throws IOException {
    List<FileInfo> files = List.of(createFile("a", "1"), createFile("b", "2"));
    String error = "<Error><Key>%s</Key><Code>PreconditionFailed</Code></Error>";
    String body =
        "<DeleteResult>" + error.formatted("a") + error.formatted("b") + "</DeleteResult>";
    PROXY.addInterceptor("DeleteObjects", 1, (proxyRequest, next) -> ProxyResponse.of(200, body));

    assertThat(store.deleteIfUnchanged(files)).containsOnly(RemovalResult.DONE);
    assertThat(Moto.listKeys(bucket, "")).isEmpty();
  }
}
