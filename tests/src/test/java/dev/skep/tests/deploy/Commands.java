package dev.skep.tests.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.tests.Project;
import dev.skep.tests.hive2.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Runs commands to their end. */
public final class Commands {
  private Commands() {}

  static ProcessBuilder skep(Object... arguments) {
    return Project.skep(Stream.of(arguments).map(String::valueOf).toList());
  }

  /** Its output, once it has succeeded. */
  static String succeed(ProcessBuilder command) throws IOException {
    Program.Outcome outcome = Program.start(command).finish("");
    assertThat(outcome.exitCode()).as(outcome.output()).isZero();
    return outcome.output();
  }

  /** Its output, once it has failed without a stack trace. */
  static String fail(ProcessBuilder command) throws IOException {
    Program.Outcome outcome = Program.start(command).finish("");
    assertThat(outcome.exitCode()).as(outcome.output()).isOne();
    assertThat(outcome.output()).doesNotContain("\tat ");
    return outcome.output();
  }

  public static boolean installed(String program) {
    return Stream.of(System.getenv("PATH").split(":"))
        .anyMatch(folder -> Files.isExecutable(Path.of(folder, program)));
  }
}
