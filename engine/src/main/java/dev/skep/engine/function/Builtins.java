package dev.skep.engine.function;

import com.google.common.base.Suppliers;
import dev.skep.engine.builtin.own.DiscretePercentile;
import dev.skep.model.Database;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.FunctionInfo;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.parse.SemanticException;

/** Hive's built-in functions and operators, and Skep's own, by name. One per worker. */
public final class Builtins {
  private static final Set<String> RUN_CODE =
      Set.of("reflect", "reflect2", "java_method", "in_file");
  private static final Map<String, Set<String>> REFUSED =
      Map.of(
          "it works only inside a Tez or LLAP cluster",
          Set.of(
              "surrogate_key",
              "get_splits",
              "get_llap_splits",
              "bucket_number",
              "exception_in_vertex_udf",
              "exception_in_vertex_udaf",
              "assert_true_oom"),
          "it needs one of Hive's authorizers",
          Set.of("current_authorizer", "restrict_information_schema"),
          "it serves only ACID tables",
          Set.of("validate_acid_sort_order"),
          "it is a partitioned table function",
          Set.of(
              "noop",
              "noopwithmap",
              "noopstreaming",
              "noopwithmapstreaming",
              "matchpath",
              "windowingtablefunction"));

  private final Supplier<Map<String, Class<?>>> classes = Suppliers.memoize(Builtins::load);

  private final Supplier<Map<String, Class<?>>> own = Suppliers.memoize(OwnBuiltins::load);

  /** Loads Hive's registry, which takes about a second. */
  public void warmUp() {
    var _ = classes.get();
  }

  /** By name, which is bare for Hive's, and in the built-ins' database for Skep's own. */
  public List<FunctionInfo> list() {
    Map<String, Class<?>> all = new TreeMap<>(classes.get());
    own.get()
        .forEach(
            (name, type) -> {
              if (!all.containsKey(name)) {
                all.put(Database.BUILTINS + "." + name, type);
              }
            });
    return all.entrySet().stream()
        .map(entry -> Kinds.describe(entry.getKey(), entry.getValue()))
        .toList();
  }

  /** The class of a built-in. One that cannot work here is refused. */
  Optional<Class<?>> find(String name) {
    REFUSED.forEach(
        (reason, names) -> {
          if (names.contains(name)) {
            throw new SkepException(ErrorCode.UNSUPPORTED, "the function " + name + ": " + reason);
          }
        });
    return Optional.ofNullable(classes.get().get(name));
  }

  /** The class of a built-in that Hive lacks. */
  Optional<Class<?>> findOwn(String name) {
    return Optional.ofNullable(own.get().get(name));
  }

  /** Whether the built-in calls whatever method, or reads whatever file, the query names. */
  static boolean runsCode(String name) {
    return RUN_CODE.contains(name);
  }

  private static Map<String, Class<?>> load() {
    Map<String, Class<?>> found = new TreeMap<>();
    try {
      for (String name : FunctionRegistry.getFunctionNames()) {
        Class<?> type = FunctionRegistry.getFunctionInfo(name).getFunctionClass();
        if (type != null && Kinds.isFunction(type)) {
          found.put(name, type);
        }
      }
    } catch (SemanticException e) {
      throw new IllegalStateException("Hive's function registry cannot be read", e);
    }
    found.put("percentile_disc", DiscretePercentile.class);
    return found;
  }
}
