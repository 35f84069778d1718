package dev.skep.server.auth;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/**
 * Salted, slow password hashes, stored as {@code pbkdf2-sha512$ITERATIONS$SALT$HASH}. Each hash
 * carries its own cost, so the cost can rise while stored hashes stay valid.
 */
final class PasswordHash {
  private static final String SCHEME = "pbkdf2-sha512";
  private static final int ITERATIONS = 210_000;
  private static final int HASH_BITS = 256;
  private static final SecureRandom RANDOM = new SecureRandom();

  /** Matches no password, but takes as long to check as a real hash. */
  static final String UNMATCHABLE = SCHEME + "$" + ITERATIONS + "$AAAA$AAAA";

  private PasswordHash() {}

  static String of(String password) {
    String salt = randomText();
    return String.join(
        "$", SCHEME, Integer.toString(ITERATIONS), salt, derive(password, salt, ITERATIONS));
  }

  static boolean matches(String password, String stored) {
    String[] parts = stored.split("\\$");
    if (parts.length != 4 || !parts[0].equals(SCHEME)) {
      throw new IllegalArgumentException("A stored password hash is not in the form " + SCHEME);
    }
    String derived = derive(password, parts[2], Integer.parseInt(parts[1]));
    return MessageDigest.isEqual(derived.getBytes(US_ASCII), parts[3].getBytes(US_ASCII));
  }

  /** 144 random bits, as text that is safe in a URL and on a command line. */
  static String randomText() {
    byte[] bytes = new byte[18];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  private static String derive(String password, String salt, int iterations) {
    var spec =
        new PBEKeySpec(password.toCharArray(), salt.getBytes(US_ASCII), iterations, HASH_BITS);
    try {
      var key = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA512").generateSecret(spec);
      return Base64.getEncoder().encodeToString(key.getEncoded());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
