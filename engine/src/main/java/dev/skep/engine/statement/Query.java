package dev.skep.engine.statement;

import dev.skep.engine.bind.Relation;
import dev.skep.engine.context.ResultSink;
import dev.skep.engine.physical.PhysicalPlan;
import dev.skep.model.ResultColumn;
import java.util.List;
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
    return relation.labelled(workspace.context().conf());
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
