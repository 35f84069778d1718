package dev.skep.engine.function.call;

import dev.skep.engine.context.StatementContext;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.ql.exec.UDFArgumentLengthException;
import org.apache.hadoop.hive.ql.exec.UDFArgumentTypeException;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.jspecify.annotations.Nullable;

/**
 * The one way into a function's code. It gives the thread the function's class loader and Hive's
 * session, notes the function in case the process dies, times it, and names it in any failure.
 * Enter it per batch, not per row.
 */
public final class Boundary {
  private final StatementContext context;
  private final HiveSession session;
  private final String name;
  private final String className;
  private final @Nullable ClassLoader loader;
  private final Usage usage;
  private @Nullable MapredContext task;

  public Boundary(
      StatementContext context,
      HiveSession session,
      String name,
      String className,
      @Nullable ClassLoader loader,
      Usage usage) {
    this.context = context;
    this.session = session;
    this.name = name;
    this.className = className;
    this.loader = loader;
    this.usage = usage;
  }

  /** Code that gives no result. */
  public interface Action {
    void run() throws Exception;
  }

  /** One boundary around functions that are evaluated together. Its time goes to none of them. */
  public static Boundary around(List<Boundary> parts) {
    Boundary first = parts.getFirst();
    return parts.size() == 1
        ? first
        : new Boundary(
            first.context,
            first.session,
            parts.stream().map(part -> part.name).collect(Collectors.joining(", ")),
            parts.stream().map(part -> part.className).collect(Collectors.joining(", ")),
            first.loader,
            new Usage());
  }

  /** The same boundary, for instances that run in this task. Otherwise the caller's task stays. */
  public Boundary in(@Nullable MapredContext instancesTask) {
    Boundary bound = new Boundary(context, session, name, className, loader, usage);
    bound.task = instancesTask;
    return bound;
  }

  public Boundary inNewTask() {
    return in(session.newTask());
  }

  public <T extends @Nullable Object> T call(Callable<T> code) {
    session.attach();
    Thread thread = Thread.currentThread();
    ClassLoader outerLoader = thread.getContextClassLoader();
    String outerName = context.markCall(name);
    MapredContext outerTask = HiveTask.CURRENT.get();
    HiveTask.CURRENT.set(task == null ? outerTask : task);
    thread.setContextClassLoader(loader);
    long start = System.nanoTime();
    try {
      return code.call();
    } catch (Throwable thrown) {
      throw failure(thrown);
    } finally {
      usage.addTime(System.nanoTime() - start);
      // A flag left set would close the next file that this thread reads.
      Thread.interrupted();
      thread.setContextClassLoader(outerLoader);
      HiveTask.CURRENT.set(outerTask);
      context.markCall(outerName);
    }
  }

  public void run(Action code) {
    call(
        () -> {
          code.run();
          return true;
        });
  }

  /** Runs code that checks a call's arguments, so that whatever it throws refuses them. */
  public <T> T check(Callable<T> code) {
    return call(
        () -> {
          try {
            return code.call();
          } catch (SemanticException refusal) {
            usage.noteThrow();
            throw new SkepException(codeOf(refusal), String.valueOf(refusal.getMessage()), refusal);
          } catch (Exception thrown) {
            throw failure(ErrorCode.WRONG_ARGUMENTS, thrown);
          }
        });
  }

  public SkepException failure(Throwable thrown) {
    return failure(ErrorCode.FUNCTION_FAILED, thrown);
  }

  private SkepException failure(ErrorCode code, Throwable thrown) {
    SkepException failure = Failures.of(code, name, className, thrown);
    // Otherwise this function only passed on another's failure.
    if (thrown.equals(failure.getCause())) {
      usage.noteThrow();
    }
    return failure;
  }

  /** For use inside a boundary {@link #around} several functions, to say which of them runs. */
  public IntUnaryOperator partMarker() {
    return context.partMarker();
  }

  public @Nullable ClassLoader loader() {
    return loader;
  }

  public void count(long calls, long nullResults) {
    usage.addCalls(calls, nullResults);
  }

  void addTime(long nanos) {
    usage.addTime(nanos);
  }

  private static ErrorCode codeOf(SemanticException refusal) {
    return switch (refusal) {
      case UDFArgumentLengthException _ -> ErrorCode.ARGUMENT_COUNT;
      case UDFArgumentTypeException _ -> ErrorCode.ARGUMENT_TYPE;
      default -> ErrorCode.WRONG_ARGUMENTS;
    };
  }
}
