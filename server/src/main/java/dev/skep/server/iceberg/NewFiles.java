package dev.skep.server.iceberg;

import dev.skep.protocol.table.IcebergFile;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.UnicodeUtil;

/** Describes the files that a worker has written, as Iceberg's manifests list them. */
final class NewFiles {
  /** Wider decimals are stored as bytes, and these as integers. */
  private static final int LONG_DIGITS = 18;

  private NewFiles() {}

  /** What the table has that a worker cannot write. */
  static Optional<String> whyNone(org.apache.iceberg.Table table) {
    for (Types.NestedField field : TypeUtil.indexById(table.schema().asStruct()).values()) {
      if (Set.of(Type.TypeID.UUID, Type.TypeID.FIXED, Type.TypeID.TIMESTAMP_NANO)
          .contains(field.type().typeId())) {
        return Optional.of(
            "its column %s has the type %s, which Skep only reads"
                .formatted(field.name(), field.type()));
      }
    }
    for (var term : table.spec().fields()) {
      Types.NestedField source = table.schema().asStruct().field(term.sourceId());
      if (!term.transform().isVoid()
          && (source == null
              || Set.of(Type.TypeID.FLOAT, Type.TypeID.DOUBLE, Type.TypeID.BINARY)
                  .contains(source.type().typeId()))) {
        return Optional.of(
            "it is partitioned by "
                + term.name()
                + ", which is nested, binary or a floating-point number");
      }
    }
    return Optional.of("it is encrypted")
        .filter(_ -> table.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY));
  }

  /** With the location to which the file is to move. */
  static DataFile describe(
      org.apache.iceberg.Table table, PartitionSpec spec, IcebergFile file, long size) {
    var partition = new PartitionData(spec.partitionType());
    for (int i = 0; i < partition.size(); i++) {
      if (file.partition().get(i) instanceof String text) {
        partition.set(i, parse(partition.getType(i), text));
      }
    }
    String name = UUID.randomUUID() + ".parquet";
    DataFiles.Builder described =
        DataFiles.builder(spec)
            .withFormat(FileFormat.PARQUET)
            .withFileSizeInBytes(size)
            .withMetrics(metrics(table, file));
    return (spec.fields().isEmpty()
            ? described.withPath(table.locationProvider().newDataLocation(name))
            : described
                .withPartition(partition)
                .withPath(table.locationProvider().newDataLocation(spec, partition, name)))
        .build();
  }

  private static Object parse(Type type, String text) {
    return switch (type.typeId()) {
      case BOOLEAN -> Boolean.parseBoolean(text);
      case INTEGER, DATE -> (int) Long.parseLong(text);
      case LONG, TIMESTAMP -> Long.parseLong(text);
      case DECIMAL ->
          new BigDecimal(text)
              .setScale(((Types.DecimalType) type).scale(), RoundingMode.UNNECESSARY);
      default -> text;
    };
  }

  private static Metrics metrics(org.apache.iceberg.Table table, IcebergFile file) {
    MetricsConfig wanted = MetricsConfig.forTable(table);
    Map<Integer, Long> sizes = new HashMap<>();
    Map<Integer, Long> values = new HashMap<>();
    Map<Integer, Long> nulls = new HashMap<>();
    Map<Integer, ByteBuffer> lower = new HashMap<>();
    Map<Integer, ByteBuffer> upper = new HashMap<>();
    file.chunks().stream()
        .collect(Collectors.groupingBy(IcebergFile.Chunk::field))
        .forEach(
            (id, chunks) -> {
              Types.NestedField field = table.schema().findField(id);
              MetricsModes.MetricsMode mode = wanted.columnMode(field.name());
              if (mode instanceof MetricsModes.None) {
                return;
              }
              sizes.put(id, chunks.stream().mapToLong(IcebergFile.Chunk::bytes).sum());
              values.put(id, file.rows());
              if (chunks.stream().allMatch(chunk -> chunk.nulls() >= 0)) {
                nulls.put(id, chunks.stream().mapToLong(IcebergFile.Chunk::nulls).sum());
              }
              if (!(mode instanceof MetricsModes.Counts)) {
                int length =
                    mode instanceof MetricsModes.Truncate cut ? cut.length() : Integer.MAX_VALUE;
                bound(field.type(), chunks, false, length).ifPresent(bytes -> lower.put(id, bytes));
                bound(field.type(), chunks, true, length).ifPresent(bytes -> upper.put(id, bytes));
              }
            });
    return new Metrics(file.rows(), sizes, values, nulls, Map.of(), lower, upper);
  }

  /** Floating-point numbers get none, since a footer does not count their NaNs. */
  private static Optional<ByteBuffer> bound(
      Type type, List<IcebergFile.Chunk> chunks, boolean upper, int length) {
    if (Set.of(Type.TypeID.FLOAT, Type.TypeID.DOUBLE, Type.TypeID.BINARY).contains(type.typeId())) {
      return Optional.empty();
    }
    List<Object> ends = new ArrayList<>();
    for (IcebergFile.Chunk chunk : chunks) {
      if ((upper ? chunk.greatest() : chunk.least()) instanceof String hex) {
        ends.add(decode(type, ByteBuffer.wrap(HexFormat.of().parseHex(hex))));
      } else if (!chunk.allNull()) {
        return Optional.empty();
      }
    }
    Comparator<Object> order = Comparators.forType(type.asPrimitiveType());
    return ends.stream()
        .min(upper ? order.reversed() : order)
        .map(
            end ->
                !(end instanceof CharSequence text)
                    ? end
                    : upper
                        ? UnicodeUtil.truncateStringMax(text.toString(), length)
                        : UnicodeUtil.truncateStringMin(text.toString(), length))
        .map(end -> Conversions.toByteBuffer(type, end));
  }

  private static Object decode(Type type, ByteBuffer bytes) {
    return type instanceof Types.DecimalType decimal && decimal.precision() <= LONG_DIGITS
        ? BigDecimal.valueOf(
            Conversions.<Long>fromByteBuffer(Types.LongType.get(), bytes), decimal.scale())
        : Conversions.fromByteBuffer(type, bytes);
  }
}
