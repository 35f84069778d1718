package dev.skep.server.function;

import dev.skep.model.ResultColumn;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.registry.LastChange;
import dev.skep.server.session.Command;
import dev.skep.server.session.Command.Row;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The rows of SHOW FUNCTION DETAILS. */
final class DetailRows {
  static final List<ResultColumn> COLUMNS =
      Command.layout(
          "name scope kind class signatures description usage version:int changed_by changed_at");

  private DetailRows() {}

  /**
   * @param change null unless it is a permanent function
   */
  static Row of(FunctionInfo info, boolean temporary, @Nullable LastChange change) {
    return Row.of(
        info.name(),
        temporary ? "TEMPORARY" : change == null ? "BUILTIN" : "PERMANENT",
        info.kind(),
        info.className(),
        signatures(info),
        info.description().replace("_FUNC_", info.bareName()),
        info.extended().replace("_FUNC_", info.bareName()),
        change == null ? null : change.version(),
        change == null ? null : change.by(),
        change == null ? null : change.at().truncatedTo(ChronoUnit.SECONDS));
  }

  /** A line for each. */
  static String signatures(FunctionInfo info) {
    return info.signatures().stream()
        .map(each -> each.call(info.bareName()) + " -> " + each.returnType())
        .collect(Collectors.joining("\n"));
  }
}
