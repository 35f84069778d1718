package dev.skep.server.auth;

import com.google.common.base.Suppliers;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSKeySelector;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.GeneralException;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.TokenResponse;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.openid.connect.sdk.AuthenticationRequest;
import com.nimbusds.openid.connect.sdk.Nonce;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponse;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponseParser;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderMetadata;
import com.nimbusds.openid.connect.sdk.validators.IDTokenValidator;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.config.SecretFile;
import dev.skep.server.config.Settings;
import dev.skep.server.config.StartupException;
import dev.skep.server.session.User;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.text.ParseException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logins through an OpenID Connect provider: clients' bearer tokens, and the console's code flow.
 */
public final class OpenId {
  private static final Logger LOG = LoggerFactory.getLogger(OpenId.class);
  private static final int TIMEOUT_MILLIS = 5000;

  /** Where to send a browser, and the secrets that its page keeps until it is back. */
  public record Attempt(String url, String page, String state, String nonce, String verifier) {}

  private record Provider(OIDCProviderMetadata metadata, JWSKeySelector<SecurityContext> keys) {}

  private final Issuer issuer;
  private final Optional<ClientID> client;
  private final Optional<Secret> secret;
  private final Set<String> audiences = new HashSet<>();
  private final Scope scope;
  private final String userClaim;
  private final String groupsClaim;
  private final Identities identities;

  /** Asked for at the first login, so that a server starts while its provider is down. */
  private final Supplier<Provider> provider = Suppliers.memoize(this::discover);

  OpenId(URI issuer, Settings settings, Identities identities) {
    this.issuer = new Issuer(issuer);
    this.client = settings.get(AuthSettings.OIDC_CLIENT).map(ClientID::new);
    this.secret = SecretFile.read(settings, AuthSettings.OIDC_SECRET_FILE).map(Secret::new);
    this.scope = Scope.parse("openid " + settings.get(AuthSettings.OIDC_SCOPES));
    this.userClaim = settings.get(AuthSettings.OIDC_USER_CLAIM);
    this.groupsClaim = settings.get(AuthSettings.OIDC_GROUPS_CLAIM);
    this.identities = identities;
    audiences.addAll(settings.get(AuthSettings.OIDC_AUDIENCES));
    if (audiences.isEmpty()) {
      audiences.add(
          client
              .orElseThrow(
                  () -> new StartupException("oidc.issuer needs oidc.client-id or oidc.audiences"))
              .getValue());
    }
  }

  public boolean servesConsole() {
    return client.isPresent();
  }

  /** Checks a bearer token's signature, issuer, audience and expiry. */
  User verify(String token, InetAddress peer) {
    var processor = new DefaultJWTProcessor<SecurityContext>();
    processor.setJWSTypeVerifier(
        new DefaultJOSEObjectTypeVerifier<>(
            JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), null));
    processor.setJWSKeySelector(provider.get().keys());
    processor.setJWTClaimsSetVerifier(
        new DefaultJWTClaimsVerifier<>(
            audiences,
            new JWTClaimsSet.Builder().issuer(issuer.getValue()).build(),
            Set.of("exp"),
            null));
    try {
      return user(processor.process(token, null), peer);
    } catch (ParseException | BadJOSEException | JOSEException e) {
      throw refuse(peer, e.getMessage());
    }
  }

  /** The provider checks that the page, to which it will send the browser back, is registered. */
  public Attempt begin(URI page) {
    var verifier = new CodeVerifier();
    AuthenticationRequest request =
        new AuthenticationRequest.Builder(ResponseType.CODE, scope, client.orElseThrow(), page)
            .endpointURI(provider.get().metadata().getAuthorizationEndpointURI())
            .state(new State())
            .nonce(new Nonce())
            .codeChallenge(verifier, CodeChallengeMethod.S256)
            .build();
    return new Attempt(
        request.toURI().toString(),
        page.toString(),
        request.getState().getValue(),
        request.getNonce().getValue(),
        verifier.getValue());
  }

  /** Trades the code that the browser brought back for the user's token. */
  public User finish(Attempt attempt, String code, InetAddress peer) {
    ClientID id = client.orElseThrow();
    URI endpoint = provider.get().metadata().getTokenEndpointURI();
    try {
      var grant =
          new AuthorizationCodeGrant(
              new AuthorizationCode(code),
              URI.create(attempt.page()),
              new CodeVerifier(attempt.verifier()));
      HTTPRequest request =
          secret
              .map(
                  known ->
                      new TokenRequest.Builder(endpoint, new ClientSecretBasic(id, known), grant))
              .orElseGet(() -> new TokenRequest.Builder(endpoint, id, grant))
              .build()
              .toHTTPRequest();
      request.setConnectTimeout(TIMEOUT_MILLIS);
      request.setReadTimeout(TIMEOUT_MILLIS);
      TokenResponse response = OIDCTokenResponseParser.parse(request.send());
      if (!(response instanceof OIDCTokenResponse tokens)) {
        throw refuse(
            peer, "the provider answered " + response.toErrorResponse().getErrorObject().getCode());
      }
      return user(
          new IDTokenValidator(issuer, id, provider.get().keys(), null)
              .validate(tokens.getOIDCTokens().getIDToken(), new Nonce(attempt.nonce()))
              .toJWTClaimsSet(),
          peer);
    } catch (IOException e) {
      throw unreachable(e);
    } catch (GeneralException | BadJOSEException | JOSEException | IllegalArgumentException e) {
      throw refuse(peer, e.getMessage());
    }
  }

  private User user(JWTClaimsSet claims, InetAddress peer) {
    if (!(claims.getClaim(userClaim) instanceof String name)) {
      throw refuse(peer, "it lacks the claim " + userClaim + " (oidc.user-claim)");
    }
    if (userClaim.equals("email")
        && "false".equals(String.valueOf(claims.getClaim("email_verified")))) {
      throw refuse(peer, "its email address is not verified");
    }
    return identities.admit(name, User.Proof.TOKEN, groups(claims.getClaims(), groupsClaim), peer);
  }

  /** The claim of that name, or else the one that its dots lead to, as in Keycloak's tokens. */
  private static List<String> groups(Map<?, ?> claims, String name) {
    String[] path = name.split("\\.", 2);
    return switch (claims.get(name)) {
      case List<?> names -> names.stream().map(String::valueOf).toList();
      case String only -> List.of(only);
      case null, default ->
          path.length > 1 && claims.get(path[0]) instanceof Map<?, ?> inner
              ? groups(inner, path[1])
              : List.of();
    };
  }

  /** The keys are fetched anew every five minutes, and when a token names one that is not known. */
  private Provider discover() {
    try {
      var metadata = OIDCProviderMetadata.resolve(issuer, TIMEOUT_MILLIS, TIMEOUT_MILLIS);
      var retriever = new DefaultResourceRetriever(TIMEOUT_MILLIS, TIMEOUT_MILLIS, 1 << 20);
      Set<JWSAlgorithm> algorithms = new HashSet<>(JWSAlgorithm.Family.RSA);
      algorithms.addAll(JWSAlgorithm.Family.EC);
      return new Provider(
          metadata,
          new JWSVerificationKeySelector<>(
              algorithms,
              JWKSourceBuilder.create(metadata.getJWKSetURI().toURL(), retriever)
                  .refreshAheadCache(false)
                  .build()));
    } catch (GeneralException | IOException e) {
      throw unreachable(e);
    }
  }

  private SkepException refuse(InetAddress peer, @Nullable String reason) {
    return identities.refuse(Audit.UNKNOWN, peer, "The token is refused: %.300s".formatted(reason));
  }

  private SkepException unreachable(Exception failure) {
    LOG.warn("The provider {} cannot check logins: {}", issuer, failure.toString());
    return new SkepException(
        ErrorCode.LOGIN_FAILED,
        "The OpenID Connect provider cannot be reached; see the server's log",
        failure);
  }
}
