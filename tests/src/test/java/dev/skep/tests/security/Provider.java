package dev.skep.tests.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jose.util.Base64URL;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A small OpenID Connect provider, at which every browser is signed in as the developer joe. */
final class Provider implements AutoCloseable {
  static final String SECRET = "the-consoles-secret";

  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final Map<String, Map<String, String>> byCode = new ConcurrentHashMap<>();
  private volatile ECKey key = newKey();

  Provider() throws IOException, JOSEException {
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            byte[] body = answer(exchange).getBytes(UTF_8);
            exchange.getResponseHeaders().add("Content-Type", "application/json");
            exchange.sendResponseHeaders(
                exchange.getResponseHeaders().containsKey("Location") ? 302 : 200, body.length);
            exchange.getResponseBody().write(body);
          } catch (Exception e) {
            throw new IOException(e);
          }
        });
    server.start();
  }

  static ECKey newKey() throws JOSEException {
    return new ECKeyGenerator(Curve.P_256).keyID(UUID.randomUUID().toString()).generate();
  }

  static String sign(JWTClaimsSet.Builder claims, ECKey key, String keyId) throws JOSEException {
    var token =
        new SignedJWT(
            new JWSHeader.Builder(JWSAlgorithm.ES256).keyID(keyId).build(), claims.build());
    token.sign(new ECDSASigner(key));
    return token.serialize();
  }

  String issuer() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  String keyId() {
    return key.getKeyID();
  }

  void rotate() throws JOSEException {
    key = newKey();
  }

  JWTClaimsSet.Builder claims(String user, String... groups) {
    return new JWTClaimsSet.Builder()
        .issuer(issuer())
        .audience("skep")
        .subject(user)
        .issueTime(Date.from(Instant.now()))
        .expirationTime(Date.from(Instant.now().plusSeconds(600)))
        .claim("realm", Map.of("groups", List.of(groups)));
  }

  String sign(JWTClaimsSet.Builder claims) throws JOSEException {
    return sign(claims, key, keyId());
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private String answer(HttpExchange exchange) throws Exception {
    return switch (exchange.getRequestURI().getPath()) {
      case "/keys" -> new JWKSet(key).toString();
      case "/authorize" -> {
        Map<String, String> asked = form(exchange.getRequestURI().getRawQuery());
        String code = UUID.randomUUID().toString();
        byCode.put(code, asked);
        exchange
            .getResponseHeaders()
            .add(
                "Location",
                "%s?code=%s&state=%s"
                    .formatted(asked.get("redirect_uri"), code, asked.get("state")));
        yield "{}";
      }
      case "/token" -> {
        Map<String, String> given =
            form(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
        Map<String, String> asked = byCode.remove(given.get("code"));
        byte[] challenge =
            MessageDigest.getInstance("SHA-256").digest(given.get("code_verifier").getBytes(UTF_8));
        String client =
            "Basic " + Base64.getEncoder().encodeToString(("skep:" + SECRET).getBytes(UTF_8));
        if (!Base64URL.encode(challenge).toString().equals(asked.get("code_challenge"))
            || !client.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
          throw new IOException("The client is not the one that asked");
        }
        yield "{\"token_type\": \"Bearer\", \"access_token\": \"x\", \"id_token\": \"%s\"}"
            .formatted(sign(claims("joe", "Builders").claim("nonce", asked.get("nonce"))));
      }
      default ->
          """
            {"issuer": "%1$s", "jwks_uri": "%1$s/keys", "subject_types_supported": ["public"],
             "authorization_endpoint": "%1$s/authorize", "token_endpoint": "%1$s/token"}"""
              .formatted(issuer());
    };
  }

  private static Map<String, String> form(String text) {
    return Stream.of(text.split("&"))
        .map(pair -> pair.split("=", 2))
        .collect(Collectors.toMap(pair -> pair[0], pair -> URLDecoder.decode(pair[1], UTF_8)));
  }
}
