package dev.skep.server.metastore;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.skep.model.ErrorCode;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.protocol.table.Split;
import dev.skep.server.session.Invocation;
import io.trino.hive.thrift.metastore.CheckLockRequest;
import io.trino.hive.thrift.metastore.CommitTxnRequest;
import io.trino.hive.thrift.metastore.DataOperationType;
import io.trino.hive.thrift.metastore.GetOpenTxnsResponse;
import io.trino.hive.thrift.metastore.GetValidWriteIdsRequest;
import io.trino.hive.thrift.metastore.HeartbeatRequest;
import io.trino.hive.thrift.metastore.LockComponent;
import io.trino.hive.thrift.metastore.LockLevel;
import io.trino.hive.thrift.metastore.LockRequest;
import io.trino.hive.thrift.metastore.LockResponse;
import io.trino.hive.thrift.metastore.LockState;
import io.trino.hive.thrift.metastore.LockType;
import io.trino.hive.thrift.metastore.OpenTxnRequest;
import io.trino.hive.thrift.metastore.TableValidWriteIds;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One statement's transaction in the metastore, under which it reads transactional tables. Hive 3's
 * cleaner spares the files of a locked table, and Hive 4's those that an open transaction may need.
 */
final class ReadTransaction implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ReadTransaction.class);

  /** Far less than the five minutes after which Hive gives up on a silent client. */
  private static final Duration HEARTBEAT = Duration.ofSeconds(10);

  private static final String HOST = "skep";

  private final MetastoreClient client;
  private final Invocation invocation;
  private final Duration patience;
  private final long id;
  private final Thread heart;
  private @Nullable String transactions;

  ReadTransaction(MetastoreClient client, Invocation invocation, Duration patience) {
    this.client = client;
    this.invocation = invocation;
    this.patience = patience;
    var request = new OpenTxnRequest(1, user(), HOST);
    request.setAgentInfo(invocation.id());
    this.id =
        client.write(thrift -> requireNonNull(thrift.openTxns(request).getTxnIds())).getFirst();
    this.heart = Thread.ofVirtual().name("metastore-heartbeat").start(this::beat);
  }

  /** Locks the table against DROP and TRUNCATE, and tells which of its writes count. */
  Split.Writes read(QualifiedName table) {
    lock(table);
    // One moment for all of the statement's tables.
    String visible = transactions != null ? transactions : snapshot();
    transactions = visible;
    try {
      TableValidWriteIds writes =
          client
              .read(
                  thrift ->
                      requireNonNull(
                          thrift
                              .getValidWriteIds(
                                  new GetValidWriteIdsRequest(List.of(table.toString()), visible))
                              .getTblValidWriteIds()))
              .getFirst();
      return new Split.Writes(
          visible,
          table
              + ":"
              + text(
                  writes.getWriteIdHighWaterMark(),
                  writes.isSetMinOpenWriteId() ? writes.getMinOpenWriteId() : Long.MAX_VALUE,
                  requireNonNull(writes.getInvalidWriteIds()),
                  writes.getAbortedBits(),
                  -1));
    } catch (SkepException e) {
      throw MetastoreClient.isUnknownCall(e)
          ? new SkepException(
              ErrorCode.UNSUPPORTED,
              table
                  + ", a transactional table of Hive 2. Copy it to an external table in Hive first")
          : e;
    }
  }

  @Override
  public void close() {
    heart.interrupt();
    // The statement's result does not wait for this. If it is lost, the transaction times out.
    Thread.ofVirtual()
        .name("metastore-commit")
        .start(
            () -> {
              try {
                client.run(thrift -> thrift.commitTxn(new CommitTxnRequest(id)));
              } catch (SkepException e) {
                LOG.warn("Could not end transaction {} in the metastore: {}", id, e.detail());
              }
            });
  }

  private void lock(QualifiedName table) {
    var component = new LockComponent(LockType.SHARED_READ, LockLevel.TABLE, table.database());
    component.setTablename(table.name());
    component.setOperationType(DataOperationType.SELECT);
    component.setIsTransactional(true);
    var request = new LockRequest(List.of(component), user(), HOST);
    request.setTxnid(id);
    request.setAgentInfo(invocation.id());
    LockResponse lock = client.write(thrift -> thrift.lock(request));
    var check = new CheckLockRequest(lock.getLockid());
    Duration pause = Duration.ofMillis(200);
    for (Duration waited = Duration.ZERO;
        lock.getState() == LockState.WAITING && waited.compareTo(patience) < 0;
        waited = waited.plus(pause)) {
      invocation.checkCancelled();
      Uninterruptibles.sleepUninterruptibly(pause);
      lock = client.read(thrift -> thrift.checkLock(check));
    }
    if (lock.getState() != LockState.ACQUIRED) {
      throw new SkepException(
          ErrorCode.CONFLICT,
          "Another program has locked %s for longer than %s allows. Run the statement again."
              .formatted(table, MetastoreSettings.TIMEOUT.name()));
    }
  }

  private String snapshot() {
    GetOpenTxnsResponse open = client.read(thrift -> thrift.getOpenTxns());
    long leastOpen =
        requireNonNull(open.getOpenTxns()).stream().anyMatch(other -> other != id)
                && open.isSetMinOpenTxn()
            ? open.getMinOpenTxn()
            : Long.MAX_VALUE;
    return text(
        open.getTxnHighWaterMark(), leastOpen, open.getOpenTxns(), open.getAbortedBits(), id);
  }

  /** The form in which Hive's lists of valid transactions and of valid writes are exchanged. */
  private static String text(
      long highest, long leastOpen, List<Long> invalid, byte @Nullable [] abortedBits, long own) {
    BitSet aborted = abortedBits == null ? new BitSet() : BitSet.valueOf(abortedBits);
    var open = new StringJoiner(",");
    var failed = new StringJoiner(",");
    for (int i = 0; i < invalid.size(); i++) {
      if (invalid.get(i) != own) {
        (aborted.get(i) ? failed : open).add(invalid.get(i).toString());
      }
    }
    return highest + ":" + leastOpen + ":" + open + ":" + failed;
  }

  private void beat() {
    var request = new HeartbeatRequest();
    request.setTxnid(id);
    try {
      while (true) {
        Thread.sleep(HEARTBEAT);
        try {
          client.run(thrift -> thrift.heartbeat(request));
        } catch (SkepException e) {
          // If the cleaner then takes a file, reading it fails the statement.
          LOG.warn("Could not keep transaction {} alive in the metastore: {}", id, e.detail());
        }
      }
    } catch (InterruptedException _) {
      // The statement has ended.
    }
  }

  private String user() {
    return invocation.session().user().name();
  }
}
