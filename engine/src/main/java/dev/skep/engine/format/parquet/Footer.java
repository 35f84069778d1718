package dev.skep.engine.format.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.TableFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** What a Parquet file says about itself. */
final class Footer {
  static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);
  private static final int TRAILER_BYTES = 8;

  /** Most footers fit, and so take one request. */
  private static final int TAIL_BYTES = 16 << 10;

  private final FileMetaData metadata;
  private final Tail tail;
  private final Node schema;
  private final List<Group> groups = new ArrayList<>();
  private final Map<String, String> properties = new HashMap<>();

  /** A file's bytes from an offset on. */
  interface Source {
    InputStream open(long offset) throws IOException;
  }

  /** A file's last bytes, which begin at {@code offset} and hold at least all of the footer. */
  record Tail(byte[] bytes, long offset, long footerStart) {
    static Tail read(Source source, long size) throws IOException {
      long offset = Math.max(0, size - TAIL_BYTES);
      byte[] bytes = read(source, offset, size);
      int end = bytes.length - TRAILER_BYTES;
      int length = end < 0 ? -1 : ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(end);
      long start = size - TRAILER_BYTES - length;
      if (length < 0
          || start < MAGIC.length
          || !Arrays.equals(bytes, end + Integer.BYTES, bytes.length, MAGIC, 0, MAGIC.length)) {
        throw new IOException("it is not a Parquet file, or it is encrypted or cut short");
      }
      return new Tail(bytes, offset, start).from(source, start);
    }

    /** The same, with at least the bytes from this offset on. */
    Tail from(Source source, long wanted) throws IOException {
      return wanted >= offset
          ? this
          : new Tail(read(source, wanted, offset + bytes.length), wanted, footerStart);
    }

    ByteBuffer at(long position) {
      return ByteBuffer.wrap(bytes).position((int) (position - offset));
    }

    private static byte[] read(Source source, long from, long to) throws IOException {
      try (InputStream in = source.open(from)) {
        byte[] bytes = in.readNBytes(Math.toIntExact(to - from));
        if (bytes.length < to - from) {
          throw new EOFException("it is cut short");
        }
        return bytes;
      }
    }
  }

  /** A row group, and the count of the rows before it. */
  record Group(RowGroup stored, long firstRow) {
    long endRow() {
      return firstRow + stored.getNum_rows();
    }

    List<ColumnChunk> chunks() {
      return orEmpty(stored.getColumns());
    }

    ColumnMetaData chunk(int leaf) {
      return Objects.requireNonNull(chunks().get(leaf).getMeta_data(), "its columns are encrypted");
    }

    /** Where a chunk begins. Some writers give 0 for a page that is not there. */
    long start(int leaf) {
      long dictionary = chunk(leaf).getDictionary_page_offset();
      long data = chunk(leaf).getData_page_offset();
      return dictionary > 0 && (dictionary < data || data == 0) ? dictionary : data;
    }
  }

  Footer(Tail tail) throws IOException {
    this.tail = tail;
    int start = tail.at(tail.footerStart).position();
    metadata =
        Util.readFileMetaData(
            new ByteArrayInputStream(tail.bytes, start, tail.bytes.length - start));
    if (metadata.isSetEncryption_algorithm()) {
      throw new IOException("it is encrypted, which is not supported");
    }
    schema = Node.read(orEmpty(metadata.getSchema()).iterator(), 0);
    orEmpty(metadata.getKey_value_metadata())
        .forEach(pair -> properties.put(pair.key, Objects.requireNonNullElse(pair.value, "")));
    for (RowGroup group : orEmpty(metadata.getRow_groups())) {
      groups.add(new Group(group, rows()));
    }
  }

  static Footer read(FileSystems files, TableFile file) throws IOException {
    return new Footer(Tail.read(offset -> files.open(file, offset), file.size()));
  }

  /** Writes a footer at a file's position, and ends the file there. */
  static void write(FileMetaData metadata, FileChannel file) throws IOException {
    var out = new ByteArrayOutputStream();
    Util.writeFileMetaData(metadata, out);
    out.write(
        ByteBuffer.allocate(TRAILER_BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(out.size())
            .put(MAGIC)
            .array());
    out.writeTo(Channels.newOutputStream(file));
    file.truncate(file.position());
  }

  FileMetaData metadata() {
    return metadata;
  }

  long start() {
    return tail.footerStart;
  }

  Node schema() {
    return schema;
  }

  List<Group> groups() {
    return groups;
  }

  long rows() {
    return groups.isEmpty() ? 0 : groups.getLast().endRow();
  }

  Map<String, String> properties() {
    return properties;
  }

  String writer() {
    return Objects.requireNonNullElse(metadata.getCreated_by(), "");
  }

  /** The position among a row group's chunks of a top-level column's first. */
  int firstLeaf(int column) {
    return schema.children().subList(0, column).stream().mapToInt(Node::leaves).sum();
  }

  /** The chunks of these top-level columns, among which -1 stands for one that the file lacks. */
  BitSet leaves(int[] columns) {
    var top = new BitSet();
    Arrays.stream(columns).filter(column -> column >= 0).forEach(top::set);
    var leaves = new BitSet();
    for (int column = 0, leaf = 0; column < top.length(); column++) {
      int next = leaf + schema.children().get(column).leaves();
      leaves.set(leaf, next, top.get(column));
      leaf = next;
    }
    return leaves;
  }

  private static <T> List<T> orEmpty(@Nullable List<T> list) {
    return list == null ? List.of() : list;
  }
}
