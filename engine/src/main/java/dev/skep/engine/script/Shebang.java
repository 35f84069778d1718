package dev.skep.engine.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A script's {@code #!} line. The kernel would take a carriage return for part of the interpreter's
 * name, and miss the line after a byte order mark.
 *
 * @param argument the rest of the line as one word, which may be empty
 */
record Shebang(String interpreter, String argument) {
  private static final Pattern LINE = Pattern.compile("\uFEFF?#![ \\t]*(\\S+)(.*)");
  private static final int MAX_BYTES = 4096;

  static Optional<Shebang> of(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      Matcher line = LINE.matcher(new String(in.readNBytes(MAX_BYTES), UTF_8));
      return line.lookingAt()
          ? Optional.of(new Shebang(line.group(1), line.group(2).strip()))
          : Optional.empty();
    } catch (IOException e) {
      // A program may be executable without being readable.
      return Optional.empty();
    }
  }
}
