package dev.skep.engine.function;

import com.google.common.base.Suppliers;
import dev.skep.engine.builtin.Shortcut;
import dev.skep.engine.builtin.Shortcuts;
import dev.skep.engine.context.StatementContext;
import dev.skep.engine.function.call.Boundary;
import dev.skep.engine.function.call.HiveSession;
import dev.skep.engine.function.call.HiveTask;
import dev.skep.engine.function.call.Instances;
import dev.skep.engine.function.call.JavaScalar;
import dev.skep.engine.function.call.Origin;
import dev.skep.engine.function.call.Usage;
import dev.skep.engine.function.declared.Declaration;
import dev.skep.engine.function.hive.GenericScalar;
import dev.skep.engine.function.python.PythonCode;
import dev.skep.engine.loader.StatementCode;
import dev.skep.engine.loader.python.StatementPython;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Function;
import dev.skep.engine.plan.ScalarFunction;
import dev.skep.engine.plan.SqlFunction;
import dev.skep.engine.value.Row;
import dev.skep.engine.value.Value;
import dev.skep.engine.value.Values;
import dev.skep.model.Database;
import dev.skep.model.ErrorCode;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.protocol.function.FunctionUse;
import dev.skep.protocol.function.Routine;
import dev.skep.protocol.wire.Request;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.hadoop.hive.ql.udf.SettableUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.jspecify.annotations.Nullable;

/** The functions that one statement can call, and the owner of their instances. */
public final class Functions {
  private final Builtins builtins;
  private final StatementContext context;
  private final StatementCode code;
  private final HiveSession session;
  private final Instances instances;
  private final Supplier<StatementPython> python;
  private final Map<String, Optional<Function>> foundBuiltins = new ConcurrentHashMap<>();
  private final Map<QualifiedName, Optional<Function>> permanent = new ConcurrentHashMap<>();
  private final Map<String, Function> temporary = new ConcurrentHashMap<>();
  private final Map<String, Usage> usage = new ConcurrentHashMap<>();
  private final Map<String, Integer> versions = new ConcurrentHashMap<>();

  /** Also gives this thread Hive's SessionState for the statement. */
  public Functions(Builtins builtins, StatementContext context, StatementCode code) {
    this.builtins = builtins;
    this.context = context;
    this.code = code;
    this.session = HiveSession.of(context);
    this.instances = new Instances(context, code);
    this.python = Suppliers.memoize(() -> code.python(context));
    context.own(instances::abandon);
    session.attach();
  }

  /**
   * A bare name means a temporary function, Hive's built-in, one of the current database, or any
   * other built-in.
   */
  public Optional<Function> find(@Nullable String database, String name) {
    String key = name.toLowerCase(Locale.ROOT);
    if (database != null) {
      String owner = database.toLowerCase(Locale.ROOT);
      return Database.isBuiltins(owner)
          ? findBuiltin(key).or(() -> findOtherBuiltin(key))
          : findPermanent(owner, key);
    }
    FunctionDefinition definition = context.session().functions().get(key);
    if (definition != null) {
      return Optional.of(temporary.computeIfAbsent(key, _ -> load(definition)));
    }
    return findFrom(context.session().database(), key);
  }

  /** What a bare name means in a database, where nothing temporary counts. */
  public Optional<Function> findFrom(String database, String name) {
    return findBuiltin(name)
        .or(() -> findPermanent(database, name))
        .or(() -> findOtherBuiltin(name));
  }

  /** False where every built-in is to be left to Hive's class, to check a suspect answer. */
  public boolean takesShortcuts() {
    return instances.takesShortcuts();
  }

  HiveTask newTask() {
    return session.newTask();
  }

  @Nullable Shortcut shortcut(Expr.Call call) {
    return shortcut(call.function(), call.arguments(), call.type());
  }

  /** A new shortcut for a built-in's call on one thread, if there is any. */
  public @Nullable Shortcut shortcut(Function function, List<Expr> arguments, TypeInfo result) {
    return takesShortcuts() && !function.isUserCode()
        ? Shortcuts.find(function.implementation(), arguments, result, context.conf())
        : null;
  }

  /** One of Hive's built-ins or operators, whatever the session hides. */
  public Function builtin(String name) {
    return findBuiltin(name.toLowerCase(Locale.ROOT))
        .orElseThrow(() -> new IllegalArgumentException("no built-in named " + name));
  }

  /** Adapts one of the engine's own classes, of any of Hive's kinds. */
  public Function internal(String name, Class<?> implementation) {
    return Kinds.adapt(ownOrigin(name, implementation));
  }

  /** The same, for a GenericUDF with constructor arguments. Equal to others of its name. */
  public ScalarFunction internal(String name, Supplier<GenericUDF> factory) {
    return new GenericScalar(ownOrigin(name, factory.get().getClass()), name, factory::get);
  }

  public ScalarFunction cast(TypeInfo target) {
    if (!(target instanceof PrimitiveTypeInfo) || target.equals(TypeInfoFactory.voidTypeInfo)) {
      return internal("cast to " + target, () -> new NestedCast(target));
    }
    JavaScalar function = (JavaScalar) builtin(TypeInfoUtils.getBaseName(target.getTypeName()));
    if (!SettableUDF.class.isAssignableFrom(function.implementation())) {
      return function;
    }
    return new GenericScalar(
        function.origin,
        target,
        () -> {
          GenericUDF udf = function.origin.newInstance(GenericUDF.class);
          ((SettableUDF) udf).setTypeInfo(target);
          return udf;
        });
  }

  /** Computes a tree that reads no column. Throws FUNCTION_FAILED if a call throws. */
  public Expr.Literal evaluate(Expr constantTree) {
    Evaluator evaluator = new Evaluator(this, List.of(constantTree), Row.empty());
    Value root = evaluator.values()[0];
    Values.Held result = new Values.Held(root.inspector(), null);
    evaluator.batch(
        () -> {
          evaluator.moveTo(0);
          result.set(Values.copy(root.get(), root.inspector()));
        });
    return new Expr.Literal(constantTree.type(), result.get());
  }

  /** Loads and instantiates a class, as CREATE FUNCTION must, and says what it is. */
  public FunctionInfo inspect(FunctionDefinition definition) {
    if (declared(definition) instanceof Routine routine) {
      Declaration declaration = Declaration.of(routine, context.conf());
      if (routine.language() == Routine.Language.PYTHON) {
        boundary(definition.name(), routine.label(), getClass().getClassLoader(), new Usage())
            .run(python(definition, routine, declaration)::check);
      }
      return declaration.describe(definition.name(), routine);
    }
    if (!definition.overloads().isEmpty()) {
      return new DeclaredFunctions(context, code, this::userOrigin).inspect(definition);
    }
    Class<?> type = code.loadForInspection(definition);
    return boundary(definition.name(), type)
        .call(
            () -> {
              // The class is named too, since a static initializer may end the process.
              context.markCall(definition.name() + " (" + type.getName() + ")");
              // Refuses a class that is no function before any of its code runs.
              var _ = Kinds.describe(definition.name(), type);
              if (Modifier.isAbstract(type.getModifiers())) {
                throw notInstantiable(type, "it is abstract");
              }
              try {
                return Kinds.describeInstance(
                    definition.name(), Origin.constructorOf(type).newInstance());
              } catch (NoSuchMethodException e) {
                throw notInstantiable(type, "it has no constructor without parameters");
              }
            });
  }

  /** For other code that may be a user's, such as a SerDe. */
  public Boundary boundary(String name, Class<?> implementation) {
    return boundary(name, implementation.getName(), implementation.getClassLoader(), new Usage());
  }

  /**
   * What each user's function has done so far, by name.
   *
   * @param failed whether a function has failed the statement
   */
  public List<FunctionUse> profile(boolean failed) {
    return new TreeMap<>(usage)
        .entrySet().stream()
            .filter(each -> each.getValue().wasUsed(failed))
            .map(
                each ->
                    each.getValue()
                        .sum(each.getKey(), versions.getOrDefault(each.getKey(), 0), failed))
            .toList();
  }

  /** Adds to the profile what a function did for this statement in another process. */
  public void addToProfile(FunctionUse use) {
    Usage used = usage.computeIfAbsent(use.name(), _ -> new Usage());
    used.addCalls(use.calls(), use.nulls());
    used.addTime(use.nanos());
    if (use.failures() > 0) {
      used.noteThrow();
    }
  }

  /** Closes every instance made so far, and throws if one of them fails. */
  public void closeInstances() {
    instances.close();
  }

  private Optional<Function> findBuiltin(String name) {
    return foundBuiltins.computeIfAbsent(
        name, _ -> builtins.find(name).map(type -> adaptBuiltin(name, type)));
  }

  /** Skep's own, and then those that the operator has added. */
  private Optional<Function> findOtherBuiltin(String name) {
    return builtins
        .findOwn(name)
        .map(type -> internal(name, type))
        .or(() -> findPermanent(Database.BUILTINS, name));
  }

  private Function adaptBuiltin(String name, Class<?> type) {
    if (!Builtins.runsCode(name)) {
      return internal(name, type);
    }
    if (!context.session().mayRunCode()) {
      throw new SkepException(
          ErrorCode.NOT_ALLOWED,
          name + " reaches any code or file of the server, which needs the developer role");
    }
    context.beginOwnCode();
    return Kinds.adapt(userOrigin(name, type, code.sessionLoader()));
  }

  private Optional<Function> findPermanent(String database, String name) {
    return permanent.computeIfAbsent(
        new QualifiedName(database, name),
        qualified -> context.ask(new Request.GetFunction(qualified)).map(this::load));
  }

  public Function load(FunctionDefinition definition) {
    String name = definition.name();
    versions.put(name, definition.version());
    if (declared(definition) instanceof Routine routine) {
      Declaration declaration = Declaration.of(routine, context.conf());
      if (routine.language() == Routine.Language.PYTHON) {
        return python(definition, routine, declaration)
            .adapt(
                userOrigin(name, PythonCode.class, routine.label(), getClass().getClassLoader()));
      }
      Usage used = usage.computeIfAbsent(name, _ -> new Usage());
      return new SqlFunction(
          name,
          declaration.parameters(),
          declaration.result(),
          routine.kind() == FunctionInfo.Kind.TABLE,
          routine.body(),
          arguments -> {
            var _ = declaration.fit(name, Values.placeholders(arguments));
            used.noteInlined();
          });
    }
    if (!definition.overloads().isEmpty()) {
      return new DeclaredFunctions(context, code, this::userOrigin).load(definition);
    }
    Class<?> type = code.load(definition);
    return Kinds.adapt(userOrigin(definition.name(), type, type.getClassLoader()));
  }

  /** Null unless the function has a declaration. One in Java is a class like any other. */
  private static @Nullable Routine declared(FunctionDefinition definition) {
    return definition.routine() instanceof Routine routine
            && routine.language() != Routine.Language.JAVA
        ? routine
        : null;
  }

  private PythonCode python(
      FunctionDefinition definition, Routine routine, Declaration declaration) {
    return new PythonCode(definition, routine, declaration, python.get(), context.session().id());
  }

  private Origin ownOrigin(String name, Class<?> type) {
    return new Origin(name, type, false, boundary(name, type), instances);
  }

  private Origin userOrigin(String name, Class<?> type, @Nullable ClassLoader loader) {
    return userOrigin(name, type, type.getName(), loader);
  }

  private Origin userOrigin(
      String name, Class<?> type, String label, @Nullable ClassLoader loader) {
    Usage used = usage.computeIfAbsent(name, _ -> new Usage());
    return new Origin(name, type, true, boundary(name, label, loader, used), instances);
  }

  private Boundary boundary(String name, String label, @Nullable ClassLoader loader, Usage used) {
    return new Boundary(context, session, name, label, loader, used);
  }

  private static SkepException notInstantiable(Class<?> type, String reason) {
    return new SkepException(
        ErrorCode.INVALID_OPERATION,
        "Class " + type.getName() + " cannot be a function: " + reason);
  }
}
