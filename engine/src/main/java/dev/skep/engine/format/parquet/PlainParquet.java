package dev.skep.engine.format.parquet;

import static org.apache.hadoop.hive.ql.io.parquet.write.DataWritableWriteSupport.WRITER_DATE_PROLEPTIC;

import dev.skep.engine.builtin.DuckTypes;
import dev.skep.engine.duckdb.SqlText;
import dev.skep.engine.format.NestedSql;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.plan.Column;
import dev.skep.storage.LocalStore;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.io.parquet.write.DataWritableWriteSupport;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/**
 * Has DuckDB's writer, which is several times quicker, stand in for Hive's.
 *
 * @param select the data columns, under their names in a file
 * @param options of a COPY
 * @param precisions of the decimals and timestamps, in the order of a file's schema
 */
public record PlainParquet(String select, String options, List<Integer> precisions) {
  private static final String COMPRESSION = "parquet.compression";
  private static final Set<String> CODECS = Set.of("uncompressed", "snappy", "gzip", "zstd");

  /** Stands among the precisions for a timestamp, which DuckDB holds as a decimal. */
  private static final int TIMESTAMP = 0;

  private static final Pattern HIVES_ONLY =
      Pattern.compile("(^|[<:,])(timestamp|uniontype|interval|void)");

  /** DuckDB stores narrower decimals as integers, which Hive 2 cannot read. */
  private static final int LEAST_PRECISION = 19;

  /** Empty unless Hive would read the file as it does its own. */
  public static Optional<PlainParquet> of(
      TableFormat format, List<Column> data, Configuration conf) {
    String codec =
        format
            .settings()
            .getOrDefault(COMPRESSION, conf.get(COMPRESSION, "snappy"))
            .toLowerCase(Locale.ROOT);
    // Elsewhere, Hive's writer must move timestamps to UTC.
    boolean asInt96 =
        codec.equals("snappy")
            && ZoneId.systemDefault().normalized().equals(ZoneOffset.UTC)
            && !HiveConf.getBoolVar(conf, HiveConf.ConfVars.HIVE_PARQUET_WRITE_INT64_TIMESTAMP);
    if (format.kind() != TableFormat.Kind.PARQUET
        || !CODECS.contains(codec)
        || data.stream()
            .map(Column::type)
            .anyMatch(
                type ->
                    type.equals(TypeInfoFactory.timestampTypeInfo)
                        ? !asInt96
                        : HIVES_ONLY.matcher(type.getTypeName()).find())) {
      return Optional.empty();
    }
    List<Integer> precisions = new ArrayList<>();
    var select = new StringJoiner(", ");
    for (int i = 0; i < data.size(); i++) {
      String name = format.columns().get(i).name();
      String refusal =
          "Cannot write %s: column %s has a map with a NULL key, which the format cannot hold"
              .formatted(format.name(), name);
      select.add(
          value(data.get(i).sqlName(), data.get(i).type(), 0, precisions, refusal)
              + " AS "
              + SqlText.identifier(name));
    }
    return Optional.of(
        new PlainParquet(
            select.toString(),
            "FORMAT parquet, COMPRESSION %s, KV_METADATA {'%s': 'true', '%s': 'UTC'}"
                .formatted(codec, WRITER_DATE_PROLEPTIC, DataWritableWriteSupport.WRITER_TIMEZONE),
            precisions));
  }

  /**
   * Gives the decimals of a file that was just written their own precisions, and makes its
   * timestamps INT96.
   */
  public void finish(Path file) throws IOException {
    if (precisions.stream().allMatch(precision -> precision >= LEAST_PRECISION)) {
      return;
    }
    var footer =
        new Footer(
            Footer.Tail.read(
                offset -> new LocalStore().open(file.toString(), offset), Files.size(file)));
    Iterator<Integer> next = precisions.iterator();
    for (SchemaElement element : Objects.requireNonNull(footer.metadata().getSchema())) {
      if (element.isSetPrecision()) {
        int precision = next.next();
        if (precision == TIMESTAMP) {
          element
              .setType(Type.INT96)
              .setConverted_type(null)
              .setLogicalType(null)
              .unsetType_length();
          element.unsetPrecision();
          element.unsetScale();
        } else {
          Objects.requireNonNull(element.setPrecision(precision).getLogicalType())
              .getDECIMAL()
              .setPrecision(precision);
        }
      }
    }
    if (precisions.contains(TIMESTAMP)) {
      Int96Pages.rewrite(file, footer);
      return;
    }
    try (FileChannel out = FileChannel.open(file, StandardOpenOption.WRITE)) {
      Footer.write(footer.metadata(), out.position(footer.start()));
    }
  }

  private static String value(
      String sql, TypeInfo type, int depth, List<Integer> precisions, String refusal) {
    String element = NestedSql.element(depth);
    return switch (type) {
      case DecimalTypeInfo decimal -> {
        precisions.add(decimal.precision());
        yield "CAST(%s AS DECIMAL(%d,%d))"
            .formatted(sql, Math.max(LEAST_PRECISION, decimal.precision()), decimal.scale());
      }
      case ListTypeInfo list ->
          NestedSql.transform(
              sql,
              element,
              value(element, list.getListElementTypeInfo(), depth + 1, precisions, refusal));
      case MapTypeInfo map -> {
        String key =
            value(
                NestedSql.field(element, 0),
                map.getMapKeyTypeInfo(),
                depth + 1,
                precisions,
                refusal);
        String value =
            value(
                NestedSql.field(element, 1),
                map.getMapValueTypeInfo(),
                depth + 1,
                precisions,
                refusal);
        String present =
            "CASE WHEN %1$s IS NULL THEN error(%2$s) ELSE %1$s END"
                .formatted(key, SqlText.string(refusal));
        yield "map_from_entries("
            + NestedSql.transform(sql, element, NestedSql.entry(present, value))
            + ")";
      }
      case StructTypeInfo struct -> {
        var fields =
            new StringJoiner(", ", "CASE WHEN " + sql + " IS NOT NULL THEN struct_pack(", ") END");
        for (int i = 0; i < struct.getAllStructFieldNames().size(); i++) {
          fields.add(
              SqlText.identifier(struct.getAllStructFieldNames().get(i))
                  + " := "
                  + value(
                      NestedSql.field(sql, i),
                      struct.getAllStructFieldTypeInfos().get(i),
                      depth,
                      precisions,
                      refusal));
        }
        yield fields.toString();
      }
      default -> {
        if (type.equals(TypeInfoFactory.timestampTypeInfo)) {
          precisions.add(TIMESTAMP);
        }
        yield "CAST(" + sql + " AS " + DuckTypes.sql(type) + ")";
      }
    };
  }
}
