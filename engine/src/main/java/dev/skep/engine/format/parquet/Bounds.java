package dev.skep.engine.format.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import dev.skep.engine.format.Scan;
import dev.skep.engine.plan.Types;
import dev.skep.model.Allowed;
import dev.skep.model.Point;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** What a Parquet file's statistics say about its row groups. */
record Bounds(Footer footer) {
  /**
   * Whether DuckDB would believe bounds that may be wrong. Writers up to those of Hive 2 and Spark
   * 2.3 compared all bytes and integers as signed.
   */
  boolean mislead(int[] columns) {
    BitSet leaves = footer.leaves(columns);
    boolean unsigned =
        Arrays.stream(columns)
            .anyMatch(column -> column >= 0 && footer.schema().children().get(column).isUnsigned());
    return footer.groups().stream()
        .anyMatch(
            group ->
                leaves.stream()
                    .mapToObj(group::chunk)
                    .anyMatch(chunk -> misleads(chunk, unsigned)));
  }

  /**
   * Whether a row group may hold rows of the domain, given the file's column for each wanted one.
   */
  boolean allow(Footer.Group group, Scan scan, int[] columns) {
    for (int i = 0; i < columns.length; i++) {
      if (scan.allowed(i) instanceof Allowed allowed
          && columns[i] >= 0
          && isReadAsStored(columns[i], scan.columns().get(i).type())
          && !allow(group, columns[i], allowed)) {
        return false;
      }
    }
    return true;
  }

  /** Whether the statistics show that a top-level column has no value below this. */
  boolean isAtLeast(int column, long bound) {
    Allowed below = Allowed.comparing("<", Point.of(bound));
    return footer.groups().stream().noneMatch(group -> allow(group, column, below));
  }

  private boolean isReadAsStored(int column, TypeInfo type) {
    TypeInfo stored = footer.schema().children().get(column).type();
    return stored.equals(TypeInfoFactory.dateTypeInfo)
        ? stored.equals(type) && isAtLeast(column, Times.GREGORIAN_START.toEpochDay())
        : stored.equals(type)
            || (Types.isIntegral(stored) && Types.bits(stored) < Types.bits(type));
  }

  private boolean allow(Footer.Group group, int column, Allowed allowed) {
    Node node = footer.schema().children().get(column);
    if (!node.children().isEmpty() || node.isRepeated()) {
      return true;
    }
    ColumnMetaData chunk = group.chunk(footer.firstLeaf(column));
    Statistics statistics = chunk.getStatistics();
    // Some writers leave a count of 0 where they have not counted.
    if (statistics == null || allowed.nulls() || misleads(chunk, node.isUnsigned())) {
      return true;
    }
    Point least =
        point(node, statistics.isSetMin_value() ? statistics.getMin_value() : statistics.getMin());
    Point greatest =
        point(node, statistics.isSetMax_value() ? statistics.getMax_value() : statistics.getMax());
    return (least == null || greatest == null)
        ? statistics.getNull_count() != group.stored().getNum_rows()
        : allowed.overlaps(least, greatest);
  }

  private static boolean misleads(ColumnMetaData chunk, boolean unsigned) {
    Type type = chunk.getType();
    return chunk.getStatistics() instanceof Statistics statistics
        && statistics.isSetMin()
        && !statistics.isSetMin_value()
        && (unsigned
            || type == Type.BYTE_ARRAY
            || type == Type.FIXED_LEN_BYTE_ARRAY
            || type == Type.INT96);
  }

  private static @Nullable Point point(Node node, byte @Nullable [] bytes) {
    TypeInfo type = node.type();
    Type physical = node.element().getType();
    if (bytes == null || node.isUnsigned()) {
      return null;
    }
    if (type.equals(TypeInfoFactory.stringTypeInfo)) {
      return physical == Type.BYTE_ARRAY && Utf8.isWellFormed(bytes)
          ? Point.of(new String(bytes, UTF_8))
          : null;
    }
    if (bytes.length == 0
        || !(Types.isIntegral(type)
            || type instanceof DecimalTypeInfo
            || type.equals(TypeInfoFactory.dateTypeInfo))) {
      return null;
    }
    ByteBuffer number = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    BigInteger unscaled =
        physical == Type.INT32
            ? BigInteger.valueOf(number.getInt())
            : physical == Type.INT64 ? BigInteger.valueOf(number.getLong()) : new BigInteger(bytes);
    return Point.of(
        new BigDecimal(unscaled, type instanceof DecimalTypeInfo decimal ? decimal.scale() : 0));
  }
}
