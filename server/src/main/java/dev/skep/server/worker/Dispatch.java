package dev.skep.server.worker;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.Resources;
import dev.skep.protocol.SessionView;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.wire.Request;
import dev.skep.server.session.Invocation;
import dev.skep.server.session.Session;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Routes the requests of one statement on one worker. They are answered one at a time. */
public final class Dispatch implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Dispatch.class);

  /** Authorizes and answers a request: null where there is no such thing. A refusal is thrown. */
  @FunctionalInterface
  public interface Handler<Q, R> {
    @Nullable R answer(Q request);
  }

  private final Invocation invocation;
  private final SessionView view;
  private final Path workerFolder;
  private final @Nullable FunctionDefinition inspected;
  private final Map<Class<?>, Function<Request<?>, @Nullable Object>> handlers = new HashMap<>();
  private final Resources owned = new Resources();

  public Dispatch(
      Invocation invocation,
      SessionView view,
      Path workerFolder,
      @Nullable FunctionDefinition inspected) {
    this.invocation = invocation;
    this.view = view;
    this.workerFolder = workerFolder;
    this.inspected = inspected;
  }

  public Invocation invocation() {
    return invocation;
  }

  public Session session() {
    return invocation.session();
  }

  /** The session as the worker was shown it. */
  public SessionView view() {
    return view;
  }

  /**
   * The folder that this worker may write, which goes when the worker does. User code can put links
   * in it, so the daemon must follow none there.
   */
  public Path workerFolder() {
    return workerFolder;
  }

  /** The function that the worker was given to inspect, if that is its task. */
  public Optional<FunctionDefinition> inspected() {
    return Optional.ofNullable(inspected);
  }

  public <R, Q extends Request<R>> void on(Class<Q> type, Handler<Q, R> handler) {
    handlers.put(type, request -> handler.answer(type.cast(request)));
  }

  /** Closes the resource when the worker has finished or died, newest first. */
  public <T extends AutoCloseable> T own(T resource) {
    return owned.own(resource);
  }

  public @Nullable Object answer(Request<?> request) {
    Function<Request<?>, @Nullable Object> handler = handlers.get(request.getClass());
    if (handler == null) {
      throw new SkepException(
          ErrorCode.INTERNAL, "Nothing answers " + request.getClass().getSimpleName());
    }
    return handler.apply(request);
  }

  @Override
  public void close() {
    owned.close(failure -> LOG.warn("Could not clean up after a statement", failure));
  }
}
