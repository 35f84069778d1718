package dev.skep.server.session;

import dev.skep.model.ResultColumn;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A statement that runs in the daemon and gives a few rows or none. */
public interface Command {
  /** The least role that may run it. */
  default Role role() {
    return Role.ADMIN;
  }

  /** Empty if it gives no result set. */
  default List<ResultColumn> columns() {
    return List.of();
  }

  List<Row> run(Invocation invocation);

  /** A row's cells: null, a Boolean, a Number, a byte[], or anything else as its text. */
  record Row(List<@Nullable Object> cells) {
    public static Row of(@Nullable Object... cells) {
      return new Row(Arrays.<@Nullable Object>asList(cells));
    }
  }

  /** A command with no result set. */
  static Command action(Role role, Consumer<Invocation> body) {
    return query(
        role,
        List.of(),
        invocation -> {
          body.accept(invocation);
          return List.of();
        });
  }

  static Command query(
      Role role, List<ResultColumn> columns, Function<Invocation, List<Row>> body) {
    return new Command() {
      @Override
      public Role role() {
        return role;
      }

      @Override
      public List<ResultColumn> columns() {
        return columns;
      }

      @Override
      public List<Row> run(Invocation invocation) {
        return body.apply(invocation);
      }
    };
  }

  /** A command that gives one column of strings. */
  static Command lines(Role role, String label, Function<Invocation, List<String>> body) {
    return query(role, strings(label), body.andThen(lines -> lines.stream().map(Row::of).toList()));
  }

  /** From text such as {@code name calls:bigint}, in which a column with no type is a string. */
  static List<ResultColumn> layout(String labels) {
    return Arrays.stream(labels.split("\\s+"))
        .map(label -> label.split(":"))
        .map(parts -> new ResultColumn(parts[0], parts.length > 1 ? parts[1] : "string"))
        .toList();
  }

  /** Columns of type string. */
  static List<ResultColumn> strings(String... labels) {
    return Arrays.stream(labels).map(label -> new ResultColumn(label, "string")).toList();
  }
}
