package dev.longshore.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.core.http.HttpPipeline;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.http.policy.HttpPipelinePolicy;
import com.azure.core.util.Context;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.Objects;

/** Sends JSON requests to Azure Resource Manager, without its SDK. */
final class JsonHttpClient {
  static final ObjectMapper JSON = new ObjectMapper();

  /** A response with any status. An invalid JSON body is a missing node. */
  record JsonResponse(int status, JsonNode body) {
    boolean isSuccess() {
      return status / 100 == 2;
    }
  }

  private final HttpPipeline pipeline;

  JsonHttpClient(HttpPipelinePolicy signingPolicy) {
    this.pipeline = AzureHttpClient.createPipeline(signingPolicy);
  }

  /** Encodes {@code text} as one URL path segment. */
  static String encodeUrlComponent(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  JsonResponse sendRequest(String action, HttpRequest request) throws IOException {
    return AzureErrors.executeRequest(
        action,
        () -> {
          try (HttpResponse response = pipeline.sendSync(request, Context.NONE)) {
            return new JsonResponse(response.getStatusCode(), parseBody(response));
          }
        });
  }

  private static JsonNode parseBody(HttpResponse response) throws IOException {
    try {
      return JSON.readTree(Objects.toString(response.getBodyAsBinaryData(), ""));
    } catch (JsonProcessingException e) {
      return JSON.missingNode();
    }
  }
}
