package dev.skep.engine.statement;

import dev.skep.engine.bind.Binder;
import dev.skep.engine.bind.Constraints;
import dev.skep.engine.context.ResultSink;
import dev.skep.engine.context.StatementContext;
import dev.skep.engine.ddl.Ddl;
import dev.skep.engine.ddl.PartitionSpec;
import dev.skep.engine.ddl.TableLookup;
import dev.skep.engine.ddl.TableRules;
import dev.skep.engine.format.Failures;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Types;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.table.Destination;
import dev.skep.engine.table.TableParts;
import dev.skep.model.ErrorCode;
import dev.skep.model.PartitionNames;
import dev.skep.model.QualifiedName;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.Partition;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.wire.Request;
import dev.skep.storage.FolderStore;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;

/** IMPORT: makes or fills a table from what EXPORT wrote, in Skep or in Hive. */
final class Import implements Statement {
  private final ASTNode tree;
  private final Workspace workspace;
  private final StatementContext context;
  private final FileSystems files;

  Import(ASTNode tree, Workspace workspace) {
    this.tree = tree;
    this.workspace = workspace;
    this.context = workspace.context();
    this.files = new FileSystems(context);
  }

  @Override
  public void run(ResultSink sink) {
    Ddl.requireDeveloper(context);
    String folder = TableLookup.location(context, Syntax.child(tree, 0));
    String file = TableLookup.location(context, Uris.child(folder, ExportedTable.FILE));
    try (InputStream in = files.store(file).open(file, 0)) {
      workspace.commit(changes(ExportedTable.read(in), folder));
    } catch (IOException e) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION, "Cannot import from " + file + ": " + Failures.reason(e), e);
    }
  }

  private List<Change> changes(ExportedTable exported, String folder) throws IOException {
    Optional<ASTNode> named = Syntax.optional(tree, HiveParser.TOK_TAB);
    QualifiedName name =
        named
            .map(target -> Names.table(Syntax.child(target, 0), context.session()))
            .orElseGet(
                () ->
                    new QualifiedName(
                        context.session().database(), exported.table().name().name()));
    Table source =
        new TableRules(context, workspace.code(), workspace.reader())
            .checked(exported.table().edited(draft -> draft.name = name));
    List<String> leading =
        named.map(target -> PartitionSpec.within(target, source).staticValues()).orElse(List.of());
    List<Piece> pieces = pieces(exported, source, leading, folder);

    Optional<TableSnapshot> existing = context.ask(new Request.GetTable(name, true));
    if (existing.isPresent()) {
      requireRoom(existing.get(), source, pieces);
      return copy(source, pieces, existing.get());
    }
    Names.checkNew(name.name());
    TableLookup.database(context, name.database());
    Optional<String> location =
        Syntax.optional(tree, HiveParser.TOK_TABLELOCATION)
            .map(clause -> TableLookup.location(context, Syntax.child(clause, 0)));
    boolean external = Syntax.has(tree, HiveParser.KW_EXTERNAL);
    if (external && location.isEmpty()) {
      return inPlace(source, pieces, ExportedTable.location(folder, source));
    }
    if (location.filter(files::holdsData).isPresent()) {
      throw Syntax.invalid("Table/partition data files exist already in " + location.get());
    }
    Table table =
        source.edited(
            draft -> {
              draft.kind = external ? Table.Kind.EXTERNAL_TABLE : Table.Kind.MANAGED_TABLE;
              draft.location = location.orElse(null);
            });
    List<Change> changes = copy(source, pieces, TableSnapshot.uncommitted(table));
    changes.addFirst(new Change.CreateTable(table, false, false));
    return changes;
  }

  /** An exported partition, or all of a table that has none. */
  private record Piece(List<String> values, String folder, Split.Layout layout) {}

  private List<Piece> pieces(
      ExportedTable exported, Table source, List<String> leading, String root) {
    List<TableColumn> keys = source.partitionColumns();
    String data = ExportedTable.location(root, source);
    if (keys.isEmpty()) {
      return List.of(new Piece(List.of(), data, Split.Layout.FOUND));
    }

    List<Piece> pieces = new ArrayList<>();
    for (ExportedTable.Part part : exported.partitions()) {
      List<String> values = PartitionSpec.canonical(keys, part.values());
      if (values.subList(0, leading.size()).equals(leading)) {
        var layout =
            new Split.Layout(
                Split.Origin.FOUND,
                types(part.columns()).equals(types(exported.table().columns()))
                    ? List.of()
                    : part.columns(),
                part.storage().equals(source.storage()) ? null : part.storage());
        pieces.add(new Piece(values, PartitionNames.folder(data, keys, part.values()), layout));
      }
    }
    if (pieces.isEmpty() && !leading.isEmpty()) {
      throw new SkepException(
          ErrorCode.PARTITION_NOT_FOUND,
          "Partition not found in the export: " + PartitionNames.name(keys, leading));
    }
    return pieces;
  }

  private void requireRoom(TableSnapshot target, Table source, List<Piece> pieces) {
    Table table = target.table();
    if (table.viewText() != null
        || !types(table.columns()).equals(types(source.columns()))
        || !types(table.partitionColumns()).equals(types(source.partitionColumns()))) {
      throw Syntax.invalid(
          "The existing table is not compatible with the import spec: the export has the columns "
              + types(source.allColumns()));
    }
    if (Syntax.has(tree, HiveParser.KW_EXTERNAL)
        || Syntax.has(tree, HiveParser.TOK_TABLELOCATION)) {
      throw Syntax.unsupported("EXTERNAL or LOCATION in an IMPORT into a table that exists");
    }
    var parts = new TableParts(context, target);
    List<Partition> held = parts.partitions(List.of());
    if (table.partitionColumns().isEmpty()) {
      if (!parts.splits(held).isEmpty()) {
        throw Syntax.invalid("Table exists and contains data files: " + table.name());
      }
      return;
    }
    Set<List<String>> taken = new HashSet<>(held.stream().map(Partition::values).toList());
    for (Piece piece : pieces) {
      if (taken.contains(piece.values())) {
        throw Syntax.invalid(
            "Partition already exists "
                + PartitionNames.name(table.partitionColumns(), piece.values()));
      }
    }
  }

  private List<Change> copy(Table source, List<Piece> pieces, TableSnapshot target)
      throws IOException {
    List<Split> splits = new ArrayList<>();
    for (Piece piece : pieces) {
      if (files.store(piece.folder()).follow(piece.folder()).isEmpty()) {
        context.warn("The export has no folder " + piece.folder() + ", so no rows come from it.");
      }
      for (FolderStore.Entry file : files.dataFiles(piece.folder())) {
        // It may be a link that leads where the export's own path does not.
        TableLookup.location(context, file.uri());
        splits.add(new Split(file.location(), file.size(), piece.values(), piece.layout()));
      }
    }
    Binder binder = workspace.binder();
    Plan rows =
        new Constraints(binder, target.table())
            .guard(binder.rows(TableSnapshot.uncommitted(source), splits), List.of());
    var into = Destination.IntoTable.of(new TableParts(context, target), List.of(), false);
    List<Change> changes =
        new ArrayList<>(workspace.runner().write(workspace.planForFiles(rows), into).changes());
    // Those without rows have not been made yet.
    pieces.stream()
        .filter(piece -> !piece.values().isEmpty())
        .forEach(
            piece ->
                changes.add(
                    new Change.AddPartition(
                        source.name(), new Partition(piece.values(), null), true)));
    return changes;
  }

  /** As in Hive, the new table reads the export's own files. */
  private static List<Change> inPlace(Table source, List<Piece> pieces, String data) {
    Table table =
        source.edited(
            draft -> {
              draft.kind = Table.Kind.EXTERNAL_TABLE;
              draft.location = data;
            });
    List<Change> changes = new ArrayList<>(List.of(new Change.CreateTable(table, false, false)));
    for (Piece piece : pieces) {
      if (!piece.layout().equals(Split.Layout.FOUND)) {
        throw Syntax.unsupported(
            "IMPORT EXTERNAL without LOCATION, of partitions whose format or columns are not the table's");
      }
      if (!piece.values().isEmpty()) {
        changes.add(
            new Change.AddPartition(
                table.name(), new Partition(piece.values(), piece.folder()), false));
      }
    }
    return changes;
  }

  private static List<String> types(List<TableColumn> columns) {
    return columns.stream()
        .map(column -> column.name() + " " + Types.of(column.type()).getTypeName())
        .toList();
  }
}
