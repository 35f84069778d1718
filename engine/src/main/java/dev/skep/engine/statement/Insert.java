package dev.skep.engine.statement;

import static dev.skep.engine.syntax.Syntax.child;
import static dev.skep.engine.syntax.Syntax.find;

import dev.skep.engine.bind.Binder;
import dev.skep.engine.bind.Constraints;
import dev.skep.engine.context.ResultSink;
import dev.skep.engine.ddl.Ddl;
import dev.skep.engine.ddl.PartitionSpec;
import dev.skep.engine.ddl.TableLookup;
import dev.skep.engine.physical.PhysicalPlan;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.StorageClauses;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.table.Destination;
import dev.skep.engine.table.TableParts;
import dev.skep.engine.table.Written;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.model.Storage;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.wire.Request;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.jspecify.annotations.Nullable;

/** INSERT into tables and directories. All clauses of a multi-insert commit together. */
final class Insert implements Planned {
  private record Clause(Step step, Destination destination) {}

  private final Workspace workspace;
  private final Binder binder;
  private final Binder.InsertSources sources;
  private final List<Clause> clauses = new ArrayList<>();
  private final List<Change> removals = new ArrayList<>();

  /** For each target, whether a clause overwrites it. */
  private final Map<List<Object>, Boolean> targets = new HashMap<>();

  static boolean writes(ASTNode query) {
    return Syntax.blocks(query).stream().anyMatch(Syntax::writes);
  }

  Insert(ASTNode tree, Workspace workspace) {
    Ddl.requireDeveloper(workspace.context());
    this.workspace = workspace;
    binder = workspace.binder();
    sources = binder.insertSources(tree);
    for (ASTNode block : Syntax.blocks(tree)) {
      if (!Syntax.writes(block)) {
        throw Syntax.invalid(block, "every SELECT of a multi-insert needs an INSERT before it");
      }
      ASTNode target = child(child(block, 0), 0);
      if (target.getType() == HiveParser.TOK_DIR) {
        addDirectory(block, target);
      } else {
        addTable(block, target);
      }
    }
  }

  private void addDirectory(ASTNode block, ASTNode directory) {
    String path = Names.string(child(directory, 0));
    String uri =
        workspace
            .context()
            .ask(new Request.CheckPath(path, true, Syntax.has(directory, HiveParser.KW_LOCAL)))
            .orElseThrow();
    claim(List.of(uri), true, directory);
    Storage storage = StorageClauses.of(directory, StorageClauses.TEXT, workspace.context().conf());
    PhysicalPlan plan = workspace.planForFiles(sources.bind(block, List.of()).plan());
    clauses.add(
        new Clause(new Step("Write to " + uri, plan), new Destination.IntoDirectory(uri, storage)));
  }

  private void addTable(ASTNode block, ASTNode target) {
    ASTNode destination = child(block, 0);
    boolean overwrite = destination.getType() == HiveParser.TOK_DESTINATION;
    TableSnapshot snapshot = TableLookup.table(workspace.context(), child(target, 0), "INSERT");
    Table table = snapshot.table();
    var parts = new TableParts(workspace.context(), snapshot);
    var iceberg = IcebergPartitionClause.of(table, target);
    PartitionSpec partition =
        PartitionSpec.within(target, iceberg.keys().isEmpty() ? table : iceberg.asHives());
    List<String> staticValues = partition.staticValues();
    checkDynamicPartitions(partition, target);
    // Dynamic clauses that meet in a partition each add their rows to it.
    if (partition.dynamicColumns().isEmpty()) {
      claim(List.of(table.name(), staticValues), overwrite, target);
    }

    List<TableColumn> written = new ArrayList<>(workspace.reader().columns(table));
    written.removeAll(iceberg.keys());
    written.addAll(partition.dynamicColumns());
    List<TableColumn> given = listed(find(destination, HiveParser.TOK_TABCOLNAME), written);
    Constraints constraints = new Constraints(binder, table);
    Plan source = sources.bind(block, given.stream().map(constraints::defaultOf).toList()).plan();
    if (source.columns().size() != given.size()) {
      throw mismatch(
          target,
          table,
          "Table insclause-%d has %d columns, but query has %d columns."
              .formatted(clauses.size(), given.size(), source.columns().size()));
    }
    List<Expr> values = new ArrayList<>();
    for (TableColumn column : written) {
      int position = given.indexOf(column);
      values.add(
          position < 0
              ? constraints.defaultOf(column)
              : converted(source.columns().get(position), column, target, table));
    }
    if (!iceberg.keys().isEmpty()) {
      if (Syntax.has(destination, HiveParser.TOK_IFNOTEXISTS)) {
        throw Syntax.unsupported("IF NOT EXISTS for a partition of an Iceberg table");
      }
      values = iceberg.row(binder, written, values, staticValues);
      if (overwrite && partition.dynamicColumns().isEmpty()) {
        removals.add(iceberg.emptying(staticValues));
        overwrite = false;
      }
      staticValues = List.of();
    }
    if (find(destination, HiveParser.TOK_IFNOTEXISTS) != null && exists(parts, partition, target)) {
      return;
    }
    PhysicalPlan plan =
        workspace.planForFiles(constraints.guard(binder.compute(source, values), staticValues));
    clauses.add(
        new Clause(
            new Step((overwrite ? "Overwrite " : "Insert into ") + table.name(), plan),
            Destination.IntoTable.of(parts, staticValues, overwrite)));
  }

  private void claim(List<Object> target, boolean overwrite, ASTNode at) {
    Boolean earlier = targets.put(target, overwrite);
    if (earlier != null && (earlier || overwrite)) {
      throw Syntax.invalid(
          at, "The same output cannot be present multiple times: " + target.getFirst());
    }
  }

  private void checkDynamicPartitions(PartitionSpec partition, ASTNode at) {
    HiveConf conf = workspace.context().conf();
    if (partition.dynamicColumns().isEmpty()) {
      return;
    }
    if (!conf.getBoolVar(HiveConf.ConfVars.DYNAMIC_PARTITIONING)) {
      throw Syntax.invalid(
          at,
          "Dynamic partition is disabled: give each partition column a value, or SET hive.exec.dynamic.partition=true");
    }
    if (partition.staticValues().isEmpty()
        && conf.getVar(HiveConf.ConfVars.DYNAMIC_PARTITIONING_MODE).equalsIgnoreCase("strict")) {
      throw Syntax.invalid(
          at,
          "Dynamic partition strict mode requires at least one static partition column: give one a"
              + " value, or SET hive.exec.dynamic.partition.mode=nonstrict");
    }
  }

  private static boolean exists(TableParts table, PartitionSpec partition, ASTNode at) {
    if (!partition.dynamicColumns().isEmpty()) {
      throw Syntax.invalid(at, "IF NOT EXISTS needs a value for each partition column");
    }
    // The clause is about a partition: a table without any is always written.
    return !partition.staticValues().isEmpty()
        && !table.partitions(partition.staticValues()).isEmpty();
  }

  /** The columns that the query supplies, in its order. */
  private static List<TableColumn> listed(@Nullable ASTNode list, List<TableColumn> written) {
    if (list == null) {
      return written;
    }
    List<TableColumn> listed = new ArrayList<>();
    for (ASTNode identifier : Syntax.children(list)) {
      String name = Names.identifier(identifier);
      TableColumn column =
          written.stream()
              .filter(each -> each.name().equals(name))
              .findFirst()
              .orElseThrow(
                  () ->
                      Syntax.invalid(
                          identifier,
                          "'"
                              + name
                              + "' in insert schema specification is not a column of the table"));
      if (listed.contains(column)) {
        throw Syntax.invalid(
            identifier, "Duplicate column name detected in insert schema specification: " + name);
      }
      listed.add(column);
    }
    return listed;
  }

  private Expr converted(Column value, TableColumn column, ASTNode at, Table table) {
    try {
      return binder.cast(new Expr.Ref(value), binder.type(column));
    } catch (SkepException e) {
      throw mismatch(
          at,
          table,
          "Cannot convert column %s from %s to %s. %s"
              .formatted(column.name(), value.type(), column.type(), e.detail()));
    }
  }

  private static SkepException mismatch(ASTNode at, Table table, String detail) {
    return Syntax.error(
        ErrorCode.TARGET_MISMATCH,
        at,
        "Cannot insert into target table because column number/types are different '%s': %s"
            .formatted(table.name().name(), detail));
  }

  @Override
  public List<Step> steps() {
    return clauses.stream().map(Clause::step).toList();
  }

  @Override
  public void run(ResultSink sink) {
    List<Change> changes = new ArrayList<>(removals);
    long rows = 0;
    for (Clause clause : clauses) {
      Written written = workspace.runner().write(clause.step().plan(), clause.destination());
      changes.addAll(written.changes());
      rows += written.rows();
    }
    workspace.commit(changes);
    sink.updateCount(rows);
    Compaction.after(changes, workspace);
  }
}
