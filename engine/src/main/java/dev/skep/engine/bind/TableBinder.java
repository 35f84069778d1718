package dev.skep.engine.bind;

import static dev.skep.engine.syntax.Syntax.child;
import static dev.skep.engine.syntax.Syntax.childrenFrom;
import static dev.skep.engine.syntax.Syntax.find;

import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.syntax.Moments;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.table.TableReader;
import dev.skep.model.Domain;
import dev.skep.model.ErrorCode;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Facet;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.wire.Request;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.BaseSemanticAnalyzer;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.jspecify.annotations.Nullable;

/** Binds a name in FROM, which is a CTE, a view or a table, and its TABLESAMPLE. */
final class TableBinder {
  private final Binder binder;
  private final Surroundings surroundings;

  TableBinder(Binder binder, Surroundings surroundings) {
    this.binder = binder;
    this.surroundings = surroundings;
  }

  Relation bind(ASTNode reference) {
    ASTNode nameTree = child(reference, 0);
    QualifiedName name =
        nameTree.getChildCount() == 3
            ? new QualifiedName(
                Names.identifier(child(nameTree, 0)), Names.identifier(child(nameTree, 1)))
            : Names.table(
                nameTree,
                Objects.requireNonNullElse(
                    surroundings.database(), binder.context().session().database()));
    ASTNode aliasTree = find(reference, HiveParser.Identifier);
    String alias =
        aliasTree == null
            ? (nameTree.getChildCount() == 3 ? Names.identifier(child(nameTree, 2)) : name.name())
            : Names.identifier(aliasTree);
    CommonTable common =
        nameTree.getChildCount() == 1
            ? surroundings.commonTables().apply(Names.identifier(child(nameTree, 0)))
            : null;
    TableSnapshot snapshot = common == null ? facet(lookUp(name, nameTree), reference) : null;
    Relation relation =
        common != null
            ? common.read().as(alias)
            : read(Objects.requireNonNull(snapshot), null, alias);
    for (ASTNode clause : childrenFrom(reference, 1)) {
      relation =
          switch (clause.getType()) {
            case HiveParser.Identifier -> relation;
            case HiveParser.TOK_TABLEBUCKETSAMPLE -> bucket(relation, clause, snapshot);
            case HiveParser.TOK_TABLESPLITSAMPLE -> split(relation, clause);
            case HiveParser.TOK_TABLEPROPERTIES ->
                throw Syntax.unsupported("table properties in FROM");
            default -> {
              if (common != null) {
                throw Syntax.unsupported("time travel for a common table expression");
              }
              yield relation;
            }
          };
    }
    return relation;
  }

  /** What a name's third part, or FOR SYSTEM_VERSION or SYSTEM_TIME, makes of a table. */
  private TableSnapshot facet(TableSnapshot table, ASTNode reference) {
    ASTNode name = child(reference, 0);
    ASTNode asOf = find(reference, HiveParser.TOK_AS_OF_VERSION, HiveParser.TOK_AS_OF_TIME);
    Facet facet;
    if (name.getChildCount() == 3) {
      if (asOf != null) {
        throw Syntax.unsupported("time travel for a metadata table, branch or tag");
      }
      facet =
          new Facet(
              Facet.Kind.NAMED, BaseSemanticAnalyzer.unescapeIdentifier(child(name, 2).getText()));
    } else if (asOf == null) {
      return table;
    } else if (asOf.getType() == HiveParser.TOK_AS_OF_VERSION) {
      ASTNode version = child(asOf, 0);
      facet =
          new Facet(
              Facet.Kind.VERSION,
              version.getType() == HiveParser.StringLiteral
                  ? Names.string(version)
                  : version.getText());
    } else {
      facet =
          new Facet(
              Facet.Kind.TIME,
              String.valueOf(
                  Moments.millis(constantText(child(asOf, 0)), binder.context().conf())));
    }
    return binder.context().ask(new Request.GetFacet(table.id(), facet)).orElseThrow();
  }

  private String constantText(ASTNode expression) {
    Expr value =
        binder.cast(
            ExpressionBinder.over(binder, surroundings, List.of()).bind(expression),
            TypeInfoFactory.stringTypeInfo);
    if (value instanceof Expr.Literal literal) {
      return String.valueOf(literal.value());
    }
    throw Syntax.invalid(expression, "FOR SYSTEM_TIME AS OF needs a constant");
  }

  private TableSnapshot lookUp(QualifiedName name, ASTNode at) {
    TableSnapshot snapshot =
        binder
            .table(name, !surroundings.stored(), surroundings.view())
            .orElseThrow(
                () ->
                    Syntax.error(
                        ErrorCode.TABLE_NOT_FOUND, at, "Table not found '" + name.name() + "'"));
    ViewText view = surroundings.newView();
    if (view != null) {
      if (snapshot.table().temporary()) {
        throw Syntax.invalid(at, "a view cannot use the temporary table " + name.name());
      }
      if (at.getChildCount() < 3) {
        view.qualify(at, name);
      }
    }
    return snapshot;
  }

  /** Reads the splits if they are given, and else those that the table has. */
  Relation read(TableSnapshot snapshot, @Nullable List<Split> splits, String alias) {
    Table table = snapshot.table();
    if (table.isIceberg() && table.properties().get(Table.UNREADABLE) instanceof String reason) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION, "Cannot read " + table.name() + ": " + reason);
    }
    if (table.viewText() != null) {
      return view(snapshot.id(), table, table.viewText()).as(alias);
    }
    List<TableColumn> declared = binder.allColumns(table);
    Map<Integer, Column> columns = new TreeMap<>();
    for (TableColumn column : declared) {
      columns.put(columns.size(), binder.columns().create(binder.type(column)));
    }
    List<Named> names =
        Relation.named(
            alias,
            declared.stream().map(TableColumn::name).toList(),
            List.copyOf(columns.values()));
    for (int i = names.size() - table.partitionColumns().size(); i < names.size(); i++) {
      names.set(
          i, new Named(alias, names.get(i).name(), names.get(i).value(), Named.Reach.PARTITION));
    }
    Column file = binder.columns().create(TypeInfoFactory.stringTypeInfo);
    columns.put(TableReader.FILE_NAME, file);
    names.add(new Named(alias, "input__file__name", new Expr.Ref(file), Named.Reach.VIRTUAL));
    return new Relation(new Plan.Scan(snapshot, columns, Domain.ALL, splits), names);
  }

  private Relation view(String id, Table view, String text) {
    Surroundings inside = surroundings.unfolding("The view " + view.name(), true).inView(id);
    if (binder.isBeingDefined(view.name())) {
      throw new SkepException(ErrorCode.SEMANTIC, "Recursive view " + view.name() + " detected");
    }
    List<String> names = view.allColumns().stream().map(TableColumn::name).toList();
    try {
      ASTNode query = Syntax.parse(text, binder.context().conf()).tree();
      Plan plan = new QueryBinder(binder, inside).query(query).plan();
      if (plan.columns().size() != names.size()) {
        throw new SkepException(ErrorCode.SEMANTIC, "its query no longer has the view's columns");
      }
      return Relation.of(plan, null, names);
    } catch (SkepException e) {
      throw new SkepException(e.code(), e.detail() + " in definition of VIEW " + view.name(), e);
    }
  }

  private Relation split(Relation relation, ASTNode sample) {
    ASTNode amount = child(sample, 1);
    Plan rows =
        switch (child(sample, 0).getType()) {
          case HiveParser.TOK_ROWCOUNT -> new Plan.Limit(relation.plan(), 0, Syntax.count(amount));
          case HiveParser.TOK_PERCENT -> new Plan.Filter(relation.plan(), List.of(drawn(amount)));
          default -> throw Syntax.unsupported("TABLESAMPLE by size: sample by ROWS or PERCENT");
        };
    return new Relation(rows, relation.names());
  }

  /** Hive draws whole blocks of a file, and so all of a small table. This draws rows. */
  private Expr drawn(ASTNode percent) {
    double share = Double.parseDouble(percent.getText()) / 100;
    if (share > 1) {
      throw Syntax.invalid(percent, "Sampling percentage should be between 0 and 100");
    }
    Expr limit = Literals.of(share);
    return binder.calls().builtin("<", List.of(binder.calls().builtin("rand", List.of()), limit));
  }

  /** The rows whose hash falls into one bucket of several. */
  private Relation bucket(Relation relation, ASTNode sample, @Nullable TableSnapshot snapshot) {
    int bucket = Syntax.count(child(sample, 0));
    int buckets = Syntax.count(child(sample, 1));
    if (bucket < 1 || bucket > buckets) {
      throw Syntax.invalid(sample, "the bucket of a TABLESAMPLE must be from 1 to " + buckets);
    }
    ExpressionBinder rows = ExpressionBinder.over(binder, surroundings, relation.names());
    List<Expr> keys = rows.bindAll(childrenFrom(sample, 2));
    Table table = snapshot == null ? null : snapshot.table();
    if (keys.isEmpty() && table != null && table.buckets() != null) {
      for (String name : table.buckets().columns()) {
        keys.add(relation.names().get(relation.columnNames().indexOf(name)).value());
      }
    }
    if (keys.isEmpty()) {
      throw Syntax.invalid(sample, "Sampling expression needed for non-bucketed table");
    }
    boolean oldHash = table != null && "1".equals(table.properties().get("bucketing_version"));
    Operators operators = binder.operators();
    Expr hash = operators.apply(oldHash ? "hash" : "murmur_hash", keys);
    Expr positive = operators.apply("&", List.of(hash, Literals.of(Integer.MAX_VALUE)));
    Expr number = operators.apply("%", List.of(positive, Literals.of(buckets)));
    Expr chosen = operators.apply("=", List.of(number, Literals.of(bucket - 1)));
    return new Relation(new Plan.Filter(relation.plan(), List.of(chosen)), relation.names());
  }
}
