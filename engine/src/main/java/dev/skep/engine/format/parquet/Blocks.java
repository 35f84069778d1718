package dev.skep.engine.format.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.skep.engine.format.Checksums;
import dev.skep.storage.LocalStore;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.BitSet;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file as blocks of equal size, each of which may have a checksum. The checksums lie
 * between the data and the footer, where other readers do not look: one for each block, their
 * count, a mark, and one for all of this and the footer.
 */
final class Blocks {
  static final int BYTES = 64 << 10;
  private static final byte[] MARK = "SKEPCRC1".getBytes(US_ASCII);
  private static final int FIXED_BYTES = MARK.length + 2 * Integer.BYTES;

  /** Writers before 2013 left a dictionary's header out of its chunk's length. */
  private static final int HEADER_BYTES = 100;

  private final Footer.Source source;
  private final Footer footer;
  private final int[] checksums;
  private final long dataEnd;

  private Blocks(Footer.Source source, Footer footer, int[] checksums, long dataEnd) {
    this.source = source;
    this.footer = footer;
    this.checksums = checksums;
    this.dataEnd = dataEnd;
  }

  /** Reads a file's footer, which is checked if the file has checksums. */
  static Blocks read(Footer.Source source, long size) throws IOException {
    Footer.Tail tail = Footer.Tail.read(source, size);
    long fixed = tail.footerStart() - FIXED_BYTES;
    tail = tail.from(source, Math.max(0, fixed));
    if (fixed < 0
        || !tail.at(fixed + Integer.BYTES)
            .slice()
            .limit(MARK.length)
            .equals(ByteBuffer.wrap(MARK))) {
      return new Blocks(source, new Footer(tail), new int[0], tail.footerStart());
    }
    int count = tail.at(fixed).getInt();
    long dataEnd = fixed - (long) count * Integer.BYTES;
    if (count <= 0 || count != Math.ceilDiv(dataEnd, BYTES)) {
      throw Checksums.damaged();
    }
    tail = tail.from(source, dataEnd);
    ByteBuffer table = tail.at(dataEnd).slice().limit(count * Integer.BYTES);
    int[] checksums = new int[count];
    table.asIntBuffer().get(checksums);
    if (Checksums.of(table, tail.at(tail.footerStart()))
        != tail.at(tail.footerStart() - Integer.BYTES).getInt()) {
      throw Checksums.damaged();
    }
    return new Blocks(source, new Footer(tail), checksums, dataEnd);
  }

  /** Gives checksums to a local file that has none. */
  static void addChecksums(Path path) throws IOException {
    Footer.Source source = offset -> new LocalStore().open(path.toString(), offset);
    Footer.Tail tail = Footer.Tail.read(source, Files.size(path));
    long end = tail.footerStart();
    int count = (int) Math.ceilDiv(end, BYTES);
    ByteBuffer table = ByteBuffer.allocate(count * Integer.BYTES + FIXED_BYTES);
    byte[] block = new byte[(int) Math.min(BYTES, end)];
    try (InputStream in = source.open(0)) {
      for (long at = 0; at < end; at += BYTES) {
        table.putInt(Checksums.of(next(in, block, end - at)));
      }
    }
    int sum = Checksums.of(table.duplicate().flip(), tail.at(end));
    table.putInt(count).put(MARK).putInt(sum).flip();
    try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
      ByteBuffer[] rest = {table, tail.at(end)};
      file.position(end);
      while (rest[1].hasRemaining()) {
        file.write(rest);
      }
    }
  }

  Footer footer() {
    return footer;
  }

  boolean hasChecksums() {
    return checksums.length > 0;
  }

  BitSet all() {
    var blocks = new BitSet();
    mark(blocks, 0, dataEnd);
    return blocks;
  }

  /** The blocks that DuckDB may read for these chunks of these row groups. */
  BitSet of(List<Footer.Group> groups, BitSet leaves) {
    var blocks = new BitSet();
    for (Footer.Group group : groups) {
      leaves.stream()
          .forEach(
              leaf -> {
                ColumnMetaData chunk = group.chunk(leaf);
                mark(blocks, group.start(leaf), chunk.getTotal_compressed_size());
                if (checksums.length > 0 && chunk.isSetBloom_filter_offset()) {
                  mark(blocks, chunk.getBloom_filter_offset(), chunk.getBloom_filter_length());
                }
              });
    }
    return blocks;
  }

  /**
   * Reads and checks these blocks, and copies them to the same offsets of another file, if given.
   */
  void read(BitSet blocks, @Nullable FileChannel copy) throws IOException {
    byte[] buffer = new byte[(int) Math.min(BYTES, dataEnd)];
    for (int block = blocks.nextSetBit(0); block >= 0; block = blocks.nextSetBit(block)) {
      try (InputStream in = source.open((long) block * BYTES)) {
        for (; blocks.get(block); block++) {
          long offset = (long) block * BYTES;
          ByteBuffer bytes = next(in, buffer, dataEnd - offset);
          if (checksums.length > 0 && Checksums.of(bytes.duplicate()) != checksums[block]) {
            throw Checksums.damaged();
          }
          while (copy != null && bytes.hasRemaining()) {
            copy.write(bytes, offset + bytes.position());
          }
        }
      }
    }
  }

  private void mark(BitSet blocks, long start, long length) {
    if (start < 0 || length < 0 || start > dataEnd || length > dataEnd) {
      throw new IllegalArgumentException("its footer is damaged");
    }
    blocks.set(
        (int) (start / BYTES),
        (int) Math.ceilDiv(Math.min(dataEnd, start + length + HEADER_BYTES), BYTES));
  }

  private static ByteBuffer next(InputStream in, byte[] buffer, long remaining) throws IOException {
    int length = (int) Math.min(BYTES, remaining);
    if (in.readNBytes(buffer, 0, length) < length) {
      throw new EOFException("it is cut short");
    }
    return ByteBuffer.wrap(buffer, 0, length);
  }
}
