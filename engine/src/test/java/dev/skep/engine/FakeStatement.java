package dev.skep.engine;

import dev.skep.engine.context.ResultSink;
import dev.skep.engine.context.StatementContext;
import dev.skep.model.ErrorCode;
import dev.skep.model.ResultColumn;
import dev.skep.model.SkepException;
import dev.skep.protocol.Resources;
import dev.skep.protocol.SessionView;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.wire.Request;
import dev.skep.rows.Batch;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.apache.hadoop.hive.conf.HiveConf;
import org.jspecify.annotations.Nullable;

/** Runs HiveQL that needs no catalog on a real engine, and keeps each row as text. */
public final class FakeStatement implements StatementContext, ResultSink, AutoCloseable {
  private static final HiveConf DEFAULTS = new HiveConf();

  public final List<String> rows = new ArrayList<>();
  public final List<String> warnings = new CopyOnWriteArrayList<>();
  private final Path folder;
  private final Map<String, String> settings = new HashMap<>();
  private final Map<String, FunctionDefinition> functions = new HashMap<>();
  private final Resources owned = new Resources();
  private final CompletableFuture<Void> cancelled = new CompletableFuture<>();
  private HiveConf conf = DEFAULTS;
  private boolean mayRunCode = true;
  private Function<Request<?>, @Nullable Object> daemon = _ -> null;

  private static final class Shared {
    static final Engine ENGINE = new Engine();
  }

  public FakeStatement(Path folder) {
    this.folder = folder;
  }

  /** A FROM item with the numbers from 0 on in its column {@code n}. */
  public static String numbers(int count) {
    return "(SELECT posexplode(split(space(%d), ' ')) AS (n, blank)) numbers".formatted(count - 1);
  }

  public FakeStatement set(String key, String value) {
    settings.put(key, value);
    conf = new HiveConf(conf);
    conf.set(key, value);
    return this;
  }

  public FakeStatement define(String name, Class<?> function) {
    functions.put(name, new FunctionDefinition(name, 0, function.getName(), List.of()));
    return this;
  }

  FakeStatement answering(Function<Request<?>, @Nullable Object> answers) {
    daemon = answers;
    return this;
  }

  public FakeStatement asReader() {
    mayRunCode = false;
    return this;
  }

  /** Each row's values, separated by bars. */
  public List<String> query(String sql) {
    rows.clear();
    try {
      Shared.ENGINE.execute(sql, this, this);
      return List.copyOf(rows);
    } finally {
      close();
    }
  }

  public void cancel() {
    cancelled.complete(null);
  }

  @Override
  public SessionView session() {
    return new SessionView(
        "s1", "ann", mayRunCode, "shop", settings, List.of(), functions, Map.of());
  }

  @Override
  public HiveConf conf() {
    return conf;
  }

  @Override
  public Instant startTime() {
    return Instant.parse("2024-02-29T23:30:00Z");
  }

  @Override
  public Path folder() {
    return folder;
  }

  @Override
  public <R> Optional<R> ask(Request<R> request) {
    return Optional.ofNullable(request.answerType().cast(daemon.apply(request)));
  }

  @Override
  public void warn(String message) {
    warnings.add(message);
  }

  @Override
  public void checkCancelled() {
    if (cancelled.isDone()) {
      throw new SkepException(ErrorCode.CANCELLED, "cancelled");
    }
  }

  @Override
  public void onCancel(Runnable action) {
    var _ = cancelled.thenRunAsync(action, Thread::startVirtualThread);
  }

  @Override
  public <T extends AutoCloseable> T own(T resource) {
    return owned.own(resource);
  }

  @Override
  public void columns(List<ResultColumn> columns) {}

  @Override
  public void rows(Batch batch) {
    for (int row = 0; row < batch.rowCount(); row++) {
      StringJoiner line = new StringJoiner("|");
      for (int column = 0; column < batch.columnCount(); column++) {
        line.add(batch.isNull(column, row) ? "NULL" : text(batch, column, row));
      }
      rows.add(line.toString());
    }
  }

  @Override
  public void updateCount(long count) {}

  @Override
  public void progress(double fraction) {}

  @Override
  public void close() {
    owned.close(
        failure -> {
          throw new AssertionError(failure);
        });
  }

  private static String text(Batch batch, int column, int row) {
    return switch (batch.encoding(column)) {
      case LONG -> Long.toString(batch.getLong(column, row));
      case DOUBLE -> Double.toString(batch.getDouble(column, row));
      case BYTES -> batch.getString(column, row);
    };
  }
}
