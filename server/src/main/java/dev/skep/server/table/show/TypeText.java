package dev.skep.server.table.show;

import dev.skep.model.TableColumn;
import dev.skep.model.Type;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Respells Hive's type names. */
final class TypeText {
  private static final Pattern FIELD = Pattern.compile("([<,])([^<>,:()]+):");
  private static final Pattern TYPE_WORD = Pattern.compile("(?<=^|[<,:])\\w+(?=$|[<>,])");
  private static final Map<String, String> THRIFT_NAMES =
      Map.of(
          "boolean",
          "bool",
          "tinyint",
          "byte",
          "smallint",
          "i16",
          "int",
          "i32",
          "bigint",
          "i64",
          "array",
          "list");

  private TypeText() {}

  /** With its field names quoted, for a statement. */
  static String quoted(Type type) {
    return FIELD
        .matcher(type.name())
        .replaceAll(
            field ->
                Matcher.quoteReplacement(
                    (field.group(1).equals(",") ? ", " : "<")
                        + CreateStatements.identifier(field.group(2))
                        + ":"));
  }

  /** Columns as a Thrift struct. */
  static String thrift(String name, List<TableColumn> columns) {
    return columns.stream()
        .map(
            column ->
                TYPE_WORD
                        .matcher(column.type().name())
                        .replaceAll(word -> THRIFT_NAMES.getOrDefault(word.group(), word.group()))
                    + " "
                    + column.name())
        .collect(Collectors.joining(", ", "struct " + name + " { ", "}"));
  }
}
