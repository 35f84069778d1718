package dev.skep.engine.bind;

import static dev.skep.engine.syntax.Syntax.child;
import static dev.skep.engine.syntax.Syntax.children;
import static dev.skep.engine.syntax.Syntax.find;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plan.SetOperation.Kind;
import dev.skep.engine.plan.Types;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import dev.skep.model.SkepException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Binds whole queries: their CTEs, their blocks and the set operations between them. */
final class QueryBinder {
  private final Binder binder;
  private final Surroundings surroundings;

  QueryBinder(Binder binder, Surroundings surroundings) {
    this.binder = binder;
    this.surroundings = surroundings;
  }

  Relation query(ASTNode query) {
    binder.context().checkCancelled();
    return switch (query.getType()) {
      case HiveParser.TOK_UNIONALL -> setOperation(Kind.UNION_ALL, unionBranches(query));
      case HiveParser.TOK_INTERSECTDISTINCT -> setOperation(Kind.INTERSECT, children(query));
      case HiveParser.TOK_INTERSECTALL -> setOperation(Kind.INTERSECT_ALL, children(query));
      case HiveParser.TOK_EXCEPTDISTINCT -> setOperation(Kind.EXCEPT, children(query));
      case HiveParser.TOK_EXCEPTALL -> setOperation(Kind.EXCEPT_ALL, children(query));
      case HiveParser.TOK_QUERY -> {
        List<ASTNode> blocks = Syntax.blocks(query);
        if (blocks.size() > 1 || Syntax.writes(blocks.getFirst())) {
          throw Syntax.invalid(query, "only INSERT statements may write, or have several SELECTs");
        }
        yield insertSources(query).bind(blocks.getFirst(), List.of());
      }
      default -> throw Syntax.invalid(query, "expected a query");
    };
  }

  Binder.InsertSources insertSources(ASTNode query) {
    Surroundings inside = withCommonTables(query);
    ASTNode from = find(query, HiveParser.TOK_FROM);
    if (from == null) {
      Relation oneRow = new Relation(Plan.Values.ONE_ROW, List.of());
      return (block, defaults) -> new SelectBinder(binder, inside, block).bind(oneRow, defaults);
    }
    CommonTable source =
        new CommonTable(
            binder,
            "FROM",
            () -> new FromBinder(binder, inside).bind(child(from, 0)),
            Syntax.blocks(query).size() > 1);
    return (block, defaults) ->
        new SelectBinder(binder, inside, block).bind(source.read(), defaults);
  }

  /** A CTE may use any other of its clause. Its own name means what it meant outside. */
  private Surroundings withCommonTables(ASTNode query) {
    ASTNode clause = find(query, HiveParser.TOK_CTE);
    if (clause == null) {
      return surroundings;
    }
    Map<String, CommonTable> tables = new HashMap<>();
    Multiset<String> readings = readings(query);
    for (ASTNode definition : children(clause)) {
      String name = Names.identifier(child(definition, 1));
      Supplier<Relation> body =
          () ->
              new QueryBinder(
                      binder,
                      surroundings.with(other -> other.equals(name) ? null : tables.get(other)))
                  .commonTable(definition);
      if (tables.put(name, new CommonTable(binder, name, body, readings.count(name) > 1)) != null) {
        throw Syntax.invalid(child(definition, 1), "Ambiguous table alias '" + name + "'");
      }
    }
    return surroundings.with(tables::get);
  }

  private Relation commonTable(ASTNode definition) {
    Relation relation = query(child(definition, 0));
    ASTNode list = find(definition, HiveParser.TOK_TABCOLNAME);
    List<String> names = new ArrayList<>(relation.columnNames());
    if (list != null) {
      if (list.getChildCount() > names.size()) {
        throw Syntax.invalid(list, "WITH names more columns than its query has");
      }
      for (int i = 0; i < list.getChildCount(); i++) {
        names.set(i, Names.identifier(child(list, i)));
      }
    }
    return relation.as(relation.plan(), null, names);
  }

  private static Multiset<String> readings(ASTNode root) {
    Multiset<String> names = HashMultiset.create();
    Deque<ASTNode> pending = new ArrayDeque<>(List.of(root));
    while (!pending.isEmpty()) {
      ASTNode node = pending.pop();
      pending.addAll(children(node));
      if (node.getType() == HiveParser.TOK_TABREF) {
        names.add(Names.identifier(child(child(node, 0), 0)));
      }
    }
    return names;
  }

  /** The parser nests a chain of unions to the left, as deep as it is long. */
  private static List<ASTNode> unionBranches(ASTNode union) {
    List<ASTNode> branches = new ArrayList<>();
    ASTNode left = union;
    for (; left.getType() == HiveParser.TOK_UNIONALL; left = child(left, 0)) {
      branches.add(child(left, 1));
    }
    branches.add(left);
    return branches.reversed();
  }

  private Relation setOperation(Kind kind, List<ASTNode> branches) {
    List<Relation> inputs = branches.stream().map(this::query).toList();
    List<String> names = inputs.getFirst().columnNames();
    List<TypeInfo> types = new ArrayList<>();
    inputs.getFirst().plan().columns().forEach(column -> types.add(column.type()));
    for (int branch = 1; branch < inputs.size(); branch++) {
      List<Column> columns = inputs.get(branch).plan().columns();
      if (columns.size() != types.size()) {
        throw mismatch(branches.get(branch), types.size() + " columns and " + columns.size());
      }
      for (int i = 0; i < types.size(); i++) {
        TypeInfo known = types.get(i);
        TypeInfo other = columns.get(i).type();
        TypeInfo common =
            Types.isVoid(known) || Types.isVoid(other)
                ? Comparisons.commonType(known, other)
                : FunctionRegistry.getCommonClassForUnionAll(known, other);
        if (common == null) {
          throw mismatch(
              branches.get(branch),
              "Column %s is of type %s on first table and type %s on second table"
                  .formatted(names.get(i), known, other));
        }
        types.set(i, common);
      }
    }
    List<Plan> converted = inputs.stream().map(input -> binder.cast(input.plan(), types)).toList();
    List<Column> columns = types.stream().map(binder.columns()::create).toList();
    return inputs.getFirst().as(new Plan.SetOperation(kind, converted, columns), null, names);
  }

  private static SkepException mismatch(ASTNode at, String detail) {
    return Syntax.invalid(at, "Schema of both sides of union should match: " + detail);
  }
}
