package dev.longshore.azure.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.testing.LoopbackHttpServer;
import dev.longshore.core.testing.LoopbackHttpServer.Request;
import dev.longshore.core.testing.LoopbackHttpServer.Response;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Entra ID's client credentials grant, for one service principal. */
public final class FakeEntraId {
  public static final String TENANT = "tenant";
  public static final String CLIENT = "loader";
  public static final String SECRET = "hush+&=~";

  private final Map<String, String> audiences = new ConcurrentHashMap<>();

  public int getIssuedTokenCount() {
    return audiences.size();
  }

  /**
   * Accepts the v2 {@code scope} parameter, or the {@code resource} that Hadoop's connector sends.
   */
  Response issueToken(Request request) {
    Map<String, String> form = request.parseForm();
    if (!request.path().startsWith("/" + TENANT + "/")
        || !"client_credentials".equals(form.get("grant_type"))
        || !CLIENT.equals(form.get("client_id"))
        || !SECRET.equals(form.get("client_secret"))) {
      return Response.ofJson(
          401, Map.of("error", "invalid_client", "error_description", "AADSTS7000215"));
    }
    String audience =
        request.path().contains("/v2.0/")
            ? form.get("scope").replaceFirst("(?:.* )?(\\S+)/\\.default.*", "$1")
            : form.get("resource");
    long now = Instant.now().getEpochSecond();
    Map<String, Object> claims =
        Map.of(
            "aud",
            audience,
            "iss",
            "https://sts.windows.net/" + TENANT + "/",
            "jti",
            UUID.randomUUID(),
            "iat",
            now - 60,
            "nbf",
            now - 60,
            "exp",
            now + 3600);
    String token =
        encodeJwtPart(Map.of("alg", "HS256", "typ", "JWT")) + "." + encodeJwtPart(claims) + ".AAAA";
    audiences.put("Bearer " + token, audience);
    return Response.ofJson(
        200, Map.of("token_type", "Bearer", "access_token", token, "expires_in", 3600));
  }

  boolean isAuthorized(Request request, String audience) {
    return audience.equals(audiences.get(request.getHeader("Authorization")));
  }

  private static String encodeJwtPart(Map<String, ?> fields) {
    return Base64.getUrlEncoder()
        .withoutPadding()
        .encodeToString(LoopbackHttpServer.JSON.valueToTree(fields).toString().getBytes(UTF_8));
  }
}
