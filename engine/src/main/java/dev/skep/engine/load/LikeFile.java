package dev.skep.engine.load;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.duckdb.SqlText;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.format.text.Compression;
import dev.skep.engine.syntax.StorageClauses;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.table.TableReader;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.model.TableDraft;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;

/** CREATE TABLE LIKE FILE: gives a table the columns of a file, and the format that reads it. */
public record LikeFile(StatementContext context, TableReader reader, TableFile file) {
  private static final Pattern FIELD = Pattern.compile("(?s)(\"(?:[^\"]|\"\")*+\"|\\S+) (.*)");

  /** Changes the draft, which holds the statement's other clauses. */
  public void apply(String kind, Table declared, TableDraft draft) {
    try {
      switch (kind.toUpperCase(Locale.ROOT)) {
        case "CSV" -> csv(declared, draft);
        case "JSON" ->
            stored(
                "JSONFILE",
                describe(
                    "read_json(%s, format='newline_delimited', records=true, sample_size=-1, map_inference_threshold=-1, dateformat='%%Y-%%m-%%d', timestampformat='%%Y-%%m-%%d %%H:%%M:%%S', hive_partitioning=false)",
                    true),
                draft);
        case "PARQUET" ->
            stored("PARQUET", describe("read_parquet(%s, hive_partitioning=false)", false), draft);
        case "ORC" -> stored("ORC", orc(), draft);
        default ->
            throw Syntax.unsupported(
                "LIKE FILE " + kind + ". The formats are CSV, JSON, PARQUET and ORC");
      }
    } catch (Misfit | IOException e) {
      throw file.unreadable(e);
    }
  }

  private void csv(Table declared, TableDraft draft) throws IOException {
    TableFormat format = TableFormat.of(declared);
    var csv =
        new CsvColumns(context, new CsvText(context, reader.execution(), format, file), format);
    draft.columns = csv.columns();
    draft.storage =
        StorageClauses.with(
            StorageClauses.TEXT,
            StorageClauses.TEXT.serde(),
            Map.of("field.delim", Character.toString(csv.separator())));
    // Files under a LOCATION are read as declared, while LOAD DATA finds each file's header.
    if (declared.location() != null) {
      draft.properties.put(Layout.HEADER_LINES, Long.toString(csv.headerLines()));
      Table table =
          declared.edited(
              other -> {
                other.columns = draft.columns;
                other.storage =
                    StorageClauses.with(
                        draft.storage, draft.storage.serde(), declared.storage().serdeProperties());
                other.properties.putAll(draft.properties);
              });
      new LoadCheck(context, reader, table, 0).check(file, file.location());
    }
  }

  private void stored(String format, List<TableColumn> columns, TableDraft draft) {
    draft.columns = columns;
    draft.storage = StorageClauses.named(format, context.conf());
  }

  private List<TableColumn> orc() throws IOException {
    FileSystems files = new FileSystems(context);
    try (var orc =
        OrcFile.createReader(
            file.hadoopPath(),
            OrcFile.readerOptions(files.conf()).filesystem(files.hadoop(file.location())))) {
      TypeDescription schema = orc.getSchema();
      if (schema.getCategory() != TypeDescription.Category.STRUCT) {
        throw new IOException("its rows are no structs");
      }
      return IntStream.range(0, schema.getChildren().size())
          .mapToObj(
              i ->
                  column(
                      schema.getFieldNames().get(i),
                      schema.getChildren().get(i).toString().replace("`", "")))
          .toList();
    }
  }

  private List<TableColumn> describe(String function, boolean isJson) throws IOException {
    // DuckDB takes any path for a glob.
    String path = plainFile().toString().replaceAll("[*?\\[]", "[$0]");
    List<TableColumn> columns = new ArrayList<>();
    try {
      reader.execution().stream(
          "SELECT column_name, column_type FROM (DESCRIBE FROM "
              + function.formatted(SqlText.string(path))
              + ")",
          List.of(TypeInfoFactory.stringTypeInfo, TypeInfoFactory.stringTypeInfo),
          (values, rows) ->
              IntStream.range(0, rows)
                  .forEach(
                      row ->
                          columns.add(
                              column(
                                  String.valueOf(values[0].read(row)),
                                  hiveType(String.valueOf(values[1].read(row)), isJson)))));
    } catch (SkepException e) {
      if (e.code() == ErrorCode.BAD_DATA || e.code() == ErrorCode.INTERNAL) {
        throw new IOException(e.detail().lines().findFirst().orElse(""), e);
      }
      throw e;
    }
    return columns;
  }

  /** DuckDB reads only local files, and not every codec. */
  private Path plainFile() throws IOException {
    Compression compression = Compression.of(file);
    if (compression == Compression.NONE && file.localPath() instanceof Path path) {
      return path;
    }
    Path copy = CsvText.scratchFile(context);
    FileSystems files = new FileSystems(context);
    try (InputStream raw = files.open(file, 0);
        InputStream in = compression.decompress(raw, files.conf());
        OutputStream out = Files.newOutputStream(copy)) {
      in.transferTo(out);
    }
    return copy;
  }

  private static TableColumn column(String name, String type) {
    return new TableColumn(name.toLowerCase(Locale.ROOT), type, "");
  }

  private static String hiveType(String type, boolean isJson) {
    if (type.endsWith("[]")) {
      return "array<" + hiveType(type.substring(0, type.length() - 2), isJson) + ">";
    }
    return switch (type.replaceFirst("(?s)\\(.*", "")) {
      case "STRUCT" ->
          arguments(type).stream()
              .map(field -> field(field, isJson))
              .collect(Collectors.joining(",", "struct<", ">"));
      case "MAP" ->
          arguments(type).stream()
              .map(each -> hiveType(each, isJson))
              .collect(Collectors.joining(",", "map<", ">"));
      case "BOOLEAN", "TINYINT", "SMALLINT", "BIGINT", "FLOAT", "DOUBLE", "DECIMAL", "DATE" ->
          type.toLowerCase(Locale.ROOT);
      case "UTINYINT" -> "smallint";
      case "INTEGER", "USMALLINT" -> "int";
      case "UINTEGER" -> "bigint";
      case "UBIGINT", "HUGEINT" -> "decimal(38,0)";
      case "VARCHAR", "JSON", "\"NULL\"" -> "string";
      case "BLOB" -> "binary";
      case "TIMESTAMP", "TIMESTAMP_NS", "TIMESTAMP_MS" -> "timestamp";
      case "TIMESTAMP WITH TIME ZONE", "TIMESTAMPTZ_NS" -> isJson ? "string" : "timestamp";
      default -> {
        if (!isJson) {
          throw Syntax.unsupported(
              "LIKE FILE with a column of the type " + type + ". List the columns");
        }
        yield "string";
      }
    };
  }

  private static String field(String field, boolean isJson) {
    Matcher parts = FIELD.matcher(field);
    String name = parts.matches() ? parts.group(1).replace("\"", "") : field;
    if (!name.matches("[\\p{L}\\p{N}_ $]+")) {
      throw Syntax.unsupported(
          "LIKE FILE with a struct field named " + name + ". List the columns");
    }
    return name.toLowerCase(Locale.ROOT) + ":" + hiveType(parts.group(2), isJson);
  }

  /** What stands between a type's outer brackets. */
  private static List<String> arguments(String type) {
    List<String> arguments = new ArrayList<>();
    int start = type.indexOf('(') + 1;
    int depth = 0;
    boolean quoted = false;
    for (int at = start; at < type.length(); at++) {
      char c = type.charAt(at);
      quoted ^= c == '"';
      depth += quoted ? 0 : c == '(' ? 1 : c == ')' ? -1 : 0;
      if (!quoted && (depth < 0 || (depth == 0 && c == ','))) {
        arguments.add(type.substring(start, at).strip());
        start = at + 1;
      }
    }
    return arguments;
  }
}
