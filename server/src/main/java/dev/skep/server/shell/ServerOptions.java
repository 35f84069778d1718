package dev.skep.server.shell;

import static java.util.Objects.requireNonNullElse;

import dev.skep.jdbc.wire.DriverRequest;
import dev.skep.server.config.Addresses;
import dev.skep.server.config.Home;
import dev.skep.server.syntax.ShellException;
import java.io.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which server the shell talks to, and as whom. With no options, the one in the local home. */
public final class ServerOptions {
  private static final String ADMIN = "admin";

  @Option(
      names = "--home",
      paramLabel = "DIR",
      description = "The home whose server to use (default: SKEP_HOME or ~/.skep).")
  private Path homeFolder = Home.byDefault().root();

  @Option(
      names = {"-u", "--url"},
      paramLabel = "URL",
      description = "jdbc:skep://HOST:PORT/DATABASE (default: SKEP_URL, or the home's server).")
  private @Nullable String url = System.getenv("SKEP_URL");

  @Option(
      names = {"-n", "--user"},
      paramLabel = "NAME",
      description = "Default: SKEP_USER, or admin on the home's server.")
  private @Nullable String user = System.getenv("SKEP_USER");

  @Option(
      names = {"-w", "--password-file"},
      paramLabel = "FILE",
      description = "Default: SKEP_PASSWORD, the home's admin password, or a prompt.")
  private @Nullable Path passwordFile;

  @Option(names = "--database", paramLabel = "NAME", description = "The database to start in.")
  private @Nullable String database;

  @Option(
      names = {"-d", "--hivevar", "--define"},
      paramLabel = "NAME=VALUE",
      description = "A variable, which statements use as $${NAME}.")
  private Map<String, String> variables = new LinkedHashMap<>();

  @Option(names = "--hiveconf", paramLabel = "KEY=VALUE", description = "A session's setting.")
  private Map<String, String> settings = new LinkedHashMap<>();

  private @Nullable String typedPassword;

  public Connection connect() throws ShellException {
    try {
      Home home = new Home(homeFolder);
      Optional<Addresses> local = Addresses.read(home);
      Properties properties = new Properties();
      variables.forEach((key, value) -> properties.put(DriverRequest.VARIABLE_PREFIX + key, value));
      settings.forEach((key, value) -> properties.put(DriverRequest.SETTING_PREFIX + key, value));
      String target = url == null || url.isEmpty() ? localUrl(home, local, properties) : url;
      // The admin's password goes to no other server than the one that it belongs to.
      boolean own = local.filter(at -> leadsTo(target, at)).isPresent();
      addCredentials(properties, own && Files.isReadable(home.adminPassword()), home);
      Connection connection = logIn(target, properties);
      if (database != null) {
        useOrClose(connection, database);
      }
      return connection;
    } catch (SQLException e) {
      throw new ShellException(String.valueOf(e.getMessage()), e);
    } catch (IOException e) {
      throw new ShellException("Cannot read a password or the server's address: " + e, e);
    }
  }

  private static String localUrl(Home home, Optional<Addresses> local, Properties properties)
      throws ShellException {
    Addresses at =
        local.orElseThrow(
            () ->
                new ShellException(
                    "No server is running in "
                        + home.root()
                        + ". Start one with `skep server`, or name one with --home or --url"));
    if (at.tls()) {
      properties.put("ssl", "true");
      // The certificate names the host that others use, so the very certificate is required
      // instead.
      properties.put("trustStore", home.certificate().toString());
      properties.put("verifyHost", "false");
    }
    return "jdbc:skep://" + at.host() + ":" + at.port();
  }

  private static boolean leadsTo(String url, Addresses at) {
    return url.matches(
        "jdbc:skep://(localhost|" + Pattern.quote(at.host()) + "):" + at.port() + "([/?;].*)?");
  }

  private void addCredentials(Properties properties, boolean knowsAdmin, Home home)
      throws IOException {
    String name = user != null ? user : knowsAdmin ? ADMIN : System.getProperty("user.name");
    String password = typedPassword != null ? typedPassword : System.getenv("SKEP_PASSWORD");
    if (typedPassword == null && passwordFile != null) {
      password = firstLine(passwordFile);
    } else if (password == null && knowsAdmin && name.equals(ADMIN)) {
      password = firstLine(home.adminPassword());
    }
    properties.put("user", name);
    properties.put("password", requireNonNullElse(password, ""));
  }

  @SuppressWarnings("SystemConsoleNull") // Since JDK 25 it is null again without a terminal.
  private Connection logIn(String target, Properties properties) throws SQLException {
    try {
      return DriverManager.getConnection(target, properties);
    } catch (SQLInvalidAuthorizationSpecException e) {
      Console console = System.console();
      char[] typed =
          console == null
              ? null
              : console.readPassword("Password for %s: ", properties.get("user"));
      if (typed == null) {
        throw e;
      }
      typedPassword = new String(typed);
      properties.put("password", typedPassword);
      return DriverManager.getConnection(target, properties);
    }
  }

  private static void useOrClose(Connection connection, String database) throws SQLException {
    try {
      connection.setSchema(database);
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  public static String firstLine(Path file) throws IOException {
    return Files.readString(file).replace("\uFEFF", "").lines().findFirst().orElse("");
  }
}
