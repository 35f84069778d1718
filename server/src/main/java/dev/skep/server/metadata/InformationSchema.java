package dev.skep.server.metadata;

import dev.skep.model.Database;
import dev.skep.model.ErrorCode;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.protocol.table.Change;
import dev.skep.registry.table.StoredTable;
import dev.skep.server.session.Invocation;
import dev.skep.server.session.Session;
import dev.skep.server.table.AttachedCatalog;
import dev.skep.server.table.Catalogs;
import dev.skep.server.table.Commit;
import dev.skep.server.table.ComputedTable;
import dev.skep.server.table.Connector;
import dev.skep.server.table.Listings;
import dev.skep.server.table.TableEntry;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The read-only database that describes all others. */
public record InformationSchema(
    Catalogs catalogs, java.util.function.Function<Session, List<FunctionInfo>> functionsOf)
    implements AttachedCatalog {
  private static final String NAME = "information_schema";

  @Override
  public String title() {
    return "the information schema";
  }

  @Override
  public List<String> databases() {
    return List.of(NAME);
  }

  @Override
  public Optional<Database> database(String name) {
    return Optional.of(new Database(NAME, "Describes all databases", "", Map.of(), null))
        .filter(_ -> name.equals(NAME));
  }

  @Override
  public boolean wouldHold(String database) {
    return false;
  }

  @Override
  public List<TableEntry> tables(String database) {
    return SchemaRows.TABLES.keySet().stream()
        .sorted()
        .map(
            name ->
                new TableEntry(
                    new QualifiedName(NAME, name), Table.Kind.EXTERNAL_TABLE.name(), null))
        .toList();
  }

  @Override
  public List<StoredTable> describe(String database, List<String> tables) {
    return tables.stream().flatMap(name -> find(name).stream()).toList();
  }

  private static Optional<StoredTable> find(String name) {
    return Optional.ofNullable(SchemaRows.TABLES.get(name))
        .map(table -> ComputedTable.description(new QualifiedName(NAME, name), table.columns()));
  }

  @Override
  public List<StoredTable> describeMany(Collection<String> atLeast) {
    return List.of();
  }

  @Override
  public Visit visit(Invocation invocation, Listings listings) {
    return new Visit() {
      @Override
      public Optional<Connector> open(QualifiedName name) {
        SchemaRows.Definition table = SchemaRows.TABLES.get(name.name());
        return table == null
            ? Optional.empty()
            : Optional.of(
                new ComputedTable(
                    ComputedTable.description(name, table.columns()),
                    domain ->
                        table
                            .rows()
                            .apply(
                                new SchemaRows(
                                    catalogs, functionsOf, invocation.session(), domain)),
                    this));
      }

      @Override
      public Connector creating(Table table) {
        throw readOnly();
      }

      @Override
      public List<Change> prepare(Change change, Commit commit) {
        throw readOnly();
      }

      @Override
      public void record(List<Change> changes, Commit commit) {
        throw readOnly();
      }

      @Override
      public void close() {}
    };
  }

  private static SkepException readOnly() {
    return new SkepException(ErrorCode.INVALID_OPERATION, NAME + " is a read-only database");
  }

  @Override
  public void close() {}
}
