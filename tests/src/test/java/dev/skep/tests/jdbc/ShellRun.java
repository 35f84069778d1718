package dev.skep.tests.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.tests.Project;
import dev.skep.tests.SkepServer;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;

/** What a run of {@code bin/skep} printed, and its exit code. */
record ShellRun(int exitCode, String output, String errors) {
  /** {@code skep sql} on that server's home, for a user whose home folder is given. */
  static ProcessBuilder sql(SkepServer server, Path userHome, String... arguments) {
    List<String> command = new ArrayList<>(List.of("sql", "--home", server.home().toString()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = Project.skep(command);
    builder.environment().put("HOME", userHome.toString());
    return builder;
  }

  static ShellRun of(ProcessBuilder builder, String input) throws Exception {
    Process process = builder.start();
    Future<byte[]> errors = Gate.inBackground(process.getErrorStream()::readAllBytes);
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    }
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new ShellRun(process.waitFor(), output, new String(errors.get(), UTF_8));
  }
}
