package dev.skep.engine.table;

import static java.util.stream.Collectors.joining;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.format.Evolution;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.FormatReader;
import dev.skep.engine.format.NestedSql;
import dev.skep.engine.format.Scan;
import dev.skep.engine.format.ScanPart;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.format.UnreadValues;
import dev.skep.engine.format.orc.OrcReader;
import dev.skep.engine.format.parquet.ParquetScan;
import dev.skep.engine.format.parquet.WrittenScan;
import dev.skep.engine.format.serde.AvroDefaults;
import dev.skep.engine.format.serde.FormatClasses;
import dev.skep.engine.format.serde.SerDeReader;
import dev.skep.engine.format.text.DelimitedReader;
import dev.skep.engine.loader.StatementCode;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Types;
import dev.skep.model.Domain;
import dev.skep.model.Storage;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Split;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** Makes the SQL that reads a table's rows, for one statement. */
public final class TableReader {
  /** The position of INPUT__FILE__NAME, a string. */
  public static final int FILE_NAME = -1;

  private final StatementContext context;
  private final Execution execution;
  private final StatementCode code;
  private final FileSystems fileSystems;
  private final Map<Table, TableFormat> formats = new HashMap<>();

  public TableReader(StatementContext context, Execution execution, StatementCode code) {
    this.context = context;
    this.execution = execution;
    this.code = code;
    this.fileSystems = new FileSystems(context);
  }

  /** A table's data columns: the declared ones, unless its SerDe decides otherwise. */
  public List<TableColumn> columns(Table table) {
    return table.viewText() != null ? table.columns() : format(table).columns();
  }

  /** A SELECT of a scan's rows. If it wants no column, the SELECT has one of no meaning. */
  public String sql(Plan.Scan plan) {
    return sql(plan, ScanShare.whole(plan.listed()));
  }

  /** The same for a share of its splits. */
  public String sql(Plan.Scan plan, ScanShare share) {
    Map<Integer, Column> wanted = plan.byPosition();
    TableFormat format = format(plan.table().table());
    int width = format.columns().size();
    var sorted = new TreeMap<>(wanted);
    Scan scan = scan(format, sorted.subMap(0, width), plan.domain(), false);

    var written =
        new WrittenScan(
            execution,
            scan,
            position ->
                format.isAvro() ? new AvroDefaults(format, classes(format)).of(position) : null);
    Map<Split.Layout, List<TableFile>> declared = new LinkedHashMap<>();
    for (Split split : share.files()) {
      execution.expectInput(split.size());
      if (split.layout().origin() == Split.Origin.WRITTEN) {
        written.add(TableFile.of(split), split.layout().columns());
      } else {
        declared.computeIfAbsent(split.layout(), _ -> new ArrayList<>()).add(TableFile.of(split));
      }
    }
    SortedMap<Integer, Column> keys = sorted.tailMap(width);
    boolean withName = wanted.containsKey(FILE_NAME);
    List<ScanPart> parts = new ArrayList<>();
    declared.forEach(
        (layout, files) ->
            parts.addAll(
                parts(
                    scan,
                    layoutFormat(plan.table().table(), layout),
                    files,
                    withName
                        || (!keys.isEmpty()
                            && files.stream().map(TableFile::partition).distinct().count() > 1),
                    share)));
    written.parts(fileSystems::localCopy).forEach(part -> parts.add(slice(part, share)));

    List<Column> output = List.copyOf(sorted.values());
    if (parts.isEmpty()) {
      List<String> nulls = output.stream().map(column -> NestedSql.nullOf(column.type())).toList();
      return select(nulls, output) + " WHERE false";
    }
    var union = new StringJoiner(" UNION ALL ");
    for (ScanPart part : parts) {
      List<String> values = new ArrayList<>(part.values());
      if (withName) {
        values.addFirst(
            perFile(part, file -> file.hadoopPath().toString(), TypeInfoFactory.stringTypeInfo));
      }
      keys.forEach(
          (position, column) ->
              values.add(
                  perFile(part, file -> file.partition().get(position - width), column.type())));
      union.add(select(values, output) + " FROM " + part.from());
    }
    return union.toString();
  }

  /**
   * Reads all of a file as a table's, and throws with the cause if it does not fit.
   *
   * @param lenient whether a value that cannot be read may become NULL
   */
  public void check(Table table, TableFile file, boolean lenient) {
    TableFormat format = format(table);
    SortedMap<Integer, Column> all = new TreeMap<>();
    for (TableColumn column : format.columns()) {
      TypeInfo type = Types.of(column.type());
      all.put(all.size(), new Column(all.size(), type));
    }
    List<TableFile> files = file.size() == 0 ? List.of() : List.of(file);
    for (ScanPart part :
        parts(scan(format, all, Domain.ALL, !lenient), files, false, ScanShare.whole(List.of()))) {
      String values = String.join(", ", part.values());
      execution.run("SELECT bit_xor(hash(" + values + ")) FROM " + part.from());
    }
  }

  private TableFormat format(Table table) {
    return formats.computeIfAbsent(
        table,
        _ -> {
          TableFormat declared = TableFormat.of(table);
          return declared.keepsDeclaredColumns()
              ? declared
              : declared.withColumns(classes(declared).columns());
        });
  }

  /**
   * Files that describe themselves are read with the table's columns, whatever their partition's.
   */
  private TableFormat layoutFormat(Table table, Split.Layout layout) {
    TableFormat declared = format(table);
    TableFormat own =
        layout.storage() instanceof Storage storage
            ? TableFormat.of(table.edited(draft -> draft.storage = storage))
            : declared;
    boolean describesItself = own.isParquet() || own.isOrc() || own.isAvro();
    return own.withColumns(
        describesItself || layout.columns().isEmpty() ? declared.columns() : layout.columns());
  }

  private FormatClasses classes(TableFormat format) {
    return new FormatClasses(format, fileSystems, execution.functions(), code);
  }

  private static Scan scan(
      TableFormat format, SortedMap<Integer, Column> wanted, Domain domain, boolean strict) {
    return new Scan(
        format,
        List.copyOf(wanted.keySet()),
        List.copyOf(wanted.values()),
        domain,
        new UnreadValues(strict));
  }

  /**
   * The parts that read a partition's files by its own columns, which match the table's by
   * position.
   */
  private List<ScanPart> parts(
      Scan scan, TableFormat own, List<TableFile> files, boolean withFileIndex, ScanShare share) {
    List<Integer> present =
        scan.positions().stream().filter(position -> position < own.columns().size()).toList();
    List<Column> stored =
        present.stream()
            .map(position -> new Column(position, Types.of(own.columns().get(position).type())))
            .toList();
    Domain domain = own.columns().equals(scan.format().columns()) ? scan.domain() : Domain.ALL;
    List<ScanPart> parts = new ArrayList<>();
    for (ScanPart part :
        parts(new Scan(own, present, stored, domain, scan.unread()), files, withFileIndex, share)) {
      List<String> values = new ArrayList<>();
      for (Column column : scan.columns()) {
        int i = values.size();
        values.add(
            i < present.size()
                ? new Evolution(execution, own)
                    .convert(part.values().get(i), stored.get(i).type(), column.type())
                : NestedSql.nullOf(column.type()));
      }
      parts.add(new ScanPart(part.from(), values, part.fileIndex(), part.files()));
    }
    return parts;
  }

  /** The parts that read files of one format. */
  private List<ScanPart> parts(
      Scan scan, List<TableFile> files, boolean withFileIndex, ScanShare share) {
    List<ScanPart> parts = new ArrayList<>();
    List<TableFile> rest = files;
    if (scan.format().isParquet() && !files.isEmpty()) {
      var parquet = new ParquetScan(context, execution, scan);
      rest = files.stream().filter(file -> !parquet.add(file)).toList();
      parquet.parts().forEach(part -> parts.add(slice(part, share)));
    }
    if (!rest.isEmpty()) {
      var source = new FileSource(context, scan, reader(scan), rest, withFileIndex, share);
      List<String> names = source.columns().stream().map(Column::sqlName).toList();
      parts.add(
          new ScanPart(
              execution.source(source),
              names.subList(0, scan.columns().size()),
              names.getLast(),
              rest));
    }
    return parts;
  }

  /** The share's rows of a Parquet file that DuckDB reads, which skips the other row groups. */
  private ScanPart slice(ScanPart part, ScanShare share) {
    if (share.slices() == 1) {
      return part;
    }
    long[] rows = {0};
    execution.stream(
        "SELECT count(*) FROM " + part.from(),
        List.of(TypeInfoFactory.longTypeInfo),
        (columns, _) -> rows[0] = columns[0].getLong(0));
    String from =
        "%s WHERE file_row_number >= %d AND file_row_number < %d"
            .formatted(part.from(), share.start(rows[0]), share.end(rows[0]));
    return new ScanPart(from, part.values(), part.fileIndex(), part.files());
  }

  private FormatReader reader(Scan scan) {
    TableFormat format = scan.format();
    if (format.isDelimitedText()) {
      return new DelimitedReader(fileSystems, scan);
    }
    return format.isOrc()
        ? new OrcReader(fileSystems, scan)
        : new SerDeReader(fileSystems, scan, classes(format));
  }

  /** A value that depends only on the file: a constant, or an entry of one constant list. */
  private String perFile(ScanPart part, Function<TableFile, String> value, TypeInfo type) {
    List<String> texts = part.files().stream().map(value).toList();
    if (texts.stream().allMatch(texts.getFirst()::equals)) {
      return execution.literal(
          new Expr.Literal(type, PartitionValues.read(texts.getFirst(), type)));
    }
    var values = texts.stream().map(text -> PartitionValues.read(text, type)).toList();
    String list =
        execution.literal(new Expr.Literal(TypeInfoFactory.getListTypeInfo(type), values));
    return "list_extract(" + list + ", CAST(" + part.fileIndex() + " AS BIGINT) + 1)";
  }

  private static String select(List<String> values, List<Column> columns) {
    if (columns.isEmpty()) {
      return "SELECT true AS present";
    }
    return IntStream.range(0, columns.size())
        .mapToObj(i -> values.get(i) + " AS " + columns.get(i).sqlName())
        .collect(joining(", ", "SELECT ", ""));
  }
}
