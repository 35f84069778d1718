package dev.skep.engine.bind;

import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.longTypeInfo;

import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.table.TableReader;
import dev.skep.protocol.table.TableSnapshot;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;

/** A reading of a table that also tells each row's file and position. */
final class ChangedTable {
  private final TreeMap<Integer, Column> columns;
  private final Plan scan;
  private final Expr file;
  private final Expr position;

  ChangedTable(Binder binder, TableSnapshot table, Relation rows) {
    var plain = (Plan.Scan) rows.plan();
    Column place = binder.columns().create(longTypeInfo);
    columns = new TreeMap<>(plain.byPosition());
    columns.put(TableReader.ROW_POSITION, place);
    scan = new Plan.Scan(table, columns, plain.domain(), plain.splits());
    file = new Expr.Ref(Objects.requireNonNull(columns.get(TableReader.FILE_NAME)));
    position = new Expr.Ref(place);
  }

  Plan scan() {
    return scan;
  }

  Expr file() {
    return file;
  }

  Expr position() {
    return position;
  }

  /** The data columns, then the partition columns. */
  List<Expr> values() {
    return Exprs.refs(List.copyOf(columns.tailMap(0).values()));
  }
}
