package dev.skep.server.verify;

import dev.skep.server.config.Installation;
import dev.skep.server.config.StartupException;
import dev.skep.server.shell.ServerOptions;
import dev.skep.server.syntax.Script;
import dev.skep.server.syntax.ShellException;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code skep verify}. */
@Command(
    name = "verify",
    sortOptions = false,
    description =
        "Runs a script's queries on a HiveServer2 and on Skep, and compares the rows. It runs nothing that writes.")
public final class VerifyCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FILE", description = "The script.")
  private Path file = Path.of("");

  @Option(
      names = "--against",
      required = true,
      paramLabel = "URL",
      description = "The old server's jdbc:hive2: URL, as Beeline takes it.")
  private String url = "";

  @Option(
      names = "--against-user",
      paramLabel = "NAME",
      description = "Default: this account's name.")
  private String user = System.getProperty("user.name");

  @Option(
      names = "--against-password-file",
      paramLabel = "FILE",
      description = "A file whose first line is that user's password.")
  private @Nullable Path passwordFile;

  @Option(
      names = "--driver",
      paramLabel = "JAR",
      description =
          "Hive's standalone driver, in the place of the one that Skep brings; may be repeated.")
  private List<Path> driver = new ArrayList<>();

  @Option(
      names = "--max-rows",
      paramLabel = "N",
      description = "The most rows of one result, which is held in memory (default: 1000000).")
  private int mostRows = 1_000_000;

  @Mixin private ServerOptions server = new ServerOptions();

  @Override
  public Integer call() {
    try {
      Script script = Script.read(file);
      try (Connection skep = server.connect();
          Connection old = connect()) {
        // The same names must mean the same tables.
        if (!skep.getSchema().equals("default")) {
          old.setSchema(skep.getSchema());
        } else {
          skep.setSchema(old.getSchema());
        }
        return new Verification(
                    old, skep, mostRows, new PrintWriter(System.out, false, StandardCharsets.UTF_8))
                .run(script)
            ? 0
            : 1;
      }
    } catch (ShellException | SQLException e) {
      throw new StartupException(String.valueOf(e.getMessage()), e);
    } catch (IOException | ReflectiveOperationException | LinkageError e) {
      throw new StartupException("Cannot load Hive's driver or the password: " + e, e);
    }
  }

  private Connection connect() throws IOException, ReflectiveOperationException, SQLException {
    if (!url.startsWith("jdbc:hive2:")) {
      throw new StartupException("--against takes a URL that begins with jdbc:hive2:");
    }
    List<URL> jars = new ArrayList<>();
    try (Stream<Path> own =
        Files.list(Installation.current().built("hive-lib").resolve("hive-driver"))) {
      for (Path jar : Stream.concat(driver.stream(), own).toList()) {
        jars.add(jar.toRealPath().toUri().toURL());
      }
    }
    var loader = new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    Thread.currentThread().setContextClassLoader(loader);
    var login = new Properties();
    login.setProperty("user", user);
    login.setProperty(
        "password", passwordFile == null ? "" : ServerOptions.firstLine(passwordFile));
    return loader
        .loadClass("org.apache.hive.jdbc.HiveDriver")
        .asSubclass(Driver.class)
        .getConstructor()
        .newInstance()
        .connect(url, login);
  }
}
