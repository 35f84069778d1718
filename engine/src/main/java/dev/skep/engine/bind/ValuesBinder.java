package dev.skep.engine.bind;

import static dev.skep.engine.syntax.Syntax.child;
import static dev.skep.engine.syntax.Syntax.childrenFrom;

import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Types;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** Binds VALUES, which Hive's parser writes as {@code inline(array(struct(...), ...))}. */
final class ValuesBinder {
  private final ExpressionBinder expressions;
  private final Binder binder;

  ValuesBinder(ExpressionBinder expressions) {
    this.expressions = expressions;
    binder = expressions.binder();
  }

  static boolean isCallOf(ASTNode node, String name) {
    return node.getType() == HiveParser.TOK_FUNCTION
        && child(node, 0).getText().equalsIgnoreCase(name);
  }

  /** Whether the parser made this select item, rather than the user. */
  static boolean isValues(ASTNode item) {
    ASTNode call = child(item, 0);
    return isCallOf(call, "inline") && child(call, 0).getToken().getTokenIndex() < 0;
  }

  /** In an INSERT, each value is cast straight to its default's type, so that none loses digits. */
  Relation bind(ASTNode item, List<Expr> defaults) {
    List<ASTNode> rowTrees = childrenFrom(child(child(item, 0), 1), 1);
    List<List<Expr>> rows = new ArrayList<>();
    for (ASTNode row : rowTrees) {
      binder.context().checkCancelled();
      rows.add(values(row, defaults));
      if (rows.getLast().size() != rows.getFirst().size()) {
        throw Syntax.invalid(
            row,
            "row "
                + rows.size()
                + " of VALUES has "
                + rows.getLast().size()
                + " values, but the first has "
                + rows.getFirst().size());
      }
    }
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < rows.getFirst().size(); i++) {
      List<TypeInfo> types = distinctTypes(rows, i);
      // A column of one type is cast afterwards, as a whole, which is faster.
      TypeInfo type =
          types.size() != 1 && i < defaults.size() ? defaults.get(i).type() : common(types, item);
      for (List<Expr> row : rows) {
        Expr value = row.get(i);
        row.set(i, CallBinder.checking(item, "values", () -> binder.cast(value, type)));
      }
      columns.add(binder.columns().create(type));
    }
    return Relation.of(
        new Plan.Values(columns, rows), null, names(item, rowTrees.getFirst(), columns.size()));
  }

  private List<Expr> values(ASTNode row, List<Expr> defaults) {
    List<Expr> values = new ArrayList<>();
    for (ASTNode value : childrenFrom(row, 1)) {
      if (values.size() < defaults.size() && isDefault(value)) {
        values.add(defaults.get(values.size()));
      } else if (value.getType() != HiveParser.TOK_ALIAS) {
        values.add(expressions.bind(value));
      }
    }
    return values;
  }

  static boolean isDefault(ASTNode node) {
    return node.getType() == HiveParser.TOK_TABLE_OR_COL
        && Syntax.has(node, HiveParser.TOK_DEFAULT_VALUE);
  }

  private static List<TypeInfo> distinctTypes(List<List<Expr>> rows, int column) {
    return rows.stream()
        .map(row -> row.get(column).type())
        .filter(type -> !Types.isVoid(type))
        .distinct()
        .toList();
  }

  private static TypeInfo common(List<TypeInfo> types, ASTNode at) {
    TypeInfo common = types.isEmpty() ? TypeInfoFactory.voidTypeInfo : types.getFirst();
    for (TypeInfo type : types) {
      TypeInfo wider = FunctionRegistry.getCommonClass(common, type);
      if (wider == null) {
        throw Syntax.invalid(at, "a column of VALUES mixes " + common + " and " + type);
      }
      common = wider;
    }
    return common;
  }

  /** Names come after the table's alias, or after the values of the first row. */
  private static List<String> names(ASTNode item, ASTNode firstRow, int count) {
    List<String> names = new ArrayList<>();
    for (ASTNode node : childrenFrom(firstRow, 1)) {
      if (node.getType() == HiveParser.TOK_ALIAS) {
        names.set(names.size() - 1, Names.identifier(child(node, 0)));
      } else {
        names.add("col" + (names.size() + 1));
      }
    }
    List<String> listed = childrenFrom(item, 1).stream().map(Names::identifier).toList();
    if (!listed.isEmpty() && listed.size() != count) {
      throw Syntax.invalid(
          item, listed.size() + " names are given for " + count + " columns of VALUES");
    }
    return listed.isEmpty() ? names : listed;
  }
}
