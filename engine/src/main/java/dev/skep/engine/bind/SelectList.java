package dev.skep.engine.bind;

import static dev.skep.engine.syntax.Syntax.child;

import dev.skep.engine.plan.Expr;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.BaseSemanticAnalyzer;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.jspecify.annotations.Nullable;

/** Binds the items of a select list, and names them as Hive does. */
final class SelectList {
  private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}\\p{N}_]+");

  /** Hive's planner rewrites these under OVER, and their columns lose the usual name. */
  private static final Set<String> REWRITTEN_WINDOWS = Set.of("sum", "avg");

  private final ExpressionBinder expressions;
  private final List<Named> items = new ArrayList<>();
  private int windowCount;

  private SelectList(ExpressionBinder expressions) {
    this.expressions = expressions;
  }

  static List<Named> bind(List<ASTNode> nodes, ExpressionBinder expressions) {
    SelectList list = new SelectList(expressions);
    nodes.forEach(list::add);
    return list.items;
  }

  private void add(ASTNode item) {
    ASTNode node = child(item, 0);
    if (node.getType() == HiveParser.TOK_SETCOLREF) {
      expressions
          .scope()
          .star(null)
          .forEach(each -> items.add(new Named(null, each.name(), each.value())));
      return;
    }
    List<Named> expanded =
        node.getType() == HiveParser.TOK_ALLCOLREF ? expressions.star(node) : matching(node);
    if (expanded != null) {
      if (expanded.isEmpty()) {
        throw Syntax.invalid(node, "no column matches this item of the select list");
      }
      ViewText view = expressions.surroundings().newView();
      if (view != null) {
        view.expand(node, expanded);
      }
      expanded.forEach(each -> items.add(new Named(each.qualifier(), each.name(), each.value())));
      return;
    }
    if (item.getChildCount() > 2) {
      throw Syntax.invalid(item, "AS clause has an invalid number of aliases");
    }
    Expr value = expressions.bind(node);
    items.add(
        item.getChildCount() == 2
            ? new Named(null, Names.identifier(child(item, 1)), value)
            : new Named(table(node), defaultName(node), value));
    windowCount += countWindows(node);
  }

  /** The table of a column that is selected by its full name, which its label then has too. */
  private @Nullable String table(ASTNode node) {
    if (!isQualified(node)) {
      return null;
    }
    String name = Names.identifier(child(child(node, 0), 0));
    return expressions.scope().isTable(name) ? name : null;
  }

  private static boolean isQualified(ASTNode node) {
    return node.getType() == HiveParser.DOT
        && child(node, 0).getType() == HiveParser.TOK_TABLE_OR_COL;
  }

  private String defaultName(ASTNode node) {
    if (node.getType() == HiveParser.TOK_TABLE_OR_COL || node.getType() == HiveParser.DOT) {
      return Names.identifier(Syntax.children(node).getLast());
    }
    if (Syntax.find(node, HiveParser.TOK_WINDOWSPEC) != null) {
      String function = Names.identifier(child(node, 0));
      boolean distinct = node.getParent().getParent().getType() == HiveParser.TOK_SELECTDI;
      if (!distinct && !REWRITTEN_WINDOWS.contains(function)) {
        return function + "_window_" + windowCount;
      }
    }
    return "_c" + items.size();
  }

  private static int countWindows(ASTNode node) {
    return node.getType() == HiveParser.TOK_WINDOWSPEC
        ? 1
        : Syntax.children(node).stream().mapToInt(SelectList::countWindows).sum();
  }

  /** With quoted identifiers switched off, a name in backticks is a regular expression. */
  private @Nullable List<Named> matching(ASTNode node) {
    HiveConf conf = expressions.binder().context().conf();
    if ((!isQualified(node) && node.getType() != HiveParser.TOK_TABLE_OR_COL)
        || !conf.getVar(HiveConf.ConfVars.HIVE_QUOTEDID_SUPPORT).equalsIgnoreCase("none")) {
      return null;
    }
    String text =
        BaseSemanticAnalyzer.unescapeIdentifier(Syntax.children(node).getLast().getText());
    if (PLAIN_NAME.matcher(text).matches()) {
      return null;
    }
    try {
      Pattern pattern = Pattern.compile(text, Pattern.CASE_INSENSITIVE);
      return expressions.scope().star(table(node)).stream()
          .filter(each -> pattern.matcher(each.name()).matches())
          .toList();
    } catch (PatternSyntaxException e) {
      throw Syntax.invalid(node, "Invalid column pattern: " + e.getMessage());
    }
  }
}
