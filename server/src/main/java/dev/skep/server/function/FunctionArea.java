package dev.skep.server.function;

import dev.skep.registry.Catalog;
import dev.skep.registry.FunctionCatalog;
import dev.skep.registry.table.Tables;
import dev.skep.server.auth.Security;
import dev.skep.server.config.CatalogSettings;
import dev.skep.server.config.Home;
import dev.skep.server.config.Installation;
import dev.skep.server.config.Settings;
import dev.skep.server.resource.Fetcher;
import dev.skep.server.resource.FileAccess;
import dev.skep.server.resource.ResourceStatements;
import dev.skep.server.resource.SharedCopies;
import dev.skep.server.resource.Uploads;
import dev.skep.server.session.Grammar;
import dev.skep.server.table.Catalogs;
import dev.skep.server.worker.RequestHandlers;
import dev.skep.server.worker.Workers;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Supplier;

/** The daemon's parts for functions and their resources, put together. */
public record FunctionArea(
    FunctionCatalog catalog,
    FunctionListing listing,
    BuiltinLoader builtinLoader,
    Uploads uploads,
    List<Grammar> grammars,
    RequestHandlers requestHandlers,
    Supplier<Dependents> dependents) {

  public static FunctionArea open(
      Settings settings,
      Home home,
      Installation installation,
      Catalog catalog,
      Catalogs catalogs,
      Security security,
      FileAccess files,
      Workers workers,
      InstantSource clock)
      throws IOException {
    var functions =
        new FunctionCatalog(
            catalog,
            CatalogSettings.store(settings, home),
            clock,
            database -> catalogs.requireOwn(database, "this kind of function"));

    var uploads = new Uploads(home, settings);
    var fetcher = new Fetcher(home, settings, files, uploads);
    var added = new AddedBuiltins(home.temporary().resolve("builtins"));
    var attached =
        new AttachedFunctions(catalogs, new SharedCopies(fetcher, files, home, clock), fetcher);
    var listing = new FunctionListing(functions, added, attached, workers, home);
    var changes = new FunctionChanges(functions, attached, fetcher, workers, security.audit());
    Supplier<Dependents> dependents =
        () -> Dependents.find(new Tables(catalog), functions, workers);
    return new FunctionArea(
        functions,
        listing,
        new BuiltinLoader(settings, home, installation, fetcher, workers, added),
        uploads,
        List.of(
            new ResourceStatements(fetcher, uploads, security.audit()),
            new PackageStatements(functions, fetcher, new Packages(fetcher, workers), changes),
            new FunctionGrammar(
                changes,
                new OverloadChanges(functions, fetcher, workers, changes),
                listing,
                dependents)),
        FunctionRequests.handlers(functions, added, attached, fetcher),
        dependents);
  }
}
