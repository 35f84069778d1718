package dev.skep.engine.function.python;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.skep.engine.function.call.Origin;
import dev.skep.engine.function.declared.Declaration;
import dev.skep.engine.loader.python.StatementPython;
import dev.skep.engine.plan.Function;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.Routine;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * A function in Python, as one statement uses it.
 *
 * @param session the id of the statement's session
 */
public record PythonCode(
    FunctionDefinition definition,
    Routine routine,
    Declaration declaration,
    StatementPython python,
    String session) {

  public Function adapt(Origin origin) {
    return switch (routine.kind()) {
      case SCALAR -> new PythonScalar(origin, this);
      case AGGREGATE -> new PythonAggregate(origin, this);
      case TABLE -> new PythonTable(origin, this);
    };
  }

  /** Runs its module, and checks that the handler fits the declaration. */
  public void check() throws IOException {
    var _ = new PythonSite(this, List.of()).send("check", Map.of(), List.of());
  }

  /** What {@code skep_host.py} needs to find the handler. */
  Map<String, Object> describe() {
    // Each connection has its own globals of a temporary function.
    String identity =
        (definition.version() == 0 ? session : "") + definition.name() + routine.body();
    return Map.of(
        "name", definition.name(),
        "kind", routine.kind(),
        "handler", routine.handler(),
        "body", routine.body(),
        "module", "skep_" + Hashing.sha256().hashString(identity, UTF_8),
        "parameters", declaration.parameterTypes().stream().map(PythonValues::describe).toList(),
        "result", PythonValues.describe(declaration.result()));
  }
}
