package dev.skep.engine.table;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.skep.engine.context.StatementContext;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.format.Evolution;
import dev.skep.engine.format.FieldId;
import dev.skep.engine.format.LeftOutRows;
import dev.skep.engine.format.NestedSql;
import dev.skep.engine.format.Scan;
import dev.skep.engine.format.ScanPart;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.format.UnreadValues;
import dev.skep.engine.format.acid.AcidDeletes;
import dev.skep.engine.loader.StatementCode;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Types;
import dev.skep.model.Domain;
import dev.skep.model.Storage;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Deletes;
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
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** Makes the SQL that reads a table's rows, for one statement. */
public final class TableReader {
  /** The position of INPUT__FILE__NAME, a string. */
  public static final int FILE_NAME = -1;

  /**
   * The position of a bigint that tells the rows of a file apart. In ORC and Parquet, it counts the
   * rows before.
   */
  public static final int ROW_POSITION = -2;

  private final Execution execution;
  private final Formats formats;
  private final AcidDeletes acid;
  private final IcebergDeletes iceberg;
  private final Map<Table, TableFormat> described = new HashMap<>();

  public TableReader(StatementContext context, Execution execution, StatementCode code) {
    this.execution = execution;
    this.formats = new Formats(context, execution, code);
    this.acid = new AcidDeletes(formats.files());
    this.iceberg = new IcebergDeletes(this, formats.files());
  }

  public Execution execution() {
    return execution;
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
    iceberg.prepare(plan.table().table(), share.files());
    return sql(plan, share, UnaryOperator.identity());
  }

  private TableFile file(Split split) {
    TableFile file = TableFile.of(split);
    return switch (split.deletes()) {
      case null -> file;
      case Deletes.OfIceberg deletes -> file.without(iceberg.positions(split, deletes));
      case Deletes.OfHive deletes -> file.without(() -> acid.positions(file, deletes));
    };
  }

  String sql(Plan.Scan plan, ScanShare share, UnaryOperator<TableFile> edit) {
    Table table = plan.table().table();
    TableFormat format = format(table);
    int width = format.columns().size();
    var wanted = new TreeMap<>(plan.byPosition());
    SortedMap<Integer, Column> data = wanted.subMap(0, width);
    SortedMap<Integer, Column> keys = wanted.tailMap(width);
    Map<Split.Layout, List<TableFile>> layouts = new LinkedHashMap<>();
    for (Split split : share.files()) {
      execution.expectInput(split.size());
      layouts.computeIfAbsent(split.layout(), _ -> new ArrayList<>()).add(edit.apply(file(split)));
    }

    var unread = new UnreadValues(false);
    List<ScanPart> parts = new ArrayList<>();
    layouts.forEach(
        (layout, files) -> {
          boolean written = layout.origin() == Split.Origin.WRITTEN;
          // ORC's reader leaves rows out by itself.
          boolean leavesOut =
              files.stream().anyMatch(file -> file.leftOut() != null)
                  && (written || layoutFormat(table, layout).kind() != TableFormat.Kind.ORC);
          boolean withFile =
              leavesOut
                  || wanted.containsKey(FILE_NAME)
                  || (!keys.isEmpty()
                      && files.stream().map(TableFile::partition).distinct().count() > 1);
          var scan =
              new Scan(
                  format,
                  List.copyOf(data.keySet()),
                  List.copyOf(data.values()),
                  plan.domain(),
                  unread,
                  new Scan.Slice(share.slice(), share.slices()),
                  withFile,
                  leavesOut || wanted.containsKey(ROW_POSITION));
          for (ScanPart part :
              written
                  ? formats.readWritten(scan, layout, files)
                  : parts(scan, layoutFormat(table, layout), files)) {
            parts.add(leavesOut ? LeftOutRows.without(execution, part) : part);
          }
        });

    List<Column> output = List.copyOf(wanted.values());
    if (parts.isEmpty()) {
      return select(Lists.transform(output, column -> NestedSql.nullOf(column.type())), output)
          + " WHERE false";
    }
    var union = new StringJoiner(" UNION ALL ");
    for (ScanPart part : parts) {
      List<String> values = new ArrayList<>(part.values());
      if (wanted.containsKey(FILE_NAME)) {
        values.addFirst(
            perFile(part, file -> file.hadoopPath().toString(), TypeInfoFactory.stringTypeInfo));
      }
      if (wanted.containsKey(ROW_POSITION)) {
        values.addFirst(part.rowPosition());
      }
      keys.forEach(
          (position, column) ->
              values.add(
                  perFile(part, file -> file.partition().get(position - width), column.type())));
      union.add(select(values, output) + part.clauses());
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
    List<Integer> all = IntStream.range(0, format.columns().size()).boxed().toList();
    var scan =
        new Scan(
            format,
            all,
            columns(format, all),
            Domain.ALL,
            new UnreadValues(!lenient),
            Scan.Slice.WHOLE,
            false,
            false);
    for (ScanPart part : formats.read(scan, file.size() == 0 ? List.of() : List.of(file))) {
      execution.run(
          "SELECT bit_xor(hash(" + String.join(", ", part.values()) + "))" + part.clauses());
    }
  }

  private TableFormat format(Table table) {
    return described.computeIfAbsent(
        table,
        _ -> {
          TableFormat declared = TableFormat.of(table);
          return declared.keepsDeclaredColumns()
              ? declared
              : declared.withColumns(formats.classes(declared).columns());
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

    return own.withColumns(
        own.describesItself() || layout.columns().isEmpty()
            ? declared.columns()
            : layout.columns());
  }

  private static List<Column> columns(TableFormat format, List<Integer> positions) {
    return positions.stream()
        .map(position -> new Column(position, Types.of(format.columns().get(position).type())))
        .toList();
  }

  /** Reads a partition's files by its own columns, which match the table's by position. */
  private List<ScanPart> parts(Scan scan, TableFormat own, List<TableFile> files) {
    List<Integer> present =
        scan.positions().stream().filter(position -> position < own.columns().size()).toList();
    List<Column> stored = columns(own, present);
    Domain domain = own.columns().equals(scan.format().columns()) ? scan.domain() : Domain.ALL;
    var evolution = new Evolution(execution, own);
    List<FieldId> ids = own.fieldIds();
    List<ScanPart> parts = new ArrayList<>();
    for (ScanPart part :
        formats.read(
            new Scan(
                own,
                present,
                stored,
                domain,
                scan.unread(),
                scan.slice(),
                scan.withFileIndex(),
                scan.withRowPosition()),
            files)) {
      List<String> values = new ArrayList<>();
      for (Column column : scan.columns()) {
        int i = values.size();
        values.add(
            !ids.isEmpty() && ids.get(scan.positions().get(i)).fixed() instanceof String fixed
                ? evolution.constant(fixed, column.type())
                : i < present.size()
                    ? evolution.fromPartition(
                        part.values().get(i), stored.get(i).type(), column.type())
                    : NestedSql.nullOf(column.type()));
      }
      parts.add(part.withValues(values));
    }
    return parts;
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
