package dev.skep.engine.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * All fields of one line, also those that the table has no column for. Reused from line to line.
 */
final class Cells {
  private final Dialect dialect;
  private byte[] bytes = {};

  /** Where each field begins; one more entry stands a separator past the last field. */
  private int[] starts = new int[16];

  private int count;
  private boolean inQuotes;

  Cells(Dialect dialect) {
    this.dialect = dialect;
  }

  Cells split(byte[] text, int start, int end) {
    int separator = dialect.separator();
    int escape = dialect.escape();
    int quote = dialect.quote();
    boolean quoted = false;
    bytes = text;
    count = 0;
    starts[0] = start;
    for (int at = start; at < end; at++) {
      int b = text[at];
      if (b == separator && !quoted && count + 1 < dialect.limit()) {
        add(at + 1);
      } else if (b == quote) {
        quoted = !quoted;
      } else if (b == escape
          && (quote == Dialect.NONE
              || (at + 1 < end && (text[at + 1] == quote || text[at + 1] == escape)))) {
        at++;
      }
    }
    add(end + 1);
    inQuotes = quoted;
    return this;
  }

  int count() {
    return count;
  }

  byte[] bytes() {
    return bytes;
  }

  int start(int field) {
    return starts[field];
  }

  int end(int field) {
    return starts[field + 1] - 1;
  }

  /** Whether the line ends within quotes. */
  boolean isUnfinished() {
    return inQuotes;
  }

  /** Whether no field from this one on holds anything. */
  boolean isEmptyFrom(int field) {
    return field >= count || starts[count] - starts[field] == count - field;
  }

  String text(int field) {
    return new String(bytes, start(field), end(field) - start(field), UTF_8);
  }

  /** The fields without their double quotes. */
  Row row(long line) {
    return new Row(
        line, IntStream.range(0, count).mapToObj(field -> text(field).replace("\"", "")).toList());
  }

  private void add(int nextStart) {
    if (++count == starts.length) {
      starts = Arrays.copyOf(starts, count * 2);
    }
    starts[count] = nextStart;
  }
}
