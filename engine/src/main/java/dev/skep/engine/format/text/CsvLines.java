package dev.skep.engine.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Ints;
import dev.skep.engine.duckdb.VectorWriter;
import dev.skep.engine.format.Scan;
import dev.skep.engine.value.ByteSearch;
import org.apache.hadoop.hive.serde2.OpenCSVSerde;

/**
 * OpenCSVSerde's lines in which nothing is escaped, and each field is quoted whole or not at all.
 */
public final class CsvLines implements UsualLines {
  private final byte separator;
  private final byte quote;
  private final byte escape;
  private final int[] wanted;
  private final int[] starts;
  private final int[] ends;
  private final boolean[] doubled;
  private byte[] buffer = {};

  public CsvLines(Scan scan) {
    separator = character(scan, OpenCSVSerde.SEPARATORCHAR, ",");
    quote = character(scan, OpenCSVSerde.QUOTECHAR, "\"");
    // The SerDe takes its default for a backslash.
    byte declared = character(scan, OpenCSVSerde.ESCAPECHAR, "\"");
    escape = declared == '"' ? (byte) '\\' : declared;
    wanted = Ints.toArray(scan.positions());
    int width = scan.format().columns().size();
    starts = new int[width];
    ends = new int[width];
    doubled = new boolean[width];
  }

  @Override
  public boolean copy(byte[] text, int start, int end, VectorWriter[] columns, int row) {
    if (start == end
        || (separator | quote | escape) < 0
        || ByteSearch.indexOfEither(text, start, end, escape, escape) < end) {
      return false;
    }
    int count = 0;
    boolean allQuoted = true;
    for (int at = start; at <= end; count++) {
      int first = at;
      boolean inner = false;
      if (at < end && text[at] == quote) {
        while ((at = ByteSearch.indexOfEither(text, at + 1, end, quote, quote) + 1) < end
            && text[at] == quote) {
          inner = true;
        }
      } else {
        at = ByteSearch.indexOfEither(text, at, end, separator, quote);
        allQuoted &= at == first || count >= starts.length;
      }
      if (at > end || (at < end && text[at] != separator)) {
        return false;
      }
      if (count < starts.length) {
        starts[count] = first;
        ends[count] = at;
        doubled[count] = inner;
      }
      at++;
    }
    for (int i = 0; i < wanted.length; i++) {
      int field = wanted[i];
      int length = ends[field] - starts[field];
      // Where every value is quoted, nothing stands for NULL.
      if (field >= count || (length == 0 && allQuoted)) {
        columns[i].setNull(row);
      } else if (length == 0 || text[starts[field]] != quote) {
        columns[i].setBytes(row, text, starts[field], length);
      } else if (doubled[field]) {
        length = undouble(text, starts[field] + 1, ends[field] - 1);
        columns[i].setBytes(row, buffer, 0, length);
      } else {
        columns[i].setBytes(row, text, starts[field] + 1, length - 2);
      }
    }
    return true;
  }

  private int undouble(byte[] text, int start, int end) {
    if (buffer.length < end - start) {
      buffer = new byte[end - start];
    }
    int length = 0;
    for (int at = start; at < end; at += text[at] == quote ? 2 : 1) {
      buffer[length++] = text[at];
    }
    return length;
  }

  /** Negative beyond ASCII. */
  private static byte character(Scan scan, String key, String usual) {
    return scan.format().settings().getOrDefault(key, usual).getBytes(UTF_8)[0];
  }
}
