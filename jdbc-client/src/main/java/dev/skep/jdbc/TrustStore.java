package dev.skep.jdbc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;

/** Which servers a connection over TLS believes. */
final class TrustStore {
  private TrustStore() {}

  /** Sockets that trust a PEM, PKCS12 or JKS file, or with no file whatever the JVM trusts. */
  static SSLSocketFactory sockets(String file, String password) throws SQLException {
    try {
      if (file.isEmpty()) {
        return SSLContext.getDefault().getSocketFactory();
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(load(Path.of(file), password));
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context.getSocketFactory();
    } catch (IOException | GeneralSecurityException | InvalidPathException e) {
      throw Errors.of(Errors.BAD_URL, "Cannot read the trust store " + file + ": " + e, e);
    }
  }

  private static KeyStore load(Path file, String password)
      throws IOException, GeneralSecurityException {
    Matcher pem =
        Pattern.compile("-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----")
            .matcher(Files.readString(file, ISO_8859_1));
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    while (pem.find()) {
      Certificate certificate =
          CertificateFactory.getInstance("X.509")
              .generateCertificate(new ByteArrayInputStream(pem.group().getBytes(ISO_8859_1)));
      store.setCertificateEntry(String.valueOf(store.size()), certificate);
    }
    return store.size() > 0 ? store : KeyStore.getInstance(file.toFile(), password.toCharArray());
  }
}
