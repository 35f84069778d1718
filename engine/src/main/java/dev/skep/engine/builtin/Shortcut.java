package dev.skep.engine.builtin;

import dev.skep.engine.function.Value;
import dev.skep.engine.plan.Expr;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * A quick way, in Java, to a built-in's result for usual values. It gets only arguments that Hive's
 * class would get too. {@code NativeBuiltinsTest} holds each one to that class.
 */
public interface Shortcut {
  /** The result as a reused writable, or null to leave this row to Hive's class. */
  @Nullable Object apply(Value[] arguments);

  /** A new shortcut for one call on one thread, if there is any. */
  static @Nullable Shortcut find(Expr.Call call, ZoneId zone) {
    return TimeShortcuts.find(
        call.function().implementation(), new Site(call.arguments(), call.type()), zone);
  }
}
