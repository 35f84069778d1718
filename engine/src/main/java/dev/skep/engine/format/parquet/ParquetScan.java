package dev.skep.engine.format.parquet;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.format.NestedSql;
import dev.skep.engine.format.Scan;
import dev.skep.engine.format.ScanPart;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.format.parquet.Footer.Node;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** Has DuckDB read those Parquet files of other writers that it reads just as Hive would. */
public final class ParquetScan {
  private static final Pattern GLOB = Pattern.compile("[*?\\[]");

  /** Most writers leave NaN out of their statistics, which then must not rule rows out. */
  private static final String OPTIONS =
      ", int96_as = 'struct', utf8_validation = 'replace', can_have_nan = true";

  private final StatementContext context;
  private final Scan scan;
  private final Zones zones;
  private final boolean wantsDates;
  private final Map<Shape, List<TableFile>> groups = new LinkedHashMap<>();

  /** What files must share to be read by one call. */
  private record Shape(List<Node> columns, List<String> values) {}

  public ParquetScan(StatementContext context, Execution execution, Scan scan) {
    this.zones = new Zones(execution);
    this.context = context;
    this.scan = scan;
    this.wantsDates =
        scan.columns().stream().anyMatch(c -> c.type().equals(TypeInfoFactory.dateTypeInfo));
  }

  /** Takes a file, or says that Hive's own reader must. */
  public boolean add(TableFile file) {
    context.checkCancelled();
    Path path = file.localPath();
    // In a pattern, DuckDB takes a backslash for a separator.
    if (path == null || (file.location().contains("\\") && GLOB.matcher(file.location()).find())) {
      return false;
    }
    try {
      Optional<Shape> shape = shape(Footer.read(path, wantsDates));
      shape.ifPresent(key -> groups.computeIfAbsent(key, _ -> new ArrayList<>()).add(file));
      return shape.isPresent();
    } catch (IOException | RuntimeException e) {
      throw file.unreadable(e);
    }
  }

  public List<ScanPart> parts() {
    List<ScanPart> parts = new ArrayList<>();
    groups.forEach(
        (shape, files) ->
            parts.add(
                ReadParquet.part(
                    files, ParquetScan::pattern, shape.columns().size(), OPTIONS, shape.values())));
    return parts;
  }

  private Optional<Shape> shape(Footer footer) throws IOException {
    List<Node> columns = footer.schema().children();
    List<String> names = footer.schema().childNames();
    var conversions = new Conversions(new Times(footer, context.conf(), zones));
    List<String> values = new ArrayList<>();
    boolean anyFound = false;
    for (int i = 0; i < scan.columns().size(); i++) {
      TypeInfo type = scan.columns().get(i).type();
      int index =
          scan.format().matchesByName()
              ? NestedSql.indexOf(names, scan.name(i))
              : scan.positions().get(i);
      if (index < 0 || index >= columns.size()) {
        values.add(NestedSql.nullOf(type));
        continue;
      }
      anyFound = true;
      Optional<String> value =
          conversions.column(ReadParquet.column(index), columns.get(index), type);
      if (value.isEmpty()) {
        return Optional.empty();
      }
      values.add(value.get());
    }
    if (scan.unread().areRefused() && !anyFound) {
      throw new IOException(
          "none of its columns (%s) is named like one of the table's. To match them by position, set the table property 'parquet.column.index.access'='true'"
              .formatted(String.join(", ", names)));
    }
    return Optional.of(new Shape(columns, values));
  }

  /** A pattern that matches only this file. */
  private static String pattern(TableFile file) {
    return GLOB.matcher(String.valueOf(file.localPath())).replaceAll("[$0]");
  }
}
