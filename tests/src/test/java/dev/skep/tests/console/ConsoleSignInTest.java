package dev.skep.tests.console;

import dev.skep.tests.security.Company;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A browser signs in without typing a password. */
@Tag("long")
class ConsoleSignInTest {
  @Test
  void throughTheProviderAndWithATicket(@TempDir Path folder) throws Exception {
    try (Company company = new Company(folder);
        Browser browser = new Browser(folder, company.environmentOf("bob"))) {
      URI console = URI.create("http://127.0.0.1:" + company.server.port() + "/console/");
      browser.open(console);
      browser.awaitText("form", "Use Kerberos");
      browser.screenshot("sign-in-choices");
      browser.click("Use single sign-on");
      browser.awaitText(".who", "joe");

      browser.open(console.resolve("?code=other&state=other"));
      browser.awaitText("form", "did not begin that sign-in");

      browser.click("Use Kerberos");
      browser.awaitText(".who", "bob");
    }
  }
}
