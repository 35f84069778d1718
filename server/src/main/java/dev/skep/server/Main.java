package dev.skep.server;

import dev.skep.server.auth.UserCommand;
import dev.skep.server.backup.BackupCommand;
import dev.skep.server.backup.CheckCommand;
import dev.skep.server.backup.RestoreCommand;
import dev.skep.server.config.StartupException;
import dev.skep.server.demo.DemoCommand;
import dev.skep.server.develop.InspectCommand;
import dev.skep.server.develop.NewCommand;
import dev.skep.server.develop.TryCommand;
import dev.skep.server.shell.SqlCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The {@code skep} command. */
@Command(
    name = "skep",
    description = "A function server: Hive UDF jars and HiveQL over JDBC.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    version = "Skep " + Main.VERSION,
    subcommands = {
      ServerCommand.class,
      SqlCommand.class,
      DemoCommand.class,
      NewCommand.class,
      InspectCommand.class,
      TryCommand.class,
      UserCommand.class,
      BackupCommand.class,
      RestoreCommand.class,
      CheckCommand.class,
      WarmCommand.class,
      CompletionCommand.class,
    })
public final class Main {
  public static final String VERSION = "0.1.0";

  private Main() {}

  public static void main(String[] arguments) {
    System.exit(commandLine().execute(arguments));
  }

  static CommandLine commandLine() {
    return new CommandLine(new Main())
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExecutionExceptionHandler(
            (failure, command, _) -> {
              if (!(failure instanceof StartupException)) {
                throw failure;
              }
              command.getErr().println("skep: " + failure.getMessage());
              return 1;
            });
  }
}
