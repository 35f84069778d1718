package dev.skep.engine.statement;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import dev.skep.model.PartitionNames;
import dev.skep.model.QualifiedName;
import dev.skep.model.Table;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;

/** EXPLAIN DEPENDENCY: the views, tables and partitions that a statement reads, in Hive's JSON. */
final class Dependencies {
  private final Workspace workspace;
  private final Map<QualifiedName, Set<String>> parents = new HashMap<>();
  private final Map<QualifiedName, Set<List<String>>> partitions = new HashMap<>();
  private final Set<Plan> visited = Collections.newSetFromMap(new IdentityHashMap<>());

  Dependencies(Workspace workspace) {
    this.workspace = workspace;
  }

  String of(List<Planned.Step> steps) {
    steps.forEach(step -> addScans(step.plan().root()));
    List<Table> tables = workspace.binder().tables();
    for (Table table : tables) {
      if (table.viewText() instanceof String text) {
        addChildren(table, Syntax.parse(text, workspace.context().conf()).tree());
      }
    }
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    ArrayNode tableList = json.putArray("input_tables");
    ArrayNode partitionList = json.putArray("input_partitions");
    for (Table table : tables) {
      ObjectNode entry =
          tableList.addObject().put("tablename", name(table)).put("tabletype", table.kind().name());
      addParents(entry, "tableParents", table);
      for (List<String> values : partitions.getOrDefault(table.name(), Set.of())) {
        String name = name(table) + "@" + PartitionNames.name(table.partitionColumns(), values);
        addParents(partitionList.addObject().put("partitionName", name), "partitionParents", table);
      }
    }
    return json.toString();
  }

  private void addScans(Plan plan) {
    if (plan instanceof Plan.Scan scan && !scan.table().table().partitionColumns().isEmpty()) {
      partitions
          .computeIfAbsent(scan.table().table().name(), _ -> new LinkedHashSet<>())
          .addAll(scan.partitions());
    }
    Plans.below(plan).stream().filter(visited::add).forEach(this::addScans);
  }

  /** A view's text names each table with its database, and so unlike a CTE. */
  private void addChildren(Table view, ASTNode node) {
    if (node.getType() == HiveParser.TOK_TABNAME && node.getChildCount() == 2) {
      parents
          .computeIfAbsent(
              Names.table(node, workspace.context().session()), _ -> new LinkedHashSet<>())
          .add(name(view));
    }
    Syntax.children(node).forEach(child -> addChildren(view, child));
  }

  private void addParents(ObjectNode entry, String key, Table table) {
    if (parents.get(table.name()) instanceof Set<String> views) {
      entry.put(key, views.toString());
    }
  }

  private static String name(Table table) {
    return table.name().database() + "@" + table.name().name();
  }
}
