package dev.skep.engine.format.text;

import dev.skep.engine.format.Failures;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.value.ByteSearch;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.lazy.ByteArrayRef;
import org.apache.hadoop.hive.serde2.lazy.LazyFactory;
import org.apache.hadoop.hive.serde2.lazy.LazyObject;
import org.apache.hadoop.hive.serde2.lazy.LazySerDeParameters;
import org.apache.hadoop.hive.serde2.lazy.objectinspector.primitive.LazyObjectInspectorParametersImpl;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory.ObjectInspectorOptions;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/** Takes lines of delimited text apart as LazySimpleSerDe does. For one thread. */
public final class Fields {
  private final String table;
  private final LazySerDeParameters parameters;
  private final byte separator;

  /** The separator again where nothing is escaped. */
  private final byte escape;

  private final byte[] nullText;
  private final int columns;

  /** Where each field begins; one more entry stands a separator past the last field. */
  private final int[] starts;

  private final @Nullable Parser[] parsers;
  private final ByteArrayRef line = new ByteArrayRef();
  private byte[] bytes = {};
  private int count;

  private record Parser(ObjectInspector inspector, LazyObject<?> object) {}

  public Fields(TableFormat format, Configuration conf) {
    table = format.name();
    try {
      parameters = new LazySerDeParameters(conf, format.properties(), format.serde());
    } catch (SerDeException e) {
      throw invalid(e);
    }
    separator = parameters.getSeparators()[0];
    escape = parameters.isEscaped() ? parameters.getEscapeChar() : separator;
    nullText = parameters.getNullSequence().copyBytes();
    columns = parameters.getColumnTypes().size();
    starts = new int[columns + 1];
    parsers = new Parser[columns];
  }

  public LazySerDeParameters parameters() {
    return parameters;
  }

  public List<TypeInfo> types() {
    return parameters.getColumnTypes();
  }

  /** Finds the fields of all columns. */
  public void split(byte[] text, int start, int end) {
    split(text, start, end, columns);
  }

  /** Finds the fields of the first so many columns. */
  public void split(byte[] text, int start, int end, int wanted) {
    bytes = text;
    int found = 0;
    int at = start;
    while (found < wanted && at <= end) {
      starts[found++] = at;
      at = endOfField(at, end) + 1;
    }
    starts[found] = found == columns && parameters.isLastColumnTakesRest() ? end + 1 : at;
    count = found;
  }

  /** How many columns the line has a field for. What follows the last column's is ignored. */
  public int count() {
    return count;
  }

  public int start(int column) {
    return starts[column];
  }

  public int end(int column) {
    return starts[column + 1] - 1;
  }

  /** Whether the line is too short for the column, or holds the text that stands for NULL. */
  public boolean isNull(int column) {
    return column >= count
        || (end(column) - start(column) == nullText.length
            && Arrays.equals(bytes, start(column), end(column), nullText, 0, nullText.length));
  }

  /** The value as Hive's own classes parse it, valid until the next line. */
  public @Nullable Object value(int column) {
    if (isNull(column)) {
      return null;
    }
    LazyObject<?> object = parser(column).object();
    line.setData(bytes);
    // LazyBoolean keeps the last value when it meets an unknown word among extended literals.
    object.setNull();
    object.init(line, start(column), end(column) - start(column));
    return object.getObject();
  }

  public ObjectInspector inspector(int column) {
    return parser(column).inspector();
  }

  /** Whether the field holds text that is no value of the column's type, and so becomes NULL. */
  public boolean isUnreadable(int column) {
    return !isNull(column) && end(column) > start(column) && value(column) == null;
  }

  private int endOfField(int from, int end) {
    int at = ByteSearch.indexOfEither(bytes, from, end, separator, escape);
    while (at < end && bytes[at] != separator) {
      at = ByteSearch.indexOfEither(bytes, Math.min(at + 2, end), end, separator, escape);
    }
    return at;
  }

  private Parser parser(int column) {
    Parser parser = parsers[column];
    if (parser == null) {
      try {
        ObjectInspector inspector =
            LazyFactory.createLazyObjectInspector(
                types().get(column),
                1,
                new LazyObjectInspectorParametersImpl(parameters),
                ObjectInspectorOptions.JAVA);
        parser = new Parser(inspector, LazyFactory.createLazyObject(inspector));
      } catch (SerDeException | IllegalArgumentException e) {
        throw invalid(e);
      }
      parsers[column] = parser;
    }
    return parser;
  }

  private SkepException invalid(Exception cause) {
    return new SkepException(
        ErrorCode.INVALID_OPERATION,
        "Invalid row format of " + table + ": " + Failures.reason(cause),
        cause);
  }
}
