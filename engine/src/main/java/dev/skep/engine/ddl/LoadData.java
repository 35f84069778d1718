package dev.skep.engine.ddl;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.load.check.LoadCheck;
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
        new ArrayList<>(
            spec.isComplete() ? place(sources, spec.completeValues()) : distribute(sources, spec));
    if (!local) {
      sources.forEach(
          source ->
              changes.add(new Change.RemoveSource(source.uri(), source.size(), source.modified())));
    }
    return changes;
  }

  /** Puts the files into one partition as they are. */
  private List<Change> place(List<Entry> sources, List<String> values) {
    var target = Destination.IntoTable.of(new TableParts(context, snapshot), values, overwrite);
    Place place = target.place(values);
    boolean toFolder = place.format() == WriteTarget.Format.DECLARED;
    String stage = stage(place);
    List<DataFile> copies = copy(sources, table, stage, toFolder);
    verify(table, values, copies);
    return List.of(toFolder ? target.folder(values, stage) : target.files(values, copies));
  }

  /** As in Hive, the partition columns that were given no value are the files' last columns. */
  private List<Change> distribute(List<Entry> sources, PartitionSpec spec) {
    Table flat =
        table.edited(
            draft -> {
              draft.columns.addAll(spec.dynamicColumns());
              draft.partitionColumns = List.of();
              draft.location = null;
            });
    List<TableColumn> expected =
        Stream.concat(reader.columns(table).stream(), spec.dynamicColumns().stream()).toList();
    if (!types(reader.columns(flat)).equals(types(expected))) {
      throw Syntax.unsupported(
          "LOAD DATA without partition values, where the SerDe decides the columns' types. Add PARTITION (column=value)");
    }
    Map<Integer, Column> columns = new TreeMap<>();
    for (String type : types(expected)) {
      columns.put(
          columns.size(),
          new Column(columns.size(), TypeInfoUtils.getTypeInfoFromTypeString(type)));
    }
    List<DataFile> copies = copy(sources, flat, stage(Place.WAREHOUSE), false);
    Table withStatic =
        flat.edited(
            draft ->
                draft.partitionColumns =
                    table.partitionColumns().subList(0, spec.staticValues().size()));
    verify(withStatic, spec.staticValues(), copies);
    String rows =
        reader.sql(
            new Plan.Scan(
                TableSnapshot.uncommitted(flat), columns, Domain.ALL, splits(copies, List.of())));
    var target =
        Destination.IntoTable.of(new TableParts(context, snapshot), spec.staticValues(), overwrite);
    return writer.write(target, rows, false, List.copyOf(columns.values())).changes();
  }

  private void verify(Table layout, List<String> values, List<DataFile> copies) {
    verifier.accept(layout, splits(copies, values));
  }

  private static List<Split> splits(List<DataFile> copies, List<String> partition) {
    return copies.stream().map(copy -> Split.of(copy, partition)).toList();
  }

  private List<DataFile> copy(List<Entry> sources, Table layout, String stage, boolean toFolder) {
    LoadCopier copier = new LoadCopier(context, files, TableFormat.of(layout), stage, toFolder);
    // Rows that lack their last fields would go to the default partition unnoticed.
    LoadCheck check =
        new LoadCheck(context, reader, layout, layout.columns().size() > table.columns().size());
    List<DataFile> copies = new ArrayList<>();
    for (Entry source : sources) {
      if (source.size() > 0) {
        TableFile copy = copier.copy(source);
        check.check(copy, source.uri());
        copies.add(new DataFile(copy.location(), copy.size(), List.of()));
      }
    }
    return copies;
  }

  private String stage(Place place) {
    return context.ask(new Request.Stage(place.root())).orElseThrow();
  }

  private static List<String> types(List<TableColumn> columns) {
    return columns.stream().map(column -> Types.of(column.type()).getTypeName()).toList();
  }
}
