package dev.skep.engine.function.hive;

import dev.skep.engine.function.call.JavaScalar;
import dev.skep.engine.function.call.Origin;
import dev.skep.engine.loader.legacy.LegacyInspectors;
import dev.skep.engine.value.Specialized;
import dev.skep.engine.value.Value;
import dev.skep.engine.value.Values;
import java.util.concurrent.Callable;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.jspecify.annotations.Nullable;

/** Adapts a {@link GenericUDF}. */
public final class GenericScalar extends JavaScalar {
  private final Callable<GenericUDF> factory;

  public GenericScalar(Origin origin) {
    this(origin, null, () -> origin.newInstance(GenericUDF.class));
  }

  public GenericScalar(Origin origin, @Nullable Object variant, Callable<GenericUDF> factory) {
    super(origin, variant);
    this.factory = factory;
  }

  @Override
  public Instance instantiate(Value[] arguments, boolean running) throws Exception {
    GenericUDF udf = factory.call();
    if (running) {
      origin.configure(udf, GenericUDF.class, udf::configure);
    }
    ObjectInspector inspector =
        LegacyInspectors.tolerant(udf.initialize(Values.inspectors(arguments)));
    if (running) {
      origin.closeLater(udf::close);
    }
    origin.require(udf.getRequiredJars(), udf.getRequiredFiles());
    // An array of exactly this type, since some functions store into it.
    DeferredObject[] deferred = new DeferredObject[arguments.length];
    System.arraycopy(arguments, 0, deferred, 0, arguments.length);
    return Specialized.create(
        Instance.class, Initialized.class, arguments, udf, deferred, inspector);
  }

  record Initialized(GenericUDF udf, DeferredObject[] arguments, ObjectInspector inspector)
      implements Instance {
    @Override
    public @Nullable Object evaluate() throws HiveException {
      return udf.evaluate(arguments);
    }
  }
}
