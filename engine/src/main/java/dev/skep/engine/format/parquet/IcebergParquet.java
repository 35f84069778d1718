package dev.skep.engine.format.parquet;

import com.google.common.collect.Lists;
import dev.skep.engine.builtin.DuckTypes;
import dev.skep.engine.duckdb.SqlText;
import dev.skep.engine.format.FieldId;
import dev.skep.engine.format.NestedSql;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Types;
import dev.skep.protocol.table.IcebergFile;
import dev.skep.storage.LocalStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** Has DuckDB write Parquet as Iceberg's specification wants it. */
public record IcebergParquet(TableFormat format, List<Column> data) {
  /** The data columns, in a file's types and under its names. */
  public String select() {
    List<FieldId> ids = format.fieldIds();
    var select = new StringJoiner(", ");
    for (int i = 0; i < data.size(); i++) {
      String name = format.columns().get(i).name();
      select.add(
          value(data.get(i).sqlName(), data.get(i).type(), ids.get(i), name, 0)
              + " AS "
              + SqlText.identifier(name));
    }
    return select.toString();
  }

  /** Those of a COPY. */
  public String options() {
    String codec = format.settings().getOrDefault("write.parquet.compression-codec", "zstd");
    return "FORMAT parquet, COMPRESSION %s, FIELD_IDS {%s}"
        .formatted(
            SqlText.string(codec),
            ids(format.columnNames(), Lists.transform(data, Column::type), format.fieldIds()));
  }

  /** The microseconds since 1970 of a timestamp, without its finer digits. */
  public static String micros(String timestamp) {
    return "CAST(" + floorDiv("CAST(" + timestamp + " AS HUGEINT)", 1000) + " AS BIGINT)";
  }

  public static String floorDiv(String whole, long divisor) {
    return "((%1$s - (%1$s %% %2$d + %2$d) %% %2$d) // %2$d)".formatted(whole, divisor);
  }

  /** Describes a file that was just written, and that is to be staged under the URI. */
  public static IcebergFile measure(Path file, String uri, List<@Nullable String> partition)
      throws IOException {
    var footer =
        new Footer(
            Footer.Tail.read(
                offset -> new LocalStore().open(file.toString(), offset), Files.size(file)));
    List<IcebergFile.Chunk> chunks = new ArrayList<>();
    int leaf = 0;
    for (Node column : footer.schema().children()) {
      for (Footer.Group group :
          column.children().isEmpty() ? footer.groups() : List.<Footer.Group>of()) {
        ColumnMetaData chunk = group.chunk(leaf);
        Statistics known = Objects.requireNonNullElseGet(chunk.getStatistics(), Statistics::new);
        long nulls = known.isSetNull_count() ? known.getNull_count() : -1;
        chunks.add(
            new IcebergFile.Chunk(
                column.element().getField_id(),
                chunk.getTotal_compressed_size(),
                nulls,
                nulls == group.stored().getNum_rows(),
                hex(known.getMin_value()),
                hex(known.getMax_value())));
      }
      leaf += column.leaves();
    }
    return new IcebergFile(uri, footer.rows(), partition, chunks);
  }

  private static @Nullable String hex(byte @Nullable [] bytes) {
    return bytes == null ? null : HexFormat.of().formatHex(bytes);
  }

  private static String ids(List<String> names, List<TypeInfo> types, List<FieldId> ids) {
    var all = new StringJoiner(", ");
    for (int i = 0; i < names.size(); i++) {
      List<FieldId> inner = Objects.requireNonNullElse(ids.get(i).fields(), List.of());
      String within =
          switch (types.get(i)) {
            case ListTypeInfo list ->
                ids(List.of("element"), List.of(list.getListElementTypeInfo()), inner);
            case MapTypeInfo map ->
                ids(
                    List.of("key", "value"),
                    List.of(map.getMapKeyTypeInfo(), map.getMapValueTypeInfo()),
                    inner);
            case StructTypeInfo struct ->
                ids(struct.getAllStructFieldNames(), struct.getAllStructFieldTypeInfos(), inner);
            default -> "";
          };
      int id = ids.get(i).id();
      all.add(
          SqlText.string(names.get(i))
              + ": "
              + (within.isEmpty()
                  ? String.valueOf(id)
                  : "{'__duckdb_field_id': " + id + ", " + within + "}"));
    }
    return all.toString();
  }

  private String value(String sql, TypeInfo type, FieldId id, String path, int depth) {
    String element = NestedSql.element(depth);
    List<FieldId> inner = Objects.requireNonNullElse(id.fields(), List.of());
    String value =
        switch (type) {
          case ListTypeInfo list ->
              NestedSql.transform(
                  sql,
                  element,
                  value(
                      element,
                      list.getListElementTypeInfo(),
                      inner.getFirst(),
                      path + ".element",
                      depth + 1));
          case MapTypeInfo map ->
              "map_from_entries("
                  + NestedSql.transform(
                      sql,
                      element,
                      NestedSql.entry(
                          value(
                              NestedSql.field(element, 0),
                              map.getMapKeyTypeInfo(),
                              inner.getFirst(),
                              path + ".key",
                              depth + 1),
                          value(
                              NestedSql.field(element, 1),
                              map.getMapValueTypeInfo(),
                              inner.getLast(),
                              path + ".value",
                              depth + 1)))
                  + ")";
          case StructTypeInfo struct -> {
            var fields =
                new StringJoiner(
                    ", ", "CASE WHEN " + sql + " IS NOT NULL THEN struct_pack(", ") END");
            for (int i = 0; i < inner.size(); i++) {
              String name = struct.getAllStructFieldNames().get(i);
              fields.add(
                  SqlText.identifier(name)
                      + " := "
                      + value(
                          NestedSql.field(sql, i),
                          struct.getAllStructFieldTypeInfos().get(i),
                          inner.get(i),
                          path + "." + name,
                          depth));
            }
            yield fields.toString();
          }
          default ->
              switch (Types.category(type)) {
                case BYTE, SHORT -> "CAST(" + sql + " AS INTEGER)";
                case TIMESTAMP -> "make_timestamp(" + micros(sql) + ")";
                case TIMESTAMPLOCALTZ -> "make_timestamptz(" + micros(sql) + ")";
                default -> "CAST(" + sql + " AS " + DuckTypes.sql(type) + ")";
              };
        };
    return !Boolean.TRUE.equals(id.required())
        ? value
        : "CASE WHEN %s IS NULL THEN error(%s) ELSE %s END"
            .formatted(
                sql,
                SqlText.string(
                    "Cannot write %s: %s must not be NULL".formatted(format.name(), path)),
                value);
  }
}
