package dev.skep.engine.ddl;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.load.LoadCheck;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Types;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.table.Destination;
import dev.skep.engine.table.TableParts;
import dev.skep.engine.table.TableReader;
import dev.skep.engine.table.TableWriter;
import dev.skep.model.Domain;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.DataFile;
import dev.skep.protocol.table.Split;
import dev.skep.protocol.table.TableSnapshot;
import dev.skep.protocol.table.WriteTarget;
import dev.skep.protocol.table.WriteTarget.Place;
import dev.skep.protocol.wire.Request;
import dev.skep.storage.FolderStore.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** LOAD DATA: copies files to a stage, and checks the copies, which no one else can change. */
final class LoadData {
  private final StatementContext context;
  private final TableReader reader;
  private final TableWriter writer;
  private final BiConsumer<Table, List<Split>> verifier;
  private final ASTNode tree;
  private final TableSnapshot snapshot;
  private final Table table;
  private final FileSystems files;
  private final boolean overwrite;

  /** The copies that fit as the table declares. */
  private final List<DataFile> kept = new ArrayList<>();

  /** What was made of those that fit in another way. */
  private final List<DataFile> rewritten = new ArrayList<>();

  LoadData(
      StatementContext context,
      TableReader reader,
      TableWriter writer,
      BiConsumer<Table, List<Split>> verifier,
      ASTNode tree) {
    this.context = context;
    this.reader = reader;
    this.writer = writer;
    this.verifier = verifier;
    this.tree = tree;
    this.snapshot = TableLookup.table(context, Syntax.child(Syntax.child(tree, 1), 0), "LOAD DATA");
    this.table = snapshot.table();
    this.files = new FileSystems(context);
    this.overwrite = Syntax.has(tree, HiveParser.KW_OVERWRITE);
  }

  List<Change> changes() {
    if (Syntax.has(tree, HiveParser.TOK_INPUTFORMAT)) {
      throw Syntax.unsupported(
          "LOAD DATA with INPUTFORMAT and SERDE. Load into a table of that format, and INSERT from it");
    }
    PartitionSpec spec = PartitionSpec.within(Syntax.child(tree, 1), table);
    boolean local = Syntax.has(tree, HiveParser.KW_LOCAL);
    List<Entry> sources =
        new LoadSources(context, files).find(Names.string(Syntax.child(tree, 0)), local);
    List<Change> changes =
        new ArrayList<>(spec.isComplete() ? place(sources, spec) : distribute(sources, spec));
    if (!local) {
      sources.forEach(
          source ->
              changes.add(new Change.RemoveSource(source.uri(), source.size(), source.modified())));
    }
    return changes;
  }

  /** Puts the files into one partition as they are, if all fit as declared. */
  private List<Change> place(List<Entry> sources, PartitionSpec spec) {
    if (snapshot.table().isIceberg()) {
      throw Syntax.unsupported(
          "LOAD DATA into an Iceberg table. Load another table, and INSERT from it");
    }
    List<String> values = spec.completeValues();
    var target = Destination.IntoTable.of(new TableParts(context, snapshot), values, overwrite);
    Place place = target.place(values);
    boolean toFolder = place.format() == WriteTarget.Format.DECLARED;
    String stage = stage(place);
    Table layout = target.described(values);
    copy(sources, layout, stage, toFolder);
    if (!rewritten.isEmpty()) {
      return insert(spec, layout);
    }
    verifier.accept(layout, splits(kept, values));
    return List.of(toFolder ? target.folder(values, stage) : target.files(values, kept));
  }

  /** As in Hive, the partition columns that were given no value are the files' last columns. */
  private List<Change> distribute(List<Entry> sources, PartitionSpec spec) {
    List<TableColumn> expected =
        Stream.concat(reader.columns(table).stream(), spec.dynamicColumns().stream()).toList();
    if (!types(reader.columns(flat(spec))).equals(types(expected))) {
      throw Syntax.unsupported(
          "LOAD DATA without partition values, where the SerDe decides the columns' types. Add PARTITION (column=value)");
    }
    copy(sources, flat(spec), stage(Place.WAREHOUSE), false);
    return insert(spec, flat(spec));
  }

  /** The table as the files have it. */
  private Table flat(PartitionSpec spec) {
    return table.edited(
        draft -> {
          draft.columns.addAll(spec.dynamicColumns());
          draft.partitionColumns = List.of();
          draft.location = null;
        });
  }

  /** Writes the files' rows as INSERT would. */
  private List<Change> insert(PartitionSpec spec, Table layout) {
    Table flat = flat(spec).edited(draft -> draft.storage = layout.storage());
    Map<Integer, Column> columns = new TreeMap<>();
    for (String type : types(reader.columns(flat))) {
      columns.put(
          columns.size(),
          new Column(columns.size(), TypeInfoUtils.getTypeInfoFromTypeString(type)));
    }
    String rows =
        rows(flat, kept, spec, columns)
            + " UNION ALL "
            + rows(LoadCheck.rewritten(flat, reader), rewritten, spec, columns);
    var target =
        Destination.IntoTable.of(new TableParts(context, snapshot), spec.staticValues(), overwrite);
    return writer
        .write(target, "SELECT * FROM (" + rows + ")", false, List.copyOf(columns.values()))
        .changes();
  }

  /** A SELECT of the files' rows, which have been held to the table's constraints. */
  private String rows(
      Table layout, List<DataFile> data, PartitionSpec spec, Map<Integer, Column> columns) {
    List<TableColumn> given = table.partitionColumns().subList(0, spec.staticValues().size());
    verifier.accept(
        layout.edited(draft -> draft.partitionColumns = given), splits(data, spec.staticValues()));
    return reader.sql(
        new Plan.Scan(
            TableSnapshot.uncommitted(layout), columns, Domain.ALL, splits(data, List.of())));
  }

  private static List<Split> splits(List<DataFile> copies, List<String> partition) {
    return copies.stream().map(copy -> Split.of(copy, partition)).toList();
  }

  private void copy(List<Entry> sources, Table layout, String stage, boolean toFolder) {
    boolean checks = context.conf().getBoolean(LoadCheck.ENABLED, true);
    LoadCopier copier =
        new LoadCopier(context, files, TableFormat.of(layout), stage, toFolder && checks);
    LoadCheck check =
        new LoadCheck(context, reader, layout, layout.columns().size() - table.columns().size());
    for (Entry source : sources) {
      if (source.size() > 0) {
        TableFile copy = copier.copy(source);
        Optional<TableFile> other =
            checks ? check.checkOrRewrite(copy, source.uri()) : Optional.empty();
        TableFile file = other.orElse(copy);
        (other.isPresent() ? rewritten : kept)
            .add(new DataFile(file.location(), file.size(), List.of()));
      }
    }
  }

  private String stage(Place place) {
    return context.ask(new Request.Stage(place.root())).orElseThrow();
  }

  private static List<String> types(List<TableColumn> columns) {
    return columns.stream().map(column -> Types.of(column.type()).getTypeName()).toList();
  }
}
