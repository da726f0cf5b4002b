package dev.longshore.azure;

import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpPipelineCallContext;
import com.azure.core.http.HttpPipelineNextPolicy;
import com.azure.core.http.HttpPipelineNextSyncPolicy;
import com.azure.core.http.HttpResponse;
import com.azure.core.http.policy.HttpPipelinePolicy;
import dev.longshore.core.Futures;
import java.io.IOException;
import java.io.UncheckedIOException;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Authorizes requests with OAuth tokens from a blocking supplier that does its own caching. */
final class BearerTokenPolicy implements HttpPipelinePolicy {
  private final Futures.IoSupplier<String> tokenSupplier;

  BearerTokenPolicy(Futures.IoSupplier<String> tokenSupplier) {
    this.tokenSupplier = tokenSupplier;
  }

  @Override
  public HttpResponse processSync(HttpPipelineCallContext call, HttpPipelineNextSyncPolicy next) {
    authorizeRequest(call);
    return next.processSync();
  }

  @Override
  public Mono<HttpResponse> process(HttpPipelineCallContext call, HttpPipelineNextPolicy next) {
    return Mono.fromRunnable(() -> authorizeRequest(call))
        .subscribeOn(Schedulers.boundedElastic())
        .then(Mono.defer(next::process));
  }

  private void authorizeRequest(HttpPipelineCallContext call) {
    try {
      call.getHttpRequest()
          .setHeader(HttpHeaderName.AUTHORIZATION, "Bearer " + tokenSupplier.get());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
