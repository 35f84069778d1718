package dev.skep.server;

import dev.skep.server.command.BackupCommand;
import dev.skep.server.command.CheckCommand;
import dev.skep.server.command.RestoreCommand;
import dev.skep.server.command.UserCommand;
import dev.skep.server.config.Installation;
import dev.skep.server.config.StartupException;
import dev.skep.server.demo.DemoCommand;
import dev.skep.server.develop.InspectCommand;
import dev.skep.server.develop.NewCommand;
import dev.skep.server.develop.TryCommand;
import dev.skep.server.shell.SqlCommand;
import dev.skep.server.verify.VerifyCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The {@code skep} command. */
@Command(
    name = "skep",
    description = "A function server: Hive UDF jars and HiveQL over JDBC.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    version = "Skep " + Installation.VERSION,
    subcommands = {
      ServerCommand.class,
      SqlCommand.class,
      DemoCommand.class,
      NewCommand.class,
      InspectCommand.class,
      TryCommand.class,
      VerifyCommand.class,
      UserCommand.class,
      BackupCommand.class,
      RestoreCommand.class,
      CheckCommand.class,
      WarmCommand.class,
      CompletionCommand.class,
    })
public final class Main {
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
