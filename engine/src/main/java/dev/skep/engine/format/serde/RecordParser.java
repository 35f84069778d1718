package dev.skep.engine.format.serde;

import java.util.Properties;
import java.util.function.Consumer;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.JsonSerDe;
import org.apache.hadoop.hive.serde2.OpenCSVSerde;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.io.Writable;
import org.jspecify.annotations.Nullable;

/** A SerDe's {@code deserialize}, mended where one of Hive's own misreads a record. */
interface RecordParser {
  /** A row for the SerDe's inspector, or null if the record does not match the format. */
  @Nullable Object parse(Writable record) throws SerDeException;

  /**
   * @param unread is told of each value that becomes NULL
   */
  static RecordParser of(
      AbstractSerDe serDe, Properties properties, FormatClasses classes, Consumer<String> unread)
      throws SerDeException {
    if (serDe instanceof OpenCSVSerde) {
      return new CsvNulls(serDe, properties);
    }
    return serDe.getClass() == JsonSerDe.class
        ? new JsonNumbers(serDe.getColumnTypes(), properties, classes, unread)
        : serDe::deserialize;
  }
}
