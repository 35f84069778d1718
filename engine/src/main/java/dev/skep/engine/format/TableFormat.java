package dev.skep.engine.format;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.model.Storage;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.hadoop.hive.serde.serdeConstants;

/**
 * How a table's files are laid out.
 *
 * @param name the table's, for messages
 * @param settings the SerDe's properties, overridden by the table's
 */
public record TableFormat(
    String name, Storage storage, List<TableColumn> columns, Map<String, String> settings) {
  private static final String SERDE2 = "org.apache.hadoop.hive.serde2.";
  private static final String IO = "org.apache.hadoop.hive.ql.io.";
  private static final String RECORD_DELIMITER = "textinputformat.record.delimiter";

  /** SerDes from outside hive-exec that only wrap one inside it, or that have moved there. */
  private static final Map<String, String> MOVED_SERDES =
      Map.of(
          "org.apache.hive.hcatalog.data.JsonSerDe", SERDE2 + "JsonSerDe",
          "org.apache.hadoop.hive.contrib.serde2.MultiDelimitSerDe", SERDE2 + "MultiDelimitSerDe",
          "parquet.hive.serde.ParquetHiveSerDe", IO + "parquet.serde.ParquetHiveSerDe");

  /** Which code reads the files. */
  public enum Kind {
    PARQUET,
    ORC,
    AVRO,
    DELIMITED_TEXT,
    /** The SerDe and the input format that the table names. */
    SERDE
  }

  public static TableFormat of(Table table) {
    var settings = new HashMap<>(table.storage().serdeProperties());
    settings.putAll(table.properties());
    return new TableFormat(table.name().toString(), table.storage(), table.columns(), settings);
  }

  /** The class name of the SerDe to run. */
  public String serde() {
    return MOVED_SERDES.getOrDefault(storage.serde(), storage.serde());
  }

  /** An input format of the table's own may choose or change rows, so nothing stands in for it. */
  public Kind kind() {
    return switch (storage.inputFormat()) {
      case IO + "parquet.MapredParquetInputFormat",
          "parquet.hive.DeprecatedParquetInputFormat",
          "parquet.hive.MapredParquetInputFormat" ->
          isParquet() ? Kind.PARQUET : Kind.SERDE;
      case IO + "orc.OrcInputFormat" -> isOrc() ? Kind.ORC : Kind.SERDE;
      case IO + "avro.AvroContainerInputFormat" -> isAvro() ? Kind.AVRO : Kind.SERDE;
      default -> isDelimitedText() ? Kind.DELIMITED_TEXT : Kind.SERDE;
    };
  }

  /** One for each column, or none if the table's columns have no numbers. */
  public List<FieldId> fieldIds() {
    try {
      return settings.get(FieldId.PROPERTY) instanceof String json
          ? List.of(new ObjectMapper().readValue(json, FieldId[].class))
          : List.of();
    } catch (IOException e) {
      throw invalid(FieldId.PROPERTY, "is no list of fields");
    }
  }

  /** Whether each row is a line of a text file, whatever SerDe takes it apart. */
  public boolean isText() {
    return storage.inputFormat().equals("org.apache.hadoop.mapred.TextInputFormat")
        && !settings.containsKey(RECORD_DELIMITER);
  }

  public boolean isDelimitedText() {
    return isText() && hasDelimitedFields();
  }

  /** Whether the SerDe is that of ROW FORMAT DELIMITED, in whatever kind of file. */
  public boolean hasDelimitedFields() {
    return serde().equals(SERDE2 + "lazy.LazySimpleSerDe");
  }

  /** Whether the SerDe is known to have just the declared columns, without being asked. */
  public boolean keepsDeclaredColumns() {
    return hasDelimitedFields() || isParquet() || isOrc() || serde().equals(SERDE2 + "JsonSerDe");
  }

  public boolean isParquet() {
    return serde().equals(IO + "parquet.serde.ParquetHiveSerDe");
  }

  /** Whether its files name their columns' types or fields, so that a partition's do not count. */
  public boolean describesItself() {
    return isParquet() || isOrc() || matchesByName();
  }

  public boolean isOrc() {
    return serde().equals(IO + "orc.OrcSerde");
  }

  public boolean isAvro() {
    return serde().equals(SERDE2 + "avro.AvroSerDe");
  }

  /** Whether a file's columns are matched to the table's by name, and not by position. */
  public boolean matchesByName() {
    return isParquet()
        ? !Boolean.parseBoolean(settings.get("parquet.column.index.access"))
        : isAvro() || serde().endsWith(".JsonSerDe");
  }

  /** Whether the fields of a struct are matched by name, and not by position. */
  public boolean matchesFieldsByName() {
    return isParquet() || isOrc() || matchesByName();
  }

  public List<String> columnNames() {
    return columns.stream().map(TableColumn::name).toList();
  }

  public int headerLines() {
    return lineCount(serdeConstants.HEADER_COUNT);
  }

  public int footerLines() {
    return lineCount(serdeConstants.FOOTER_COUNT);
  }

  public Charset charset() {
    String encoding = settings.getOrDefault(serdeConstants.SERIALIZATION_ENCODING, "UTF-8");
    try {
      return Charset.forName(encoding);
    } catch (IllegalArgumentException e) {
      throw invalid(serdeConstants.SERIALIZATION_ENCODING, "is no known encoding");
    }
  }

  /** A new copy of the properties that Hive hands to a SerDe. */
  public Properties properties() {
    List<String> names = columnNames();
    List<String> types = columns.stream().map(column -> column.type().name()).toList();
    List<String> comments = columns.stream().map(TableColumn::comment).toList();
    String delimiter = names.stream().anyMatch(column -> column.contains(",")) ? "\0" : ",";
    var properties = new Properties();
    properties.putAll(settings);
    // Hive up to 2.3 stored the key with this misspelling.
    if (settings.get("colelction.delim") instanceof String old) {
      properties.putIfAbsent(serdeConstants.COLLECTION_DELIM, old);
    }
    // Avro names its record after this, and a directory's URI is no valid name.
    properties.setProperty("name", name.contains("/") ? "directory" : name);
    properties.setProperty(serdeConstants.SERIALIZATION_LIB, serde());
    properties.setProperty(serdeConstants.COLUMN_NAME_DELIMITER, delimiter);
    properties.setProperty(serdeConstants.LIST_COLUMNS, String.join(delimiter, names));
    properties.setProperty(serdeConstants.LIST_COLUMN_TYPES, String.join(":", types));
    properties.setProperty(serdeConstants.LIST_COLUMN_COMMENTS, String.join("\0", comments));
    return properties;
  }

  public TableFormat withColumns(List<TableColumn> other) {
    return new TableFormat(name, storage, other, settings);
  }

  /** The error for a failure to write files of this format. */
  public SkepException unwritable(Throwable cause) {
    return new SkepException(
        ErrorCode.BAD_DATA, "Cannot write " + name + ": " + Failures.reason(cause), cause);
  }

  private int lineCount(String key) {
    try {
      return Math.max(0, Integer.parseInt(settings.getOrDefault(key, "0").strip()));
    } catch (NumberFormatException e) {
      throw invalid(key, "is no number");
    }
  }

  private SkepException invalid(String key, String problem) {
    return new SkepException(
        ErrorCode.INVALID_OPERATION,
        "The property '%s'='%s' of %s %s".formatted(key, settings.get(key), name, problem));
  }
}
