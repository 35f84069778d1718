package dev.skep.server.iceberg;

import dev.skep.model.QualifiedName;
import dev.skep.model.TableColumn;
import dev.skep.server.session.Command.Row;
import dev.skep.server.table.ComputedTable;
import dev.skep.server.table.Connector;
import dev.skep.server.table.Ledger;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.MetadataTableUtils;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/** The tables that show an Iceberg table's metadata, such as {@code db.t.snapshots}. */
final class MetadataTables {
  private MetadataTables() {}

  static Connector open(
      org.apache.iceberg.Table base, QualifiedName name, String part, Ledger ledger) {
    MetadataTableType type = MetadataTableType.from(part);
    if (type == null || type == MetadataTableType.POSITION_DELETES) {
      throw Failures.unsupported("the metadata table " + part);
    }
    var table = MetadataTableUtils.createMetadataTableInstance(base, type);
    Types.StructType row = table.schema().asStruct();
    // JSON, in which the rows travel, has no notation for instants that Hive reads.
    List<TableColumn> columns =
        IcebergTypes.columns(row.fields()).stream()
            .map(
                column ->
                    new TableColumn(
                        column.name(),
                        column.type().name().replace(IcebergTypes.INSTANT, "timestamp"),
                        column.comment()))
            .toList();
    return new ComputedTable(
        ComputedTable.description(
            new QualifiedName(name.database(), name.name() + "." + part), columns),
        _ -> Failures.named(name, () -> rows(table, row)).stream(),
        ledger);
  }

  private static List<Row> rows(org.apache.iceberg.Table table, Types.StructType type) {
    List<Row> rows = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      for (FileScanTask task : tasks) {
        try (CloseableIterable<StructLike> some = task.asDataTask().rows()) {
          some.forEach(row -> rows.add(new Row(new ArrayList<>(fields(type, row).values()))));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rows;
  }

  private static Map<String, @Nullable Object> fields(Types.StructType type, StructLike struct) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    type.fields()
        .forEach(
            field ->
                fields.put(
                    IcebergTypes.name(field),
                    json(field, struct.get(fields.size(), Object.class))));
    return fields;
  }

  private static @Nullable Object json(NestedField field, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    Type type = field.type();
    return switch (type.typeId()) {
      case STRUCT -> fields(type.asStructType(), (StructLike) value);
      case LIST ->
          ((Collection<?>) value)
              .stream().map(each -> json(type.asListType().fields().getFirst(), each)).toList();
      case MAP -> {
        Map<String, @Nullable Object> entries = new LinkedHashMap<>();
        ((Map<?, ?>) value)
            .forEach(
                (key, each) ->
                    entries.put(key.toString(), json(type.asMapType().fields().getLast(), each)));
        yield entries;
      }
      case BINARY, FIXED ->
          value instanceof ByteBuffer bytes ? ByteBuffers.toByteArray(bytes) : value;
      case BOOLEAN, INTEGER, LONG, FLOAT, DOUBLE -> value;
      default ->
          type.equals(Types.TimestampType.withZone())
              ? IcebergTypes.text(
                  DateTimeUtil.timestamptzFromMicros((Long) value)
                      .atZoneSameInstant(ZoneId.systemDefault())
                      .toLocalDateTime())
              : IcebergTypes.text(field, value);
    };
  }
}
