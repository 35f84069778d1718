package dev.skep.engine.table;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.skep.engine.duckdb.Chunk;
import dev.skep.engine.duckdb.DuckDb;
import dev.skep.engine.duckdb.Query;
import dev.skep.engine.duckdb.VectorReader;
import dev.skep.engine.format.FormatWriter;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.format.TableFormat;
import dev.skep.model.SkepException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/**
 * Writes a query's rows on one thread or, once they prove to be many, on all, each to files of its
 * own. The last column numbers the rows' partitions, which come one after the other.
 */
final class ParallelWrite {
  private static final long FEW_ROWS = 250_000;

  /** A thread takes so many chunks in a row, so that a small partition is rarely divided. */
  private static final int RUN_CHUNKS = 32;

  private final TableFormat format;
  private final TableFile.Step<FormatWriter> writers;
  private final Places places;
  private final Query query;
  private final List<TypeInfo> types;
  private final int runChunks;
  private final AtomicLong count = new AtomicLong();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private final List<Thread> helpers = new ArrayList<>();

  /** Gives the location of a partition's first file. Others have a number after that name. */
  interface Places {
    String of(int partition) throws IOException;
  }

  ParallelWrite(
      TableFormat format,
      TableFile.Step<FormatWriter> writers,
      Places places,
      Query query,
      List<TypeInfo> types,
      boolean partitioned) {
    this.format = format;
    this.writers = writers;
    this.places = places;
    this.query = query;
    this.types = types;
    this.runChunks = partitioned ? RUN_CHUNKS : 1;
  }

  /** Gives the count of rows. */
  long write(int threads) {
    fill("", threads - 1);
    helpers.forEach(Uninterruptibles::joinUninterruptibly);
    Throwable thrown = failure.get();
    if (thrown != null) {
      throw thrown instanceof IOException ? format.unwritable(thrown) : SkepException.from(thrown);
    }
    return count.get();
  }

  private void fill(String suffix, int helperCount) {
    Deque<Chunk> run = new ArrayDeque<>();
    try (FormatWriter writer = writers.run()) {
      VectorReader[] columns = Chunk.readers(types);
      VectorReader numbers = columns[columns.length - 1];
      long partition = -1;
      while (failure.get() == null && (!run.isEmpty() || take(run))) {
        try (Chunk chunk = run.remove()) {
          chunk.bind(columns);
          int size = chunk.size();
          for (int from = 0, to = 0; from < size; from = to) {
            if (numbers.getLong(from) != partition) {
              partition = numbers.getLong(from);
              writer.begin(places.of((int) partition) + suffix);
            }
            while (to < size && numbers.getLong(to) == partition) {
              to++;
            }
            writer.write(columns, from, to);
          }
          if (count.addAndGet(size) > FEW_ROWS && helperCount > 0) {
            startHelpers(helperCount);
          }
        }
      }
      writer.end();
    } catch (IOException | RuntimeException | Error e) {
      failure.compareAndSet(null, e);
    }
    run.forEach(Chunk::close);
  }

  private synchronized boolean take(Deque<Chunk> run) {
    while (run.size() < runChunks && query.next() instanceof Chunk chunk) {
      run.add(chunk);
    }
    return !run.isEmpty();
  }

  private void startHelpers(int helperCount) {
    while (helpers.size() < helperCount) {
      String suffix = "-" + (helpers.size() + 1);
      helpers.add(DuckDb.startThread(() -> fill(suffix, 0)));
    }
  }
}
