package dev.skep.server;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

/** {@code skep completion}. */
@Command(
    name = "completion",
    description = "Prints completions for bash and zsh. Use: source <(skep completion)")
final class CompletionCommand implements Runnable {
  @Override
  public void run() {
    System.out.print(AutoComplete.bash("skep", Main.commandLine()));
  }
}
