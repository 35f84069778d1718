package dev.skep.server.function;

import dev.skep.model.ErrorCode;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.FunctionDefinition;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.protocol.function.Resource;
import dev.skep.registry.FunctionCatalog.IfExists;
import dev.skep.server.resource.Fetcher;
import dev.skep.server.resource.SharedCopies;
import dev.skep.server.session.Invocation;
import dev.skep.server.table.AttachedCatalog;
import dev.skep.server.table.Catalogs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The permanent functions of attached catalogs, which name their jars and do not keep them. */
record AttachedFunctions(Catalogs catalogs, SharedCopies copies, Fetcher fetcher) {
  /** Empty for a database of Skep's own. */
  Optional<AttachedCatalog> holder(QualifiedName name) {
    return catalogs.attached(name.database()).map(Catalogs.Attached::catalog);
  }

  /** With its files as they are now, in the session's folder. */
  Optional<FunctionDefinition> definition(Invocation call, QualifiedName name) {
    return holder(name)
        .flatMap(catalog -> catalog.function(name))
        .map(
            function -> {
              catalogs.rights(call.session().user()).requireCall(name);
              List<Resource> resources = new ArrayList<>();
              function
                  .files()
                  .forEach(file -> resources.addAll(copies.fetch(call, file.kind(), file.uri())));
              // As in Hive, one that names no jar finds its class among the session's.
              return Packages.jars(resources).isEmpty()
                  ? new FunctionDefinition(
                      name.toString(),
                      0,
                      function.className(),
                      FunctionChanges.withJars(resources, function.className(), fetcher.code(call)))
                  : new FunctionDefinition(name.toString(), 1, function.className(), resources);
            });
  }

  /** What is known without loading their classes. Those of hidden databases are left out. */
  List<FunctionInfo> list() {
    List<FunctionInfo> all = new ArrayList<>();
    for (AttachedCatalog catalog : catalogs.attached()) {
      catalog.functions().stream()
          .collect(Collectors.groupingBy(function -> function.name().database()))
          .forEach(
              (database, functions) -> {
                if (catalogs.attached(database).isPresent()) {
                  functions.forEach(
                      function ->
                          all.add(
                              new FunctionInfo(
                                  function.name().toString(),
                                  FunctionInfo.Kind.SCALAR,
                                  function.className(),
                                  "",
                                  "",
                                  List.of())));
                }
              });
    }
    return all;
  }

  /** Throws if the name is taken and must not be, and tells whether to go on. */
  static boolean wouldCreate(AttachedCatalog catalog, QualifiedName name, IfExists ifExists) {
    if (ifExists == IfExists.REPLACE || catalog.function(name).isEmpty()) {
      return true;
    }
    if (ifExists == IfExists.FAIL) {
      throw new SkepException(
          ErrorCode.ALREADY_EXISTS,
          "Function %s already exists. Use CREATE OR REPLACE FUNCTION to change it."
              .formatted(name));
    }
    return false;
  }

  static void put(
      AttachedCatalog catalog, Invocation call, QualifiedName name, FunctionDefinition function) {
    List<AttachedCatalog.File> files = new ArrayList<>();
    for (Resource resource : function.resources()) {
      if (resource.source().startsWith("upload:")) {
        throw new SkepException(
            ErrorCode.UNSUPPORTED,
            "an uploaded file in a function of %s, which only records where files are. Name a path or URI that lasts"
                .formatted(catalog.title()));
      }
      files.add(
          new AttachedCatalog.File(
              resource.kind(), resource.source().replaceFirst("^/", "file:///")));
    }
    catalog.put(
        new AttachedCatalog.Function(name, function.className(), files),
        call.session().user().name());
  }
}
