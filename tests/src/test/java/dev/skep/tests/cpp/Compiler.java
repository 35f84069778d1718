package dev.skep.tests.cpp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.skep.tests.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Builds libraries against Skep's header. Without g++, the calling test is skipped. */
final class Compiler {
  private Compiler() {}

  static Path fixture(String name, Path library, String... options) throws IOException {
    return build(Project.RESOURCES.resolve("native/" + name + ".cc"), library, options);
  }

  static Path build(Path source, Path library, String... options) throws IOException {
    List<String> command = new ArrayList<>(List.of("g++", "-shared", "-fPIC", "-Wall", "-Werror"));
    command.addAll(List.of(options));
    command.addAll(
        List.of(
            "-I" + Project.ROOT.resolve("sdk/include"),
            source.toString(),
            "-o",
            library.toString()));
    Process compiler;
    try {
      compiler = new ProcessBuilder(command).redirectErrorStream(true).start();
    } catch (IOException e) {
      return abort("g++ is not installed");
    }
    String output = new String(compiler.getInputStream().readAllBytes(), UTF_8);
    assertThat(compiler.onExit().join().exitValue()).as(output).isZero();
    return library;
  }
}
