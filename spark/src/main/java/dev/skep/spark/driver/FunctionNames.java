package dev.skep.spark.driver;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.function.Functions;
import dev.skep.engine.function.run.SplitAggregate;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Function;
import dev.skep.model.Database;
import dev.skep.model.ErrorCode;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.Resource;
import dev.skep.protocol.wire.Request;
import dev.skep.spark.wire.FunctionName;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.hive.ql.udf.SettableUDF;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Names the functions of one statement's plans for the executors, and notes what those need. */
final class FunctionNames {
  private final StatementContext context;
  private final Functions functions;
  private final Map<QualifiedName, FunctionDefinition> permanent = new HashMap<>();
  private final Set<Resource> resources = new LinkedHashSet<>();
  private final Set<String> userCode = new TreeSet<>();
  private final IdentityHashMap<Function, TypeInfo> resultTypes = new IdentityHashMap<>();

  FunctionNames(StatementContext context, Functions functions) {
    this.context = context;
    this.functions = functions;
  }

  /** For {@link Codec#encode}, which meets a call before its function. */
  Object substitute(Object part) {
    if (part instanceof Expr.Call call) {
      resultTypes.put(call.function(), call.type());
    }
    if (part instanceof SplitAggregate split) {
      return new FunctionName.Split(split.half());
    }
    if (!(part instanceof Function function)) {
      return part;
    }
    FunctionName name = function.isUserCode() ? ofUser(function) : ofEngine(function);
    if (!name.resolve(functions).equals(function)) {
      throw new SkepException(
          ErrorCode.UNSUPPORTED, "the function " + function.name() + " on Spark");
    }
    return name;
  }

  Map<QualifiedName, FunctionDefinition> permanent() {
    return Map.copyOf(permanent);
  }

  Set<Resource> resources() {
    return resources;
  }

  Set<String> userCode() {
    return userCode;
  }

  private FunctionName ofEngine(Function function) {
    boolean casts =
        SettableUDF.class.isAssignableFrom(function.implementation())
            || function.name().startsWith("cast to ");
    return casts
            && resultTypes.get(function) instanceof TypeInfo target
            && functions.cast(target).equals(function)
        ? new FunctionName.Cast(target)
        : new FunctionName.Internal(function.name(), function.implementation());
  }

  private FunctionName ofUser(Function function) {
    String name = function.name();
    userCode.add(name);
    if (context.session().functions().get(name) instanceof FunctionDefinition temporary) {
      resources.addAll(temporary.resources());
      return new FunctionName.Found(null, name);
    }
    int dot = name.indexOf('.');
    if (dot < 0) {
      // A built-in that runs the session's classes, such as reflect.
      return new FunctionName.Found(Database.BUILTINS, name);
    }
    var qualified = new QualifiedName(name.substring(0, dot), name.substring(dot + 1));
    resources.addAll(
        permanent
            .computeIfAbsent(
                qualified, _ -> context.ask(new Request.GetFunction(qualified)).orElseThrow())
            .resources());
    return new FunctionName.Found(qualified.database(), qualified.name());
  }
}
