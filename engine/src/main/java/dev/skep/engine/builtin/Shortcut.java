package dev.skep.engine.builtin;

import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.value.Value;
import java.time.ZoneId;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFLength;
import org.jspecify.annotations.Nullable;

/**
 * A quick way, in Java, to a built-in's result for usual values. It gets only arguments that Hive's
 * class would get too. {@code NativeBuiltinsTest} holds each one to that class.
 */
public interface Shortcut {
  /** The result as a reused writable, or null to leave this row to Hive's class. */
  @Nullable Object apply(Value[] arguments);

  /** Whether the arguments must be converted to the standard writables first. */
  default boolean needsWritables() {
    return true;
  }

  /** A new shortcut for one call on one thread, if there is any. */
  static @Nullable Shortcut find(Expr.Call call, ZoneId zone) {
    Site site = new Site(call.arguments(), call.type());
    if (Exprs.isCallOf(call, GenericUDFLength.class) && site.isUsersString(0)) {
      return new LengthShortcut();
    }
    return SplitShortcut.of(call) instanceof Shortcut split
        ? split
        : TimeShortcuts.find(call.function().implementation(), site, zone);
  }

  /** Whether Java makes this value for another Java call faster than it reads it from DuckDB. */
  static boolean sparesCopy(Expr expr) {
    return expr instanceof Expr.Call call && SplitShortcut.of(call) != null;
  }
}
