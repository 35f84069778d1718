package dev.skep.engine.statement;

import dev.skep.engine.bind.Named;
import dev.skep.engine.bind.Relation;
import dev.skep.engine.context.ResultSink;
import dev.skep.engine.physical.PhysicalPlan;
import dev.skep.model.ResultColumn;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.parse.ASTNode;

/** A query whose rows go to the client. */
final class Query implements Planned {
  private final Workspace workspace;
  private final Relation relation;

  Query(ASTNode tree, Workspace workspace) {
    this.workspace = workspace;
    relation = workspace.binder().result(tree);
  }

  @Override
  public List<ResultColumn> describe() {
    boolean qualified =
        workspace
            .context()
            .conf()
            .getBoolVar(HiveConf.ConfVars.HIVE_RESULTSET_USE_UNIQUE_COLUMN_NAMES);
    Set<String> taken = new HashSet<>();
    List<ResultColumn> columns = new ArrayList<>();
    for (Named each : relation.names()) {
      String name =
          qualified && each.qualifier() != null
              ? each.qualifier() + "." + each.name()
              : each.name();
      String label = name;
      for (int suffix = 1; qualified && !taken.add(label); suffix++) {
        label = name + "_" + suffix;
      }
      columns.add(new ResultColumn(label, each.value().type().getTypeName()));
    }
    return columns;
  }

  @Override
  public List<Step> steps() {
    return List.of(new Step("Result", workspace.planForClient(relation.plan())));
  }

  @Override
  public void run(ResultSink sink) {
    PhysicalPlan plan = steps().getFirst().plan();
    sink.columns(describe());
    workspace.runner().deliver(plan, sink);
    workspace.execution().finish();
  }
}
