package dev.skep.server.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Text that a user typed or saved, cut into statements. */
public record Script(String origin, List<Script.Entry> entries) {
  /** These take paths and values as they are, in which a quote or a {@code /*} opens nothing. */
  private static final Set<String> LITERAL = Set.of("ADD", "DELETE", "LIST", "SET", "SOURCE");

  /** A statement without its semicolon, or a shell command, which starts with {@code !}. */
  public record Entry(String text, int line, boolean terminated) {}

  /** The origin is a file's name for error messages, or empty. */
  public static Script of(String origin, String saved) {
    String text = saved.replaceAll(saved.contains("\n") ? "\r\n" : "\r", "\n");
    List<Entry> entries = new ArrayList<>();
    int line = 1;
    int counted = 0;
    for (int start = skipBlank(text, 0); start < text.length(); ) {
      line += (int) text.substring(counted, start).chars().filter(c -> c == '\n').count();
      counted = start;
      boolean command = text.charAt(start) == '!';
      int end = command ? lineEnd(text, start) : statementEnd(text, start);
      if (end > start) {
        String entry = text.substring(start, end).strip();
        entries.add(new Entry(entry, line, command || end < text.length()));
      }
      start = skipBlank(text, Math.min(end + 1, text.length()));
    }
    return new Script(origin, entries);
  }

  public static Script read(Path file) throws ShellException {
    try (InputStream in = Files.newInputStream(file)) {
      return read(file.toString(), in);
    } catch (NoSuchFileException e) {
      throw new ShellException("There is no file " + file, e);
    } catch (IOException e) {
      throw new ShellException("Cannot read " + file + ": " + e, e);
    }
  }

  public static Script read(String origin, InputStream in) throws IOException, ShellException {
    try {
      return of(origin, UTF_8.newDecoder().decode(ByteBuffer.wrap(in.readAllBytes())).toString());
    } catch (CharacterCodingException e) {
      throw new ShellException(origin + " is not UTF-8 text; save it as UTF-8", e);
    }
  }

  /** Whether nothing more needs to be typed. */
  public boolean isComplete() {
    return entries.isEmpty() || entries.getLast().terminated();
  }

  /** A comment that is never closed counts as a statement, so that it hides nothing silently. */
  private static int skipBlank(String text, int from) {
    int at = Lexer.skipBlank(text, from);
    if (at == text.length()) {
      int open = text.indexOf("/*", from);
      // Only an open comment swallows a token that is put after it.
      String probe = text.substring(from) + "\n;";
      return open >= 0 && Lexer.skipBlank(probe, 0) == probe.length() ? open : at;
    }
    return at;
  }

  private static int statementEnd(String text, int start) {
    String first = text.substring(start, Lexer.tokenEnd(text, start)).toUpperCase(Locale.ROOT);
    if (LITERAL.contains(first)) {
      return literalEnd(text, start);
    }
    int at = Lexer.skipBlank(text, start);
    while (at < text.length() && text.charAt(at) != ';') {
      at = Lexer.skipBlank(text, Lexer.tokenEnd(text, at));
    }
    return at;
  }

  private static int literalEnd(String text, int start) {
    int at = start;
    while (at < text.length() && text.charAt(at) != ';') {
      if (text.startsWith("--", at) && Character.isWhitespace(text.charAt(at - 1))) {
        at = lineEnd(text, at);
      } else if (text.charAt(at) == '\'' || text.charAt(at) == '"') {
        int end = Lexer.tokenEnd(text, at);
        String quoted = text.substring(at, end);
        at = quoted.endsWith(quoted.substring(0, 1)) && !quoted.contains("\n") ? end : at + 1;
      } else {
        at++;
      }
    }
    return at;
  }

  private static int lineEnd(String text, int from) {
    int end = text.indexOf('\n', from);
    return end < 0 ? text.length() : end;
  }
}
