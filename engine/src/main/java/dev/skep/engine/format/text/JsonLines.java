package dev.skep.engine.format.text;

import static dev.skep.engine.value.PlainValues.OTHER;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.io.NumberInput;
import com.google.common.base.Ascii;
import dev.skep.engine.builtin.DuckTypes;
import dev.skep.engine.duckdb.VectorWriter;
import dev.skep.engine.format.Scan;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Types;
import dev.skep.engine.value.ByteSearch;
import dev.skep.engine.value.PlainValues;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.serde.serdeConstants;
import org.apache.hadoop.hive.serde2.JsonSerDe;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.jspecify.annotations.Nullable;

/**
 * JsonSerDe's lines whose wanted values are spelled as their types usually are. A line is first
 * taken apart into a list of writes, which are carried out only if all of it is usual.
 */
public final class JsonLines implements UsualLines {
  private static final int MAX_DEPTH = 100;

  /** The most entries of a map that are compared with each other, to find a repeated key. */
  private static final int MAX_ENTRIES = 32;

  private static final JsonFactory JSON = new JsonFactory();

  /** Each value takes these many entries of the tape: its kind, and two that depend on that. */
  private static final int STEP = 3;

  private static final long NULL = 0;
  private static final long WHOLE = 1;
  private static final long REAL = 2;
  private static final long TIME = 3;
  private static final long TEXT = 4;
  private static final long ESCAPED_TEXT = 5;
  private static final long NESTED = 6;

  private final Shape root;
  private long[] tape = new long[1024];
  private int taped;
  private byte[] text = {};
  private int end;
  private final char[] digits = new char[32];

  /** A type, in the form that is quickest to consult. */
  private static final class Shape {
    final TypeInfo type;
    final PrimitiveCategory category;
    final Shape[] parts;
    final byte[][] names;
    final int spareBits;

    Shape(TypeInfo type) {
      this.type = type;
      category = Types.category(type);
      List<TypeInfo> children =
          type instanceof MapTypeInfo map
              ? List.of(map.getMapKeyTypeInfo(), map.getMapValueTypeInfo())
              : DuckTypes.children(type);
      parts = children.stream().map(Shape::new).toArray(Shape[]::new);
      names =
          type instanceof StructTypeInfo struct
              ? struct.getAllStructFieldNames().stream()
                  .map(name -> name.toLowerCase(Locale.ROOT).getBytes(UTF_8))
                  .toArray(byte[][]::new)
              : new byte[0][];
      spareBits = Long.SIZE - Types.bits(type);
    }
  }

  public JsonLines(Scan scan) {
    root =
        new Shape(
            TypeInfoFactory.getStructTypeInfo(
                IntStream.range(0, scan.columns().size()).mapToObj(scan::name).toList(),
                scan.columns().stream().map(Column::type).toList()));
  }

  /** Whether the table has none of the settings that change how the SerDe reads. */
  public static boolean fits(TableFormat format) {
    return !format.settings().containsKey(JsonSerDe.IGNORE_EXTRA)
        && !format.settings().containsKey(serdeConstants.TIMESTAMP_FORMATS);
  }

  @Override
  public boolean copy(byte[] line, int start, int lineEnd, VectorWriter[] columns, int row) {
    text = line;
    end = lineEnd;
    taped = 0;
    int at = blank(start);
    if (next(at) != '{' || value(at, root, take(1), 0) < 0) {
      return false;
    }
    for (int i = 0; i < root.parts.length; i++) {
      write((int) tape[1] + i * STEP, root.parts[i], columns[i], row);
    }
    return true;
  }

  /** Gives the position after a value, or -1. Without a shape, the value is only passed over. */
  private int value(int at, @Nullable Shape shape, int slot, int depth) {
    byte first = next(at);
    if (first == '"') {
      return string(at, shape, slot);
    }
    if (first == '{' || first == '[') {
      return depth < MAX_DEPTH ? nested(at, shape, slot, depth + 1) : -1;
    }
    if (first == 'n') {
      return word(at, "null");
    }
    if (first == 't' || first == 'f') {
      return shape == null
              || (shape.category == PrimitiveCategory.BOOLEAN
                  && set(slot, WHOLE, first == 't' ? 1 : 0, 0))
          ? word(at, first == 't' ? "true" : "false")
          : -1;
    }
    int whole = first == '-' ? at + 1 : at;
    int stop = next(whole) == '0' ? whole + 1 : digits(whole);
    if (stop >= 0 && next(stop) == '.') {
      stop = digits(stop + 1);
    }
    if (stop >= 0 && (next(stop) | 0x20) == 'e') {
      stop = digits(next(stop + 1) == '-' || next(stop + 1) == '+' ? stop + 2 : stop + 1);
    }
    return stop >= 0 && (shape == null || number(at, stop, shape, slot)) ? stop : -1;
  }

  private int nested(int start, @Nullable Shape shape, int slot, int depth) {
    boolean object = text[start] == '{';
    boolean struct = shape != null && shape.type instanceof StructTypeInfo;
    if (shape != null
        && !(object
            ? struct || shape.type instanceof MapTypeInfo
            : shape.type instanceof ListTypeInfo)) {
      return -1;
    }
    // A struct's fields have their places. Each element of a collection ends in a link to the next.
    int first = shape == null ? 0 : take(struct ? shape.parts.length : shape.parts.length + 1);
    int element = first;
    int count = 0;
    int at = blank(start + 1);
    for (byte closer = (byte) (object ? '}' : ']'); next(at) != closer; count++) {
      if (count > 0) {
        if (next(at) != ',') {
          return -1;
        }
        at = blank(at + 1);
      }
      int part = shape == null ? -1 : shape.parts.length - 1;
      if (object) {
        int stop =
            next(at) == '"'
                ? string(at, shape == null || struct ? null : shape.parts[0], element)
                : -1;
        if (stop < 0) {
          return -1;
        }
        if (shape != null && struct) {
          part = field(shape, at + 1, stop - 1);
        } else if (shape != null
            && (tape[element] != TEXT
                || shape.parts[0].category != PrimitiveCategory.STRING
                || count > MAX_ENTRIES
                || repeats(first, element))) {
          return -1;
        }
        at = blank(stop);
        if (next(at) != ':'
            || part < -1
            || (part >= 0 && struct && tape[element + part * STEP] != NULL)) {
          return -1;
        }
        at = blank(at + 1);
      }
      at =
          value(
              at,
              shape == null || part < 0 ? null : shape.parts[part],
              element + part * STEP,
              depth);
      if (at < 0) {
        return -1;
      }
      at = blank(at);
      if (shape != null && !struct) {
        int following = take(shape.parts.length + 1);
        tape[element + shape.parts.length * STEP] = following;
        element = following;
      }
    }
    if (shape != null) {
      set(slot, NESTED, first, count);
    }
    return at + 1;
  }

  private boolean repeats(int first, int last) {
    for (int entry = first; entry != last; entry = (int) tape[entry + 2 * STEP]) {
      if (Arrays.equals(
          text,
          (int) tape[entry + 1],
          (int) tape[entry + 2],
          text,
          (int) tape[last + 1],
          (int) tape[last + 2])) {
        return true;
      }
    }
    return false;
  }

  /** The field with this name, -1 if there is none, or -2 if only the SerDe can tell. */
  private int field(Shape struct, int start, int stop) {
    boolean plain = true;
    for (int at = start; at < stop; at++) {
      plain &= text[at] > 0 && text[at] != '\\';
    }
    // It takes _col3, and within a struct also 3, for a position.
    if (!plain
        || Character.isDigit(text[start])
        || (text[start] == '_' && word(start, "_col") >= 0)) {
      return -2;
    }
    for (int i = 0; i < struct.names.length; i++) {
      byte[] name = struct.names[i];
      int same = 0;
      while (name.length == stop - start
          && same < name.length
          && name[same] == Ascii.toLowerCase((char) text[start + same])) {
        same++;
      }
      if (same == name.length && same == stop - start) {
        return i;
      }
    }
    return -1;
  }

  private int string(int quote, @Nullable Shape shape, int slot) {
    int start = quote + 1;
    int stop = ByteSearch.indexOfEither(text, start, end, (byte) '"', (byte) '\\');
    boolean escaped = false;
    while (next(stop) == '\\') {
      escaped = true;
      stop = ByteSearch.indexOfEither(text, Math.min(end, stop + 2), end, (byte) '"', (byte) '\\');
    }
    int length = stop - start;
    boolean usual =
        stop < end
            && (shape == null
                || switch (shape.category) {
                  case STRING, VARCHAR, CHAR ->
                      set(slot, escaped ? ESCAPED_TEXT : TEXT, start, stop);
                  case DATE ->
                      length == PlainValues.DATE_LENGTH
                          && set(slot, WHOLE, PlainValues.epochDay(text, start), 0);
                  case TIMESTAMP ->
                      length >= PlainValues.TIMESTAMP_LENGTH
                          && set(
                              slot,
                              TIME,
                              PlainValues.epochSecond(text, start),
                              PlainValues.nanos(text, start + PlainValues.TIMESTAMP_LENGTH, stop));
                  default -> false;
                });
    return usual ? stop + 1 : -1;
  }

  private boolean number(int start, int stop, Shape shape, int slot) {
    if (shape.type instanceof DecimalTypeInfo decimal) {
      return set(
          slot,
          WHOLE,
          PlainValues.decimal(text, start, stop, decimal.precision(), decimal.scale()),
          0);
    }
    if (shape.spareBits < Long.SIZE) {
      long value = PlainValues.integer(text, start, stop);
      return (value << shape.spareBits) >> shape.spareBits == value && set(slot, WHOLE, value, 0);
    }
    boolean isFloat = shape.category == PrimitiveCategory.FLOAT;
    if ((!isFloat && shape.category != PrimitiveCategory.DOUBLE) || stop - start > digits.length) {
      return false;
    }
    double real = isFloat ? Double.NaN : PlainValues.real(text, start, stop);
    if (Double.isNaN(real)) {
      for (int i = start; i < stop; i++) {
        digits[i - start] = (char) text[i];
      }
      real =
          isFloat
              ? NumberInput.parseFloat(digits, 0, stop - start, true)
              : NumberInput.parseDouble(digits, 0, stop - start, true);
    }
    // The SerDe drops the sign of a zero.
    return (real != 0 || text[start] != '-')
        && set(slot, REAL, Double.doubleToRawLongBits(real), 0);
  }

  private void write(int slot, Shape shape, VectorWriter to, int row) {
    long kind = tape[slot];
    long first = tape[slot + 1];
    int second = (int) tape[slot + 2];
    if (kind == WHOLE) {
      to.setLong(row, first);
    } else if (kind == TEXT) {
      to.setBytes(row, text, (int) first, second - (int) first);
    } else if (kind == REAL) {
      to.setDouble(row, Double.longBitsToDouble(first));
    } else if (kind == TIME) {
      to.setTimestamp(row, first, second);
    } else if (kind == NULL) {
      to.setNull(row);
    } else if (kind == ESCAPED_TEXT) {
      to.setString(row, unescaped((int) first - 1, second + 1));
    } else if (shape.type instanceof StructTypeInfo) {
      writeParts((int) first, shape, to, row);
    } else {
      int element = (int) first;
      for (int at = to.setLength(row, second), stop = at + second; at < stop; at++) {
        if (shape.parts.length == 1) {
          write(element, shape.parts[0], to.child(0), at);
        } else {
          writeParts(element, shape, to.child(0), at);
        }
        element = (int) tape[element + shape.parts.length * STEP];
      }
    }
  }

  private void writeParts(int first, Shape shape, VectorWriter to, int row) {
    for (int i = 0; i < shape.parts.length; i++) {
      write(first + i * STEP, shape.parts[i], to.child(i), row);
    }
  }

  private String unescaped(int start, int stop) {
    try (JsonParser parser = JSON.createParser(text, start, stop - start)) {
      return parser.nextTextValue();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Adds so many NULLs to the tape, and gives the first. */
  private int take(int values) {
    int first = taped;
    taped += values * STEP;
    if (taped > tape.length) {
      tape = Arrays.copyOf(tape, 2 * taped);
    }
    Arrays.fill(tape, first, taped, NULL);
    return first;
  }

  private boolean set(int slot, long kind, long first, long second) {
    tape[slot] = kind;
    tape[slot + 1] = first;
    tape[slot + 2] = second;
    return first != OTHER && second != OTHER;
  }

  private byte next(int at) {
    return at < end ? text[at] : 0;
  }

  private int blank(int from) {
    int at = from;
    while (next(at) == ' ' || next(at) == '\t') {
      at++;
    }
    return at;
  }

  /** The position after at least one digit, or -1. */
  private int digits(int from) {
    int at = from;
    while (next(at) >= '0' && next(at) <= '9') {
      at++;
    }
    return at > from ? at : -1;
  }

  private int word(int at, String word) {
    for (int i = 0; i < word.length(); i++) {
      if (next(at + i) != word.charAt(i)) {
        return -1;
      }
    }
    return at + word.length();
  }
}
