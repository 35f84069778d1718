package dev.skep.engine.format.parquet;

import com.google.common.collect.Lists;
import dev.skep.engine.context.StatementContext;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.format.Evolution;
import dev.skep.engine.format.FieldId;
import dev.skep.engine.format.FileSource;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.Scan;
import dev.skep.engine.format.ScanPart;
import dev.skep.engine.format.TableFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/** Reads the Parquet files of other writers: in place where DuckDB can, and else by excerpts. */
public final class ParquetScan implements ExcerptReader.Meaning {
  private final StatementContext context;
  private final Execution execution;
  private final FileSystems systems;
  private final Scan scan;
  private final Zones zones;
  private final Evolution evolution;
  private final List<FieldId> ids;

  /** What files must share to be read by one call. Sliced ones share nothing but by chance. */
  private record Shape(List<Node> columns, List<String> values, long slicedRows) {}

  public ParquetScan(
      StatementContext context, Execution execution, FileSystems systems, Scan scan) {
    this.context = context;
    this.execution = execution;
    this.systems = systems;
    this.scan = scan;
    this.zones = new Zones(execution);
    this.evolution = new Evolution(execution, scan.format());
    this.ids = scan.format().fieldIds();
  }

  public List<ScanPart> parts(List<TableFile> files) {
    Map<Shape, List<TableFile>> shapes = new LinkedHashMap<>();
    List<TableFile> rest = new ArrayList<>();
    for (TableFile file : files) {
      context.checkCancelled();
      Shape shape =
          ReadParquet.reaches(file)
              ? file.read(() -> shape(Footer.read(systems, file))).orElse(null)
              : null;
      (shape == null ? rest : shapes.computeIfAbsent(shape, _ -> new ArrayList<>())).add(file);
    }
    List<ScanPart> parts = new ArrayList<>();
    shapes.forEach(
        (shape, same) -> {
          execution.suspect(
              same.getFirst().location()
                  + (same.size() == 1 ? "" : " and " + (same.size() - 1) + " more like it"));
          ScanPart part = ReadParquet.part(same, shape.columns().size(), true, shape.values());
          parts.add(
              scan.slice().count() == 1
                  ? part
                  : ReadParquet.slice(part, scan.slice(), shape.slicedRows()));
        });
    parts.addAll(
        FileSource.parts(
            context, execution, scan, new ExcerptReader(execution, systems, scan, this), rest));
    return parts;
  }

  @Override
  public int[] columns(Footer footer) throws IOException {
    Node root = footer.schema();
    int[] columns = new int[scan.columns().size()];
    Arrays.setAll(
        columns,
        i -> {
          int position = scan.positions().get(i);
          return scan.format().matchesByName()
              ? root.find(id(i), scan.name(i))
              : position < root.children().size() ? position : -1;
        });
    if (scan.unread().areRefused() && Arrays.stream(columns).allMatch(column -> column < 0)) {
      throw new IOException(
          "none of its columns (%s) is named like one of the table's. To match them by position, set the table property 'parquet.column.index.access'='true'"
              .formatted(String.join(", ", Lists.transform(root.children(), Node::name))));
    }
    return columns;
  }

  @Override
  public synchronized List<String> values(Footer footer, boolean bare) throws IOException {
    var conversions =
        new Conversions(new Times(footer, context.conf(), zones, !ids.isEmpty()), evolution, bare);
    List<String> values = new ArrayList<>();
    for (int column : columns(footer)) {
      TypeInfo type = scan.columns().get(values.size()).type();
      values.add(
          column < 0
              ? evolution.absent(id(values.size()), type)
              : conversions.column(
                  column, footer.schema().children().get(column), type, id(values.size())));
    }
    return values;
  }

  /** Empty if DuckDB would misread the file as it is. */
  private Optional<Shape> shape(Footer footer) throws IOException {
    return !footer.schema().hasUsualChildren()
            || footer.properties().containsKey("geo")
            || new Bounds(footer).mislead(columns(footer))
        ? Optional.empty()
        : Optional.of(
            new Shape(
                footer.schema().children(),
                values(footer, false),
                scan.slice().count() == 1 ? 0 : footer.rows()));
  }

  private @Nullable FieldId id(int index) {
    return ids.isEmpty() ? null : ids.get(scan.positions().get(index));
  }
}
