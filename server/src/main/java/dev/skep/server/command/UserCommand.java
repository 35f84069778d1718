package dev.skep.server.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.model.SkepException;
import dev.skep.registry.Catalog;
import dev.skep.server.auth.Accounts;
import dev.skep.server.auth.Audit;
import dev.skep.server.auth.Security;
import dev.skep.server.auth.UserGrammar;
import dev.skep.server.config.CatalogSettings;
import dev.skep.server.config.Home;
import dev.skep.server.config.Settings;
import dev.skep.server.config.StartupException;
import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code skep user}. It works on the catalog, so a running server sees each change at once. */
@Command(
    name = "user",
    description =
        "Manages users. A password is asked for, or read from the first line of standard input.")
public final class UserCommand {
  private final String actor = "(os:" + System.getProperty("user.name") + ")";

  @Command(name = "add", description = "Adds a user.")
  public void add(
      @Mixin HomeOptions options,
      @Parameters(paramLabel = "NAME") String name,
      @Option(
              names = "--role",
              paramLabel = "ROLE",
              defaultValue = "reader",
              description = "reader (the default), developer or admin.")
          String role,
      @Option(names = "--ldap", description = "Has no password here: the directory checks it.")
          boolean ldap)
      throws IOException {
    String password = ldap ? null : readPassword(name);
    run(options, accounts -> accounts.add(actor, name, Accounts.roleNamed(role), password));
  }

  @Command(name = "passwd", description = "Changes a user's password.")
  public void passwd(@Mixin HomeOptions options, @Parameters(paramLabel = "NAME") String name)
      throws IOException {
    String password = readPassword(name);
    run(options, accounts -> accounts.setPassword(actor, name, password));
  }

  @Command(name = "role", description = "Changes a user's role.")
  public void role(
      @Mixin HomeOptions options,
      @Parameters(paramLabel = "NAME") String name,
      @Parameters(paramLabel = "ROLE", description = "reader, developer or admin.") String role)
      throws IOException {
    run(options, accounts -> accounts.setRole(actor, name, Accounts.roleNamed(role)));
  }

  @Command(name = "remove", description = "Removes a user.")
  public void remove(@Mixin HomeOptions options, @Parameters(paramLabel = "NAME") String name)
      throws IOException {
    run(options, accounts -> accounts.remove(actor, name));
  }

  @Command(name = "list", description = "Lists each user's name, role and way of logging in.")
  public void list(@Mixin HomeOptions options) throws IOException {
    run(
        options,
        accounts ->
            UserGrammar.listing(accounts)
                .forEach(row -> System.out.printf("%s\t%s\t%s%n", row.cells().toArray())));
  }

  private static void run(HomeOptions options, Consumer<Accounts> work) throws IOException {
    Settings settings = options.settings(Map.of());
    Home home = options.home().created();
    try (Catalog catalog = CatalogSettings.open(settings, home)) {
      Audit audit = Security.audit(home, InstantSource.system());
      work.accept(Security.accounts(settings, home, catalog, audit));
    } catch (SkepException e) {
      throw new StartupException(e.detail(), e);
    }
  }

  @SuppressWarnings("SystemConsoleNull") // Since JDK 25 it is null again without a terminal.
  private static String readPassword(String name) throws IOException {
    Console console = System.console();
    if (console == null) {
      String line = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
      return line == null ? "" : line;
    }
    char[] password = console.readPassword("Password for %s: ", name);
    if (password == null || !Arrays.equals(password, console.readPassword("Once more: "))) {
      throw new StartupException("The two passwords differ");
    }
    return new String(password);
  }
}
