package dev.skep.engine.bind;

import static dev.skep.engine.syntax.Syntax.child;
import static dev.skep.engine.syntax.Syntax.children;
import static dev.skep.engine.syntax.Syntax.error;

import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Plan.SortKey;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import dev.skep.model.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.jspecify.annotations.Nullable;

/**
 * Binds the expressions of one clause.
 *
 * @param grouping takes the aggregate calls; null where none may stand
 * @param windows takes the calls under OVER; null where none may stand
 */
record ExpressionBinder(
    Binder binder,
    Surroundings surroundings,
    Scope scope,
    @Nullable Grouping grouping,
    @Nullable Windows windows) {
  private static final Set<String> VIRTUAL_COLUMNS =
      Set.of("block__offset__inside__file", "row__id", "row__is__deleted");

  /** For a clause that sees single rows with these names. */
  static ExpressionBinder over(Binder binder, Surroundings surroundings, List<Named> names) {
    ExpressionBinder outer = surroundings.outer();
    Scope scope = new Scope(names, Map.of(), outer == null ? null : outer.scope());
    return new ExpressionBinder(binder, surroundings, scope, null, null);
  }

  /** The same, where these names come before all others. */
  ExpressionBinder preferring(List<Named> names, Map<String, Expr> spelled) {
    return new ExpressionBinder(
        binder, surroundings, new Scope(names, spelled, scope), grouping, windows);
  }

  /** The same, where a select list's aliases count unless they hide an input that may be used. */
  ExpressionBinder withAliases(List<Named> selected) {
    Grouping groups = Objects.requireNonNull(grouping);
    Set<String> inputs =
        scope.star(null).stream()
            .filter(input -> !groups.isActive() || groups.isKey(input.value()))
            .map(Named::name)
            .collect(Collectors.toSet());
    List<Named> aliases =
        selected.stream()
            .filter(each -> !inputs.contains(each.name()))
            .map(each -> new Named(null, each.name(), each.value()))
            .toList();
    // Under SELECT f(a) AS a ... GROUP BY f(a), f(a) is the key, and not f(f(a)).
    return preferring(aliases, groups.spelledKeys());
  }

  ExpressionBinder allowing(@Nullable Grouping newGrouping, @Nullable Windows newWindows) {
    return new ExpressionBinder(binder, surroundings, scope, newGrouping, newWindows);
  }

  Expr bind(ASTNode node) {
    Expr literal = Literals.read(node, binder.context().conf().getLocalTimeZone());
    if (literal != null) {
      return literal;
    }
    if (scope.findSpelled(node) instanceof Expr known) {
      return known;
    }
    if (ValuesBinder.isDefault(node)) {
      throw Syntax.invalid(node, "DEFAULT can only stand in the VALUES of an INSERT");
    }
    return switch (node.getType()) {
      case HiveParser.TOK_TABLE_OR_COL -> column(child(node, 0));
      case HiveParser.DOT -> dotted(child(node, 0), child(node, 1));
      case HiveParser.TOK_SUBQUERY_EXPR -> new SubqueryBinder(this).bind(node);
      case HiveParser.TOK_ALLCOLREF -> throw Syntax.invalid(node, "* cannot stand here");
      case HiveParser.TOK_PARAMETER ->
          throw Syntax.invalid(node, "a ? needs a prepared statement that gives it a value");
      default -> new CallBinder(this).bind(node);
    };
  }

  /** Binds a list in which a star stands for all its columns. */
  List<Expr> bindAll(List<ASTNode> nodes) {
    List<Expr> values = new ArrayList<>();
    for (ASTNode node : nodes) {
      if (node.getType() == HiveParser.TOK_ALLCOLREF) {
        star(node).forEach(named -> values.add(named.value()));
      } else if (node.getType() != HiveParser.TOK_ALIAS) {
        values.add(bind(node));
      }
    }
    return values;
  }

  Expr condition(ASTNode node) {
    return binder.operators().condition(bind(node));
  }

  /** Binds the terms of an ORDER BY or SORT BY. */
  List<SortKey> sortKeys(ASTNode clause) {
    return children(clause).stream().map(term -> sortKey(term, bind(sorted(term)))).toList();
  }

  /** The expression in a term of an order. */
  static ASTNode sorted(ASTNode term) {
    return child(child(term, 0), 0);
  }

  static SortKey sortKey(ASTNode term, Expr value) {
    return new SortKey(
        value,
        term.getType() == HiveParser.TOK_TABSORTCOLNAMEDESC,
        child(term, 0).getType() == HiveParser.TOK_NULLS_FIRST);
  }

  /** The keys of a CLUSTER BY. */
  List<SortKey> ascending(List<Expr> values) {
    boolean nullsFirst = !binder.isOn(HiveConf.ConfVars.HIVE_DEFAULT_NULLS_LAST);
    return values.stream().map(value -> new SortKey(value, false, nullsFirst)).toList();
  }

  List<Named> star(ASTNode node) {
    if (node.getChildCount() == 0) {
      return scope.star(null);
    }
    String table = Names.identifier(children(child(node, 0)).getLast());
    List<Named> names = scope.star(table);
    if (names.isEmpty()) {
      throw Syntax.invalid(node, "Invalid table alias '" + table + "'");
    }
    return names;
  }

  private Expr column(ASTNode identifier) {
    String name = Names.identifier(identifier);
    Expr found = scope.find(null, name, identifier, grouping);
    if (found != null) {
      return found;
    }
    if (grouping != null && name.equals("grouping__id")) {
      return grouping.id();
    }
    if (VIRTUAL_COLUMNS.contains(name)) {
      throw Syntax.unsupported("the virtual column " + name);
    }
    throw error(
        ErrorCode.INVALID_TABLE_OR_COLUMN,
        identifier,
        "Invalid table alias or column reference '%s': (possible column names are: %s)"
            .formatted(name, scope.possibleNames()));
  }

  private Expr dotted(ASTNode operand, ASTNode identifier) {
    String name = Names.identifier(identifier);
    if (operand.getType() == HiveParser.TOK_TABLE_OR_COL) {
      String table = Names.identifier(child(operand, 0));
      if (scope.isTable(table)) {
        Expr found = scope.find(table, name, identifier, grouping);
        if (found != null) {
          return found;
        }
        if (VIRTUAL_COLUMNS.contains(name)) {
          throw Syntax.unsupported("the virtual column " + name);
        }
        if (scope.find(null, table, operand, grouping) == null) {
          throw error(
              ErrorCode.INVALID_COLUMN, identifier, "Invalid column reference '" + name + "'");
        }
      }
    }
    return field(bind(operand), name, identifier);
  }

  private Expr field(Expr operand, String name, ASTNode at) {
    TypeInfo type = operand.type();
    TypeInfo element = type instanceof ListTypeInfo list ? list.getListElementTypeInfo() : type;
    if (!(element instanceof StructTypeInfo struct)) {
      throw Syntax.invalid(
          at, ". Operator is only supported on struct or list of struct types, not " + type);
    }
    List<String> fields = struct.getAllStructFieldNames();
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).equalsIgnoreCase(name)) {
        TypeInfo own = struct.getAllStructFieldTypeInfos().get(i);
        TypeInfo result = type instanceof ListTypeInfo ? TypeInfoFactory.getListTypeInfo(own) : own;
        return binder.calls().fold(new Expr.Field(operand, i, result));
      }
    }
    throw Syntax.invalid(at, "cannot find field " + name + " in " + fields);
  }
}
