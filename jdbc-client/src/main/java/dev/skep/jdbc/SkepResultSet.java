package dev.skep.jdbc;

import dev.skep.jdbc.wire.ColumnDescription;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.apache.calcite.avatica.AvaticaResultSetMetaData;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.ColumnMetaData.Rep;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.MetaImpl;
import org.jspecify.annotations.Nullable;

/** A result that streams from the server, batch by batch. */
final class SkepResultSet extends AvaticaResultSet {
  private final SkepStatement owner;
  private final BatchCursor rows;

  private SkepResultSet(SkepStatement owner, List<ColumnMetaData> columns, BatchCursor rows)
      throws SQLException {
    super(
        owner,
        null,
        signature(withShortLabels(columns)),
        new AvaticaResultSetMetaData(owner, null, signature(columns)),
        TimeZone.getDefault(),
        null);
    this.owner = owner;
    this.rows = rows;
  }

  static AvaticaResultSet open(
      SkepStatement owner, List<ColumnDescription> descriptions, Execution execution)
      throws SQLException {
    List<ColumnMetaData> columns = columns(descriptions);
    BatchCursor rows = new BatchCursor(execution);
    return new SkepResultSet(owner, columns, rows).execute2(rows, columns);
  }

  static ResultSetMetaData metaData(SkepStatement owner, List<ColumnDescription> descriptions) {
    return new AvaticaResultSetMetaData(owner, null, signature(columns(descriptions)));
  }

  @Override
  public @Nullable Object getObject(int column) throws SQLException {
    checkOpen();
    return rows.accessor(column).getObject();
  }

  @Override
  public boolean isClosed() throws SQLException {
    return super.isClosed() || owner.isClosed();
  }

  private static List<ColumnMetaData> columns(List<ColumnDescription> descriptions) {
    List<ColumnMetaData> columns = new ArrayList<>();
    for (ColumnDescription description : descriptions) {
      columns.add(
          description.toAvatica(columns.size(), Rep.OBJECT, ColumnAccessor.classOf(description)));
    }
    return columns;
  }

  /**
   * The list in which Avatica looks up labels. As with Hive's driver, {@code orders.amount} is also
   * found as {@code amount}.
   */
  private static List<ColumnMetaData> withShortLabels(List<ColumnMetaData> columns) {
    List<ColumnMetaData> labels = new ArrayList<>(columns);
    for (ColumnMetaData column : columns) {
      int dot = column.label.indexOf('.');
      if (dot >= 0) {
        labels.add(
            MetaImpl.columnMetaData(
                column.label.substring(dot + 1), column.ordinal, column.type, true));
      }
    }
    return labels;
  }

  private static Meta.Signature signature(List<ColumnMetaData> columns) {
    return new Meta.Signature(columns, "", List.of(), Map.of(), null, Meta.StatementType.SELECT);
  }
}
