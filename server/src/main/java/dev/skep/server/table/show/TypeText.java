package dev.skep.server.table.show;

import dev.skep.model.TableColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Takes Hive's type names apart and respells them. Hive's own classes are not in the daemon. */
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

  /** The fields of a struct; none for any other type. */
  static List<TableColumn> fields(String type) {
    List<TableColumn> fields = new ArrayList<>();
    if (!type.startsWith("struct<")) {
      return fields;
    }
    int start = "struct<".length();
    for (int at = start, depth = 0; at < type.length(); at++) {
      char c = type.charAt(at);
      if (depth == 0 && (c == ',' || c == '>')) {
        int colon = type.indexOf(':', start);
        fields.add(
            new TableColumn(type.substring(start, colon), type.substring(colon + 1, at), ""));
        start = at + 1;
      } else if (c == '<' || c == '(') {
        depth++;
      } else if (c == '>' || c == ')') {
        depth--;
      }
    }
    return fields;
  }

  /** With its field names quoted, for a statement. */
  static String quoted(String type) {
    return FIELD
        .matcher(type)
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
                        .matcher(column.type())
                        .replaceAll(word -> THRIFT_NAMES.getOrDefault(word.group(), word.group()))
                    + " "
                    + column.name())
        .collect(Collectors.joining(", ", "struct " + name + " { ", "}"));
  }
}
