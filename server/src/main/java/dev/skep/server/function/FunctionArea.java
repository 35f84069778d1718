package dev.skep.server.function;

import dev.skep.registry.Catalog;
import dev.skep.registry.FunctionCatalog;
import dev.skep.registry.table.Databases;
import dev.skep.server.auth.Security;
import dev.skep.server.config.CatalogSettings;
import dev.skep.server.config.Home;
import dev.skep.server.config.Settings;
import dev.skep.server.resource.Fetcher;
import dev.skep.server.resource.FileSystems;
import dev.skep.server.resource.ResourceSettings;
import dev.skep.server.resource.ResourceStatements;
import dev.skep.server.resource.Uploads;
import dev.skep.server.statement.Grammar;
import dev.skep.server.worker.RequestHandlers;
import dev.skep.server.worker.Workers;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;

/** The daemon's parts for functions and their resources, put together. */
public record FunctionArea(
    FunctionCatalog catalog,
    FunctionListing listing,
    FileSystems fileSystems,
    Uploads uploads,
    List<Grammar> grammars,
    RequestHandlers requestHandlers) {

  public static FunctionArea open(
      Settings settings,
      Home home,
      Catalog catalog,
      Security security,
      Workers workers,
      InstantSource clock)
      throws IOException {
    var functions = new FunctionCatalog(catalog, CatalogSettings.store(settings, home), clock);
    var fileSystems = new FileSystems(settings.family(ResourceSettings.HADOOP));
    var uploads = new Uploads(home, settings);
    var fetcher = new Fetcher(home, settings, security.pathGuard(), fileSystems, uploads);
    var listing = new FunctionListing(functions, new Databases(catalog), workers, home);
    var changes = new FunctionChanges(functions, fetcher, workers, security.audit());
    return new FunctionArea(
        functions,
        listing,
        fileSystems,
        uploads,
        List.of(
            new ResourceStatements(fetcher, uploads, security.audit()),
            new FunctionGrammar(
                changes, new OverloadChanges(functions, fetcher, workers, changes), listing)),
        FunctionRequests.handlers(functions, fetcher));
  }
}
