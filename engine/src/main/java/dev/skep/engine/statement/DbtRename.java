package dev.skep.engine.statement;

import static dev.skep.engine.syntax.Syntax.child;

import dev.skep.engine.context.ResultSink;
import dev.skep.engine.context.StatementContext;
import dev.skep.engine.ddl.DbtFolders;
import dev.skep.engine.ddl.Ddl;
import dev.skep.engine.ddl.TableLookup;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.table.Destination;
import dev.skep.engine.table.TableParts;
import dev.skep.model.Domain;
import dev.skep.model.QualifiedName;
import dev.skep.model.Table;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.TableSnapshot;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;

/**
 * RENAME of a table that had to be built beside its LOCATION. If that is free by now, the rows go
 * there.
 */
record DbtRename(ASTNode tree, Workspace workspace) implements Statement {
  static boolean handles(ASTNode tree) {
    return tree.getType() == HiveParser.TOK_ALTERTABLE
        && Syntax.has(tree, HiveParser.TOK_ALTERTABLE_RENAME)
        && DbtFolders.isInterim(Names.identifier(Syntax.children(child(tree, 0)).getLast()));
  }

  @Override
  public void run(ResultSink sink) {
    StatementContext context = workspace.context();
    Ddl.requireDeveloper(context);
    TableSnapshot old = TableLookup.tableOrView(context, child(tree, 0));
    String wanted = DbtFolders.freedFor(context, old.table());
    if (wanted == null) {
      workspace.runDdl(tree);
      return;
    }
    QualifiedName name = Names.table(child(child(tree, 1), 0), context.session());
    Names.checkNew(name.name());
    Table moved =
        old.table()
            .edited(
                draft -> {
                  draft.name = name;
                  draft.location = wanted;
                });
    var parts = new TableParts(context, old);
    var rows = workspace.binder().rows(old, parts.splits(parts.partitions(Domain.ALL)));
    var into =
        Destination.IntoTable.of(
            new TableParts(context, TableSnapshot.uncommitted(moved)), List.of(), false);
    List<Change> changes = new ArrayList<>(List.of(new Change.CreateTable(moved, false, false)));
    changes.addAll(workspace.runner().write(workspace.planForFiles(rows), into).changes());
    changes.add(new Change.DropTable(old.table().name(), old.revision()));
    workspace.commit(changes);
  }
}
