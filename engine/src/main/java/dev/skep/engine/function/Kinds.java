package dev.skep.engine.function;

import com.trifacta.trifactaudfs.TrifactaUDF;
import dev.skep.engine.function.call.Origin;
import dev.skep.engine.function.hive.GenericAggregate;
import dev.skep.engine.function.hive.GenericScalar;
import dev.skep.engine.function.hive.GenericTable;
import dev.skep.engine.function.hive.PlainAggregate;
import dev.skep.engine.function.hive.PlainScalar;
import dev.skep.engine.function.sdk.RecordScalar;
import dev.skep.engine.function.sdk.SdkAggregate;
import dev.skep.engine.function.sdk.SdkDefinition;
import dev.skep.engine.function.sdk.SdkScalar;
import dev.skep.engine.function.sdk.SdkTable;
import dev.skep.engine.plan.Function;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.protocol.function.Signature;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDAF;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFResolver;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;

/** The kinds of class that can be a function, each with its adapter. */
@SuppressWarnings("deprecation")
final class Kinds {
  private static final List<Kind> ALL =
      List.of(
          new Kind(UDF.class, FunctionInfo.Kind.SCALAR, PlainScalar::new),
          new Kind(GenericUDF.class, FunctionInfo.Kind.SCALAR, GenericScalar::new),
          new Kind(UDAF.class, FunctionInfo.Kind.AGGREGATE, PlainAggregate::new),
          new Kind(GenericUDAFResolver.class, FunctionInfo.Kind.AGGREGATE, GenericAggregate::new),
          new Kind(GenericUDTF.class, FunctionInfo.Kind.TABLE, GenericTable::new),
          new Kind(TrifactaUDF.class, FunctionInfo.Kind.SCALAR, RecordScalar::new));

  private Kinds() {}

  private record Kind(
      Class<?> base,
      FunctionInfo.Kind place,
      java.util.function.Function<Origin, Function> adapter) {}

  static boolean isFunction(Class<?> type) {
    return find(type).isPresent() || usesSdk(type);
  }

  /** Whether it is a function by its supertypes, as opposed to the SDK's annotations. */
  static boolean extendsBase(Class<?> type) {
    return find(type).isPresent();
  }

  static Function adapt(Origin origin) {
    if (usesSdk(origin.type())) {
      SdkDefinition definition = SdkDefinition.of(origin.type(), origin.name());
      return switch (definition.kind()) {
        case SCALAR -> new SdkScalar(origin, definition);
        case AGGREGATE -> new SdkAggregate(origin, definition);
        case TABLE -> new SdkTable(origin, definition);
      };
    }
    return kindOf(origin.type()).adapter().apply(origin);
  }

  /** Runs none of the class's code. */
  static FunctionInfo describe(String name, Class<?> type) {
    if (usesSdk(type)) {
      return describe(name, type, SdkDefinition.of(type, name));
    }
    return describe(
        name, type, UDF.class.isAssignableFrom(type) ? Signatures.ofPlain(type) : List.of());
  }

  /** Also has what only an instance can tell. */
  static FunctionInfo describeInstance(String name, Object instance) {
    return instance instanceof TrifactaUDF<?> function
        ? describe(name, instance.getClass(), Signatures.ofRecord(function))
        : describe(name, instance.getClass());
  }

  private static FunctionInfo describe(String name, Class<?> type, SdkDefinition definition) {
    try {
      return new FunctionInfo(
          name,
          definition.kind(),
          type.getName(),
          definition.description(),
          "",
          Signatures.ofSdk(definition, type));
    } catch (UDFArgumentException e) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          "Class %s cannot be a function: %s".formatted(type.getName(), e.getMessage()),
          e);
    }
  }

  private static FunctionInfo describe(String name, Class<?> type, List<Signature> signatures) {
    Description description = type.getAnnotation(Description.class);
    return new FunctionInfo(
        name,
        kindOf(type).place(),
        type.getName(),
        description == null ? "" : description.value(),
        description == null ? "" : description.extended(),
        signatures);
  }

  private static boolean usesSdk(Class<?> type) {
    return find(type).isEmpty() && !SdkDefinition.in(type).isEmpty();
  }

  private static Optional<Kind> find(Class<?> type) {
    return ALL.stream().filter(kind -> kind.base().isAssignableFrom(type)).findFirst();
  }

  private static Kind kindOf(Class<?> type) {
    return find(type)
        .orElseThrow(
            () ->
                new SkepException(
                    ErrorCode.INVALID_OPERATION,
                    "Class %s is not a function: it must extend one of %s, or use an annotation of the SDK"
                        .formatted(
                            type.getName(),
                            ALL.stream().map(kind -> kind.base().getSimpleName()).toList())));
  }
}
