package dev.skep.engine.function.call;

import dev.skep.engine.builtin.Renderings;
import dev.skep.engine.context.StatementContext;
import dev.skep.engine.loader.StatementCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.Resources;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;

/** What a statement owes to its functions' instances: settings, required files and a close. */
public final class Instances {
  private final StatementContext context;
  private final StatementCode code;

  private final Resources open = new Resources();

  public Instances(StatementContext context, StatementCode code) {
    this.context = context;
    this.code = code;
  }

  boolean aggregatesPartially() {
    return context.conf().getBoolVar(HiveConf.ConfVars.HIVE_MAPSIDE_AGGREGATE);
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

  public boolean takesShortcuts() {
    return context.conf().getBoolean(Renderings.SETTING, true);
  }
}
