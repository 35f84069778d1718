package dev.skep.engine.format.parquet;

import com.google.common.collect.Lists;
import dev.skep.engine.context.StatementContext;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.duckdb.SqlText;
import dev.skep.engine.format.Checksums;
import dev.skep.engine.format.Evolution;
import dev.skep.engine.format.FileSource;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.NestedSql;
import dev.skep.engine.format.Scan;
import dev.skep.engine.format.ScanPart;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Types;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Split;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.serde.serdeConstants;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.VarcharTypeInfo;
import org.jspecify.annotations.Nullable;

/**
 * Reads the Parquet files that INSERT wrote for a managed table, with one list of columns. Where
 * the table was altered since, they give what files of its declared format would.
 */
public final class WrittenScan implements ExcerptReader.Meaning {
  /** A file of up to this size is checked whole, so that the next scan need not read its footer. */
  private static final long SMALL_BYTES = 1 << 20;

  private final StatementContext context;
  private final Execution execution;
  private final FileSystems systems;
  private final Scan scan;
  private final int width;
  private final int[] columns;
  private final List<String> values = new ArrayList<>();
  private final AtomicLong budget = new AtomicLong(Checksums.EAGER_BYTES);

  /**
   * @param absent the value of the column at a position, in files that lack it
   */
  public WrittenScan(
      StatementContext context,
      Execution execution,
      FileSystems systems,
      Scan scan,
      Split.Layout layout,
      boolean partitioned,
      IntFunction<@Nullable Object> absent) {
    List<TableColumn> written = layout.columns();
    List<TableColumn> own =
        layout.readAs().isEmpty() || scan.format().describesItself()
            ? scan.format().columns()
            : layout.readAs();
    this.context = context;
    this.execution = execution;
    this.systems = systems;
    this.scan = scan;
    width = written.size();
    columns = new int[scan.columns().size()];
    List<String> names = Lists.transform(written, TableColumn::name);
    var evolution = new Evolution(execution, scan.format());
    for (int i = 0; i < columns.length; i++) {
      int position = scan.positions().get(i);
      TypeInfo type = scan.columns().get(i).type();
      columns[i] =
          scan.format().matchesByName()
              ? NestedSql.indexOf(names, scan.name(i))
              : position < Math.min(width, own.size())
                      && !names.get(position).startsWith(TableColumn.DROPPED)
                  ? position
                  : -1;
      if (columns[i] < 0) {
        values.add(execution.literal(new Expr.Literal(type, absent.apply(position))));
      } else {
        TypeInfo stored = Types.of(written.get(columns[i]).type());
        String value = ReadParquet.column(columns[i]);
        // Hive reads a value as its partition's type first.
        if (!layout.readAs().isEmpty()
            && stored instanceof PrimitiveTypeInfo
            && type instanceof PrimitiveTypeInfo
            && Types.of(own.get(position).type()) instanceof PrimitiveTypeInfo between) {
          value = evolution.convert(value, stored, between);
          stored = between;
        }
        values.add(
            withNullFormat(
                stored.equals(Types.of(scan.format().columns().get(position).type()))
                    ? value
                    : partitioned
                        ? evolution.fromPartition(value, stored, type)
                        : evolution.convert(value, stored, type),
                type));
      }
    }
  }

  /** Makes a file that DuckDB has just written one of the warehouse's. */
  public static void seal(Path file) throws IOException {
    Blocks.addChecksums(file);
  }

  public List<ScanPart> parts(List<TableFile> files) {
    Map<Boolean, List<TableFile>> inPlace =
        files.parallelStream()
            .collect(
                Collectors.partitioningBy(
                    file -> ReadParquet.reaches(file) && file.read(() -> check(file))));
    List<TableFile> checked = inPlace.getOrDefault(true, List.of());
    List<ScanPart> parts = new ArrayList<>();
    if (scan.slice().count() > 1) {
      for (TableFile file : checked) {
        long rows = file.read(() -> Footer.read(systems, file)).rows();
        parts.add(
            ReadParquet.slice(
                ReadParquet.part(List.of(file), width, false, values), scan.slice(), rows));
      }
    } else if (!checked.isEmpty()) {
      parts.add(ReadParquet.part(checked, width, false, values));
    }
    parts.addAll(
        FileSource.parts(
            context,
            execution,
            scan,
            new ExcerptReader(execution, systems, scan, this),
            inPlace.getOrDefault(false, List.of())));
    return parts;
  }

  @Override
  public int[] columns(Footer footer) {
    return columns;
  }

  @Override
  public List<String> values(Footer footer, boolean bare) {
    return values;
  }

  /** Checks what the scan will read of a local file. False if that is too much to do at once. */
  private boolean check(TableFile file) throws IOException {
    context.checkCancelled();
    BitSet whole = Checksums.checked(systems, file);
    synchronized (whole) {
      if (file.size() <= SMALL_BYTES && !whole.isEmpty()) {
        return true;
      }
    }
    Blocks blocks = Blocks.read(offset -> systems.open(file, offset), file.size());
    if (!blocks.hasChecksums()) {
      return Checksums.checkWhole(context, systems, file);
    }
    Footer footer = blocks.footer();
    long rows = footer.rows();
    BitSet wanted =
        file.size() <= SMALL_BYTES
            ? blocks.all()
            : blocks.of(
                footer.groups().stream()
                    .filter(
                        group ->
                            group.endRow() > scan.slice().start(rows)
                                && group.firstRow() < scan.slice().end(rows))
                    .toList(),
                footer.leaves(columns));
    synchronized (whole) {
      wanted.andNot(whole);
    }
    if (!wanted.isEmpty()) {
      // The tasks that share a file must all divide it the same way.
      if (scan.slice().count() == 1
          && budget.addAndGet(-Math.min(file.size(), (long) wanted.cardinality() * Blocks.BYTES))
              < 0) {
        return false;
      }
      blocks.read(wanted, null);
    }
    synchronized (whole) {
      whole.or(wanted);
    }
    return true;
  }

  /** A text table may ask for some string, most often the empty one, to be read as NULL. */
  private String withNullFormat(String sql, TypeInfo type) {
    String nullText = scan.format().settings().get(serdeConstants.SERIALIZATION_NULL_FORMAT);
    boolean isString =
        type.equals(TypeInfoFactory.stringTypeInfo) || type instanceof VarcharTypeInfo;
    return nullText != null && isString && scan.format().hasDelimitedFields()
        ? "nullif(" + sql + ", " + SqlText.string(nullText) + ")"
        : sql;
  }
}
