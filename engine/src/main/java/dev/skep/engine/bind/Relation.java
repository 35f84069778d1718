package dev.skep.engine.bind;

import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Plan;
import dev.skep.model.ResultColumn;
import dev.skep.model.TableColumn;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hive.conf.HiveConf;
import org.jspecify.annotations.Nullable;

/** A plan and the names of its values. A query's names are its columns, in order. */
public record Relation(Plan plan, List<Named> names) {
  /** A plan whose columns have these names. */
  static Relation of(Plan plan, @Nullable String alias, List<String> names) {
    return new Relation(plan, named(alias, names, plan.columns()));
  }

  static List<Named> named(@Nullable String alias, List<String> names, List<Column> columns) {
    List<Named> named = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      named.add(new Named(alias, names.get(i), new Expr.Ref(columns.get(i))));
    }
    return named;
  }

  public List<String> columnNames() {
    return names.stream().map(Named::name).toList();
  }

  /** The columns as a client is told of them. */
  public List<ResultColumn> labelled(HiveConf conf) {
    boolean qualified = conf.getBoolVar(HiveConf.ConfVars.HIVE_RESULTSET_USE_UNIQUE_COLUMN_NAMES);
    Set<String> taken = new HashSet<>();
    List<ResultColumn> columns = new ArrayList<>();
    for (Named each : names) {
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

  /** The columns of a table or view that holds this query's result. */
  public List<TableColumn> asColumns() {
    return names.stream()
        .map(each -> new TableColumn(each.name(), each.value().type().getTypeName(), ""))
        .toList();
  }

  /** A query's result, read as a table. */
  Relation as(@Nullable String alias) {
    return as(plan, alias, columnNames());
  }

  /** The same columns in the positions of another plan, under other names. */
  Relation as(Plan other, @Nullable String alias, List<String> newNames) {
    List<Named> renamed = new ArrayList<>();
    for (Column column : other.columns()) {
      int position = renamed.size();
      renamed.add(names.get(position).renamed(alias, newNames.get(position)).over(column));
    }
    return new Relation(other, renamed);
  }
}
