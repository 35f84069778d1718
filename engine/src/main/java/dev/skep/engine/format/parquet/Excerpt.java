package dev.skep.engine.format.parquet;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;

/**
 * A local copy of some columns of one row group, through which DuckDB reads a file that it cannot
 * reach or would misread. The chunks keep their offsets, with holes between them. The footer has no
 * statistics, and marks no group as a list or map.
 */
record Excerpt(Path path) implements Closeable {
  static Excerpt of(Blocks blocks, Footer.Group group, BitSet leaves, boolean bare)
      throws IOException {
    Footer footer = blocks.footer();
    List<SchemaElement> schema = new ArrayList<>();
    describe(footer.schema(), bare, schema);
    var rows = new RowGroup(group.stored());
    for (ColumnChunk chunk : Objects.requireNonNull(rows.getColumns())) {
      chunk.unsetColumn_index_offset();
      chunk.unsetOffset_index_offset();
      Objects.requireNonNull(chunk.getMeta_data()).unsetStatistics();
      chunk.getMeta_data().unsetBloom_filter_offset();
    }
    var metadata =
        new FileMetaData(1, schema, rows.getNum_rows(), List.of(rows))
            .setCreated_by(footer.writer());

    var excerpt = new Excerpt(Files.createTempFile("excerpt", ""));
    try (FileChannel out = FileChannel.open(excerpt.path, StandardOpenOption.WRITE)) {
      blocks.read(blocks.of(List.of(group), leaves), out);
      Footer.write(metadata, out.position(footer.start()));
    } catch (IOException | RuntimeException e) {
      excerpt.close();
      throw e;
    }
    return excerpt;
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(path);
  }

  private static void describe(Node node, boolean bare, List<SchemaElement> schema) {
    SchemaElement stored = node.element();
    // Thrift cannot copy an annotation that it does not know.
    var element =
        new SchemaElement(node.name())
            .setType(stored.getType())
            .setRepetition_type(stored.getRepetition_type());
    if (node.children().isEmpty()) {
      element.setType_length(stored.getType_length());
    } else {
      element.setNum_children(node.children().size());
    }
    if (node.children().isEmpty() ? !node.hasOddAnnotation() : !bare) {
      element
          .setConverted_type(stored.getConverted_type())
          .setLogicalType(stored.isSetPrecision() ? null : stored.getLogicalType());
      if (stored.isSetPrecision()) {
        element
            .setPrecision(Math.min(Node.MAX_PRECISION, stored.getPrecision()))
            .setScale(stored.getScale());
      }
    }
    schema.add(element);
    node.children().forEach(child -> describe(child, bare, schema));
  }
}
