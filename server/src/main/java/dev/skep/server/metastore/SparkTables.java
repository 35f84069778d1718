package dev.skep.server.metastore;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import dev.skep.model.Storage;
import dev.skep.model.TableColumn;
import dev.skep.model.TableDraft;
import dev.skep.registry.Json;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Spark keeps the truth about its tables in their properties, and may give Hive a mere placeholder.
 */
final class SparkTables {
  static final String PROVIDER = "spark.sql.sources.provider";
  static final String SCHEMA = "spark.sql.sources.schema";

  private static final String IO = "org.apache.hadoop.hive.ql.io.";
  private static final Map<String, Storage> FORMATS =
      Map.of(
          "parquet",
              new Storage(
                  IO + "parquet.serde.ParquetHiveSerDe",
                  IO + "parquet.MapredParquetInputFormat",
                  IO + "parquet.MapredParquetOutputFormat",
                  Map.of()),
          "orc",
              new Storage(
                  IO + "orc.OrcSerde",
                  IO + "orc.OrcInputFormat",
                  IO + "orc.OrcOutputFormat",
                  Map.of("orc.force.positional.evolution", "false")),
          "avro",
              new Storage(
                  "org.apache.hadoop.hive.serde2.avro.AvroSerDe",
                  IO + "avro.AvroContainerInputFormat",
                  IO + "avro.AvroContainerOutputFormat",
                  Map.of()));

  private SparkTables() {}

  /** Whether Spark's own reader, and no SerDe, defines the table's rows. */
  static boolean isSparks(Map<String, String> properties) {
    return !provider(properties).equals("hive");
  }

  /** Gives such a table its real format and columns, or else tells why it cannot be read. */
  static Optional<String> uncover(TableDraft table) {
    String provider = provider(table.properties);
    Storage format = FORMATS.get(provider.replaceFirst("^org\\.apache\\.spark\\.sql\\.", ""));
    String schema = schema(table.properties);
    if (schema.isEmpty()) {
      return Optional.of("a table of Spark's without a stored schema");
    }
    List<TableColumn> all = fields(Json.read(schema, JsonNode.class));
    int keys = Integer.parseInt(table.properties.getOrDefault(SCHEMA + ".numPartCols", "0"));
    table.columns = all.subList(0, all.size() - keys);
    table.location = table.storage.serdeProperties().getOrDefault("path", table.location);
    if (format == null) {
      return Optional.of("a table of Spark's data source " + provider);
    }
    table.storage = format;
    return keys == table.partitionColumns.size()
            && (keys == 0 || "catalog".equals(table.properties.get("spark.sql.partitionProvider")))
        ? Optional.empty()
        : Optional.of(
            "a table whose partitions Spark has not recorded. Run MSCK REPAIR TABLE in Spark");
  }

  private static String provider(Map<String, String> properties) {
    return properties.getOrDefault(PROVIDER, "hive").toLowerCase(Locale.ROOT);
  }

  private static String schema(Map<String, String> properties) {
    return properties.getOrDefault(
        SCHEMA,
        IntStream.range(0, Integer.parseInt(properties.getOrDefault(SCHEMA + ".numParts", "0")))
            .mapToObj(part -> properties.getOrDefault(SCHEMA + ".part." + part, ""))
            .collect(Collectors.joining()));
  }

  private static List<TableColumn> fields(JsonNode struct) {
    return Streams.stream(struct.path("fields"))
        .map(
            field ->
                new TableColumn(
                    field.path("name").asText().toLowerCase(Locale.ROOT),
                    type(field.path("type")),
                    field.path("metadata").path("comment").asText()))
        .toList();
  }

  private static String type(JsonNode type) {
    return switch (type.isTextual() ? type.asText() : type.path("type").asText()) {
      case "byte" -> "tinyint";
      case "short" -> "smallint";
      case "integer" -> "int";
      case "long" -> "bigint";
      case "timestamp_ntz" -> "timestamp";
      case "array" -> "array<" + type(type.path("elementType")) + ">";
      case "map" -> "map<" + type(type.path("keyType")) + "," + type(type.path("valueType")) + ">";
      case "struct" ->
          fields(type).stream()
              .map(field -> field.name() + ":" + field.type())
              .collect(Collectors.joining(",", "struct<", ">"));
      case "udt" -> type(type.path("sqlType"));
      default -> type.asText();
    };
  }
}
