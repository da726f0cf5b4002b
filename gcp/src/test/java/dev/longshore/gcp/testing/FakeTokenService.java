package dev.longshore.gcp.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.testing.LoopbackHttpServer;
import dev.longshore.core.testing.LoopbackHttpServer.Request;
import dev.longshore.core.testing.LoopbackHttpServer.Response;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Exchanges signed JWT assertions of one generated service account for access tokens. */
final class FakeTokenService {
  private static final KeyPair KEYS = generateKeyPair();

  private final Set<String> issued = ConcurrentHashMap.newKeySet();

  static String getPrivateKey() {
    return "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\n"
        .formatted(Base64.getEncoder().encodeToString(KEYS.getPrivate().getEncoded()));
  }

  Response issueToken(Request request) throws GeneralSecurityException, IOException {
    String[] jwt = request.parseForm().get("assertion").split("\\.");
    Signature check = Signature.getInstance("SHA256withRSA");
    check.initVerify(KEYS.getPublic());
    check.update((jwt[0] + "." + jwt[1]).getBytes(UTF_8));
    String issuer =
        LoopbackHttpServer.JSON
            .readTree(Base64.getUrlDecoder().decode(jwt[1]))
            .path("iss")
            .asText();
    if (!check.verify(Base64.getUrlDecoder().decode(jwt[2]))
        || !issuer.equals(FakeGoogleCloud.EMAIL)) {
      return Response.ofJson(
          400, Map.of("error", "invalid_grant", "error_description", "Not found"));
    }
    String token = UUID.randomUUID().toString();
    issued.add("Bearer " + token);
    return Response.ofJson(200, Map.of("access_token", token, "expires_in", 3600));
  }

  void checkToken(Request request) {
    if (!issued.contains(request.getHeader("Authorization"))) {
      throw new FakeApiException(401, "Invalid Credentials");
    }
  }

  void revokeTokens() {
    issued.clear();
  }

  private static KeyPair generateKeyPair() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(2048);
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
