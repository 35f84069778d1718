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
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Text that a user typed or saved, cut into statements. */
public record Script(String origin, List<Script.Entry> entries) {
  /** These take paths and values as they are, in which a quote or a {@code /*} opens nothing. */
  static final Pattern LITERAL =
      Pattern.compile("(?i)(ADD|DFS|LIST|SET|SOURCE|DELETE\\s+(JAR|FILE|ARCHIVE)S?)\\b");

  /** A statement without its semicolon, or a shell command, which starts with {@code !}. */
  public record Entry(String text, int line, boolean terminated) {}

  /** The origin is a file's name for error messages, or empty. */
  public static Script of(String origin, String saved) {
    String text = saved.replaceAll(saved.contains("\n") ? "\r\n" : "\r", "\n");
    List<Entry> entries = new ArrayList<>();
    int line = 1;
    int counted = 0;
    BitSet dropped = new BitSet();
    for (int start = nextStart(text, 0, dropped); start < text.length(); ) {
      line += (int) text.substring(counted, start).chars().filter(c -> c == '\n').count();
      counted = start;
      boolean command = text.charAt(start) == '!';
      int end = command ? lineEnd(text, start) : statementEnd(text, start, dropped);
      if (end > start) {
        StringBuilder entry = new StringBuilder();
        IntStream.range(start, end)
            .filter(at -> !dropped.get(at))
            .forEach(at -> entry.append(text.charAt(at)));
        entries.add(new Entry(entry.toString().strip(), line, command || end < text.length()));
      }
      start = nextStart(text, Math.min(end + 1, text.length()), dropped);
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
  private static int nextStart(String text, int after, BitSet dropped) {
    int at = skipBlank(text, after, dropped);
    if (at == text.length()) {
      int from = Math.max(after, dropped.length());
      int open = text.indexOf("/*", from);
      // Only an open comment swallows a token that is put after it.
      String probe = text.substring(from) + "\n;";
      return open >= 0 && Lexer.skipBlank(probe, 0) == probe.length() ? open : at;
    }
    return at;
  }

  private static int skipBlank(String text, int from, BitSet dropped) {
    int at = Lexer.skipBlank(text, from);
    while (dropHashLine(text, at, dropped)) {
      at = Lexer.skipBlank(text, lineEnd(text, at));
    }
    return at;
  }

  /** As in Beeline, a line that begins with {@code #} is a comment, which the server never sees. */
  private static boolean dropHashLine(String text, int at, BitSet dropped) {
    boolean isComment =
        text.startsWith("#", at)
            && text.substring(text.lastIndexOf('\n', at) + 1, at).matches("[\\s\\uFEFF]*");
    if (isComment) {
      dropped.set(at, lineEnd(text, at));
    }
    return isComment;
  }

  private static int statementEnd(String text, int start, BitSet dropped) {
    if (LITERAL.matcher(text).region(start, text.length()).lookingAt()) {
      return literalEnd(text, start, dropped);
    }
    int at = Lexer.skipBlank(text, start);
    while (at < text.length() && text.charAt(at) != ';') {
      at = skipBlank(text, Lexer.tokenEnd(text, at), dropped);
    }
    return at;
  }

  private static int literalEnd(String text, int start, BitSet dropped) {
    int at = start;
    while (at < text.length() && text.charAt(at) != ';') {
      if (dropHashLine(text, at, dropped)
          || (text.startsWith("--", at) && Character.isWhitespace(text.charAt(at - 1)))) {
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
