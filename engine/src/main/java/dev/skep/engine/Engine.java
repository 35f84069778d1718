package dev.skep.engine;

import dev.skep.protocol.ErrorCode;
import dev.skep.protocol.ResultColumn;
import dev.skep.protocol.SkepException;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.FunctionInfo;
import java.util.List;

/** The entry points of a worker's engine. */
public final class Engine {
  public void warmUp() {}

  public void execute(String sql, StatementContext context, ResultSink sink) {
    throw notBuilt();
  }

  public List<ResultColumn> describe(String sql, StatementContext context) {
    throw notBuilt();
  }

  public FunctionInfo inspect(FunctionDefinition function, StatementContext context) {
    throw notBuilt();
  }

  public List<FunctionInfo> builtins() {
    throw notBuilt();
  }

  public void releaseSession(String sessionId) {}

  public int closedLoaders() {
    return 0;
  }

  private static SkepException notBuilt() {
    return new SkepException(ErrorCode.UNSUPPORTED, "queries, which are not built yet");
  }
}
