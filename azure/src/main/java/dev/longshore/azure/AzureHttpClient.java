package dev.longshore.azure;

import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpHeaders;
import com.azure.core.http.HttpMethod;
import com.azure.core.http.HttpPipeline;
import com.azure.core.http.HttpPipelineBuilder;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.http.jdk.httpclient.JdkHttpClientBuilder;
import com.azure.core.http.policy.HttpPipelinePolicy;
import com.azure.core.http.policy.RetryPolicy;
import com.azure.core.util.Context;
import com.azure.storage.blob.BlobServiceVersion;
import com.azure.storage.common.policy.RequestRetryOptions;
import com.azure.storage.common.policy.RetryPolicyType;
import java.time.Duration;
import reactor.core.publisher.Mono;

/** The shared HTTP client and retry options for all Azure requests. */
final class AzureHttpClient implements HttpClient {
  static final HttpClient INSTANCE = new AzureHttpClient();

  static final RequestRetryOptions RETRY_OPTIONS =
      new RequestRetryOptions(
          RetryPolicyType.EXPONENTIAL,
          7,
          null,
          Duration.ofMillis(200),
          Duration.ofSeconds(15),
          null);

  private static final HttpHeaderName VERSION = HttpHeaderName.fromString("x-ms-version");

  private final HttpClient jdk = new JdkHttpClientBuilder().build();

  private AzureHttpClient() {}

  /** Creates a storage request without a body, for use with an SDK client's pipeline. */
  static HttpRequest createStorageRequest(
      HttpMethod method, String url, BlobServiceVersion version) {
    return new HttpRequest(method, url)
        .setHeader(VERSION, version.getVersion())
        // The SDK signs a missing length as "null".
        .setHeader(HttpHeaderName.CONTENT_LENGTH, "0");
  }

  /** Returns a pipeline with the SDK's default retries, for a service whose SDK is not bundled. */
  static HttpPipeline createPipeline(HttpPipelinePolicy... policies) {
    return new HttpPipelineBuilder()
        .httpClient(INSTANCE)
        .policies(new RetryPolicy())
        .policies(policies)
        .build();
  }

  @Override
  public Mono<HttpResponse> send(HttpRequest request) {
    return send(request, Context.NONE);
  }

  /**
   * Buffers the body, because a retry reads a failed response twice and the JDK client allows one
   * read.
   */
  @Override
  public Mono<HttpResponse> send(HttpRequest request, Context context) {
    return jdk.send(hideContentLength(request), context).map(HttpResponse::buffer);
  }

  @Override
  public HttpResponse sendSync(HttpRequest request, Context context) {
    return jdk.sendSync(hideContentLength(request), context);
  }

  /**
   * The SDK's adapter logs a warning if it iterates over a Content-Length header, but also reads
   * that header for the body size.
   */
  private static HttpRequest hideContentLength(HttpRequest request) {
    HttpHeaders headers =
        new HttpHeaders(request.getHeaders()) {
          @Override
          public String getValue(HttpHeaderName name) {
            return request.getHeaders().getValue(name);
          }
        };
    HttpRequest copy =
        new HttpRequest(
            request.getHttpMethod(), request.getUrl(), headers, request.getBodyAsBinaryData());
    headers.remove(HttpHeaderName.CONTENT_LENGTH);
    return copy;
  }
}
