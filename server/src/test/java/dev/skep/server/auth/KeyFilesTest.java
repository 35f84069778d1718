package dev.skep.server.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyFilesTest {
  private static final char[] PASSWORD = "secret".toCharArray();

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"rsa:2048,SHA256withRSA", "ec -pkeyopt ec_paramgen_curve:P-256,SHA256withECDSA"})
  void readsKeysAsOpenSslWritesThem(String kind, String algorithm) throws Exception {
    openssl("req -x509 -nodes -subj /CN=localhost -keyout plain.pem -out cert.pem -newkey " + kind);
    openssl("pkey -in plain.pem -traditional -out old.pem");
    openssl("pkcs8 -topk8 -in plain.pem -passout pass:secret -out locked.pem");
    openssl("pkcs12 -export -in cert.pem -inkey plain.pem -passout pass:secret -out both.p12");
    String both =
        Files.readString(folder.resolve("plain.pem"))
            + Files.readString(folder.resolve("cert.pem"));
    Files.writeString(folder.resolve("both.pem"), "\uFEFF" + both.replace("\n", "\r\n"));

    for (String key : new String[] {"plain.pem", "old.pem", "locked.pem"}) {
      assertSigns(read("cert.pem", key), algorithm);
    }
    assertSigns(read("both.pem", "both.pem"), algorithm);
    assertSigns(read("both.p12", "both.p12"), algorithm);
    assertThatThrownBy(() -> read("cert.pem", "cert.pem")).hasMessageContaining("no private key");
    openssl(
        "req -x509 -nodes -subj /CN=localhost -keyout other.pem -out unused.pem -newkey " + kind);
    assertThatThrownBy(() -> read("cert.pem", "other.pem")).hasMessageContaining("is not that of");
  }

  private KeyStore read(String certificate, String key) throws Exception {
    return KeyFiles.read(folder.resolve(certificate), folder.resolve(key), PASSWORD);
  }

  private static void assertSigns(KeyStore store, String algorithm) throws Exception {
    String alias = store.aliases().nextElement();
    Signature signature = Signature.getInstance(algorithm);
    signature.initSign((PrivateKey) store.getKey(alias, PASSWORD));
    byte[] signed = signature.sign();
    signature.initVerify(store.getCertificate(alias));
    assertThat(signature.verify(signed)).isTrue();
  }

  private void openssl(String arguments) throws InterruptedException {
    try {
      var command = new ProcessBuilder(("openssl " + arguments).split(" "));
      assertThat(command.directory(folder.toFile()).start().waitFor()).as(arguments).isZero();
    } catch (IOException e) {
      abort("openssl is not installed");
    }
  }
}
