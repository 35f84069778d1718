package dev.skep.engine.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.engine.duckdb.RowSource;
import dev.skep.engine.duckdb.VectorWriter;
import dev.skep.engine.format.FileRange;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.FormatReader;
import dev.skep.engine.format.Scan;
import dev.skep.engine.format.TableFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reads delimited text, and parses only the wanted columns. */
public final class DelimitedReader implements FormatReader {
  private static final int QUOTED_BYTES = 60;

  private final FileSystems files;
  private final Scan scan;

  public DelimitedReader(FileSystems files, Scan scan) {
    this.files = files;
    this.scan = scan;
  }

  @Override
  public List<RowSource.Split> splits(TableFile file) throws IOException {
    List<RowSource.Split> splits = new ArrayList<>();
    for (FileRange range : Lines.split(files, scan.format(), file)) {
      splits.add(() -> new RangeReader(range));
    }
    return splits;
  }

  @Override
  public long estimateRows(TableFile file) throws IOException {
    return Lines.estimate(files, scan.format(), file);
  }

  private final class RangeReader implements RowSource.Reader {
    private final TableFile file;
    private final Fields fields = new Fields(scan.format(), files.conf());
    private final FieldCopy[] copies;
    private final int width;
    private final Lines lines;

    RangeReader(FileRange range) throws IOException {
      file = range.file();
      copies =
          scan.positions().stream().map(at -> new FieldCopy(fields, at)).toArray(FieldCopy[]::new);
      width = scan.positions().isEmpty() ? 0 : scan.positions().getLast() + 1;
      lines = Lines.open(files, scan.format(), range);
    }

    @Override
    public int read(VectorWriter[] columns, int capacity) throws IOException {
      int row = 0;
      for (; row < capacity && lines.next(); row++) {
        byte[] text = lines.bytes();
        fields.split(text, lines.start(), lines.end(), width);
        for (int i = 0; i < copies.length; i++) {
          if (!copies[i].copy(text, columns[i], row)) {
            noteUnread(i);
          }
        }
      }
      return row;
    }

    @Override
    public void close() throws IOException {
      lines.close();
    }

    private void noteUnread(int index) {
      scan.unread()
          .add(
              1,
              () -> {
                int position = scan.positions().get(index);
                int length = Math.min(QUOTED_BYTES, fields.end(position) - fields.start(position));
                return "In %s, %s, column %s holds '%s', which is no %s"
                    .formatted(
                        file.location(),
                        lines.place(),
                        scan.name(index),
                        new String(lines.bytes(), fields.start(position), length, UTF_8),
                        fields.types().get(position));
              });
    }
  }
}
