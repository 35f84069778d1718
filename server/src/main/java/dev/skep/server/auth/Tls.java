package dev.skep.server.auth;

import dev.skep.server.config.Settings;
import dev.skep.server.config.StartupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.Collections;
import java.util.Optional;
import javax.net.ssl.SSLException;
import org.eclipse.jetty.io.ssl.SslHandshakeListener;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The server's certificate and key, for both ports. */
public final class Tls {
  private static final Logger LOG = LoggerFactory.getLogger(Tls.class);

  private final KeyStore keys;
  private final String password;

  private Tls(KeyStore keys, String password) {
    this.keys = keys;
    this.password = password;
  }

  /** Empty unless the operator has named a certificate. */
  static Optional<Tls> of(Settings settings) {
    Optional<Path> certificate = settings.get(AuthSettings.TLS_CERTIFICATE);
    Optional<Path> key = settings.get(AuthSettings.TLS_KEY);
    String password = settings.get(AuthSettings.TLS_PASSWORD);
    if (certificate.isEmpty()) {
      if (key.isPresent()) {
        throw new StartupException("tls.key is set, but tls.certificate is not");
      }
      return Optional.empty();
    }
    try {
      Path file = certificate.get();
      return Optional.of(
          new Tls(KeyFiles.read(file, key.orElse(file), password.toCharArray()), password));
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw new StartupException(
          "Cannot use " + certificate.get() + " for TLS (see tls.key and tls.password): " + e, e);
    }
  }

  /** Saves the server's own certificate as PEM, so that a local client can trust just that. */
  public void writeCertificate(Path file) throws IOException {
    try {
      for (String alias : Collections.list(keys.aliases())) {
        if (keys.isKeyEntry(alias)) {
          String body =
              Base64.getMimeEncoder().encodeToString(keys.getCertificate(alias).getEncoded());
          Files.writeString(
              file, "-----BEGIN CERTIFICATE-----\n" + body + "\n-----END CERTIFICATE-----\n");
        }
      }
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    }
  }

  /** A connector's first layer, which hands the decrypted bytes to the next. */
  public ConnectionFactory before(ConnectionFactory next) {
    var context = new SslContextFactory.Server();
    context.setKeyStore(keys);
    context.setKeyStorePassword(password);
    var factory = new SslConnectionFactory(context, next.getProtocol());
    factory.setEnsureSecureRequestCustomizer(false);
    factory.addBean(
        new SslHandshakeListener() {
          @Override
          public void handshakeFailed(Event event, Throwable failure) {
            if (failure instanceof SSLException) {
              LOG.warn(
                  "Refused {}: this port takes TLS (ssl=true), and the handshake failed: {}",
                  event.getEndPoint().getRemoteSocketAddress(),
                  failure.getMessage());
            }
          }
        });
    return factory;
  }
}
