package dev.skep.engine.duckdb;

import dev.skep.engine.builtin.DuckTypes;
import dev.skep.engine.plan.Column;
import dev.skep.protocol.Resources;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.jspecify.annotations.Nullable;

/** The one table function through which DuckDB reads every {@link RowSource}. */
final class SourceFunction {
  private static final String NAME = "skep_source";

  private final int threadCount;
  // What DuckDB holds as pointers: sources, their scans and each scan's cursors.
  private final Map<Long, Object> handles = new ConcurrentHashMap<>();
  private final AtomicLong lastHandle = new AtomicLong();

  private record Source(RowSource rows, Errors errors, Resources owner) {}

  private record Scan(Source source, Queue<RowSource.Split> splits) {}

  private interface Work {
    void run() throws IOException;
  }

  SourceFunction(long connection, int threadCount) {
    this.threadCount = threadCount;
    long function = Api.CREATE_TABLE_FUNCTION.call();
    Api.TABLE_FUNCTION_SET_NAME.call(function, NAME, 0);
    try (LogicalTypes types = new LogicalTypes()) {
      Api.TABLE_FUNCTION_ADD_PARAMETER.call(
          function, types.of(DuckTypes.layout(TypeInfoFactory.longTypeInfo)));
    }
    Api.TABLE_FUNCTION_SET_BIND.call(function, Upcalls.procedure((info, _, _, _, _) -> bind(info)));
    Api.TABLE_FUNCTION_SET_INIT.call(
        function, Upcalls.procedure((info, _, _, _, _) -> begin(info)));
    Api.TABLE_FUNCTION_SET_LOCAL_INIT.call(
        function, Upcalls.procedure((info, _, _, _, _) -> beginTask(info)));
    Api.TABLE_FUNCTION_SET_FUNCTION.call(
        function, Upcalls.procedure((info, chunk, _, _, _) -> read(info, chunk)));
    long state = Api.REGISTER_TABLE_FUNCTION.call(connection, function);
    Api.DESTROY_TABLE_FUNCTION.destroy(function);
    if (Api.failed(state)) {
      throw new IllegalStateException("DuckDB refuses the function " + NAME);
    }
  }

  /** A FROM item that reads the source until the owner closes it. */
  String add(RowSource rows, Errors errors, Resources owner) {
    owner.own(rows::close);
    return NAME + "(" + hold(new Source(rows, errors, owner), owner) + ")";
  }

  private void bind(long info) {
    long argument = Api.BIND_GET_PARAMETER.call(info, 0);
    long handle = Api.GET_INT64.call(argument);
    Api.DESTROY_VALUE.destroy(argument);
    guard(
        handle,
        info,
        Api.BIND_SET_ERROR,
        () -> {
          RowSource rows = get(handle, Source.class).rows();
          try (LogicalTypes types = new LogicalTypes()) {
            for (Column column : rows.columns()) {
              Api.BIND_ADD_RESULT_COLUMN.call(
                  info, column.sqlName(), types.of(DuckTypes.layout(column.type())));
            }
          }
          long estimate = rows.estimatedRows();
          if (estimate >= 0) {
            Api.BIND_SET_CARDINALITY.call(info, estimate, 0);
          }
          Api.BIND_SET_BIND_DATA.call(info, handle);
        });
  }

  private void begin(long info) {
    long handle = Api.INIT_GET_BIND_DATA.call(info);
    guard(
        handle,
        info,
        Api.INIT_SET_ERROR,
        () -> {
          Source source = get(handle, Source.class);
          List<? extends RowSource.Split> splits = source.rows().splits();
          Scan scan = new Scan(source, new ConcurrentLinkedQueue<>(splits));
          Api.INIT_SET_INIT_DATA.call(info, hold(scan, source.owner()));
          Api.INIT_SET_MAX_THREADS.call(info, Math.clamp(splits.size(), 1, threadCount));
        });
  }

  private void beginTask(long info) {
    long handle = Api.INIT_GET_BIND_DATA.call(info);
    guard(
        handle,
        info,
        Api.INIT_SET_ERROR,
        () -> {
          Source source = get(handle, Source.class);
          Cursor cursor = source.owner().own(new Cursor(source.rows().columns()));
          Api.INIT_SET_INIT_DATA.call(info, hold(cursor, source.owner()));
        });
  }

  private void read(long info, long chunk) {
    long scan = Api.FUNCTION_GET_INIT_DATA.call(info);
    guard(
        scan,
        info,
        Api.FUNCTION_SET_ERROR,
        () ->
            get(Api.FUNCTION_GET_LOCAL_INIT_DATA.call(info), Cursor.class)
                .read(get(scan, Scan.class).splits(), chunk));
  }

  private void guard(long handle, long info, Api setError, Work work) {
    try {
      work.run();
    } catch (Throwable thrown) {
      Object held = handles.get(handle);
      String message =
          (held instanceof Scan scan ? scan.source() : held) instanceof Source source
              ? source.errors().carry(thrown)
              : "the statement has ended";
      setError.call(info, message, 0);
    }
  }

  private long hold(Object object, Resources owner) {
    long handle = lastHandle.incrementAndGet();
    handles.put(handle, object);
    owner.own(() -> handles.remove(handle));
    return handle;
  }

  private <T> T get(long handle, Class<T> type) {
    return type.cast(Objects.requireNonNull(handles.get(handle)));
  }

  /** One task's way through the splits. */
  private static final class Cursor implements AutoCloseable {
    private final VectorWriter[] writers;
    private RowSource.@Nullable Reader reader;

    Cursor(List<Column> columns) {
      writers = columns.stream().map(c -> new VectorWriter(c.type())).toArray(VectorWriter[]::new);
    }

    void read(Queue<RowSource.Split> splits, long chunk) throws IOException {
      for (int i = 0; i < writers.length; i++) {
        writers[i].bind(Api.DATA_CHUNK_GET_VECTOR.call(chunk, i));
      }
      int rows = 0;
      while (rows == 0) {
        if (reader == null) {
          RowSource.Split split = splits.poll();
          if (split == null) {
            break;
          }
          reader = split.open();
        }
        rows = reader.read(writers, Api.CHUNK_ROWS);
        if (rows == 0) {
          close();
        }
      }
      for (VectorWriter writer : writers) {
        writer.flush();
      }
      Api.DATA_CHUNK_SET_SIZE.call(chunk, rows);
    }

    @Override
    public void close() throws IOException {
      RowSource.Reader open = reader;
      reader = null;
      if (open != null) {
        open.close();
      }
    }
  }
}
