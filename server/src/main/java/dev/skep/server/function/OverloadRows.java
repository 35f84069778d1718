package dev.skep.server.function;

import dev.skep.model.ResultColumn;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.protocol.function.Routine;
import dev.skep.server.session.Command;
import dev.skep.server.session.Command.Row;
import java.util.List;
import java.util.stream.Stream;

/** The rows of SHOW FUNCTIONS IN, in Impala's layout. */
final class OverloadRows {
  static final List<ResultColumn> COLUMNS =
      Command.strings("return type", "signature", "binary type", "is persistent");

  private OverloadRows() {}

  static Stream<Row> of(FunctionInfo info, boolean builtin) {
    String binaryType = builtin ? "BUILTIN" : Routine.languageOf(info.className()).name();
    if (info.signatures().isEmpty()) {
      return Stream.of(Row.of("", info.bareName() + "(...)", binaryType, "true"));
    }
    return info.signatures().stream()
        .map(
            each ->
                Row.of(
                    each.returnType(),
                    each.call(info.bareName()),
                    each.nativeCode() ? "NATIVE" : binaryType,
                    "true"));
  }
}
