package dev.skep.engine.script;

import dev.skep.engine.context.StatementContext;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.Posix;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.ql.exec.ScriptOperator;

/** Turns the text after USING into a process to start. As in Hive, no shell reads it. */
final class ScriptCommand {
  private ScriptCommand() {}

  static ProcessBuilder prepare(String command, StatementContext context) {
    List<String> words = new ArrayList<>(List.of(ScriptOperator.splitArgs(command)));
    if (words.isEmpty()) {
      throw new SkepException(ErrorCode.INVALID_OPERATION, "The script's command is empty");
    }
    Path folder = context.folder().toAbsolutePath();
    Path program = program(words.getFirst(), folder);
    words.set(0, program.toString());
    Shebang.of(program).ifPresent(line -> words.addAll(0, interpreter(line, program, folder)));
    String wrapper = context.conf().getVar(ConfVars.SCRIPT_WRAPPER);
    if (wrapper != null) {
      words.addAll(0, List.of(ScriptOperator.splitArgs(wrapper)));
    }
    // In a group of its own, a script's `kill 0` does not reach the worker.
    if (Posix.isLinux()) {
      onPath("setsid").ifPresent(setsid -> words.addFirst(setsid.toString()));
    }
    ProcessBuilder builder = new ProcessBuilder(words).directory(folder.toFile());
    Map<String, String> environment = builder.environment();
    context
        .session()
        .settings()
        .forEach(
            (key, value) -> {
              if (value.indexOf('\0') < 0) {
                environment.put(key.replaceAll("[^A-Za-z0-9]", "_"), value);
              }
            });
    return builder;
  }

  private static List<String> interpreter(Shebang line, Path script, Path folder) {
    if (line.interpreter().endsWith("/env") && line.argument().equals("python")) {
      return List.of(program("python", folder).toString());
    }
    String name = line.interpreter();
    if (!new File(name).exists() && name.matches("/usr(/local)?/bin/python")) {
      name = "python";
    }
    try {
      return Stream.of(program(name, folder).toString(), line.argument())
          .filter(word -> !word.isEmpty())
          .toList();
    } catch (SkepException e) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          "The first line of the script %s names the interpreter %s, which the server does not have"
              .formatted(script.getFileName(), line.interpreter()),
          e);
    }
  }

  private static Path program(String name, Path folder) {
    try {
      return added(name, folder)
          .or(() -> onPath(name))
          .or(() -> name.equals("python") ? onPath("python3") : Optional.empty())
          .orElseThrow(() -> notFound(name));
    } catch (InvalidPathException e) {
      throw notFound(name);
    }
  }

  /** A program in the statement's folder, or at an absolute path. */
  private static Optional<Path> added(String name, Path folder) {
    Path file = folder.resolve(name);
    if (!Files.isRegularFile(file)) {
      return Optional.empty();
    }
    if (file.normalize().startsWith(folder) && !Files.isExecutable(file)) {
      // If this fails, so does the start, with the reason.
      file.toFile().setExecutable(true);
    }
    return Optional.of(file);
  }

  private static Optional<Path> onPath(String name) {
    String path = Objects.requireNonNullElse(System.getenv("PATH"), "/usr/bin:/bin");
    return Stream.of(path.split(File.pathSeparator))
        .map(directory -> Path.of(directory).resolve(name))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  private static SkepException notFound(String name) {
    return new SkepException(
        ErrorCode.INVALID_OPERATION,
        "The script's program %s is neither an added file nor on the server's PATH. Add it with ADD FILE."
            .formatted(name));
  }
}
