package dev.skep.server.auth;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.primitives.Bytes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** Reads a server's certificate chain and private key from PEM or PKCS12 files. */
final class KeyFiles {
  private static final Pattern PEM_BLOCK =
      Pattern.compile("-----BEGIN ([A-Z ]+)-----([^-]+)-----END");
  private static final int SEQUENCE = 0x30;
  private static final int OCTET_STRING = 0x04;
  private static final byte[] VERSION_ZERO = {2, 1, 0};

  private KeyFiles() {}

  /** The key may be in the certificate's file, or in a PEM file of its own. */
  static KeyStore read(Path certificateFile, Path keyFile, char[] password)
      throws IOException, GeneralSecurityException {
    List<Certificate> chain = new ArrayList<>();
    Matcher block = PEM_BLOCK.matcher(Files.readString(certificateFile, ISO_8859_1));
    while (block.find()) {
      if (block.group(1).equals("CERTIFICATE")) {
        var bytes = new ByteArrayInputStream(content(block));
        chain.add(CertificateFactory.getInstance("X.509").generateCertificate(bytes));
      }
    }
    if (chain.isEmpty()) {
      return readPkcs12(certificateFile, password);
    }
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    PrivateKey key = readKey(keyFile, chain.getFirst().getPublicKey(), password);
    checkPair(key, chain.getFirst().getPublicKey());
    store.setKeyEntry("skep", key, password, chain.toArray(Certificate[]::new));
    return store;
  }

  private static void checkPair(PrivateKey key, PublicKey publicKey)
      throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            switch (key.getAlgorithm()) {
              case "RSA" -> "SHA256withRSA";
              case "EC" -> "SHA256withECDSA";
              default -> key.getAlgorithm();
            });
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(publicKey);
    if (!signature.verify(signed)) {
      throw new GeneralSecurityException("the key is not that of the file's first certificate");
    }
  }

  private static KeyStore readPkcs12(Path file, char[] password)
      throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance(file.toFile(), password);
    for (String alias : Collections.list(store.aliases())) {
      if (store.isKeyEntry(alias)) {
        return store;
      }
    }
    throw new GeneralSecurityException(file + " holds no private key");
  }

  private static PrivateKey readKey(Path file, PublicKey publicKey, char[] password)
      throws IOException, GeneralSecurityException {
    Matcher block = PEM_BLOCK.matcher(Files.readString(file, ISO_8859_1));
    while (block.find()) {
      if (block.group(1).endsWith("PRIVATE KEY")) {
        PKCS8EncodedKeySpec spec =
            switch (block.group(1)) {
              case "PRIVATE KEY" -> new PKCS8EncodedKeySpec(content(block));
              case "ENCRYPTED PRIVATE KEY" -> decrypt(content(block), password);
              default -> withAlgorithm(content(block), publicKey);
            };
        return KeyFactory.getInstance(publicKey.getAlgorithm()).generatePrivate(spec);
      }
    }
    throw new GeneralSecurityException(file + " holds no private key");
  }

  private static PKCS8EncodedKeySpec decrypt(byte[] encrypted, char[] password)
      throws IOException, GeneralSecurityException {
    var info = new EncryptedPrivateKeyInfo(encrypted);
    var factory = SecretKeyFactory.getInstance(info.getAlgName());
    return info.getKeySpec(factory.generateSecret(new PBEKeySpec(password)));
  }

  /**
   * Wraps a bare RSA or EC key, as older OpenSSL writes it, as PKCS8. The algorithm's identifier is
   * the first element of the encoded public key, and is shorter than 128 bytes.
   */
  private static PKCS8EncodedKeySpec withAlgorithm(byte[] bareKey, PublicKey publicKey) {
    byte[] encoded = publicKey.getEncoded();
    int start = 2 + (encoded[1] < 0 ? encoded[1] & 0x7f : 0);
    byte[] algorithm = Arrays.copyOfRange(encoded, start, start + 2 + encoded[start + 1]);
    return new PKCS8EncodedKeySpec(
        element(SEQUENCE, Bytes.concat(VERSION_ZERO, algorithm, element(OCTET_STRING, bareKey))));
  }

  private static byte[] element(int tag, byte[] content) {
    int length = content.length;
    byte[] header =
        length < 0x80
            ? new byte[] {(byte) tag, (byte) length}
            : length < 0x100
                ? new byte[] {(byte) tag, (byte) 0x81, (byte) length}
                : new byte[] {(byte) tag, (byte) 0x82, (byte) (length >> 8), (byte) length};
    return Bytes.concat(header, content);
  }

  private static byte[] content(Matcher block) {
    return Base64.getMimeDecoder().decode(block.group(2));
  }
}
