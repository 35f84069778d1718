package dev.skep.engine.builtin;

import com.google.common.collect.ImmutableMap;
import dev.skep.engine.plan.Expr;
import java.util.Map;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFConcatWS;
import org.jspecify.annotations.Nullable;

/**
 * The built-in table: which of Hive's classes DuckDB can stand in for, and for which arguments.
 * Every entry is held to its class by {@code NativeBuiltinsTest}.
 */
public final class Renderings {
  /** The setting that leaves every built-in to Hive's class, to check a suspect answer. */
  public static final String SETTING = "skep.native.builtins";

  /** Gives null where the call must be left to Hive's class. */
  interface Rule {
    @Nullable Rendering apply(Site call);
  }

  private static final Map<Class<?>, Rule> TEXT_RULES = TextRenderings.rules();
  private static final Map<Class<?>, Rule> RULES =
      ImmutableMap.<Class<?>, Rule>builder()
          .putAll(LogicRenderings.rules())
          .putAll(NumberRenderings.rules())
          .putAll(CastRenderings.rules())
          .putAll(TEXT_RULES)
          .putAll(DateRenderings.rules())
          .putAll(CollectionRenderings.rules())
          .buildOrThrow();

  private Renderings() {}

  /** Whether it is a function of texts that never fails, and is NULL where any argument is. */
  public static boolean isPlainText(Expr.Call call) {
    Class<?> function = call.function().implementation();
    return TEXT_RULES.containsKey(function)
        && function != GenericUDFConcatWS.class
        && find(call) != null;
  }

  public static @Nullable Rendering find(Expr.Call call) {
    Rule rule = RULES.get(call.function().implementation());
    return rule == null ? null : rule.apply(new Site(call.arguments(), call.type()));
  }
}
