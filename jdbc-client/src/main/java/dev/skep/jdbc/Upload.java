package dev.skep.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.skep.jdbc.wire.Call;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The local file that an UPLOAD statement names. The path comes from the statement's own text and
 * from nowhere else: the server cannot ask for a file.
 */
final class Upload {
  private static final String BLANK = "(?:[\\s\\x{FEFF}]++|--[^\\r\\n]*+|/\\*.*?\\*/)";
  private static final Pattern STATEMENT =
      Pattern.compile(
          (BLANK + "*+UPLOAD" + BLANK + "++(JAR|FILE|ARCHIVE|DATA)" + BLANK + "*+")
              + "(?:'((?:[^'\\\\]++|\\\\.)*+)'|\"((?:[^\"\\\\]++|\\\\.)*+)\")",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  private final Path file;
  private final long size;

  private Upload(Path file, long size) {
    this.file = file;
    this.size = size;
  }

  /** Empty for any other statement. */
  static Optional<Upload> namedBy(String sql) throws SQLException {
    Matcher matcher = STATEMENT.matcher(sql);
    if (!matcher.lookingAt()) {
      return Optional.empty();
    }
    // Other backslashes stay, so that a Windows path can be written as it is.
    String name =
        requireNonNullElse(matcher.group(2), matcher.group(3)).replaceAll("\\\\(['\"\\\\])", "$1");
    if (matcher.group(1).equalsIgnoreCase("ARCHIVE")) {
      name = name.replaceFirst("#[^#/]*$", "");
    }
    try {
      Path file =
          name.startsWith("~/")
              ? Path.of(System.getProperty("user.home"), name.substring(2))
              : Path.of(name).toAbsolutePath();
      if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
        throw Errors.of(Errors.FILE_UNREADABLE, "Cannot upload " + file + ": " + whyNot(file));
      }
      return Optional.of(new Upload(file.normalize(), Files.size(file)));
    } catch (IOException | InvalidPathException e) {
      throw Errors.of(Errors.FILE_UNREADABLE, "Cannot upload " + name + ": " + e.getMessage(), e);
    }
  }

  private static String whyNot(Path file) {
    if (!Files.exists(file)) {
      return "it does not exist on this machine. ADD and LOAD DATA name a file on the server";
    }
    return Files.isRegularFile(file) ? "permission denied" : "it is not a plain file";
  }

  /** Sends the file ahead of its statement. */
  void send(Link link, String sql) throws SQLException {
    // Offered first, so that a refusal costs no transfer and is not lost in the middle of one.
    link.call(link.start(Call.OFFER_UPLOAD, SkepStatement.values(sql, size), 0, 0));
    Link.checked(link.send(link.start(Call.UPLOAD, SkepStatement.values(sql), 0, 0), this, 0));
  }

  long size() {
    return size;
  }

  /** Writes exactly {@link #size} bytes, or fails before the last of them. */
  void writeTo(OutputStream out) throws IOException {
    byte[] buffer = new byte[1 << 16];
    try (InputStream in = Files.newInputStream(file)) {
      for (long left = size; left > 0; ) {
        int count = in.read(buffer, 0, (int) Math.min(buffer.length, left));
        left -= count;
        if (count < 0 || (left == 0 && in.read() >= 0)) {
          throw new IOException(file + " changed while it was being sent");
        }
        out.write(buffer, 0, count);
      }
    }
  }
}
