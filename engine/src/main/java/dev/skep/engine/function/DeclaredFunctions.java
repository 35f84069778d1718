package dev.skep.engine.function;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.cpp.EntryPoints;
import dev.skep.engine.function.call.JavaScalar;
import dev.skep.engine.function.call.Origin;
import dev.skep.engine.function.declared.DeclaredScalar;
import dev.skep.engine.function.declared.NativeAggregate;
import dev.skep.engine.function.declared.NativeScalar;
import dev.skep.engine.function.declared.Overloads;
import dev.skep.engine.loader.StatementCode;
import dev.skep.engine.plan.Function;
import dev.skep.engine.value.Value;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.protocol.function.Overload;
import dev.skep.protocol.function.Resource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Loads the functions that were created in Impala's form, with their signatures. */
record DeclaredFunctions(StatementContext context, StatementCode code, Origins origins) {
  /** Makes the origin of user code, which errors call by its name and {@code label}. */
  interface Origins {
    Origin of(String name, Class<?> type, String label, @Nullable ClassLoader loader);
  }

  Function load(FunctionDefinition definition) {
    if (definition.overloads().getFirst().aggregates()) {
      Origin origin = origin(definition, NativeAggregate.class, getClass().getClassLoader());
      Map<Overload, EntryPoints> overloads = new LinkedHashMap<>();
      definition.overloads().forEach(each -> overloads.put(each, link(definition, each, origin)));
      return new NativeAggregate(origin, overloads, context);
    }
    Origin nativeOrigin = origin(definition, NativeScalar.class, getClass().getClassLoader());
    ClassLoader loader = nativeOrigin.boundary().loader();
    Map<Overload, JavaScalar> overloads = new LinkedHashMap<>();
    for (Overload overload : definition.overloads()) {
      if (definition.file(overload).kind() == Resource.Kind.JAR) {
        JavaScalar function = loadClass(definition, overload);
        loader = function.origin.boundary().loader();
        overloads.put(overload, function);
      } else {
        EntryPoints entries = link(definition, overload, nativeOrigin);
        overloads.put(overload, new NativeScalar(nativeOrigin, entries, context));
      }
    }
    return new DeclaredScalar(origin(definition, DeclaredScalar.class, loader), overloads);
  }

  /** Checks that every symbol exists, and that every class takes and returns what was declared. */
  FunctionInfo inspect(FunctionDefinition definition) {
    if (load(definition) instanceof DeclaredScalar scalar) {
      for (Overload overload : definition.overloads()) {
        Value[] arguments = Overloads.placeholders(overload);
        var _ = scalar.origin.boundary().check(() -> scalar.instantiate(arguments, false));
      }
    }
    return Overload.describe(definition.name(), definition.overloads());
  }

  private EntryPoints link(FunctionDefinition definition, Overload overload, Origin origin) {
    Resource file = definition.file(overload);
    return origin.boundary().call(() -> new EntryPoints(overload, code.library(file)));
  }

  private JavaScalar loadClass(FunctionDefinition definition, Overload overload) {
    List<Resource> jars =
        Stream.concat(Stream.of(definition.file(overload)), definition.resources().stream())
            .filter(resource -> resource.kind() == Resource.Kind.JAR)
            .distinct()
            .toList();
    String name = definition.name();
    Class<?> type =
        code.load(new FunctionDefinition(name, definition.version(), overload.mainSymbol(), jars));
    if (Kinds.adapt(origins.of(name, type, type.getName(), type.getClassLoader()))
        instanceof JavaScalar scalar) {
      return scalar;
    }
    throw new SkepException(
        ErrorCode.INVALID_OPERATION,
        "Class %s is not a scalar function. Create it without a signature."
            .formatted(type.getName()));
  }

  private Origin origin(
      FunctionDefinition definition, Class<?> adapter, @Nullable ClassLoader loader) {
    return origins.of(definition.name(), adapter, definition.className(), loader);
  }
}
