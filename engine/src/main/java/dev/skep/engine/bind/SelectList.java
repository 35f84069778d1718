package dev.skep.engine.bind;

import static dev.skep.engine.syntax.Syntax.child;

import dev.skep.engine.plan.Expr;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.BaseSemanticAnalyzer;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.jspecify.annotations.Nullable;

/** Binds the items of a select list, and names them as Hive does. */
final class SelectList {
  private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}\\p{N}_]+");

  /** Hive's planner rewrites these under OVER, and their columns lose the usual name. */
  private static final Set<String> REWRITTEN_WINDOWS = Set.of("sum", "avg");

  private static final int MAX_CALL_NAME = 20;

  private final ExpressionBinder expressions;
  private final List<Named> items = new ArrayList<>();
  private final Map<ASTNode, Expr> boundEarly = new HashMap<>();
  private final Map<Integer, String> castColumns = new TreeMap<>();
  private int windowCount;

  private SelectList(ExpressionBinder expressions) {
    this.expressions = expressions;
  }

  /**
   * @param fromTable whether the rows are those of one table, and none are merged by DISTINCT
   */
  static List<Named> bind(List<ASTNode> nodes, ExpressionBinder expressions, boolean fromTable) {
    SelectList list = new SelectList(expressions);
    boolean grouped = Objects.requireNonNull(expressions.grouping()).isActive();
    boolean windowed = nodes.stream().anyMatch(item -> countWindows(item) > 0);
    if (grouped && windowed) {
      list.showAliasesToWindows(nodes);
    }
    nodes.forEach(list::add);
    if (fromTable && !grouped && !windowed) {
      list.nameCasts();
    }
    return list.items;
  }

  /** A window over groups may use the aliases of the items that have no window. */
  private void showAliasesToWindows(List<ASTNode> nodes) {
    List<Named> aliases = new ArrayList<>();
    for (ASTNode item : nodes) {
      if (item.getChildCount() == 2 && countWindows(item) == 0) {
        Expr value = expressions.bind(child(item, 0));
        boundEarly.put(item, value);
        aliases.add(new Named(null, Names.identifier(child(item, 1)), value));
      }
    }
    aliases.removeIf(alias -> expressions.scope().isTable(alias.name()));
    Objects.requireNonNull(expressions.windows()).allowAliases(aliases);
  }

  /** The cast of a table's column has the column's name, unless another item has it. */
  private void nameCasts() {
    Set<String> taken =
        items.stream().map(Named::name).collect(Collectors.toCollection(HashSet::new));
    castColumns.forEach(
        (position, name) -> {
          if (taken.add(name)) {
            items.set(position, new Named(null, name, items.get(position).value()));
          }
        });
  }

  private void add(ASTNode item) {
    ASTNode node = child(item, 0);
    if (node.getType() == HiveParser.TOK_SETCOLREF) {
      expressions.scope().star(null).forEach(each -> items.add(each.renamed(null, each.name())));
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
      expanded.forEach(each -> items.add(each.renamed(each.qualifier(), each.name())));
      return;
    }
    if (item.getChildCount() > 2) {
      throw Syntax.invalid(item, "AS clause has an invalid number of aliases");
    }
    Expr value = boundEarly.get(item) instanceof Expr known ? known : expressions.bind(node);
    if (item.getChildCount() == 1 && CallBinder.isCast(node) && isColumn(child(node, 1))) {
      castColumns.put(items.size(), defaultName(child(node, 1)));
    }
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

  private boolean isColumn(ASTNode node) {
    return node.getType() == HiveParser.TOK_TABLE_OR_COL || table(node) != null;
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
    HiveConf conf = expressions.binder().context().conf();
    if (node.getType() == HiveParser.TOK_FUNCTION
        && conf.getBoolVar(ConfVars.HIVE_AUTOGEN_COLUMNALIAS_PREFIX_INCLUDEFUNCNAME)) {
      String words =
          node.toStringTree()
              .replaceAll("(?i)tok_\\S+", "")
              .replaceAll("\\W", " ")
              .trim()
              .replaceAll("\\s+", "_");
      return StringUtils.left(words, MAX_CALL_NAME).toLowerCase(Locale.ROOT) + "_" + items.size();
    }
    return conf.getVar(ConfVars.HIVE_AUTOGEN_COLUMNALIAS_PREFIX_LABEL).toLowerCase(Locale.ROOT)
        + items.size();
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
