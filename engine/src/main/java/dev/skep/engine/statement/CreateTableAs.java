package dev.skep.engine.statement;

import dev.skep.engine.bind.Binder;
import dev.skep.engine.bind.Relation;
import dev.skep.engine.context.ResultSink;
import dev.skep.engine.ddl.TableDefinition;
import dev.skep.engine.physical.PhysicalPlan;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.table.Destination;
import dev.skep.engine.table.TableParts;
import dev.skep.engine.table.Written;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.TableSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.parse.ASTNode;

/** CREATE TABLE AS SELECT. The table and its rows appear in one commit. */
final class CreateTableAs implements Planned {
  private record Target(Table table, PhysicalPlan plan) {}

  private final Workspace workspace;
  private final TableDefinition definition;

  private final Map<String, String> moreProperties;

  CreateTableAs(ASTNode tree, Workspace workspace) {
    this(tree, workspace, Map.of());
  }

  CreateTableAs(ASTNode tree, Workspace workspace, Map<String, String> moreProperties) {
    this.moreProperties = moreProperties;
    this.workspace = workspace;
    definition = workspace.definition(tree);
  }

  private Target bind() {
    Relation query = workspace.binder().query(definition.query().orElseThrow());
    Table table =
        definition
            .table(query.asColumns())
            .edited(draft -> draft.properties.putAll(moreProperties));
    return new Target(table, rows(table, query, workspace));
  }

  /** The plan of a table's columns, each taken by its name from the query. */
  static PhysicalPlan rows(Table table, Relation query, Workspace workspace) {
    Binder binder = workspace.binder();
    // Partition columns go last, and a SerDe may have chosen other types.
    List<TableColumn> written = new ArrayList<>(workspace.reader().columns(table));
    written.addAll(table.partitionColumns());
    List<String> names = query.columnNames();
    List<Expr> values = new ArrayList<>();
    for (TableColumn column : written) {
      if (!names.contains(column.name())) {
        throw new SkepException(
            ErrorCode.TARGET_MISMATCH,
            "the query has no column " + column.name() + ", which the table has");
      }
      values.add(
          binder.cast(
              query.names().get(names.indexOf(column.name())).value(), binder.type(column)));
    }
    return workspace.planForFiles(binder.compute(query.plan(), values));
  }

  @Override
  public List<Step> steps() {
    Target target = bind();
    return List.of(new Step("Create " + target.table().name(), target.plan()));
  }

  @Override
  public void run(ResultSink sink) {
    if (definition.skips()) {
      return;
    }
    Target target = bind();
    Table table = target.table();
    List<Change> changes = new ArrayList<>(definition.creation(table));
    var parts = new TableParts(workspace.context(), TableSnapshot.uncommitted(table));
    Written written =
        workspace.runner().write(target.plan(), Destination.IntoTable.of(parts, List.of(), false));
    changes.addAll(written.changes());
    workspace.commit(changes);
    sink.updateCount(written.rows());
  }
}
