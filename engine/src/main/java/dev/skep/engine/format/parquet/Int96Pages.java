package dev.skep.engine.format.parquet;

import io.airlift.compress.v3.snappy.SnappyCompressor;
import io.airlift.compress.v3.snappy.SnappyDecompressor;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.common.type.CalendarUtils;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/**
 * Turns a top-level column of nanoseconds, as DuckDB writes it with Snappy, into INT96: the only
 * timestamps that every Hive reads, and which DuckDB cannot write.
 */
final class Int96Pages {
  private static final int JULIAN_DAY_OF_1970 = 2_440_588;
  private static final long NANOS_PER_DAY = Duration.ofDays(1).toNanos();
  private static final long GREGORIAN_START = Times.GREGORIAN_START.toEpochDay();

  /** A day's nanoseconds are a multiple of two to this power. */
  private static final int SHIFT = Long.numberOfTrailingZeros(NANOS_PER_DAY);

  private Int96Pages() {}

  /** Converts the columns that the footer now calls INT96. Bloom filters and page indexes go. */
  static void rewrite(Path file, Footer footer) throws IOException {
    // Once it is open, the old file needs no name.
    try (FileChannel in = FileChannel.open(file)) {
      Files.delete(file);
      try (FileChannel out =
          FileChannel.open(file, StandardOpenOption.WRITE, StandardOpenOption.CREATE_NEW)) {
        copyChunks(footer, in, out);
      }
    }
  }

  private static void copyChunks(Footer footer, FileChannel in, FileChannel out)
      throws IOException {
    OutputStream stream = Channels.newOutputStream(out);
    stream.write(Footer.MAGIC);
    Map<Integer, Node> timestamps = new HashMap<>();
    List<Node> columns = footer.schema().children();
    IntStream.range(0, columns.size())
        .filter(column -> columns.get(column).element().getType() == Type.INT96)
        .forEach(column -> timestamps.put(footer.firstLeaf(column), columns.get(column)));
    for (Footer.Group group : footer.groups()) {
      long groupStart = out.position();
      for (int leaf = 0; leaf < group.chunks().size(); leaf++) {
        ColumnMetaData chunk = group.chunk(leaf);
        byte[] bytes =
            Channels.newInputStream(in.position(group.start(leaf)))
                .readNBytes(Math.toIntExact(chunk.getTotal_compressed_size()));
        long start = out.position();
        chunk.setData_page_offset(start + chunk.getData_page_offset() - group.start(leaf));
        if (chunk.isSetDictionary_page_offset()) {
          chunk.setDictionary_page_offset(start);
        }
        stream.write(
            timestamps.get(leaf) instanceof Node node
                ? convert(
                    bytes,
                    start,
                    chunk,
                    node.element().getRepetition_type() == FieldRepetitionType.OPTIONAL)
                : bytes);
        chunk.unsetBloom_filter_offset();
        chunk.unsetBloom_filter_length();
        group.chunks().set(leaf, new ColumnChunk(0).setMeta_data(chunk));
      }
      group
          .stored()
          .setFile_offset(groupStart)
          .setTotal_compressed_size(out.position() - groupStart);
    }
    Footer.write(footer.metadata(), out);
  }

  /**
   * Gives the new bytes of a chunk that is to begin at this offset, and updates its description.
   */
  private static byte[] convert(byte[] stored, long start, ColumnMetaData chunk, boolean nullable)
      throws IOException {
    var in = new ByteArrayInputStream(stored);
    var out = new ByteArrayOutputStream();
    long uncompressed = 0;
    while (in.available() > 0) {
      PageHeader header = Util.readPageHeader(in);
      byte[] packed = in.readNBytes(header.getCompressed_page_size());
      boolean isDictionary = header.isSetDictionary_page_header();
      int length = packed.length;
      if (isDictionary
          || Objects.requireNonNull(header.getData_page_header()).getEncoding() == Encoding.PLAIN) {
        byte[] page = new byte[header.getUncompressed_page_size()];
        SnappyDecompressor.create().decompress(packed, 0, length, page, 0, page.length);
        int size = values(page, !isDictionary && nullable);
        SnappyCompressor compressor = SnappyCompressor.create();
        packed = new byte[compressor.maxCompressedLength(size)];
        length = compressor.compress(page, 0, size, packed, 0, packed.length);
        header.setUncompressed_page_size(size).setCompressed_page_size(length).unsetCrc();
      }
      int before = out.size();
      Util.writePageHeader(header, out);
      uncompressed += out.size() - before + header.getUncompressed_page_size();
      out.write(packed, 0, length);
      if (isDictionary) {
        chunk.setData_page_offset(start + out.size());
      }
    }
    chunk
        .setType(Type.INT96)
        .setTotal_compressed_size(out.size())
        .setTotal_uncompressed_size(uncompressed)
        .unsetStatistics();
    return out.toByteArray();
  }

  /** Converts a page in place, and gives its new length. */
  private static int values(byte[] page, boolean hasLevels) {
    ByteBuffer out = ByteBuffer.wrap(page).order(ByteOrder.LITTLE_ENDIAN);
    out.position(hasLevels ? Integer.BYTES + out.getInt(0) : 0);
    ByteBuffer in = ByteBuffer.wrap(page).position(out.position());
    while (in.hasRemaining()) {
      long high = in.getLong();
      long low = in.getLong();
      long day =
          Math.floorDiv((high << (Long.SIZE - SHIFT)) | (low >>> SHIFT), NANOS_PER_DAY >> SHIFT);
      out.putLong(low - day * NANOS_PER_DAY);
      out.putInt(
          JULIAN_DAY_OF_1970
              + (day < GREGORIAN_START ? CalendarUtils.convertDateToHybrid((int) day) : (int) day));
    }
    return out.position();
  }
}
