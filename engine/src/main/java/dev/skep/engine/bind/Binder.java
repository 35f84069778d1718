package dev.skep.engine.bind;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.function.Functions;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Columns;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.SqlFunction;
import dev.skep.engine.plan.Types;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.table.TableReader;
import dev.skep.model.QualifiedName;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.wire.Request;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.serde2.typeinfo.TimestampLocalTZTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.jspecify.annotations.Nullable;

/** Turns one statement's syntax into typed plans. The entry to this package. */
public final class Binder {
  private final StatementContext context;
  private final Functions functions;
  private final TableReader tables;
  private final Columns columns = new Columns();
  private final Calls calls;
  private final Operators operators;

  private final Map<Request.ReadTable, Optional<TableSnapshot>> snapshots = new LinkedHashMap<>();
  private @Nullable QualifiedName definedView;

  public Binder(StatementContext context, Functions functions, TableReader tables) {
    this.context = context;
    this.functions = functions;
    this.tables = tables;
    calls = new Calls(functions, columns);
    operators = new Operators(calls, context.session());
  }

  /** A query and the text to store for it as a view. */
  public record View(Relation query, String text) {}

  /** Binds a TOK_QUERY that writes nothing. */
  public Relation query(ASTNode query) {
    return new QueryBinder(this, Surroundings.NONE).query(query);
  }

  /** Binds a query whose rows go to the client. */
  public Relation result(ASTNode query) {
    return FieldSpellings.asDeclared(this, query(query));
  }

  public View view(QualifiedName name, ASTNode query, Syntax statement) {
    definedView = name;
    ViewText text = new ViewText();
    Surroundings surroundings =
        new Surroundings(_ -> null, null, false, text, 0, List.of(), null, null);
    Relation relation = new QueryBinder(this, surroundings).query(query);
    return new View(relation, text.write(query, statement));
  }

  /** Binds the query that a materialized view remembers. */
  public Relation materializedQuery(Table view) {
    ASTNode query =
        Syntax.parse(Objects.requireNonNull(view.materializedQuery()), context.conf()).tree();
    return new QueryBinder(this, Surroundings.NONE.unfolding("The view " + view.name(), true))
        .query(query);
  }

  /** The rows in some splits of a table. */
  public Relation read(TableSnapshot table, List<Split> splits) {
    return new TableBinder(this, Surroundings.NONE)
        .read(table, splits, table.table().name().name());
  }

  /** The rows that the INSERT clauses of one statement write. */
  public interface InsertSources {
    /**
     * Values that are written out take the types of their targets' defaults, if those are given.
     */
    Relation bind(ASTNode insert, List<Expr> defaults);
  }

  public InsertSources insertSources(ASTNode query) {
    return new QueryBinder(this, Surroundings.NONE).insertSources(query);
  }

  /** Checks a CREATE TEMPORARY MACRO, and gives the macro's name. */
  public String checkMacro(ASTNode statement) {
    return new Macro(statement).check(this);
  }

  /** The data and partition columns of these files of a table. */
  public Plan rows(TableSnapshot table, List<Split> splits) {
    Relation all =
        new TableBinder(this, Surroundings.NONE).read(table, splits, table.table().name().name());
    return project(all.plan(), all.names().subList(0, allColumns(table.table()).size()));
  }

  /** Fails unless the function's body binds, and does not lead back to the function. */
  public void check(SqlFunction function) {
    new SqlBody(this, Surroundings.NONE, function).check();
  }

  /** A call of the scalar function or macro that the node names. */
  public Expr scalarCall(ASTNode name, List<Expr> arguments) {
    return new CallBinder(ExpressionBinder.over(this, Surroundings.NONE, List.of()))
        .scalarCall(name, arguments);
  }

  /** Converts as CAST does. */
  public Expr cast(Expr value, TypeInfo type) {
    return calls.cast(value, type);
  }

  /** The plan's columns, each converted to its type. */
  public Plan cast(Plan input, List<TypeInfo> types) {
    List<Expr> values = new ArrayList<>();
    for (Column column : input.columns()) {
      values.add(cast(new Expr.Ref(column), types.get(values.size())));
    }
    return compute(input, values);
  }

  /** A table as this statement sees it, however often it is named. */
  public Optional<TableSnapshot> table(
      QualifiedName name, boolean temporaryToo, @Nullable String view) {
    return snapshots.computeIfAbsent(
        new Request.ReadTable(new Request.GetTable(name, temporaryToo), view), context::ask);
  }

  /** A table's data columns, and then its partition columns. */
  public List<TableColumn> allColumns(Table table) {
    return Stream.concat(tables.columns(table).stream(), table.partitionColumns().stream())
        .toList();
  }

  public TypeInfo type(TableColumn column) {
    return inSessionZone(Types.of(column.type()));
  }

  TypeInfo inSessionZone(TypeInfo type) {
    return type instanceof TimestampLocalTZTypeInfo
        ? TypeInfoFactory.getTimestampTZTypeInfo(context.conf().getLocalTimeZone())
        : type;
  }

  boolean isBeingDefined(QualifiedName view) {
    return view.equals(definedView);
  }

  /** Computes the values, each into a new column. */
  public Plan compute(Plan input, List<Expr> values) {
    return new Plan.Project(
        input,
        values.stream()
            .map(value -> new Plan.Assignment(columns.create(value.type()), value))
            .toList());
  }

  Plan project(Plan input, List<Named> names) {
    return compute(input, names.stream().map(Named::value).toList());
  }

  /** The tables and views that the statement has named so far. */
  public List<Table> tables() {
    return snapshots.values().stream()
        .flatMap(Optional::stream)
        .map(TableSnapshot::table)
        .distinct()
        .toList();
  }

  public Columns columns() {
    return columns;
  }

  StatementContext context() {
    return context;
  }

  boolean isOn(HiveConf.ConfVars setting) {
    return context.conf().getBoolVar(setting);
  }

  Functions functions() {
    return functions;
  }

  Calls calls() {
    return calls;
  }

  Operators operators() {
    return operators;
  }
}
