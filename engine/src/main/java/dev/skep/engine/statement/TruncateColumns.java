package dev.skep.engine.statement;

import dev.skep.engine.bind.Binder;
import dev.skep.engine.bind.Constraints;
import dev.skep.engine.bind.Relation;
import dev.skep.engine.context.ResultSink;
import dev.skep.engine.ddl.Ddl;
import dev.skep.engine.ddl.TableLookup;
import dev.skep.engine.ddl.TableStatements;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.table.Destination;
import dev.skep.engine.table.TableParts;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.TableSnapshot;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.io.RCFileInputFormat;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;

/** TRUNCATE TABLE … COLUMNS, which writes the rows anew with NULL in those columns. */
record TruncateColumns(ASTNode tree, Workspace workspace) implements Statement {
  @Override
  public void run(ResultSink sink) {
    Ddl.requireDeveloper(workspace.context());
    TableSnapshot snapshot =
        TableLookup.table(workspace.context(), Syntax.child(Syntax.child(tree, 0), 0), "TRUNCATE");
    Table table = snapshot.table();
    List<String> emptied =
        Names.identifiers(Syntax.optional(tree, HiveParser.TOK_TABCOLNAME).orElseThrow());
    check(table, emptied);
    var parts = new TableParts(workspace.context(), snapshot);
    Binder binder = workspace.binder();
    Relation old = binder.read(snapshot, parts.splits(TableStatements.toTruncate(parts, tree)));
    List<Expr> values = new ArrayList<>();
    for (TableColumn column : binder.allColumns(table)) {
      Expr value = old.names().get(values.size()).value();
      values.add(emptied.contains(column.name()) ? new Expr.Literal(value.type(), null) : value);
    }
    Plan rows = new Constraints(binder, table).guard(binder.compute(old.plan(), values), List.of());
    var target = Destination.IntoTable.of(parts, List.of(), true);
    workspace.commit(workspace.runner().write(workspace.planForFiles(rows), target).changes());
  }

  private static void check(Table table, List<String> emptied) {
    if (!table.storage().inputFormat().equals(RCFileInputFormat.class.getName())) {
      throw Syntax.invalid("Only RCFileFormat is supported for column truncation.");
    }
    for (String name : emptied) {
      if (table.columns().stream().noneMatch(column -> column.name().equals(name))) {
        throw Syntax.invalid("Invalid column reference " + name);
      }
      if (table.buckets() != null && table.buckets().columns().contains(name)) {
        throw Syntax.invalid("A column on which a table is bucketed cannot be truncated: " + name);
      }
    }
  }
}
