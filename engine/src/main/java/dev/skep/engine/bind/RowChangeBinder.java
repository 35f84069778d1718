package dev.skep.engine.bind;

import static dev.skep.engine.syntax.Syntax.child;
import static dev.skep.engine.syntax.Syntax.children;
import static dev.skep.engine.syntax.Syntax.find;

import dev.skep.engine.bind.RowChanges.Action;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import dev.skep.engine.plan.Projection;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.SparkSql;
import dev.skep.engine.syntax.Syntax;
import dev.skep.model.ErrorCode;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.TableSnapshot;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.jspecify.annotations.Nullable;

/** Binds UPDATE, DELETE and MERGE. */
public final class RowChangeBinder {
  private final Binder binder;
  private final Operators operators;
  private final ASTNode tree;
  private final TableSnapshot snapshot;
  private final Table table;
  private final List<TableColumn> columns;
  private final List<Named> targetNames;
  private final ChangedTable target;
  private List<Named> sourceNames = List.of();

  public RowChangeBinder(Binder binder, ASTNode tree, TableSnapshot snapshot) {
    this.binder = binder;
    this.operators = binder.operators();
    this.tree = tree;
    this.snapshot = snapshot;
    table = snapshot.table();
    columns = binder.allColumns(table);
    ASTNode alias =
        child(tree, 0).getType() == HiveParser.TOK_TABREF
            ? find(child(tree, 0), HiveParser.Identifier)
            : null;
    Relation rows =
        new TableBinder(binder, Surroundings.NONE)
            .read(snapshot, null, alias == null ? table.name().name() : Names.identifier(alias));
    targetNames = rows.names();
    target = new ChangedTable(binder, snapshot, rows);
  }

  /** The TOK_TABNAME of the table that a statement changes. */
  public static ASTNode targetOf(ASTNode tree) {
    ASTNode first = child(tree, 0);
    return first.getType() == HiveParser.TOK_TABREF ? child(first, 0) : first;
  }

  public RowChanges bind() {
    return tree.getType() == HiveParser.TOK_MERGE ? merge() : updateOrDelete();
  }

  private RowChanges updateOrDelete() {
    ExpressionBinder row = ExpressionBinder.over(binder, Surroundings.NONE, targetNames);
    Plan rows = target.scan();
    if (find(tree, HiveParser.TOK_WHERE) instanceof ASTNode where) {
      rows = Plans.filter(rows, Exprs.conjuncts(row.condition(child(where, 0))));
    }
    return find(tree, HiveParser.TOK_SET_COLUMNS_CLAUSE) instanceof ASTNode set
        ? changes(rows, Action.UPDATE.literal(), updated(set, row), false)
        : changes(rows, Action.DELETE.literal(), chosen(Action.DELETE.literal(), Map.of()), false);
  }

  private RowChanges merge() {
    Relation source = new FromBinder(binder, Surroundings.NONE).bind(child(tree, 1));
    sourceNames = source.names();
    ExpressionBinder pair =
        ExpressionBinder.over(
            binder,
            Surroundings.NONE,
            FromBinder.together(targetNames, source.names(), child(tree, 1)));
    ASTNode unmatched = find(tree, HiveParser.TOK_NOT_MATCHED);
    List<ASTNode> matched =
        Syntax.childrenFrom(tree, 3).stream()
            .filter(each -> each.getType() == HiveParser.TOK_MATCHED)
            .toList();
    if (unmatched == null && matched.isEmpty()) {
      throw Syntax.invalid(tree, "Must have at least 1 WHEN clause in MERGE statement");
    }
    Plan joined =
        new Plan.Join(
            unmatched == null ? Plan.Join.Kind.INNER : Plan.Join.Kind.RIGHT,
            target.scan(),
            source.plan(),
            Exprs.conjuncts(pair.condition(child(tree, 2))));
    Expr isNew = operators.apply("isnull", List.of(target.position()));
    Expr onMatch = whenMatched(matched, pair);
    Map<Action, List<Expr>> values = new EnumMap<>(Action.class);
    for (ASTNode clause : matched) {
      if (find(clause, HiveParser.TOK_UPDATE) instanceof ASTNode update) {
        values.put(Action.UPDATE, updated(child(update, 0), pair));
      }
    }
    Expr action = onMatch;
    if (unmatched != null) {
      values.put(Action.INSERT, inserted(child(unmatched, 0), pair));
      Expr insert =
          either(condition(unmatched, pair), Action.INSERT.literal(), Action.NONE.literal());
      action = either(isNew, insert, onMatch);
    }
    var projection = new Projection(joined, binder.columns());
    Expr computed = projection.operand(action);
    List<Expr> counts =
        new ArrayList<>(List.of(operators.apply("<>", List.of(computed, Action.NONE.literal()))));
    boolean matchesOnce =
        !matched.isEmpty() && binder.isOn(HiveConf.ConfVars.MERGE_CARDINALITY_VIOLATION_CHECK);
    // As in Hive, a second match is an error also where no clause applies to it.
    counts.add(matchesOnce ? operators.apply("not", List.of(isNew)) : Literals.of(false));
    Plan rows = new Plan.Filter(projection.build(), List.of(operators.apply("or", counts)));
    return changes(rows, computed, chosen(computed, values), matchesOnce);
  }

  /** The action for a row that has a match. */
  private Expr whenMatched(List<ASTNode> clauses, ExpressionBinder pair) {
    Set<Action> seen = new HashSet<>();
    for (ASTNode clause : clauses) {
      if (!seen.add(action(clause))) {
        throw Syntax.error(
            action(clause) == Action.UPDATE ? ErrorCode.MERGE_UPDATES : ErrorCode.MERGE_DELETES,
            clause,
            "MERGE statement can have at most 1 WHEN MATCHED ... " + action(clause) + " clause");
      }
    }
    if (clauses.isEmpty()) {
      return Action.NONE.literal();
    }
    ASTNode last = clauses.getLast();
    Expr otherwise = either(condition(last, pair), action(last).literal(), Action.NONE.literal());
    if (clauses.size() == 1) {
      return otherwise;
    }
    ASTNode first = clauses.getFirst();
    Expr condition = condition(first, pair);
    if (condition == null) {
      throw Syntax.error(
          ErrorCode.MERGE_CONDITION,
          first,
          "MERGE statement with both UPDATE and DELETE clauses requires \"AND <boolean>\" on the 1st WHEN MATCHED clause");
    }
    // In Hive, the second clause needs the first one's condition to be false, and not NULL.
    return binder
        .calls()
        .let(
            condition,
            holds ->
                either(
                    holds,
                    action(first).literal(),
                    either(
                        operators.apply("not", List.of(holds)), otherwise, Action.NONE.literal())));
  }

  private static Action action(ASTNode whenMatched) {
    return child(whenMatched, 0).getType() == HiveParser.TOK_UPDATE ? Action.UPDATE : Action.DELETE;
  }

  private static @Nullable Expr condition(ASTNode when, ExpressionBinder pair) {
    return when.getChildCount() > 1 ? pair.condition(child(when, 1)) : null;
  }

  private Expr either(@Nullable Expr condition, Expr then, Expr otherwise) {
    return condition == null
        ? then
        : binder
            .calls()
            .call(
                binder.calls().function("when"), List.of(condition, then, otherwise), then.type());
  }

  /** For each column, the value of the row's action. Other rows show only their partition. */
  private List<Expr> chosen(Expr action, Map<Action, List<Expr>> byAction) {
    List<Expr> values = new ArrayList<>();
    for (Expr old : target.values()) {
      int position = values.size();
      Expr value =
          table.partitionColumns().contains(columns.get(position))
              ? old
              : new Expr.Literal(old.type(), null);
      for (var each : byAction.entrySet()) {
        Expr applies = operators.apply("=", List.of(action, each.getKey().literal()));
        value = either(applies, each.getValue().get(position), value);
      }
      values.add(value);
    }
    return values;
  }

  private List<Expr> updated(ASTNode set, ExpressionBinder row) {
    List<Expr> values = new ArrayList<>(target.values());
    Set<Integer> assigned = new HashSet<>();
    for (ASTNode assignment : children(set)) {
      ASTNode name = child(child(assignment, 0), 0);
      if (isStar(name)) {
        return fromSource(name);
      }
      int position = positionOf(name, assigned, "set clause");
      TableColumn column = columns.get(position);
      // Hive refuses these in MERGE too, but dbt's merge sets every column.
      if (tree.getType() != HiveParser.TOK_MERGE) {
        requireUpdatable(column, name);
      }
      values.set(position, value(child(assignment, 1), column, row));
    }
    return values;
  }

  private void requireUpdatable(TableColumn column, ASTNode at) {
    if (table.partitionColumns().contains(column)) {
      throw Syntax.error(
          ErrorCode.UPDATE_OF_PARTITION,
          at,
          "Updating values of partition columns is not supported");
    }
    if (table.buckets() != null && table.buckets().columns().contains(column.name())) {
      throw Syntax.error(
          ErrorCode.UPDATE_OF_BUCKET,
          at,
          "Updating values of bucketing columns is not supported.  Column " + column.name() + ".");
    }
  }

  private boolean isStar(ASTNode identifier) {
    return tree.getType() == HiveParser.TOK_MERGE
        && Names.identifier(identifier).equals(SparkSql.ALL_COLUMNS);
  }

  /** For each column, the source's of the same name. */
  private List<Expr> fromSource(ASTNode star) {
    var scope = new Scope(sourceNames, Map.of(), null);
    List<Expr> values = new ArrayList<>();
    for (TableColumn column : columns) {
      Expr value = scope.find(null, column.name(), star, null);
      if (value == null) {
        throw Syntax.invalid(
            star, "* needs the column " + column.name() + " in the source of the MERGE");
      }
      values.add(converted(value, column, star));
    }
    return values;
  }

  private List<Expr> inserted(ASTNode insert, ExpressionBinder pair) {
    List<ASTNode> given = Syntax.childrenFrom(children(insert).getLast(), 1);
    ASTNode list = find(insert, HiveParser.TOK_TABCOLNAME);
    if (list != null && isStar(child(list, 0))) {
      return fromSource(child(list, 0));
    }
    int expected = list == null ? columns.size() : list.getChildCount();
    if (given.size() != expected) {
      throw Syntax.error(
          ErrorCode.TARGET_MISMATCH,
          insert,
          "Cannot insert into target table because column number/types are different '%s': %d columns are to be filled, but VALUES has %d."
              .formatted(table.name().name(), expected, given.size()));
    }
    List<Expr> values =
        new ArrayList<>(columns.stream().map(new Constraints(binder, table)::defaultOf).toList());
    Set<Integer> assigned = new HashSet<>();
    for (int i = 0; i < expected; i++) {
      int position = list == null ? i : positionOf(child(list, i), assigned, "insert clause");
      values.set(position, value(given.get(i), columns.get(position), pair));
    }
    return values;
  }

  private int positionOf(ASTNode identifier, Set<Integer> assigned, String clause) {
    String name = Names.identifier(identifier);
    int position = columns.stream().map(TableColumn::name).toList().indexOf(name);
    if (position < 0) {
      throw Syntax.error(
          ErrorCode.INVALID_TARGET_COLUMN,
          identifier,
          "Target column \"%s\" of %s is not found in table \"%s\"."
              .formatted(name, clause, table.name()));
    }
    if (!assigned.add(position)) {
      throw Syntax.invalid(identifier, "the " + clause + " names the column " + name + " twice");
    }
    return position;
  }

  private Expr value(ASTNode node, TableColumn column, ExpressionBinder row) {
    if (ValuesBinder.isDefault(node)) {
      return new Constraints(binder, table).defaultOf(column);
    }
    return converted(row.bind(node), column, node);
  }

  private Expr converted(Expr value, TableColumn column, ASTNode at) {
    return CallBinder.checking(at, column.name(), () -> binder.cast(value, binder.type(column)));
  }

  private RowChanges changes(Plan rows, Expr action, List<Expr> values, boolean matchesOnce) {
    List<Expr> all = new ArrayList<>(List.of(action, target.file(), target.position()));
    all.addAll(values);
    return new RowChanges(binder, snapshot, binder.compute(rows, all), matchesOnce);
  }
}
