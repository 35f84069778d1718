package dev.skep.engine.function.call;

import com.google.common.base.Suppliers;
import dev.skep.engine.context.StatementContext;
import dev.skep.engine.loader.StatementCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.mapred.Reporter;

/** What a statement owes to its functions' instances: settings, required files and a close. */
public final class Instances {
  private final StatementContext context;
  private final StatementCode code;
  private final Supplier<MapredContext> mapredContext;
  private final Resources open = new Resources();

  public Instances(StatementContext context, StatementCode code) {
    this.context = context;
    this.code = code;
    this.mapredContext =
        Suppliers.memoize(
            () -> {
              MapredContext made = MapredContext.createDummy(context.conf());
              made.setReporter(Reporter.NULL);
              return made;
            });
  }

  boolean aggregatesPartially() {
    return context.conf().getBoolVar(HiveConf.ConfVars.HIVE_MAPSIDE_AGGREGATE);
  }

  MapredContext mapredContext() {
    return mapredContext.get();
  }

  void require(List<String> jars, List<String> files) {
    code.require(jars, files);
  }

  void own(AutoCloseable instance) {
    open.own(instance);
  }

  /** Closes them all, and then throws the first failure. */
  public void close() {
    List<Throwable> failures = new ArrayList<>();
    open.close(failures::add);
    if (!failures.isEmpty()) {
      throw SkepException.from(failures.getFirst());
    }
  }

  /** For a statement that has failed already, and has its own error to show. */
  public void abandon() {
    open.close(ignored -> {});
  }
}
