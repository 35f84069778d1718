package dev.skep.engine.syntax;

import dev.skep.model.TableColumn;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.apache.hadoop.hive.ql.parse.ParseUtils;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** Reads types and column lists from Hive's syntax tree. */
public final class TypeTrees {
  private static final Pattern FIELD_NAME = Pattern.compile("[^<>,:;()]+");

  private TypeTrees() {}

  /** The type that a tree such as TOK_INT or TOK_MAP names. */
  public static TypeInfo type(ASTNode node) {
    return switch (node.getType()) {
      case HiveParser.TOK_BOOLEAN -> TypeInfoFactory.booleanTypeInfo;
      case HiveParser.TOK_TINYINT -> TypeInfoFactory.byteTypeInfo;
      case HiveParser.TOK_SMALLINT -> TypeInfoFactory.shortTypeInfo;
      case HiveParser.TOK_INT -> TypeInfoFactory.intTypeInfo;
      case HiveParser.TOK_BIGINT -> TypeInfoFactory.longTypeInfo;
      case HiveParser.TOK_FLOAT -> TypeInfoFactory.floatTypeInfo;
      case HiveParser.TOK_DOUBLE -> TypeInfoFactory.doubleTypeInfo;
      case HiveParser.TOK_STRING -> TypeInfoFactory.stringTypeInfo;
      case HiveParser.TOK_BINARY -> TypeInfoFactory.binaryTypeInfo;
      case HiveParser.TOK_DATE -> TypeInfoFactory.dateTypeInfo;
      case HiveParser.TOK_TIMESTAMP -> TypeInfoFactory.timestampTypeInfo;
      case HiveParser.TOK_TIMESTAMPLOCALTZ -> TypeInfoFactory.timestampLocalTZTypeInfo;
      case HiveParser.TOK_INTERVAL_YEAR_MONTH -> TypeInfoFactory.intervalYearMonthTypeInfo;
      case HiveParser.TOK_INTERVAL_DAY_TIME -> TypeInfoFactory.intervalDayTimeTypeInfo;
      case HiveParser.TOK_CHAR, HiveParser.TOK_VARCHAR, HiveParser.TOK_DECIMAL -> sized(node);
      case HiveParser.TOK_LIST -> TypeInfoFactory.getListTypeInfo(type(Syntax.child(node, 0)));
      case HiveParser.TOK_MAP ->
          TypeInfoFactory.getMapTypeInfo(type(Syntax.child(node, 0)), type(Syntax.child(node, 1)));
      case HiveParser.TOK_STRUCT -> struct(Syntax.children(Syntax.child(node, 0)));
      case HiveParser.TOK_UNIONTYPE ->
          TypeInfoFactory.getUnionTypeInfo(
              Syntax.children(Syntax.child(node, 0)).stream().map(TypeTrees::type).toList());
      default -> throw Syntax.unsupported("the type " + node.getText().replace("TOK_", ""));
    };
  }

  /** The columns among a node's children, as in TOK_TABCOLLIST. Constraints are not read here. */
  public static List<TableColumn> columns(ASTNode list) {
    return Syntax.children(list).stream()
        .filter(child -> child.getType() == HiveParser.TOK_TABCOL)
        .map(
            column ->
                new TableColumn(
                    Names.identifier(Syntax.child(column, 0)),
                    type(Syntax.child(column, 1)).getTypeName(),
                    Syntax.optional(column, HiveParser.StringLiteral)
                        .map(Names::string)
                        .orElse("")))
        .toList();
  }

  private static TypeInfo sized(ASTNode node) {
    try {
      return switch (node.getType()) {
        case HiveParser.TOK_CHAR -> ParseUtils.getCharTypeInfo(node);
        case HiveParser.TOK_VARCHAR -> ParseUtils.getVarcharTypeInfo(node);
        default -> ParseUtils.getDecimalTypeTypeInfo(node);
      };
    } catch (SemanticException | RuntimeException e) {
      throw Syntax.invalid(String.valueOf(e.getMessage()));
    }
  }

  private static TypeInfo struct(List<ASTNode> fields) {
    List<String> names =
        fields.stream().map(field -> Names.identifier(Syntax.child(field, 0))).toList();
    // The catalog keeps a type as its name, which has no way to quote a field.
    for (String name : names) {
      if (!FIELD_NAME.matcher(name).matches()) {
        throw Syntax.invalid(
            "Invalid field name '" + name + "': it must hold none of < > ( ) , : ;");
      }
    }
    if (names.stream().distinct().count() < names.size()) {
      throw Syntax.invalid("Duplicate field name in a struct: " + names);
    }
    return TypeInfoFactory.getStructTypeInfo(
        names, fields.stream().map(field -> type(Syntax.child(field, 1))).toList());
  }
}
