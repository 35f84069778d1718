package dev.skep.engine.function.call;

import dev.skep.engine.context.StatementContext;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hive.common.type.TimestampTZUtil;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.FunctionInfo;
import org.apache.hadoop.hive.ql.security.HadoopDefaultAuthenticator;
import org.apache.hadoop.hive.ql.security.HiveAuthenticationProvider;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hive.org.objenesis.ObjenesisStd;
import org.apache.hive.org.objenesis.instantiator.ObjectInstantiator;

/** A statement as Hive's functions ask for it: the settings, user, database and start time. */
public final class HiveSession extends SessionState {
  // SessionState's constructors change the shared settings and make folders and class loaders.
  private static final ObjectInstantiator<HiveSession> WITHOUT_CONSTRUCTOR =
      new ObjenesisStd().getInstantiatorOf(HiveSession.class);

  private StatementContext context;
  private AtomicInteger tasks = new AtomicInteger();

  @SuppressWarnings("UnusedMethod") // Java asks for one, but instances are made without it.
  private HiveSession(StatementContext context) {
    super(context.conf());
    this.context = context;
  }

  public static HiveSession of(StatementContext context) {
    HiveSession session = WITHOUT_CONSTRUCTOR.newInstance();
    session.context = context;
    session.tasks = new AtomicInteger();
    return session;
  }

  public HiveTask newTask() {
    return new HiveTask(context, tasks);
  }

  /** Makes this the session that {@link SessionState#get} gives on this thread. */
  @SuppressWarnings("ReferenceEquality")
  public void attach() {
    if (get() != this) {
      Thread thread = Thread.currentThread();
      ClassLoader loader = thread.getContextClassLoader();
      setCurrentSessionState(this);
      thread.setContextClassLoader(loader);
    }
  }

  @Override
  public HiveConf getConf() {
    return context.conf();
  }

  /** Hive's registry notes here each function that is looked up. */
  @Override
  public Map<String, FunctionInfo> getCurrentFunctionsInUse() {
    return new HashMap<>();
  }

  @Override
  public String getSessionId() {
    return context.session().id();
  }

  @Override
  public String getUserName() {
    return context.session().user();
  }

  @Override
  public String getCurrentDatabase() {
    return context.session().database();
  }

  @Override
  public String getCurrentCatalog() {
    return "hive";
  }

  @Override
  public Instant getQueryCurrentTimestamp() {
    String fixed = getConf().getVar(HiveConf.ConfVars.HIVE_TEST_CURRENT_TIMESTAMP);
    return fixed == null || fixed.isEmpty()
        ? context.startTime()
        : TimestampTZUtil.parse(fixed, getConf().getLocalTimeZone()).toInstant();
  }

  @Override
  public boolean getIsSilent() {
    return true;
  }

  @Override
  public HiveAuthenticationProvider getAuthenticator() {
    return new HadoopDefaultAuthenticator() {
      @Override
      public String getUserName() {
        return context.session().user();
      }

      @Override
      public List<String> getGroupNames() {
        return List.of();
      }
    };
  }
}
