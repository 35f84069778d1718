package dev.skep.server.worker;

import dev.skep.protocol.function.FunctionClass;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.protocol.function.Resource;
import dev.skep.protocol.wire.Message;
import dev.skep.server.session.Invocation;
import java.util.List;
import java.util.Map;

/** What the daemon's own statements ask of a worker. */
public interface Workers {
  /** Loads, initializes and checks a function's class, or throws why it is no function. */
  FunctionInfo inspect(Invocation invocation, FunctionDefinition function);

  /** Finds and checks the functions among these classes. */
  List<FunctionClass> survey(
      Invocation invocation, List<String> classNames, List<Resource> resources);

  /**
   * Hive's built-ins by their bare names, and Skep's own as {@code _builtins.name}. Only the first
   * call waits for a worker.
   */
  List<FunctionInfo> builtins();

  /** Compiles Java against these jars, or throws the compiler's errors. */
  Message.Compiled compile(Invocation invocation, String java, List<Resource> resources);

  /** The default of each of Hive's keys. Only the first call waits for a worker. */
  default Map<String, String> hiveDefaults() {
    return Map.of();
  }
}
