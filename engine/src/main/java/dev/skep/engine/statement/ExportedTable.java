package dev.skep.engine.statement;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.skep.engine.plan.Types;
import dev.skep.engine.syntax.Syntax;
import dev.skep.model.Buckets;
import dev.skep.model.QualifiedName;
import dev.skep.model.Storage;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.SkewedInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.thrift.TDeserializer;
import org.apache.thrift.TException;
import org.apache.thrift.TSerializer;
import org.apache.thrift.protocol.TJSONProtocol;
import org.jspecify.annotations.Nullable;

/** Hive's {@code _metadata} file: the metastore's objects in Thrift's JSON, as strings in JSON. */
record ExportedTable(Table table, List<Part> partitions) {
  static final String FILE = "_metadata";

  private static final ObjectMapper JSON = new ObjectMapper();

  /** What describes the exported table's files and state, and not those of a copy. */
  private static final Pattern LEFT_BEHIND =
      Pattern.compile(
          "num(Files.*|Rows|Partitions)|(rawData|total)Size|COLUMN_STATS_ACCURATE|transient_lastDdlTime"
              + "|(TRANSLATED_TO_)?EXTERNAL|external\\.table\\.purge|transactional.*|repl\\..*");

  /** A partition, which may have another format and other columns than its table. */
  record Part(List<String> values, List<TableColumn> columns, Storage storage) {}

  /** The table's folder within an export. Those of partitions lie beside the description. */
  static String location(String export, Table table) {
    return table.partitionColumns().isEmpty() ? Uris.child(export, "data") : export;
  }

  static ExportedTable read(InputStream in) throws IOException {
    JsonNode root = JSON.readTree(in);
    if (!root.path("table").isTextual() || !root.path("version").asText().startsWith("0.")) {
      throw new IOException("it describes no table, or is of a later format");
    }
    try {
      var thrift = new TDeserializer(new TJSONProtocol.Factory());
      var table = new org.apache.hadoop.hive.metastore.api.Table();
      thrift.deserialize(table, root.path("table").asText(), "UTF-8");
      if (table.isSetViewOriginalText() || !table.isSetSd()) {
        throw new IOException("it describes a view");
      }
      List<Part> parts = new ArrayList<>();
      for (JsonNode text : root.path("partitions")) {
        var partition = new Partition();
        thrift.deserialize(partition, text.asText(), "UTF-8");
        StorageDescriptor files = given(partition.getSd());
        parts.add(
            new Part(
                given(partition.getValues()), columns(given(files.getCols())), storage(files)));
      }
      return new ExportedTable(table(table), parts);
    } catch (TException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** Without its buckets: Skep's files are not split by them, and Hive would rely on that. */
  void write(OutputStream out, String location) throws IOException {
    var described = new org.apache.hadoop.hive.metastore.api.Table();
    described.setDbName(table.name().database());
    described.setTableName(table.name().name());
    described.setTableType(Table.Kind.MANAGED_TABLE.name());
    described.setSd(descriptor(table.columns(), table.storage(), location));
    described.setPartitionKeys(fields(table.partitionColumns()));
    described.setParameters(kept(table.properties()));
    try {
      var thrift = new TSerializer(new TJSONProtocol.Factory());
      ObjectNode root =
          JSON.createObjectNode().put("version", "0.2").put("table", thrift.toString(described));
      ArrayNode parts = root.putArray("partitions");
      for (Part part : partitions) {
        StorageDescriptor files = descriptor(part.columns(), part.storage(), location);
        parts.add(
            thrift.toString(
                new Partition(
                    part.values(),
                    described.getDbName(),
                    described.getTableName(),
                    0,
                    0,
                    files,
                    Map.of())));
      }
      JSON.writeValue(out, root);
    } catch (TException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private static Table table(org.apache.hadoop.hive.metastore.api.Table table) {
    StorageDescriptor files = given(table.getSd());
    Buckets buckets =
        files.getNumBuckets() <= 0 || files.getBucketColsSize() == 0
            ? null
            : new Buckets(
                given(files.getBucketCols()),
                given(files.getSortCols()).stream()
                    .map(
                        order ->
                            new Buckets.SortColumn(given(order.getCol()), order.getOrder() == 1))
                    .toList(),
                files.getNumBuckets());
    return new Table(
        new QualifiedName(given(table.getDbName()), given(table.getTableName())),
        Table.Kind.MANAGED_TABLE,
        false,
        columns(given(files.getCols())),
        columns(Objects.requireNonNullElse(table.getPartitionKeys(), List.of())),
        storage(files),
        kept(Objects.requireNonNullElse(table.getParameters(), Map.of())),
        null,
        null,
        buckets,
        List.of());
  }

  private static <T> T given(@Nullable T field) {
    if (field == null) {
      throw Syntax.invalid("The export's " + FILE + " lacks a part of the table's description");
    }
    return field;
  }

  private static Map<String, String> kept(Map<String, String> properties) {
    Map<String, String> kept = new TreeMap<>(properties);
    kept.keySet().removeIf(LEFT_BEHIND.asMatchPredicate());
    return kept;
  }

  private static Storage storage(StorageDescriptor files) {
    SerDeInfo serde = given(files.getSerdeInfo());
    return new Storage(
        given(serde.getSerializationLib()),
        given(files.getInputFormat()),
        given(files.getOutputFormat()),
        new TreeMap<>(Objects.requireNonNullElse(serde.getParameters(), Map.of())));
  }

  private static StorageDescriptor descriptor(
      List<TableColumn> columns, Storage storage, String location) {
    var serde = new SerDeInfo(null, storage.serde(), storage.serdeProperties());
    var files =
        new StorageDescriptor(
            fields(columns),
            location,
            storage.inputFormat(),
            storage.outputFormat(),
            false,
            -1,
            serde,
            List.of(),
            List.of(),
            Map.of());
    files.setSkewedInfo(new SkewedInfo(List.of(), List.of(), Map.of()));
    return files;
  }

  private static List<TableColumn> columns(List<FieldSchema> fields) {
    return fields.stream()
        .map(
            field ->
                new TableColumn(
                    given(field.getName()),
                    given(field.getType()),
                    Objects.requireNonNullElse(field.getComment(), "")))
        .toList();
  }

  private static List<FieldSchema> fields(List<TableColumn> columns) {
    return columns.stream()
        .map(
            column ->
                new FieldSchema(
                    column.name(),
                    Types.of(column.type()).getTypeName(),
                    column.comment().isEmpty() ? null : column.comment()))
        .toList();
  }
}
