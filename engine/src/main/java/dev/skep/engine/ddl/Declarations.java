package dev.skep.engine.ddl;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import dev.skep.model.Buckets;
import dev.skep.model.Constraint;
import dev.skep.model.Table;
import dev.skep.model.TableDraft;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;

/** Reads a table's buckets and constraints. */
final class Declarations {
  private static final Map<Integer, Constraint.Kind> KINDS =
      Map.of(
          HiveParser.TOK_PRIMARY_KEY,
          Constraint.Kind.PRIMARY_KEY,
          HiveParser.TOK_FOREIGN_KEY,
          Constraint.Kind.FOREIGN_KEY,
          HiveParser.TOK_UNIQUE,
          Constraint.Kind.UNIQUE,
          HiveParser.TOK_NOT_NULL,
          Constraint.Kind.NOT_NULL,
          HiveParser.TOK_DEFAULT_VALUE,
          Constraint.Kind.DEFAULT,
          HiveParser.TOK_CHECK_CONSTRAINT,
          Constraint.Kind.CHECK);
  private static final Set<Constraint.Kind> KEYS =
      Set.of(Constraint.Kind.PRIMARY_KEY, Constraint.Kind.FOREIGN_KEY, Constraint.Kind.UNIQUE);

  private Declarations() {}

  static Buckets buckets(ASTNode clause) {
    List<Buckets.SortColumn> sortedBy =
        clause.getChildCount() < 3
            ? List.of()
            : Syntax.children(Syntax.child(clause, 1)).stream()
                .map(
                    order ->
                        new Buckets.SortColumn(
                            Names.identifier(Syntax.child(Syntax.child(order, 0), 0)),
                            order.getType() == HiveParser.TOK_TABSORTCOLNAMEASC))
                .toList();
    return new Buckets(Names.identifiers(Syntax.child(clause, 0)), sortedBy, bucketCount(clause));
  }

  static int bucketCount(ASTNode clause) {
    String count = Syntax.children(clause).getLast().getText();
    if (!count.matches("[1-9]\\d{0,8}")) {
      throw Syntax.invalid("Bucket number should be bigger than zero, and is " + count);
    }
    return Integer.parseInt(count);
  }

  /** The constraints among a node's children, and on the columns among them. */
  static List<Constraint> constraints(
      StatementContext context, ASTNode parent, List<String> columns) {
    List<Constraint> constraints = new ArrayList<>();
    for (ASTNode node : Syntax.children(parent)) {
      Constraint.Kind kind = KINDS.get(node.getType());
      if (kind != null) {
        constraints.add(constraint(context, node, kind, columns));
      } else if (node.getType() == HiveParser.TOK_TABCOL) {
        constraints.addAll(
            constraints(context, node, List.of(Names.identifier(Syntax.child(node, 0)))));
      }
    }
    return constraints;
  }

  /** A column's new NOT NULL or DEFAULT takes the place of its old one. */
  static void add(List<Constraint> constraints, TableDraft draft) {
    for (Constraint added : constraints) {
      if (added.kind() == Constraint.Kind.NOT_NULL || added.kind() == Constraint.Kind.DEFAULT) {
        draft.constraints.removeIf(
            old -> old.kind() == added.kind() && old.columns().equals(added.columns()));
      }
      draft.constraints.add(added);
    }
  }

  private static Constraint constraint(
      StatementContext context, ASTNode node, Constraint.Kind kind, List<String> column) {
    boolean enforced = !Syntax.has(node, HiveParser.TOK_DISABLE);
    if (enforced && KEYS.contains(kind)) {
      throw Syntax.unsupported(
          "enforced "
              + Syntax.words(node)
              + " constraints. Add DISABLE NOVALIDATE to record the constraint without enforcing it");
    }
    if (Syntax.has(node, HiveParser.TOK_VALIDATE)) {
      throw Syntax.unsupported("VALIDATE on a constraint. Say NOVALIDATE");
    }
    boolean isCheck = kind == Constraint.Kind.CHECK;
    List<String> columns =
        isCheck
            ? columnsIn(node).distinct().toList()
            : Syntax.optional(node, HiveParser.TOK_TABCOLNAME)
                .map(Names::identifiers)
                .orElse(column);
    String detail =
        isCheck || kind == Constraint.Kind.DEFAULT
            ? node.getText()
            : Syntax.optional(node, HiveParser.TOK_TABNAME)
                .map(parent -> references(context, parent, columns))
                .orElse("");
    String name =
        Syntax.optional(node, HiveParser.TOK_CONSTRAINT_NAME)
            .map(given -> Names.identifier(Syntax.child(given, 0)))
            .orElse(
                kind.name().toLowerCase(Locale.ROOT)
                    + "_"
                    + (isCheck
                        ? Integer.toHexString(detail.hashCode())
                        : String.join("_", columns)));
    return new Constraint(
        name, kind, columns, detail, Syntax.has(node, HiveParser.TOK_RELY), enforced);
  }

  private static Stream<String> columnsIn(ASTNode node) {
    return switch (node.getType()) {
      case HiveParser.TOK_SUBQUERY_EXPR ->
          throw Syntax.invalid(node, "Subqueries are not allowed in Check Constraints");
      case HiveParser.TOK_TABLE_OR_COL -> Stream.of(Names.identifier(Syntax.child(node, 0)));
      default -> Syntax.children(node).stream().flatMap(Declarations::columnsIn);
    };
  }

  private static String references(
      StatementContext context, ASTNode parentName, List<String> columns) {
    List<String> keys =
        Names.identifiers(
            (ASTNode) parentName.getParent().getChild(parentName.getChildIndex() + 1));
    if (keys.size() != columns.size()) {
      throw Syntax.invalid("A foreign key must name as many columns as it references");
    }
    var name = Names.table(parentName, context.session());
    return "`%s`.`%s`(%s)"
        .formatted(
            name.database(),
            name.name(),
            keys.stream()
                .map(key -> "`" + key.replace("`", "``") + "`")
                .collect(Collectors.joining(",")));
  }

  /** The table with its buckets and constraints following columns that were renamed. */
  static Table follow(Table table, Map<String, String> renamed) {
    for (Constraint each : table.constraints()) {
      if (each.kind() == Constraint.Kind.CHECK
          && each.columns().stream().anyMatch(renamed::containsKey)) {
        throw Syntax.invalid(
            "The constraint %s names the column: ALTER TABLE DROP CONSTRAINT first"
                .formatted(each.name()));
      }
    }
    return table.edited(
        draft -> {
          draft.constraints.replaceAll(
              old ->
                  new Constraint(
                      old.name(),
                      old.kind(),
                      follow(old.columns(), renamed),
                      old.detail(),
                      old.rely(),
                      old.enforced()));
          Buckets old = draft.buckets;
          if (old != null) {
            draft.buckets =
                new Buckets(
                    follow(old.columns(), renamed),
                    old.sortedBy().stream()
                        .map(
                            sort ->
                                new Buckets.SortColumn(
                                    renamed.getOrDefault(sort.name(), sort.name()),
                                    sort.ascending()))
                        .toList(),
                    old.count());
          }
        });
  }

  private static List<String> follow(List<String> names, Map<String, String> renamed) {
    return names.stream().map(name -> renamed.getOrDefault(name, name)).toList();
  }
}
