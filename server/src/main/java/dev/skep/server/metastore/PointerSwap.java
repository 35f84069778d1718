package dev.skep.server.metastore;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.server.session.Invocation;
import io.trino.hive.thrift.metastore.CheckLockRequest;
import io.trino.hive.thrift.metastore.DataOperationType;
import io.trino.hive.thrift.metastore.EnvironmentContext;
import io.trino.hive.thrift.metastore.LockComponent;
import io.trino.hive.thrift.metastore.LockLevel;
import io.trino.hive.thrift.metastore.LockRequest;
import io.trino.hive.thrift.metastore.LockResponse;
import io.trino.hive.thrift.metastore.LockState;
import io.trino.hive.thrift.metastore.LockType;
import io.trino.hive.thrift.metastore.UnlockRequest;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commits to an Iceberg table in the metastore, under the lock that Iceberg's other clients take.
 */
record PointerSwap(Metastore metastore, Invocation invocation, QualifiedName name) {
  private static final Logger LOG = LoggerFactory.getLogger(PointerSwap.class);
  private static final Duration PAUSE = Duration.ofMillis(50);

  /** See {@link Ledger#swap}. */
  boolean swap(String expected, UnaryOperator<Table> edit) {
    var component = new LockComponent(LockType.EXCLUSIVE, LockLevel.TABLE, name.database());
    component.setTablename(name.name());
    component.setOperationType(DataOperationType.NO_TXN);
    var request = new LockRequest(List.of(component), invocation.session().user().name(), "skep");
    LockResponse lock = metastore.client().write(thrift -> thrift.lock(request));
    long id = lock.getLockid();
    try {
      for (Duration waited = Duration.ZERO;
          lock.getState() == LockState.WAITING
              && waited.compareTo(metastore.settings().timeout()) < 0;
          waited = waited.plus(PAUSE)) {
        Uninterruptibles.sleepUninterruptibly(PAUSE);
        lock = metastore.client().read(thrift -> thrift.checkLock(new CheckLockRequest(id)));
      }
      return lock.getState() == LockState.ACQUIRED && alter(expected, edit);
    } finally {
      try {
        metastore.client().run(thrift -> thrift.unlock(new UnlockRequest(id)));
      } catch (SkepException e) {
        LOG.warn("Could not unlock {} in the metastore: {}", name, e.detail());
      }
    }
  }

  private boolean alter(String expected, UnaryOperator<Table> edit) {
    HiveTable now = metastore.table(name).orElse(null);
    if (now == null || !expected.equals(now.table().properties().get(Table.METADATA_LOCATION))) {
      return false;
    }
    var record = now.record().deepCopy();
    ThriftTables.describe(edit.apply(now.table()), record);
    requireNonNull(record.getParameters())
        .keySet()
        .removeIf(HiveTable.STATISTIC.asMatchPredicate());
    // Hive 2 lacks the type, and Iceberg's clients do not read these columns.
    requireNonNull(requireNonNull(record.getSd()).getCols())
        .forEach(
            column ->
                column.setType(
                    requireNonNull(column.getType()).replace(" with local time zone", "")));
    // Clients that take no lock rely on the metastore to compare these.
    EnvironmentContext context = MetastoreCommit.withoutStatistics();
    context.putToProperties("expected_parameter_key", Table.METADATA_LOCATION);
    context.putToProperties("expected_parameter_value", expected);
    try {
      metastore
          .client()
          .run(
              thrift ->
                  thrift.alterTableWithEnvironmentContext(
                      name.database(), name.name(), record, context));
      return true;
    } catch (SkepException e) {
      if (e.detail().contains("The table has been modified")) {
        return false;
      }
      throw e;
    }
  }
}
