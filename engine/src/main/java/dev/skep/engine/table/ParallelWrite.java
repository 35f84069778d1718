package dev.skep.engine.table;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.skep.engine.duckdb.Chunk;
import dev.skep.engine.duckdb.DuckDb;
import dev.skep.engine.duckdb.Query;
import dev.skep.engine.duckdb.VectorReader;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.format.serde.FormatClasses;
import dev.skep.engine.format.serde.SerDeWriter;
import dev.skep.model.SkepException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/** Writes a query's rows to one file or, once they prove to be many, to one for each thread. */
final class ParallelWrite {
  private static final long FEW_ROWS = 250_000;

  private final TableFormat format;
  private final FormatClasses classes;
  private final Query query;
  private final List<TypeInfo> types;
  private final AtomicLong count = new AtomicLong();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private final List<Thread> helpers = new ArrayList<>();

  ParallelWrite(TableFormat format, FormatClasses classes, Query query, List<TypeInfo> types) {
    this.format = format;
    this.classes = classes;
    this.query = query;
    this.types = types;
  }

  /** Gives the count of rows. Further files have a number after the name of the first. */
  long write(String file, int threads) {
    fill(file, threads - 1);
    helpers.forEach(Uninterruptibles::joinUninterruptibly);
    Throwable thrown = failure.get();
    if (thrown != null) {
      throw thrown instanceof IOException ? format.unwritable(thrown) : SkepException.from(thrown);
    }
    return count.get();
  }

  private void fill(String file, int helperCount) {
    try (var writer = new SerDeWriter(format, classes, types)) {
      VectorReader[] columns = Chunk.readers(types);
      for (boolean first = true; failure.get() == null; first = false) {
        try (Chunk chunk = query.next()) {
          if (chunk == null) {
            writer.end();
            return;
          }
          if (first) {
            writer.begin(file);
          }
          chunk.bind(columns);
          writer.write(columns, 0, chunk.size());
          if (count.addAndGet(chunk.size()) > FEW_ROWS && helperCount > 0) {
            startHelpers(file, helperCount);
          }
        }
      }
    } catch (IOException | RuntimeException | Error e) {
      failure.compareAndSet(null, e);
    }
  }

  private void startHelpers(String file, int helperCount) {
    while (helpers.size() < helperCount) {
      String other = file + "-" + (helpers.size() + 1);
      helpers.add(DuckDb.startThread(() -> fill(other, 0)));
    }
  }
}
