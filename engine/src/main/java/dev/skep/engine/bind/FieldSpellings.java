package dev.skep.engine.bind;

import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Types;
import dev.skep.model.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/**
 * The letter case of struct fields in a result. Hive prints them as declared where it only fetches
 * the rows of an ORC or Parquet table, and otherwise in lower case. Clients parse that text.
 */
final class FieldSpellings {
  private static final Pattern KEEPING_SERDE = Pattern.compile(".*\\.(OrcSerde|ParquetHiveSerDe)");

  private FieldSpellings() {}

  static Relation asDeclared(Binder binder, Relation result) {
    List<Column> columns = result.plan().columns();
    if (columns.stream().allMatch(column -> Types.isPrimitive(column.type()))
        || binder
            .context()
            .conf()
            .getVar(HiveConf.ConfVars.HIVE_FETCH_TASK_CONVERSION)
            .equalsIgnoreCase("none")) {
      return result;
    }
    List<Plan.Assignment> spelled = new ArrayList<>();
    for (Column column : columns) {
      TypeInfo type = declared(result.plan(), column);
      spelled.add(
          type.getTypeName().equals(column.type().getTypeName())
              ? Plan.Assignment.keep(column)
              : new Plan.Assignment(binder.columns().create(type), new Expr.Ref(column)));
    }
    Plan plan = new Plan.Project(result.plan(), spelled);
    if (plan.columns().equals(columns)) {
      return result;
    }
    List<Named> names = new ArrayList<>();
    plan.columns().forEach(column -> names.add(result.names().get(names.size()).over(column)));
    return new Relation(plan, names);
  }

  private static TypeInfo declared(Plan plan, Column column) {
    switch (plan) {
      case Plan.Filter _, Plan.Limit _ -> {
        return declared(plan.inputs().getFirst(), column);
      }
      case Plan.Project project -> {
        for (Plan.Assignment each : project.assignments()) {
          if (each.column().equals(column) && each.value() instanceof Expr.Ref source) {
            return declared(project.input(), source.column());
          }
        }
      }
      case Plan.Scan scan -> {
        Table table = scan.table().table();
        for (Map.Entry<Integer, Column> each : scan.byPosition().entrySet()) {
          if (each.getValue().equals(column)
              && !Types.isPrimitive(column.type())
              && KEEPING_SERDE.matcher(table.storage().serde()).matches()) {
            return TypeInfoUtils.getTypeInfoFromTypeString(
                table.columns().get(each.getKey()).type().name());
          }
        }
      }
      default -> {}
    }
    return column.type();
  }
}
