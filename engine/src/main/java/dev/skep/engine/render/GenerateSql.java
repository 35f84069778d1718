package dev.skep.engine.render;

import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.physical.CallPlacement;
import dev.skep.engine.plan.Column;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTFInline;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTFPosExplode;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;

/** Writes a built-in table function as an {@code unnest}. */
final class GenerateSql {
  private GenerateSql() {}

  static String select(Plan.Generate generate, String input, Execution execution) {
    List<Column> read = List.copyOf(Plans.columnsRead(generate));
    List<String> names = read.stream().map(Column::sqlName).toList();
    String list =
        CallPlacement.isUnnest(generate)
            ? names.getFirst()
            : execution.tableRows(generate.function(), generate.arguments(), read, names);
    List<String> parts = parts(generate);
    List<String> kept = generate.kept().stream().map(Column::sqlName).toList();
    List<String> unnested = new ArrayList<>(kept);
    unnested.add("unnest(made) AS element");
    if (parts.contains("place")) {
      unnested.add("CAST(unnest(range(len(made))) AS INTEGER) AS place");
    }
    if (generate.outer()) {
      // Lists that are unnested together are padded with NULLs to the longest.
      unnested.add("unnest([true]) AS padding");
    }
    List<String> items = new ArrayList<>(kept);
    for (int i = 0; i < parts.size(); i++) {
      items.add(parts.get(i) + " AS " + generate.produced().get(i).sqlName());
    }
    return "SELECT %s FROM (SELECT %s FROM (SELECT *, %s AS made FROM (%s)))"
        .formatted(String.join(", ", items), String.join(", ", unnested), list, input);
  }

  /** Where each produced column is, once the list has been unnested. */
  private static List<String> parts(Plan.Generate generate) {
    Class<?> kind = generate.function().implementation();
    if (!CallPlacement.isUnnest(generate) || kind == GenericUDTFInline.class) {
      return IntStream.range(0, generate.produced().size()).mapToObj(i -> "element.f" + i).toList();
    }
    List<String> parts = new ArrayList<>();
    if (kind == GenericUDTFPosExplode.class) {
      parts.add("place");
    }
    boolean map = generate.arguments().getFirst().type() instanceof MapTypeInfo;
    parts.addAll(map ? List.of("element.k", "element.v") : List.of("element"));
    return parts;
  }
}
