package dev.skep.engine.format.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** What a Parquet file says about itself. */
final class Footer {
  private static final ByteBuffer MAGIC = ByteBuffer.wrap("PAR1".getBytes(US_ASCII));
  private static final int TRAILER_BYTES = 8;

  private final FileMetaData metadata;
  private final Node schema;
  private final Map<String, String> properties = new HashMap<>();

  /** A column, or a group of them. */
  record Node(SchemaElement element, List<Node> children) {
    String name() {
      return requireNonNull(element.getName());
    }

    List<String> childNames() {
      return children.stream().map(Node::name).toList();
    }
  }

  private Footer(FileMetaData metadata) {
    this.metadata = metadata;
    this.schema = node(orEmpty(metadata.getSchema()).iterator());
    orEmpty(metadata.getKey_value_metadata()).forEach(pair -> properties.put(pair.key, pair.value));
  }

  /** Reading the statistics takes longer, as there are some for each group of rows. */
  static Footer read(Path path, boolean withStatistics) throws IOException {
    try (FileChannel file = FileChannel.open(path)) {
      long end = file.size() - TRAILER_BYTES;
      ByteBuffer trailer =
          end < 0 ? ByteBuffer.allocate(TRAILER_BYTES) : read(file, end, TRAILER_BYTES);
      int length = trailer.getInt();
      if (!trailer.equals(MAGIC) || length < 0 || length > end) {
        throw new IOException("it is not a Parquet file, or it is encrypted or cut short");
      }
      var bytes = new ByteArrayInputStream(read(file, end - length, length).array());
      return new Footer(Util.readFileMetaData(bytes, !withStatistics));
    }
  }

  Node schema() {
    return schema;
  }

  Map<String, String> properties() {
    return properties;
  }

  String writer() {
    return Objects.requireNonNullElse(metadata.getCreated_by(), "");
  }

  /** Whether the statistics show that a top-level column of 32-bit integers has none below this. */
  boolean isAtLeast(String column, int bound) {
    for (RowGroup group : orEmpty(metadata.getRow_groups())) {
      for (ColumnChunk chunk : orEmpty(group.getColumns())) {
        ColumnMetaData stored = requireNonNull(chunk.getMeta_data());
        if (List.of(column).equals(stored.getPath_in_schema())) {
          Statistics statistics = stored.getStatistics();
          if (statistics == null) {
            return false;
          }
          byte[] least =
              statistics.isSetMin_value() ? statistics.getMin_value() : statistics.getMin();
          boolean holds =
              least == null
                  ? statistics.getNull_count() == group.getNum_rows()
                  : ByteBuffer.wrap(least).order(ByteOrder.LITTLE_ENDIAN).getInt() >= bound;
          if (!holds) {
            return false;
          }
        }
      }
    }
    return true;
  }

  private static <T> List<T> orEmpty(@Nullable List<T> list) {
    return list == null ? List.of() : list;
  }

  private static Node node(Iterator<SchemaElement> elements) {
    SchemaElement element = elements.next();
    List<Node> children = new ArrayList<>();
    for (int i = 0; i < element.getNum_children(); i++) {
      children.add(node(elements));
    }
    return new Node(element, children);
  }

  private static ByteBuffer read(FileChannel file, long position, int length) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
    while (bytes.hasRemaining()) {
      if (file.read(bytes, position + bytes.position()) < 0) {
        throw new EOFException("it is cut short");
      }
    }
    return bytes.flip();
  }
}
