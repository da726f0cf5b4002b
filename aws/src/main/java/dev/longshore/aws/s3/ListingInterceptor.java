package dev.longshore.aws.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.store.Keys;
import dev.longshore.core.store.ObjectStore.ListRequest;
import dev.longshore.core.store.ObjectStore.ListingPage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkPlugin;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.services.s3.model.EncodingType;

/**
 * Sends one ListObjectsV2 request through the SDK and parses the response with {@link
 * ListingParser}, because the SDK's unmarshaller uses several times the CPU.
 */
final class ListingInterceptor implements ExecutionInterceptor {
  private static final byte[] EMPTY_RESPONSE = "<ListBucketResult/>".getBytes(UTF_8);

  private @Nullable ListingPage page;

  private ListingInterceptor() {}

  static ListingPage listPage(BucketConnection bucket, ListRequest request) throws IOException {
    ListingInterceptor interceptor = new ListingInterceptor();
    SdkPlugin plugin =
        client ->
            client.overrideConfiguration(
                client.overrideConfiguration().toBuilder()
                    .addExecutionInterceptor(interceptor)
                    .build());
    // Some endpoints reject a start-after key outside the prefix.
    boolean isBounded =
        request.pageToken() == null
            && !request.startAfter().isEmpty()
            && Keys.BYTE_ORDER.compare(request.startAfter(), request.prefix()) >= 0;
    bucket.client.listObjectsV2(
        bucket
            .requests
            .newListObjectsV2RequestBuilder(
                request.prefix(), request.isDelimited() ? "/" : null, request.maxKeys())
            .startAfter(isBounded ? request.startAfter() : null)
            .continuationToken(request.pageToken())
            .encodingType(EncodingType.URL)
            .overrideConfiguration(override -> override.addPlugin(plugin))
            .build());
    if (interceptor.page == null) {
      throw new IOException("the response has no body");
    }
    return interceptor.page;
  }

  @Override
  public Optional<InputStream> modifyHttpResponseContent(
      Context.ModifyHttpResponse context, ExecutionAttributes attributes) {
    if (!context.httpResponse().isSuccessful() || context.responseBody().isEmpty()) {
      return context.responseBody();
    }
    try (InputStream response = context.responseBody().get()) {
      page = ListingParser.parse(response);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
    return Optional.of(new ByteArrayInputStream(EMPTY_RESPONSE));
  }
}
