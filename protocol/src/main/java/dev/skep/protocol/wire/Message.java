package dev.skep.protocol.wire;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.JsonNode;
import dev.skep.model.ErrorCode;
import dev.skep.model.ResultColumn;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.SessionView;
import dev.skep.protocol.function.FunctionClass;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.protocol.function.FunctionUse;
import dev.skep.protocol.function.Resource;
import dev.skep.rows.Batch;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What crosses a worker's socket. The worker says {@link Hello}, and {@link Ready} when warm. Then
 * the daemon sends one {@link Task} at a time, and the worker reports on it until {@link Done}.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
public sealed interface Message {
  /** Proves that this is the process that the daemon started. */
  record Hello(String token) implements Message {}

  record Ready() implements Message {}

  /**
   * @param number counts this worker's tasks; writing it to the worker's standard input cancels
   */
  record Task(long number, SessionView session, Work work) implements Message {}

  /** A session has closed. Arrives between tasks. */
  record Release(String sessionId) implements Message {}

  record Ask(Request<?> request) implements Message {}

  record Answer(@Nullable JsonNode value, @Nullable Failure failure) implements Message {}

  record Columns(List<ResultColumn> columns) implements Message {}

  record Rows(Batch batch) implements Message {}

  record UpdateCount(long count) implements Message {}

  record Functions(List<FunctionInfo> functions) implements Message {}

  record Surveyed(List<FunctionClass> classes) implements Message {}

  /**
   * @param className that of the source's public class, or else of its first
   */
  record Compiled(String className, byte[] jar) implements Message {}

  record Defaults(Map<String, String> settings) implements Message {}

  record TableColumns(List<TableColumn> columns) implements Message {}

  record Progress(double fraction) implements Message {}

  /** What the users' functions did. Sent before {@link Done}, also by a statement that fails. */
  record Profile(List<FunctionUse> functions) implements Message {}

  record Warning(String text) implements Message {}

  record Log(String text) implements Message {}

  /**
   * @param leftovers why the worker must not be used again, if so
   */
  record Done(@Nullable Failure failure, @Nullable String leftovers) implements Message {}

  /** What a task asks for. */
  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
  sealed interface Work {
    record Execute(String sql) implements Work {}

    record Describe(String sql) implements Work {}

    record Inspect(FunctionDefinition function) implements Work {}

    record Survey(List<String> classNames, List<Resource> resources) implements Work {}

    record Compile(String java, List<Resource> resources) implements Work {}

    record ReadColumns(Table table) implements Work {}

    record ListBuiltins() implements Work {}

    record ListDefaults() implements Work {}
  }

  /** A {@link SkepException} in transit. */
  record Failure(ErrorCode code, String detail) {
    public static Failure of(Throwable failure) {
      SkepException known = SkepException.from(failure);
      return new Failure(known.code(), known.detail());
    }

    public SkepException toException() {
      return new SkepException(code, detail);
    }
  }
}
