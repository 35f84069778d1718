package dev.skep.server.metadata;

import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.server.session.Command.Row;
import dev.skep.server.table.TableEntry;
import java.sql.DatabaseMetaData;
import org.jspecify.annotations.Nullable;

/** One row of each listing, in the order of its {@link Layouts layout}. */
final class MetadataRows {
  private MetadataRows() {}

  static String tableType(TableEntry table) {
    return table.isView() ? "VIEW" : "TABLE";
  }

  static Row table(TableEntry table) {
    return Row.of(
        null,
        table.name().database(),
        table.name().name(),
        tableType(table),
        table.comment(),
        null,
        null,
        null,
        null,
        null);
  }

  static Row column(Table table, TableColumn column, int position) {
    SqlType type = SqlType.of(column.type());
    // A nested type keeps its spelling, because it holds the names of fields.
    boolean isNested = column.type().kind().isNested();
    return Row.of(
        null,
        table.name().database(),
        table.name().name(),
        column.name(),
        type.jdbcType(),
        isNested ? column.type().name() : type.typeName(),
        type.size(column.type()),
        null,
        type.scale(column.type()),
        type.radix(),
        DatabaseMetaData.columnNullable,
        column.comment().isEmpty() ? null : column.comment(),
        null,
        null,
        null,
        null,
        position,
        "YES",
        null,
        null,
        null,
        null,
        "NO",
        "NO",
        "NO");
  }

  static Row type(SqlType type) {
    String quote = type.isText() ? "'" : null;
    return Row.of(
        type.typeName(),
        type.jdbcType(),
        type.maxSize(),
        quote,
        quote,
        type.parameters(),
        DatabaseMetaData.typeNullable,
        type.isText(),
        type.compareTo(SqlType.ARRAY) < 0
            ? DatabaseMetaData.typeSearchable
            : DatabaseMetaData.typePredNone,
        !type.isNumeric(),
        false,
        false,
        null,
        0,
        type.maxScale() == null ? Integer.valueOf(0) : type.maxScale(),
        null,
        null,
        type.radix());
  }

  /** The database is null for a built-in or temporary function. */
  static Row function(@Nullable String database, String name, FunctionInfo info) {
    return Row.of(
        null,
        database,
        name,
        info.description().replace("_FUNC_", name),
        info.kind() == FunctionInfo.Kind.TABLE
            ? DatabaseMetaData.functionReturnsTable
            : DatabaseMetaData.functionNoTable,
        info.name());
  }
}
