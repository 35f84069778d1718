package dev.skep.engine.syntax;

import dev.skep.model.TableColumn;
import dev.skep.model.Type;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.BaseSemanticAnalyzer;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.apache.hadoop.hive.ql.parse.ParseUtils;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** Reads types and column lists from Hive's syntax tree. */
public final class TypeTrees {
  private static final Pattern FIELD_NAME = Pattern.compile("[^<>,:;()]+");

  private TypeTrees() {}

  /** The type that a tree such as TOK_INT or TOK_MAP names, with its fields in lower case. */
  public static TypeInfo type(ASTNode node) {
    return TypeInfoUtils.getTypeInfoFromTypeString(declared(node).name().toLowerCase(Locale.ROOT));
  }

  /** The same for the catalog, where the fields of a struct keep their letter case. */
  public static Type declared(ASTNode node) {
    return new Type(spelled(node).getTypeName());
  }

  private static TypeInfo spelled(ASTNode node) {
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
      case HiveParser.TOK_LIST -> TypeInfoFactory.getListTypeInfo(spelled(Syntax.child(node, 0)));
      case HiveParser.TOK_MAP ->
          TypeInfoFactory.getMapTypeInfo(
              spelled(Syntax.child(node, 0)), spelled(Syntax.child(node, 1)));
      case HiveParser.TOK_STRUCT -> struct(Syntax.children(Syntax.child(node, 0)));
      case HiveParser.TOK_UNIONTYPE ->
          TypeInfoFactory.getUnionTypeInfo(
              Syntax.children(Syntax.child(node, 0)).stream().map(TypeTrees::spelled).toList());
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
                    declared(Syntax.child(column, 1)),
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
        fields.stream()
            .map(field -> BaseSemanticAnalyzer.unescapeIdentifier(field.getChild(0).getText()))
            .toList();
    // The catalog keeps a type as its name, which has no way to quote a field.
    for (String name : names) {
      if (!FIELD_NAME.matcher(name).matches()) {
        throw Syntax.invalid(
            "Invalid field name '" + name + "': it must hold none of < > ( ) , : ;");
      }
    }
    if (names.stream().map(name -> name.toLowerCase(Locale.ROOT)).distinct().count()
        < names.size()) {
      throw Syntax.invalid("Duplicate field name in a struct: " + names);
    }
    return TypeInfoFactory.getStructTypeInfo(
        names, fields.stream().map(field -> spelled(Syntax.child(field, 1))).toList());
  }
}
