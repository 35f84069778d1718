package dev.skep.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import dev.skep.engine.render.PlanSql;
import dev.skep.engine.stage.Stages;
import dev.skep.engine.statement.Workspace;
import dev.skep.protocol.wire.Request;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds each step of planning to the texts in {@code resources/plans}. */
class PlansTest {
  @TempDir Path folder;

  @Test
  void binder() throws IOException {
    Planning.check("bound", folder, (planning, query) -> planning.text(planning.bound(query)));
  }

  @Test
  void optimizer() throws IOException {
    Planning.check(
        "optimized", folder, (planning, query) -> planning.text(planning.optimized(query)));
  }

  @Test
  void physicalPlanner() throws IOException {
    Planning.check(
        "physical", folder, (planning, query) -> planning.text(planning.physical(query).root()));
  }

  @Test
  void renderer() throws IOException {
    Planning.check("rendered", folder, PlansTest::render);
  }

  @Test
  void onlyTheOptimizerAsksForSplitsAndOnceForASourceThatIsReadTwice() {
    String query =
        "WITH s AS (SELECT seen(shop) n FROM sales WHERE day = 2) SELECT * FROM s WHERE n IN (SELECT n FROM s)";
    try (var planning = new Planning(folder)) {
      planning.bound(query);
      assertThat(planning.requests).noneMatch(Request.GetSplits.class::isInstance);
      planning.physical(query);
      assertThat(planning.requests).filteredOn(Request.GetSplits.class::isInstance).hasSize(1);
    }
  }

  /** The numbers of Java's functions and sources depend on the statements before. */
  private static String render(Planning planning, String query) {
    Workspace workspace = planning.workspace;
    var stages = new Stages(workspace.execution(), workspace.context(), workspace.code());
    var sql =
        new PlanSql(
            workspace.execution(), stages, planning.placement(), workspace.binder().columns());
    Plan plan = planning.physical(query).root();
    supplyScans(plan, sql);
    return sql.select(plan)
            .replaceAll("skep_f\\d+", "java")
            .replaceAll("skep_source\\(\\d+\\)", "stage")
        + "\n";
  }

  private static void supplyScans(Plan plan, PlanSql sql) {
    if (plan instanceof Plan.Scan scan) {
      sql.supply(scan, scan.table().id());
    }
    Plans.below(plan).forEach(below -> supplyScans(below, sql));
  }
}
