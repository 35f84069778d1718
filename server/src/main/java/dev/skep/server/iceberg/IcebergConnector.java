package dev.skep.server.iceberg;

import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import dev.skep.model.Domain;
import dev.skep.model.ErrorCode;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.Facet;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.PartitionTerm;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.table.WriteTarget;
import dev.skep.registry.table.StoredTable;
import dev.skep.server.table.Commit;
import dev.skep.server.table.Connector;
import dev.skep.server.table.Ledger;
import dev.skep.server.table.Listings;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.stream.Stream;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * An Iceberg table as of one snapshot. It is a ledger of its own, since a commit swaps one table's
 * metadata.
 */
final class IcebergConnector implements Connector, Ledger {
  /**
   * @param created empty unless the statement makes a new table
   */
  private record Opened(
      org.apache.iceberg.Table table,
      Table described,
      @Nullable IcebergScan scan,
      RowCommit rows,
      Optional<Transaction> created) {}

  private final Keeper keeper;
  private final QualifiedName name;
  private final @Nullable Table declared;
  private final Listings listings;
  private final Lock lock;
  private final List<Runnable> steps = new ArrayList<>();
  private @Nullable Opened opened;
  private @Nullable SkepException failure;

  /**
   * @param declared null unless the statement creates the table
   */
  IcebergConnector(Keeper keeper, @Nullable Table declared, Listings listings, Lock lock) {
    this.keeper = keeper;
    this.name = keeper.entry().table().name();
    this.declared = declared;
    this.listings = listings;
    this.lock = lock;
    try {
      opened = Failures.named(name, this::open);
    } catch (SkepException e) {
      if (declared != null) {
        throw e;
      }
      // It can still be dropped.
      failure = e;
    }
  }

  private Opened open() {
    if (declared != null && declared.properties().containsKey(Table.MATERIALIZED_QUERY)) {
      throw Failures.unsupported("a materialized view STORED BY ICEBERG");
    }
    Optional<Transaction> created = declared == null ? Optional.empty() : keeper.create(declared);
    var table = created.map(Transaction::table).orElseGet(keeper::load);
    Table described = Descriptions.of(keeper.entry().table(), table, table.schema());
    if (declared != null && created.isEmpty() && !declared.columns().isEmpty()) {
      throw new SkepException(
          ErrorCode.ALREADY_EXISTS,
          "An Iceberg table already exists at "
              + table.location()
              + ". To attach it, declare no columns");
    }
    return new Opened(
        table,
        described,
        created.isPresent() ? null : new IcebergScan(table.newScan(), listings),
        new RowCommit(table, new StoreIo(listings.stores())),
        created);
  }

  private Opened opened() {
    if (opened == null) {
      throw Objects.requireNonNull(failure);
    }
    return opened;
  }

  @Override
  public StoredTable stored() {
    StoredTable entry = keeper.entry();
    Table shown =
        opened == null
            ? entry.table()
            : opened
                .described()
                .edited(
                    draft ->
                        draft.storage =
                            Descriptions.hives(
                                Maps.filterKeys(
                                    draft.storage.serdeProperties(),
                                    PartitionTerm.PROPERTY::equals)));
    return new StoredTable(
        entry.id(),
        shown,
        entry.owner(),
        entry.createdAt(),
        entry.alteredAt(),
        entry.revision(),
        entry.contentRevision());
  }

  @Override
  public TableSnapshot describe() {
    StoredTable entry = keeper.entry();
    Table table =
        failure == null
            ? opened().described()
            : entry
                .table()
                .edited(
                    draft ->
                        draft.properties.put(
                            Table.UNREADABLE, Objects.requireNonNull(failure).detail()));
    return declared != null
        ? TableSnapshot.uncommitted(table)
        : new TableSnapshot(entry.id(), table, entry.revision(), 1);
  }

  @Override
  public List<Partition> partitions(Domain domain) {
    return List.of(new Partition(List.of(), stored().table().location()));
  }

  @Override
  public Stream<Split> splits(List<List<String>> partitions, Domain domain) {
    IcebergScan scan = opened().scan();
    return scan == null || partitions.isEmpty()
        ? Stream.of()
        : Failures.named(name, () -> scan.splits(domain)).stream();
  }

  @Override
  public Connector facet(Facet facet) {
    var table = opened().table();
    String value = facet.value();
    return Failures.named(
        name,
        () ->
            switch (facet.kind()) {
              case TIME -> past(facet, table.newScan().asOfTime(Long.parseLong(value)));
              case VERSION ->
                  past(
                      facet,
                      Longs.tryParse(value) instanceof Long id && !table.refs().containsKey(value)
                          ? table.newScan().useSnapshot(id)
                          : table.newScan().useRef(value));
              case NAMED ->
                  value.matches("(branch|tag)_.+")
                      ? past(facet, table.newScan().useRef(value.substring(value.indexOf('_') + 1)))
                      : MetadataTables.open(table, name, value.toLowerCase(Locale.ROOT), this);
            });
  }

  private Connector past(Facet facet, TableScan scan) {
    StoredTable entry = keeper.entry();
    return new PastSnapshot(
        new StoredTable(
            entry.id() + " " + facet,
            Descriptions.of(entry.table(), opened().table(), scan.schema()),
            entry.owner(),
            entry.createdAt(),
            entry.alteredAt(),
            entry.revision(),
            0),
        new IcebergScan(scan, listings),
        this);
  }

  @Override
  public Optional<String> refusal(Action action) {
    return keeper
        .refusal(action)
        .or(
            () ->
                action == Action.DROP
                    ? Optional.empty()
                    : failure != null
                        ? Optional.of(failure.detail())
                        : switch (action) {
                          case WRITE, CHANGE_ROWS -> NewFiles.whyNone(opened().table());
                          case CHANGE_PARTITIONS ->
                              Optional.of(
                                  "Iceberg's partitions follow from the rows. Use INSERT and DELETE");
                          default -> Optional.<String>empty();
                        });
  }

  @Override
  public WriteTarget beginWrite(List<String> leading) {
    var table = opened().table();
    String root =
        table.properties().getOrDefault(TableProperties.WRITE_DATA_LOCATION, table.location());
    return new WriteTarget(
        new WriteTarget.Place(
            Uris.absolute(root), WriteTarget.Format.ICEBERG, opened().described().storage()),
        List.of());
  }

  @Override
  public List<Change> prepare(Change change, Commit commit) throws IOException {
    switch (change) {
      case Change.CreateTable _ -> commit.folders().check(opened().described().location());
      case Change.WriteIceberg write -> opened().rows().add(write, commit);
      case Change.RemoveFiles remove -> {
        // Also without files: a MERGE that only inserts has found that no row matches.
        opened().rows().requireUnchanged();
        remove
            .files()
            .forEach(
                file -> opened().rows().remove(Objects.requireNonNull(opened().scan()).file(file)));
      }
      case Change.Truncate _ -> opened().rows().removeWhere(Expressions.alwaysTrue());
      case Change.RemoveRows remove ->
          opened().rows().removeWhere(Filters.of(remove.values(), opened().table().schema(), true));
      case Change.Snapshots snapshots ->
          steps.add(() -> Alterations.snapshots(opened().table(), snapshots));
      case Change.AlterTable alter -> {
        return alter(alter, commit);
      }
      case Change.DropTable _, Change.SetOwner _ -> {
        return keeper.prepare(change, commit);
      }
      default ->
          throw Failures.unsupported(
              "moving files into or out of the Iceberg table " + name + ". Use INSERT");
    }
    return List.of();
  }

  /** The name, and whether DROP removes the files, belong to the catalog's entry. */
  private List<Change> alter(Change.AlterTable alter, Commit commit) throws IOException {
    Table old = opened().described();
    Map<String, String> wanted = alter.altered().properties();
    for (String key : Descriptions.POINTING) {
      if (!Objects.equals(old.properties().get(key), wanted.get(key))) {
        throw Failures.unsupported("changing the property " + key + " of an Iceberg table");
      }
    }
    steps.add(() -> Alterations.alter(opened().table(), old, alter));
    Table entry = keeper.entry().table();
    Table altered =
        entry.edited(
            draft -> {
              draft.name = alter.altered().name();
              draft.properties.compute(
                  Descriptions.PURGE, (_, _) -> wanted.get(Descriptions.PURGE));
            });
    return altered.equals(entry)
        ? List.of()
        : keeper.prepare(new Change.AlterTable(name, alter.revision(), altered, Map.of()), commit);
  }

  @Override
  public Ledger ledger() {
    return this;
  }

  @Override
  public Connector creating(Table table) {
    throw new IllegalStateException("a table holds no tables");
  }

  /**
   * No file is journalled: recovery cannot ask a catalog whether a commit went through, and a spare
   * file does no harm.
   */
  @Override
  public void record(List<Change> changes, Commit commit) {
    lock.lock();
    try {
      if (!changes.isEmpty()) {
        keeper.record(changes, commit);
      }
      steps.forEach(Runnable::run);
      if (opened != null) {
        opened.rows().commit(name);
        if (declared != null) {
          keeper.register(opened.created(), commit);
        }
      }
    } catch (RuntimeException e) {
      SkepException explained = Failures.explain(name, e);
      if (opened != null && declared == null && explained.code() == ErrorCode.CONFLICT) {
        opened.rows().discard();
      }
      throw explained;
    } finally {
      lock.unlock();
    }
  }
}
