package dev.skep.server;

import com.google.common.net.InetAddresses;
import dev.skep.protocol.Resources;
import dev.skep.registry.Catalog;
import dev.skep.registry.GrantCatalog;
import dev.skep.server.auth.Security;
import dev.skep.server.avatica.JdbcHandler;
import dev.skep.server.config.Addresses;
import dev.skep.server.config.CatalogSettings;
import dev.skep.server.config.Home;
import dev.skep.server.config.HomeLock;
import dev.skep.server.config.Installation;
import dev.skep.server.config.ServerSettings;
import dev.skep.server.config.Settings;
import dev.skep.server.config.StartupException;
import dev.skep.server.console.ConsoleHandler;
import dev.skep.server.function.FunctionArea;
import dev.skep.server.hive2.Hive2;
import dev.skep.server.http.HttpServer;
import dev.skep.server.http.Port;
import dev.skep.server.iceberg.IcebergTables;
import dev.skep.server.iceberg.RestSettings;
import dev.skep.server.metadata.InformationSchema;
import dev.skep.server.metadata.Metadata;
import dev.skep.server.metastore.Metastore;
import dev.skep.server.monitor.Monitoring;
import dev.skep.server.monitor.StatementAudit;
import dev.skep.server.operation.StatementRunner;
import dev.skep.server.resource.DfsGrammar;
import dev.skep.server.resource.FileAccess;
import dev.skep.server.resource.ResourceSettings;
import dev.skep.server.session.Grammar;
import dev.skep.server.session.Hiverc;
import dev.skep.server.session.Sessions;
import dev.skep.server.statement.ProcessGrammar;
import dev.skep.server.statement.SessionGrammar;
import dev.skep.server.statement.SetGrammar;
import dev.skep.server.statement.Variables;
import dev.skep.server.table.AccessRules;
import dev.skep.server.table.Catalogs;
import dev.skep.server.table.TableService;
import dev.skep.server.table.grant.GrantChanges;
import dev.skep.server.table.grant.GrantGrammar;
import dev.skep.server.table.grant.GrantListing;
import dev.skep.server.table.show.Lookup;
import dev.skep.server.table.show.ShowGrammar;
import dev.skep.server.timer.Timers;
import dev.skep.server.worker.Confinement;
import dev.skep.server.worker.PathRules;
import dev.skep.server.worker.RequestHandlers;
import dev.skep.server.worker.SparkRequests;
import dev.skep.server.worker.WorkerLauncher;
import dev.skep.server.worker.WorkerPool;
import dev.skep.server.worker.WorkerSettings;
import dev.skep.server.worker.WorkerTasks;
import dev.skep.storage.LocalStore;
import dev.skep.storage.PathPolicy;
import dev.skep.storage.Stores;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.eclipse.jetty.server.Handler;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds the server's parts in order, and closes them in reverse. */
final class Daemon implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);

  private final Settings settings;
  private final Home home;
  private final Installation installation;
  private final InstantSource clock;
  private final Timers timers = new Timers();
  private final Resources parts = new Resources();
  private @Nullable Runnable drain;
  private BooleanSupplier busy = () -> false;

  Daemon(Settings settings, HomeLock lock, Installation installation, InstantSource clock) {
    this.settings = settings;
    this.home = parts.own(lock).home();
    this.installation = installation;
    this.clock = clock;
  }

  synchronized Addresses start() throws IOException {
    InetAddress address = bindAddress();
    parts.own(timers);

    // The first worker warms up while the rest starts.
    PathPolicy policy = PathRules.of(settings, home, installation);
    timers.every(Duration.ofSeconds(2), policy::refresh);
    Map<String, String> hadoop = ResourceSettings.hadoop(settings);
    var files = new FileAccess(policy, parts.own(new Stores(new LocalStore(), hadoop)), hadoop);
    Confinement confinement = new Confinement(settings, policy);
    WorkerLauncher launcher =
        parts.own(new WorkerLauncher(settings, home, installation, confinement, hadoop));
    WorkerPool pool = parts.own(new WorkerPool(settings, launcher, timers, clock));

    // The areas add themselves to these lists before any statement can arrive.
    List<RequestHandlers> requestHandlers = new ArrayList<>();
    requestHandlers.add(new SparkRequests(settings, installation, hadoop));
    List<Grammar> grammars = new ArrayList<>();
    List<Handler> httpHandlers = new ArrayList<>();
    WorkerTasks workers = new WorkerTasks(settings, pool, requestHandlers, timers);

    // The catalog and the areas that keep things in it.
    Catalog catalog = parts.own(CatalogSettings.open(settings, home));
    var iceberg = new IcebergTables();
    Catalogs catalogs =
        parts.own(
            new Catalogs(
                catalog,
                Stream.concat(
                        Metastore.of(settings, System.getenv(), clock).stream(),
                        RestSettings.catalog(settings, iceberg, files).stream())
                    .toList(),
                iceberg));
    Security security = Security.open(settings, home, catalog, hadoop, clock);
    grammars.add(security.grammar());
    boolean guarded = settings.get(ServerSettings.AUTH_ENABLED);
    var grants = new GrantCatalog(catalog);
    if (guarded) {
      catalogs.enforce(
          new AccessRules(
              grants,
              security.authenticator()::absent,
              settings.get(WorkerSettings.TRUST_DEVELOPERS)));
    }
    grammars.add(new DfsGrammar(files));
    FunctionArea functions =
        FunctionArea.open(
            settings, home, installation, catalog, catalogs, security, files, workers, clock);
    grammars.addAll(functions.grammars());
    requestHandlers.add(functions.requestHandlers());

    timers.every(Duration.ofMinutes(1), functions.catalog()::collect);
    TableService tables =
        parts.own(
            new TableService(
                settings, home, catalog, catalogs, files, functions.uploads()::isStaged, clock));
    grammars.add(new ShowGrammar(new Lookup(catalogs, tables, workers::columns)));
    catalogs.addUnlisted(new InformationSchema(catalogs, functions.listing()::all));
    requestHandlers.add(tables);
    var grantChanges =
        new GrantChanges(
            catalog,
            catalogs,
            tables,
            name -> functions.catalog().current(name).isPresent(),
            security.audit(),
            clock);
    grammars.add(new GrantGrammar(grantChanges, new GrantListing(grants, grantChanges)));
    tables.tidyOn(timers);

    // Sessions and their statements.
    Variables variables = new Variables(System.getenv(), launcher.environment(), workers);
    StatementRunner runner =
        parts.own(
            new StatementRunner(
                settings, home, grammars, variables, workers, tables::clearance, timers, clock));
    if (guarded) {
      runner.observe(new StatementAudit(security.audit()));
    }
    Sessions sessions =
        parts.own(
            new Sessions(
                settings,
                runner,
                catalogs::exists,
                user -> {
                  confinement.admit(user);
                  if (guarded) {
                    grants.noteGroups(user.name(), user.groups());
                  }
                },
                new Hiverc(installation.hiverc()),
                clock));
    timers.every(Duration.ofSeconds(1), sessions::closeIdle);
    timers.every(HeapKeeper.PAUSE, new HeapKeeper());
    grammars.add(new SessionGrammar(sessions));
    grammars.add(new ProcessGrammar(sessions, clock));
    grammars.add(new SetGrammar(variables, workers));
    Monitoring monitoring =
        parts.own(
            new Monitoring(
                catalog, catalogs, functions, runner, sessions, pool, security, timers, clock));
    grammars.addAll(monitoring.grammars());
    functions.builtinLoader().refresh(sessions);
    timers.every(Duration.ofSeconds(1), () -> functions.builtinLoader().refresh(sessions));

    // The protocols.
    Metadata metadata = new Metadata(catalogs, functions.listing()::all);
    Hive2 hive2 = new Hive2(settings, security, sessions, metadata);
    httpHandlers.addFirst(hive2.httpTransport());
    httpHandlers.addFirst(
        new JdbcHandler(settings, sessions, security, metadata, functions.uploads()));
    int hive2Port = parts.own(hive2.listen(address)).port();

    httpHandlers.addAll(monitoring.handlers());
    httpHandlers.add(new ConsoleHandler(settings, sessions, security, functions.uploads(), timers));
    Port port =
        new Port(
            "--port",
            address,
            settings.get(ServerSettings.PORT),
            security.tls(),
            Duration.ofSeconds(30));
    HttpServer http = parts.own(new HttpServer(port, hive2.binaryRefusal(), httpHandlers));

    InetAddress local = address.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : address;
    Addresses addresses =
        new Addresses(
            InetAddresses.toUriString(local), http.port(), hive2Port, security.tls().isPresent());
    if (security.tls().isPresent()) {
      security.tls().get().writeCertificate(home.certificate());
    }
    addresses.write(home);
    // A crash or a dropped database may leave files in the store.
    var _ =
        timers.after(
            Duration.ofSeconds(1), () -> Thread.startVirtualThread(functions.catalog()::collect));
    LOG.info("Skep {} is ready: {}", Installation.VERSION, addresses);
    busy = () -> runner.isBusy(sessions);
    drain = () -> runner.drain(sessions, settings.get(ServerSettings.DRAIN_TIMEOUT));
    return addresses;
  }

  /** Begins to make them, if they are missing or stale, while no statement runs. */
  synchronized void makeStartupCaches() {
    installation
        .cache()
        .ifPresent(
            folder ->
                parts.own(new StartupCaches(installation, folder, clock)).makeInBackground(busy));
  }

  /** Refuses new statements and waits for the running ones. False if the server never started. */
  synchronized boolean drain() {
    if (drain == null) {
      return false;
    }
    LOG.info("Stopping");
    drain.run();
    return true;
  }

  @Override
  public void close() {
    timers.stopChores();
    parts.close(failure -> LOG.warn("A part did not close cleanly", failure));
  }

  private InetAddress bindAddress() {
    String name = settings.get(ServerSettings.BIND);
    try {
      InetAddress address = InetAddress.getByName(name);
      if (!address.isLoopbackAddress() && !settings.get(ServerSettings.AUTH_ENABLED)) {
        throw new StartupException(
            "--no-auth is allowed on a loopback address only, not on " + name);
      }
      return address;
    } catch (UnknownHostException e) {
      throw new StartupException("Malformed setting bind: unknown host " + name, e);
    }
  }
}
