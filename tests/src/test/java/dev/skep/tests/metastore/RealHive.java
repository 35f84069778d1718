package dev.skep.tests.metastore;

import dev.skep.tests.HiveDriver;
import dev.skep.tests.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** HiveServer2 4.0.1 with transactions and a compactor, which runs its tasks in its own process. */
public final class RealHive implements AutoCloseable {
  private static final String SETTINGS =
      """
      hive.server2.thrift.bind.host=127.0.0.1
      hive.server2.webui.port=0
      hive.server2.enable.doAs=false
      hive.server2.materializedviews.registry.impl=DUMMY
      hive.notification.event.poll.interval=0s
      hive.scheduled.queries.executor.enabled=false
      hive.query.results.cache.enabled=false
      hive.stats.column.autogather=false
      hive.support.concurrency=true
      hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager
      hive.compactor.worker.threads=1
      hive.compactor.worker.sleep.time=200ms
      hive.compactor.worker.max.sleep.time=200ms
      hive.compactor.crud.query.based=true
      hive.compactor.gather.stats=false
      hive.execution.engine=tez
      hive.tez.dag.status.check.interval=10ms
      mapreduce.framework.name=local
      tez.local.mode=true
      tez.local.mode.without.network=true
      tez.am.tez-ui.webservice.enable=false
      tez.am.inline.task.execution.max-tasks=1
      tez.ignore.lib.uris=true
      tez.runtime.optimize.local.fetch=true
      tez.dag.recovery.enabled=false
      """;

  private final int port = Ports.free();
  private final HiveProcess process;

  public RealHive(RealMetastore metastore, Path folder, Map<String, String> more)
      throws IOException {
    Files.createDirectories(folder);
    Map<String, String> settings = new HashMap<>(more);
    SETTINGS.lines().map(line -> line.split("=")).forEach(pair -> settings.put(pair[0], pair[1]));
    settings.put("hive.metastore.uris", metastore.uri());
    settings.put("hive.metastore.warehouse.dir", "file:" + metastore.warehouse());
    settings.put("hive.server2.thrift.port", String.valueOf(port));
    for (String key :
        List.of(
            "hive.exec.scratchdir",
            "hive.user.install.directory",
            "hadoop.tmp.dir",
            "tez.staging-dir")) {
      settings.put(key, folder.resolve(key).toString());
    }
    process =
        HiveProcess.start(
            folder, jars(), settings, port, "org.apache.hive.service.server.HiveServer2");
  }

  static List<String> jars() throws IOException {
    // Hive's dependencies bring second copies of Hadoop, of the connection pool and of the logger.
    return Published.jars("hive4").stream()
        .filter(
            jar ->
                !jar.matches(
                    ".*/(hadoop-client-(api|runtime)|HikariCP-java7|slf4j-(reload4j|log4j12)|logback-\\w+|log4j|spring-jcl)-[\\d.]+jar"))
        .toList();
  }

  public String url() {
    return "jdbc:hive2://127.0.0.1:" + port;
  }

  public Connection connect() throws SQLException {
    return HiveDriver.connect(url(), "hive", "");
  }

  @Override
  public void close() {
    process.close();
  }
}
