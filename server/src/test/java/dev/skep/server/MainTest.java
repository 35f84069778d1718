package dev.skep.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

class MainTest {
  static Stream<String> commands() {
    return names(Main.commandLine());
  }

  private static Stream<String> names(CommandLine command) {
    return Stream.concat(
        Stream.of(command.getCommandSpec().qualifiedName()),
        command.getSubcommands().values().stream().flatMap(MainTest::names));
  }

  @ParameterizedTest
  @MethodSource("commands")
  void everyCommandHasHelp(String name) {
    StringWriter output = new StringWriter();
    String[] arguments = (name + " --help").substring("skep ".length()).split(" ");
    assertThat(Main.commandLine().setOut(new PrintWriter(output)).execute(arguments)).isZero();
    assertThat(output.toString()).startsWith("Usage: " + name + " ");
  }
}
