package dev.skep.engine.format.parquet;

import com.google.common.base.Suppliers;
import dev.skep.engine.duckdb.Chunk;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.duckdb.Query;
import dev.skep.engine.duckdb.RowSource;
import dev.skep.engine.duckdb.VectorWriter;
import dev.skep.engine.format.FileRange;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.FormatReader;
import dev.skep.engine.format.Scan;
import dev.skep.engine.format.TableFile;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.jspecify.annotations.Nullable;

/**
 * Reads Parquet files a row group at a time, each through an {@link Excerpt} and a query of its
 * own.
 */
record ExcerptReader(Execution execution, FileSystems files, Scan scan, Meaning meaning)
    implements FormatReader {
  /** How a file's columns give the wanted ones. Safe on any thread. */
  interface Meaning {
    /** The file's column for each wanted one, or -1. */
    int[] columns(Footer footer) throws IOException;

    /** An expression for each wanted column. */
    List<String> values(Footer footer, boolean bare) throws IOException;
  }

  @Override
  public List<RowSource.Split> splits(TableFile file) {
    // Read by the first split that runs, so that many remote files are opened side by side.
    Supplier<Blocks> blocks =
        Suppliers.memoize(
            () -> file.read(() -> Blocks.read(offset -> files.open(file, offset), file.size())));
    return FileRange.split(file, 0).stream()
        .<RowSource.Split>map(range -> () -> new GroupReader(this, blocks.get(), range))
        .toList();
  }

  @Override
  public long estimateRows(TableFile file) throws IOException {
    return Footer.read(files, file).rows();
  }

  @Override
  public boolean givesRowPositions() {
    return true;
  }

  private static final class GroupReader implements RowSource.Reader {
    private final Execution execution;
    private final Blocks blocks;
    private final int[] columns;
    private final boolean bare;
    private final boolean withPosition;
    private final List<String> values;
    private final List<TypeInfo> types = new ArrayList<>();
    private final Iterator<Footer.Group> groups;
    private @Nullable Excerpt excerpt;
    private @Nullable Query query;
    private @Nullable Chunk chunk;

    GroupReader(ExcerptReader format, Blocks blocks, FileRange range) throws IOException {
      Footer footer = blocks.footer();
      Scan scan = format.scan;
      this.execution = format.execution;
      this.blocks = blocks;
      columns = format.meaning.columns(footer);
      bare = !footer.schema().hasUsualChildren();
      values = format.meaning.values(footer, bare);
      withPosition = scan.withRowPosition();
      scan.columns().forEach(column -> types.add(column.type()));
      var bounds = new Bounds(footer);
      groups =
          footer.groups().stream()
              .filter(
                  group -> {
                    long start = Math.clamp(group.start(0), 0, footer.start());
                    return start >= range.start()
                        && start < range.end()
                        && bounds.allow(group, scan, columns);
                  })
              .iterator();
    }

    @Override
    public int read(VectorWriter[] vectors, int capacity) throws IOException {
      try {
        return next(vectors);
      } catch (SkepException e) {
        if (e.code() == ErrorCode.CANCELLED
            || e.code() == ErrorCode.TIMED_OUT
            || e.code() == ErrorCode.LIMIT_EXCEEDED) {
          throw e;
        }
        // DuckDB knows only the excerpt, and the caller names the file.
        var failure = new IOException(e.detail());
        failure.addSuppressed(e);
        throw failure;
      }
    }

    private int next(VectorWriter[] vectors) throws IOException {
      if (chunk != null) {
        chunk.close();
      }
      while ((chunk = query == null ? null : query.next()) == null) {
        close();
        if (!groups.hasNext()) {
          return 0;
        }
        query = open(groups.next());
      }
      for (int i = 0; i < types.size() + (withPosition ? 1 : 0); i++) {
        vectors[i].reference(chunk, i);
      }
      return chunk.size();
    }

    @Override
    public void close() throws IOException {
      if (chunk != null) {
        chunk.close();
      }
      if (query != null) {
        query.close();
        query = null;
      }
      if (excerpt != null) {
        excerpt.close();
      }
    }

    private Query open(Footer.Group group) throws IOException {
      Footer footer = blocks.footer();
      excerpt = Excerpt.of(blocks, group, footer.leaves(columns), bare);
      List<String> select = new ArrayList<>(values);
      select.add(
          withPosition ? group.firstRow() + " + " + ReadParquet.ROW_POSITION : "CAST(0 AS BIGINT)");
      List<TypeInfo> all = new ArrayList<>(types);
      all.add(TypeInfoFactory.longTypeInfo);
      return execution.open(
          "SELECT "
              + String.join(", ", select)
              + " FROM "
              + ReadParquet.from(
                  List.of(excerpt.path().toString()), footer.schema().children().size(), true),
          all);
    }
  }
}
