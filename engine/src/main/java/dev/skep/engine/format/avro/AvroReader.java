package dev.skep.engine.format.avro;

import com.google.common.collect.Lists;
import dev.skep.engine.duckdb.RowSource;
import dev.skep.engine.duckdb.VectorWriter;
import dev.skep.engine.format.FileRange;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.FormatReader;
import dev.skep.engine.format.Scan;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.plan.Column;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.mapred.FsInput;

/**
 * Reads Avro by each file's own schema, and decodes only the wanted fields.
 *
 * @param schema the table's
 */
public record AvroReader(FileSystems files, Scan scan, Schema schema) implements FormatReader {
  @Override
  public List<RowSource.Split> splits(TableFile file) {
    return FileRange.split(file, 0).stream()
        .<RowSource.Split>map(range -> () -> open(range))
        .toList();
  }

  private RowSource.Reader open(FileRange range) throws IOException {
    var input = new FsInput(range.file().hadoopPath(), files.hadoop(range.file().location()));
    try {
      var blocks = new DataFileReader<>(input, new GenericDatumReader<>());
      List<String> names = IntStream.range(0, scan.columns().size()).mapToObj(scan::name).toList();
      Decoders.Fields fields =
          new Decoders(Times.of(blocks::getMetaString, files.conf()))
              .record(
                  blocks.getSchema(), schema, names, Lists.transform(scan.columns(), Column::type));
      blocks.sync(range.start());
      return new BlockReader(blocks, range, fields);
    } catch (IOException | RuntimeException e) {
      input.close();
      throw e;
    }
  }

  private static final class BlockReader implements RowSource.Reader {
    private final DataFileReader<?> blocks;
    private final FileRange range;
    private final Decoders.Fields fields;
    private BinaryDecoder block = DecoderFactory.get().binaryDecoder(new byte[0], null);
    private long remaining;

    BlockReader(DataFileReader<?> blocks, FileRange range, Decoders.Fields fields) {
      this.blocks = blocks;
      this.range = range;
      this.fields = fields;
    }

    @Override
    public int read(VectorWriter[] columns, int capacity) throws IOException {
      IntFunction<VectorWriter> targets = index -> columns[index];
      int row = 0;
      while (row < capacity && (remaining > 0 || nextBlock())) {
        for (; row < capacity && remaining > 0; remaining--) {
          fields.copy(block, targets, row++);
        }
      }
      return row;
    }

    @Override
    public void close() throws IOException {
      blocks.close();
    }

    private boolean nextBlock() throws IOException {
      if (!block.isEnd()) {
        throw new IOException("it is damaged");
      }
      if (blocks.pastSync(range.end())) {
        return false;
      }
      if (!blocks.hasNext()) {
        // Avro takes a block that is cut short, like one without rows, for the end of the file.
        if (blocks.getBlockCount() != 0
            || blocks.previousSync() + DataFileConstants.SYNC_SIZE > range.file().size()) {
          throw new EOFException("it is cut short");
        }
        blocks.sync(blocks.previousSync());
        return true;
      }
      remaining = blocks.getBlockCount();
      ByteBuffer bytes = blocks.nextBlock();
      block =
          DecoderFactory.get()
              .binaryDecoder(
                  bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining(), block);
      return true;
    }
  }
}
