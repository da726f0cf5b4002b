package dev.longshore.aws.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.aws.testing.Moto;
import dev.longshore.aws.testing.MotoProxy;
import dev.longshore.aws.testing.ProxyRequest;
import dev.longshore.aws.testing.ProxyResponse;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.FileChangedException;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Location;
import dev.longshore.core.store.ObjectStore;
import dev.longshore.core.store.UnreadableFileException;
import dev.longshore.hadoop.HadoopFileStoreFactory;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests listing, reading and writing under S3 behaviour that moto does not emulate. */
class S3FaultsTest {
  private static final MotoProxy PROXY = MotoStoreContract.PROXY;

  private final String bucket = Moto.createBucket();
  private ObjectStore store;

  @BeforeEach
  void openStore() throws IOException {
    store = openStore(bucket, MotoStoreContract.createHadoopConfiguration());
    PROXY.reset();
  }

  private static ObjectStore openStore(String bucket, Configuration hadoop) throws IOException {
    return (ObjectStore)
        new HadoopFileStoreFactory(hadoop, Options.NONE).openStore(new Location("s3", bucket, ""));
  }

  private FileInfo createFile(String key, String content) throws IOException {
    Moto.putObject(bucket, key, content);
    return store.statFile(key).orElseThrow();
  }

  private String readText(FileInfo file) throws IOException {
    try (InputStream content = store.openFile(file, 0)) {
      return new String(content.readAllBytes(), UTF_8);
    }
  }

  private static ProxyResponse createListingResponse(String content) {
    return ProxyResponse.of(200, "<ListBucketResult>" + content + "</ListBucketResult>");
  }

  @Test
  void emptyPageDoesNotEndAListing() throws IOException {
    PROXY.addInterceptor((proxyRequest, next) ->
        createListingResponse(
            proxyRequest.getQuery().containsKey("continuation-token")
                ? "<Contents><Key>a+b%</Key><Size>1</Size></Contents>"
                : "<IsTruncated>true</IsTruncated><NextContinuationToken>t</NextContinuationToken>"));
    assertThat(store.listChildren("").files()).map(FileInfo::key).containsExactly("a+b%");
  }

  @Test
  void encodedKeysAreDecodedOnce() throws IOException {
    ProxyResponse response =
        createListingResponse(
            """
            <Contents><Key>d%3D1/a+b%2B%2520%01</Key><Owner><ID>x</ID></Owner><Size>3</Size>
            <LastModified>2024-01-01T00:00:00.789Z</LastModified><ETag>&quot;t-2&quot;</ETag>
            </Contents><EncodingType>url</EncodingType>\
            """);
    PROXY.addInterceptor((proxyRequest, next) -> response);
    assertThat(store.listChildren("").files())
        .containsExactly(new FileInfo("d=1/a b+%20\u0001", 3, 1_704_067_200_000L, "t-2"));
    assertThat(PROXY.getRequests().get(0).getQuery()).containsEntry("encoding-type", "url");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "<html>Please sign in</html>",
        "<Error><Code>InternalError</Code></Error>",
        "<ListBucketResult><Contents><Key>a</Key><Size>1</Size></Contents>",
        "<ListBucketResult><Contents><Key>a</Key></Contents></ListBucketResult>",
        "<ListBucketResult><IsTruncated>true</IsTruncated></ListBucketResult>"
      })
  void incompleteListingResponseFails(String body) {
    PROXY.addInterceptor((proxyRequest, next) -> ProxyResponse.of(200, body));
    assertThatThrownBy(() -> store.listChildren("in/"))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("Cannot list s3://" + bucket + "/in/");
  }

  @Test
  void listingRetriesThrottlingErrorsAndTruncatedResponses() throws IOException {
    FileInfo file = createFile("a", "1");
    PROXY.addInterceptor(
        "ListObjects",
        1,
        (proxyRequest, next) -> next.sendRequest(proxyRequest).truncateAfter(100));
    PROXY.failRequests("ListObjects", 1, 500, "InternalError");
    PROXY.failRequests("ListObjects", 1, 503, "SlowDown");
    assertThat(store.listChildren("").files()).containsExactly(file);
    assertThat(PROXY.getRequests("ListObjects")).hasSize(4);
  }

  @Test
  void retriesAreNotMultiplied() {
    PROXY.failRequests("ListObjects", 100, 500, "InternalError");
    assertThatThrownBy(() -> store.listChildren("")).hasMessageContaining("InternalError");
    assertThat(PROXY.getRequests()).hasSize(8);
  }

  @Test
  void deniedListingReportsPermission() {
    PROXY.failRequests("ListObjects", 1, 403, "AccessDenied");
    assertThatThrownBy(() -> store.listChildren("")).hasMessageContaining("s3:ListBucket");
  }

  @Test
  void brokenReadResumesWithinTheSameVersion() throws IOException {
    FileInfo file = createFile("a", "0123456789");
    PROXY.addInterceptor(
        "GetObject", 2, (proxyRequest, next) -> next.sendRequest(proxyRequest).truncateAfter(3));
    assertThat(readText(file)).isEqualTo("0123456789");
    assertThat(PROXY.getRequests("GetObject"))
        .map(proxyRequest -> proxyRequest.headers().get("Range"))
        .containsExactly(null, "bytes=3-", "bytes=6-");
  }

  @Test
  void readStopsAtS3aRetryLimit() throws IOException {
    FileInfo file = createFile("a", "0123456789");
    PROXY.addInterceptor(
        "GetObject", 100, (proxyRequest, next) -> next.sendRequest(proxyRequest).truncateAfter(0));
    assertThatThrownBy(() -> readText(file))
        .hasMessageContaining("Cannot read s3://" + bucket + "/a");
    assertThat(PROXY.getRequests("GetObject")).hasSize(8);
  }

  @Test
  void resumedReadFailsWhenVersionChanges() throws IOException {
    FileInfo file = createFile("a", "0123456789");
    PROXY.addInterceptor(
        "GetObject",
        1,
        (proxyRequest, next) -> {
          ProxyResponse first = next.sendRequest(proxyRequest);
          Moto.putObject(bucket, "a", "abcdefghij");
          return first.truncateAfter(3);
        });
    assertThatThrownBy(() -> readText(file)).isInstanceOf(FileChangedException.class);
  }

  @Test
  void readDetectsChangeWhenIfMatchIsIgnored() throws IOException {
    FileInfo file = createFile("a", "old");
    Moto.putObject(bucket, "a", "new");
    PROXY.addInterceptor(
        (proxyRequest, next) -> next.sendRequest(proxyRequest.withoutHeader("If-Match")));
    assertThatThrownBy(() -> readText(file)).isInstanceOf(FileChangedException.class);
  }

  @ParameterizedTest
  @CsvSource({"InvalidObjectState, archived", "AccessDenied, s3:GetObject"})
  void unreadableObjectFailsWithoutRetry(String code, String hint) throws IOException {
    FileInfo file = createFile("a", "1");
    PROXY.failRequests("GetObject", 1, 403, code);
    assertThatThrownBy(() -> readText(file))
        .isInstanceOf(UnreadableFileException.class)
        .hasMessageContainingAll(bucket + "/a", hint);
  }

  @ParameterizedTest
  @CsvSource({"403, InvalidAccessKeyId", "400, ExpiredToken"})
  void invalidCredentialsAreNotReportedAsFileErrors(int status, String code) throws IOException {
    FileInfo file = createFile("a", "1");
    PROXY.failRequests("GetObject", 1, status, code);
    assertThatThrownBy(() -> readText(file))
        .isNotInstanceOfAny(UnreadableFileException.class, FileNotFoundException.class)
        .hasMessageContaining(code);
  }

  @Test
  void readRetriesTruncatedResponse() throws IOException {
    createFile("a", "0123456789");
    PROXY.addInterceptor(
        "GetObject", 1, (proxyRequest, next) -> next.sendRequest(proxyRequest).truncateAfter(3));
    assertThat(store.readFile("a").orElseThrow()).hasSize(10);
  }

  @Test
  void createReturnsFalseAfterConflictingWrite() throws IOException {
    PROXY.addInterceptor(
        "PutObject",
        1,
        (proxyRequest, next) -> {
          Moto.putObject(bucket, "a", "winner");
          return ProxyResponse.createError(
              proxyRequest, 409, "ConditionalRequestConflict", "Racing");
        });
    assertThat(store.createFile("a", new byte[1])).isFalse();
    assertThat(store.readFile("a").orElseThrow()).asString(UTF_8).isEqualTo("winner");
  }

  @ParameterizedTest
  @CsvSource({"501, NotImplemented", "405, MethodNotAllowed", "400, NotImplemented"})
  void createChecksExistenceWhenConditionsAreUnsupported(int status, String code)
      throws IOException {
    PROXY.addInterceptor((proxyRequest, next) ->
        proxyRequest.headers().containsKey("If-None-Match")
            ? ProxyResponse.createError(proxyRequest, status, code, "No")
            : next.sendRequest(proxyRequest));

    assertThat(store.createFile("a", new byte[1])).isTrue();
    assertThat(store.createFile("a", new byte[2])).isFalse();
    assertThat(store.readFile("a").orElseThrow()).hasSize(1);
  }

  @Test
  void createOmitsConditionWhenDisabledInHadoop() throws IOException {
    Configuration hadoop = MotoStoreContract.createHadoopConfiguration();
    hadoop.setBoolean("fs.s3a.create.conditional.enabled", false);
    ObjectStore unconditional = openStore(bucket, hadoop);

    assertThat(unconditional.createFile("a", new byte[1])).isTrue();
    assertThat(unconditional.createFile("a", new byte[2])).isFalse();
    assertThat(PROXY.getRequests("PutObject"))
        .singleElement()
        .matches(proxyRequest -> !proxyRequest.headers().containsKey("If-None-Match"));
  }

  @Test
  void thirdPartyEndpointSupportsRangeListingOnlyWhenDeclaredOrdered() throws IOException {
    Configuration hadoop = MotoStoreContract.createHadoopConfiguration();
    hadoop.unset("fs.s3a.longshore.list.ordered");
    assertThat(openStore(bucket, hadoop).supportsRangeListing()).isFalse();

    hadoop.setBoolean("fs.s3a.bucket." + bucket + ".longshore.list.ordered", true);
    assertThat(openStore(bucket, hadoop).supportsRangeListing()).isTrue();
  }

  @Test
  void endpointFromSdkSettingCountsAsThirdParty() throws IOException {
    Configuration hadoop = MotoStoreContract.createHadoopConfiguration();
    hadoop.unset("fs.s3a.longshore.list.ordered");
    hadoop.unset("fs.s3a.endpoint");
    System.setProperty("aws.endpointUrlS3", PROXY.getEndpoint().toString());
    try {
      assertThat(openStore(bucket, hadoop).supportsRangeListing()).isFalse();
    } finally {
      System.clearProperty("aws.endpointUrlS3");
    }
  }

  @Test
  void interruptThrowsInterruptedIoException() {
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> store.listChildren("")).isInstanceOf(InterruptedIOException.class);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void directoryBucketListingUsesDirectoryPrefix() throws IOException {
    Configuration hadoop = MotoStoreContract.createHadoopConfiguration();
    hadoop.setBoolean("fs.s3a.s3express.create.session", false);
    String name = bucket + "--use1-az4--x-s3";
    ProxyResponse response =
        createListingResponse(
            Stream.of("in/b2", "in/a", "in/b1")
                .map("<Contents><Key>%s</Key><Size>1</Size></Contents>"::formatted)
                .collect(Collectors.joining()));
    PROXY.addInterceptor((proxyRequest, next) -> response);
    ObjectStore express = openStore(name, hadoop);
    assertThat(express.supportsRangeListing()).isFalse();
    assertThat(
            express.listObjects(new ObjectStore.ListRequest("in/b", "", false, 10, null)).files())
        .map(FileInfo::key)
        .containsExactly("in/b2", "in/b1");
    assertThat(PROXY.getRequests())
        .map(ProxyRequest::getQuery)
        .singleElement()
        .matches(q -> q.get("prefix").equals("in/"));
  }
}
