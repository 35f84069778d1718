package dev.skep.engine.format.parquet;

import static org.apache.hadoop.hive.ql.io.parquet.write.DataWritableWriteSupport.WRITER_DATE_PROLEPTIC;

import dev.skep.engine.format.TableFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** Says when DuckDB's writer, which uses every core, can stand in for Hive's. */
public final class PlainParquet {
  private static final String COMPRESSION = "parquet.compression";
  private static final Set<String> CODECS = Set.of("uncompressed", "snappy", "gzip", "zstd");
  private static final Set<String> TYPES =
      Set.of(
          "boolean",
          "tinyint",
          "smallint",
          "int",
          "bigint",
          "float",
          "double",
          "decimal",
          "string",
          "varchar",
          "char",
          "binary",
          "date");

  private PlainParquet() {}

  /** The options of a COPY that writes a file that Hive reads as it would its own, if one can. */
  public static Optional<String> copyOptions(
      TableFormat format, List<TypeInfo> types, Configuration conf) {
    String codec =
        format
            .settings()
            .getOrDefault(COMPRESSION, conf.get(COMPRESSION, "snappy"))
            .toLowerCase(Locale.ROOT);
    if (!format.isParquet()
        || !CODECS.contains(codec)
        || !types.stream()
            .allMatch(type -> TYPES.contains(TypeInfoUtils.getBaseName(type.getTypeName())))) {
      return Optional.empty();
    }
    return Optional.of(
        "FORMAT parquet, WRITE_EMPTY_FILE false, COMPRESSION %s, KV_METADATA {'%s': 'true'}"
            .formatted(codec, WRITER_DATE_PROLEPTIC));
  }
}
