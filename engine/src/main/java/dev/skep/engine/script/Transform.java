package dev.skep.engine.script;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.skep.engine.context.StatementContext;
import dev.skep.engine.duckdb.Chunk;
import dev.skep.engine.duckdb.DuckDb;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.duckdb.RowSource;
import dev.skep.engine.duckdb.VectorWriter;
import dev.skep.engine.loader.StatementCode;
import dev.skep.engine.plan.Script;
import dev.skep.engine.script.WireFormat.Side;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/** Pipes rows through a script's processes. */
public final class Transform {
  private final Execution execution;
  private final StatementContext context;
  private final StatementCode code;
  private final String command;
  private final WireFormat input;
  private final WireFormat output;
  private final AtomicBoolean abandoned = new AtomicBoolean();

  public Transform(
      Execution execution,
      StatementContext context,
      StatementCode code,
      Script script,
      List<TypeInfo> inputTypes,
      List<TypeInfo> outputTypes) {
    if (!context.session().mayRunCode()) {
      throw new SkepException(
          ErrorCode.NOT_ALLOWED, "TRANSFORM runs a program, which needs the developer role");
    }
    this.execution = execution;
    this.context = context;
    this.code = code;
    this.command = script.command();
    var functions = execution.functions();
    this.input = WireFormat.of(script, Side.TO_SCRIPT, inputTypes, context, functions, code);
    this.output = WireFormat.of(script, Side.FROM_SCRIPT, outputTypes, context, functions, code);
  }

  /**
   * One process, fed with chunks until they give null. As in Hive, none starts without a first row.
   */
  public RowSource.Reader run(Supplier<@Nullable Chunk> chunks) {
    code.placeFiles();
    return new Run(chunks);
  }

  private SkepException explain(Throwable failure) {
    return failure instanceof IOException
        ? new SkepException(
            ErrorCode.BAD_DATA,
            "Cannot exchange rows with the script '%s': %s"
                .formatted(command, failure.getMessage()),
            failure)
        : SkepException.from(failure);
  }

  /** DuckDB's thread reads the script's output, while another feeds it. */
  private final class Run implements RowSource.Reader {
    private final Supplier<@Nullable Chunk> chunks;
    private @Nullable Started started;
    private volatile @Nullable SkepException feedFailure;

    private record Started(ScriptProcess process, Thread feeder, RowDecoder decoder) {}

    Run(Supplier<@Nullable Chunk> chunks) {
      this.chunks = chunks;
    }

    @Override
    public int read(VectorWriter[] columns, int capacity) {
      try {
        if (started == null) {
          started = start();
        }
        if (started == null) {
          return 0;
        }
        int rows = started.decoder().read(columns, capacity);
        if (rows == 0) {
          finish(started);
        }
        return rows;
      } catch (IOException | SkepException e) {
        // When feeding fails the script is killed, and whatever follows from that is no news.
        SkepException first = feedFailure;
        throw first != null ? first : explain(e);
      }
    }

    @Override
    public void close() throws IOException {
      if (started != null) {
        started.process().close();
        Uninterruptibles.joinUninterruptibly(started.feeder());
      }
    }

    private @Nullable Started start() throws IOException {
      RowEncoder encoder = new RowEncoder(input);
      // What one process chose not to read is not offered to another.
      if (abandoned.get() || !encodeNext(encoder)) {
        return null;
      }
      ScriptProcess process = context.own(new ScriptProcess(command, context));
      execution.onStop(process::kill);
      RowDecoder decoder = new RowDecoder(output, process.output());
      return new Started(process, DuckDb.startThread(() -> feed(encoder, process)), decoder);
    }

    private void finish(Started run) {
      run.process().checkExit();
      Uninterruptibles.joinUninterruptibly(run.feeder());
      SkepException failure = feedFailure;
      if (failure != null) {
        throw failure;
      }
    }

    private boolean encodeNext(RowEncoder encoder) throws IOException {
      try (Chunk chunk = chunks.get()) {
        if (chunk == null) {
          return false;
        }
        encoder.add(chunk);
        return true;
      }
    }

    private void feed(RowEncoder encoder, ScriptProcess process) {
      try {
        boolean more = true;
        while (send(encoder, process.input(), !more) && more) {
          more = encodeNext(encoder);
          if (!more) {
            encoder.end();
          }
        }
      } catch (Throwable thrown) {
        // Its input stays open, so that the script does not take what it has for all the rows.
        feedFailure = explain(thrown);
        process.kill();
      }
    }

    /** False if the script has stopped reading. Its exit code says whether it meant to. */
    private boolean send(RowEncoder encoder, OutputStream script, boolean last) {
      try {
        encoder.drainTo(script);
        if (last) {
          script.close();
        }
        return true;
      } catch (IOException e) {
        if (!abandoned.getAndSet(true)
            && !context.conf().getBoolVar(ConfVars.ALLOW_PARTIAL_CONSUMP)) {
          context.warn("The script '" + command + "' did not read all of its input");
        }
        return false;
      }
    }
  }
}
