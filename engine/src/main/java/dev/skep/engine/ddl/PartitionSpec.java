package dev.skep.engine.ddl;

import com.google.common.collect.Streams;
import dev.skep.engine.plan.Types;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.table.PartitionValues;
import dev.skep.engine.table.TableParts;
import dev.skep.model.Domain;
import dev.skep.model.ErrorCode;
import dev.skep.model.PartitionNames;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.table.Partition;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/** A clause such as {@code PARTITION (year=2024, city)}, with its values in canonical text. */
public final class PartitionSpec {
  private final Table table;
  private final Map<Integer, String> values = new TreeMap<>();

  private PartitionSpec(Table table) {
    this.table = table;
  }

  /** Reads a TOK_PARTSPEC. Null stands for a statement without one. */
  public static PartitionSpec of(@Nullable ASTNode clause, Table table) {
    PartitionSpec spec = new PartitionSpec(table);
    Set<Integer> named = new HashSet<>();
    for (ASTNode item : clause == null ? List.<ASTNode>of() : Syntax.children(clause)) {
      int position = position(table, item);
      if (!named.add(position)) {
        throw Syntax.invalid(
            "Partition column "
                + table.partitionColumns().get(position).name()
                + " is named twice");
      }
      if (item.getChildCount() > 1) {
        spec.values.put(
            position, value(table.partitionColumns().get(position), Syntax.child(item, 1)));
      }
    }
    return spec;
  }

  /** Reads the TOK_PARTSPEC among a node's children, if there is one. */
  public static PartitionSpec within(ASTNode parent, Table table) {
    return of(Syntax.optional(parent, HiveParser.TOK_PARTSPEC).orElse(null), table);
  }

  /** The values of the leading partition columns, for a write. The others must have none. */
  public List<String> staticValues() {
    List<String> leading = new ArrayList<>();
    for (var entry : values.entrySet()) {
      if (entry.getKey() != leading.size()) {
        throw Syntax.invalid(
            "Dynamic partition cannot be the parent of a static partition '"
                + table.partitionColumns().get(entry.getKey()).name()
                + "'");
      }
      leading.add(entry.getValue());
    }
    return leading;
  }

  /** The partition columns whose values a write takes from its rows. */
  public List<TableColumn> dynamicColumns() {
    return table.partitionColumns().subList(staticValues().size(), table.partitionColumns().size());
  }

  boolean isComplete() {
    return values.size() == table.partitionColumns().size();
  }

  /** A value for every partition column. */
  List<String> completeValues() {
    if (!isComplete()) {
      throw Syntax.invalid(
          "Partition spec is incomplete: give a value for each of "
              + table.partitionColumns().stream().map(TableColumn::name).toList());
    }
    return List.copyOf(values.values());
  }

  /** The partitions that have these values. If the clause names a single one, it must exist. */
  public List<Partition> existing(TableParts parts) {
    List<Partition> matching =
        parts.partitions(
            values.entrySet().stream()
                .map(value -> Domain.comparing(table, value.getKey(), "=", value.getValue()))
                .reduce(Domain.ALL, Domain::and));
    if (matching.isEmpty() && isComplete()) {
      throw new SkepException(
          ErrorCode.PARTITION_NOT_FOUND,
          "Partition not found " + PartitionNames.name(table.partitionColumns(), completeValues()));
    }
    return matching;
  }

  /** The position of the partition column that a TOK_PARTVAL names. */
  static int position(Table table, ASTNode item) {
    String name = Names.identifier(Syntax.child(item, 0));
    List<String> names = table.partitionColumns().stream().map(TableColumn::name).toList();
    if (!names.contains(name)) {
      throw Syntax.invalid(
          names.isEmpty()
              ? "Table " + table.name() + " is not partitioned, but a partition spec names " + name
              : "Partition spec contains non-partition column "
                  + name
                  + "; the partition columns are "
                  + names);
    }
    return names.indexOf(name);
  }

  static String value(TableColumn column, ASTNode literal) {
    String text = text(literal);
    if (text.isEmpty()) {
      throw Syntax.invalid("partition spec is invalid; field " + column.name() + " is empty");
    }
    return canonical(column, text)
        .orElseThrow(
            () ->
                new SkepException(
                    ErrorCode.PARTITION_VALUE,
                    "'%s' is no value of the partition column %s of type %s"
                        .formatted(text, column.name(), column.type())));
  }

  /** The same partition values in canonical text. */
  public static List<String> canonical(List<TableColumn> columns, List<String> values) {
    if (values.size() != columns.size()) {
      throw Syntax.invalid(
          "The partition " + values + " does not have a value for each partition column");
    }
    return Streams.zip(
            columns.stream(),
            values.stream(),
            (column, text) ->
                canonical(column, text)
                    .orElseThrow(
                        () ->
                            Syntax.invalid(
                                "'"
                                    + text
                                    + "' is no value of the partition column "
                                    + column.name())))
        .toList();
  }

  /** Empty if the text is no value of the column's type. */
  static Optional<String> canonical(TableColumn column, String text) {
    TypeInfo type = Types.of(column.type());
    Object value = PartitionValues.parse(text, type);
    return value != null || text.isEmpty() || text.equals(Partition.NULL_VALUE)
        ? Optional.of(PartitionValues.format(value, type))
        : Optional.empty();
  }

  static String text(ASTNode literal) {
    return switch (literal.getType()) {
      case HiveParser.StringLiteral,
          HiveParser.TOK_STRINGLITERALSEQUENCE,
          HiveParser.TOK_DATELITERAL,
          HiveParser.TOK_TIMESTAMPLITERAL,
          HiveParser.TOK_TIMESTAMPLOCALTZLITERAL ->
          Names.string(literal);
      case HiveParser.Number, HiveParser.KW_TRUE, HiveParser.KW_FALSE ->
          literal.getText().toLowerCase(Locale.ROOT);
      case HiveParser.IntegralLiteral, HiveParser.NumberLiteral ->
          literal.getText().replaceFirst("[A-Za-z]+$", "");
      case HiveParser.TOK_NULL -> Partition.NULL_VALUE;
      default -> throw Syntax.unsupported("a partition value that is not a plain literal");
    };
  }
}
