package dev.skep.engine.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.value.QuickText;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPDivide;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFSplit;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** Which of Hive's classes have a {@link Shortcut}, and for which arguments. */
public final class Shortcuts {
  /** Gives null where the call has none. */
  interface Rule {
    @Nullable Shortcut apply(Site call, HiveConf conf);
  }

  private static final Map<Class<?>, Rule> RULES =
      ImmutableMap.<Class<?>, Rule>builder()
          .putAll(TextShortcuts.rules())
          .putAll(JsonShortcuts.rules())
          .putAll(TimeShortcuts.rules())
          .put(GenericUDFOPDivide.class, (call, _) -> DivisionShortcut.of(call))
          .buildOrThrow();

  private Shortcuts() {}

  /** A new shortcut for one call on one thread, if there is any. */
  public static @Nullable Shortcut find(
      Class<?> builtin, List<Expr> arguments, TypeInfo result, HiveConf conf) {
    return RULES.get(builtin) instanceof Rule rule
        ? rule.apply(new Site(arguments, result), conf)
        : null;
  }

  /** Whether Java makes this value for another Java call faster than it reads it from DuckDB. */
  public static boolean sparesCopy(Expr expr) {
    return expr instanceof Expr.Call call
        && Exprs.isCallOf(call, GenericUDFSplit.class)
        && SplitShortcut.of(new Site(call.arguments(), call.type())) != null;
  }

  static Text part(byte[] bytes, int start, int end, Text result) {
    return text(new String(bytes, start, end - start, UTF_8), result);
  }

  /** The result gets a new array, as from Hive's classes: some functions read all of it. */
  static Text text(String value, Text result) {
    QuickText.set(result, value);
    return result;
  }
}
