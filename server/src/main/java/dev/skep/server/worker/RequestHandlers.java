package dev.skep.server.worker;

/** An area that answers some of the requests that workers make. */
@FunctionalInterface
public interface RequestHandlers {
  /** Adds its handlers for one statement. Called on that statement's first request. */
  void register(Dispatch dispatch);
}
