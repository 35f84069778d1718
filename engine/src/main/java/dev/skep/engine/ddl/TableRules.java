package dev.skep.engine.ddl;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.loader.StatementCode;
import dev.skep.engine.plan.Types;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.table.TableReader;
import dev.skep.model.Buckets;
import dev.skep.model.Constraint;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.model.TableColumn;
import dev.skep.protocol.wire.Request;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;

/** What holds for every table's description, whether CREATE or ALTER made it. */
public record TableRules(StatementContext context, StatementCode code, TableReader reader) {
  /** The table with the columns that its SerDe will really give, if all is in order. */
  public Table checked(Table declared) {
    TableFormat format = TableFormat.of(declared);
    checkProperties(format);
    requireClass("SerDe", format.serde());
    requireClass("input format", declared.storage().inputFormat());
    requireClass("output format", declared.storage().outputFormat());
    checkNames(declared);
    List<TableColumn> columns = reader.columns(declared);
    if (columns.isEmpty() && !declared.isIceberg()) {
      throw new SkepException(
          ErrorCode.NO_COLUMNS,
          "Either list of columns or a custom serializer should be specified");
    }
    // This SerDe gives strings whatever was declared, but Hive goes on showing the declared types.
    Table table =
        format.serde().endsWith(".OpenCSVSerde")
            ? declared
            : declared.edited(draft -> draft.columns = columns);
    checkNames(table);
    for (TableColumn column : table.partitionColumns()) {
      if (!(Types.of(column.type()) instanceof PrimitiveTypeInfo)) {
        throw new SkepException(
            ErrorCode.COMPLEX_PARTITION_COLUMN,
            "Partition column must be of primitive type. Found "
                + column.name()
                + " of type: "
                + column.type());
      }
    }
    checkDeclarations(table);
    return table;
  }

  static void requireColumns(Table table, List<String> names) {
    for (String name : names) {
      if (table.allColumns().stream().noneMatch(column -> column.name().equals(name))) {
        throw new SkepException(
            ErrorCode.INVALID_COLUMN, "Invalid column reference " + name + " in " + table.name());
      }
    }
  }

  private void checkProperties(TableFormat format) {
    Map<String, String> settings = format.settings();

    if (settings.containsKey("storage_handler")) {
      throw Syntax.unsupported("storage handlers (" + settings.get("storage_handler") + ")");
    }
    String schemaUrl = settings.get("avro.schema.url");
    if (schemaUrl != null && !schemaUrl.equals("none")) {
      context.ask(new Request.CheckPath(schemaUrl, false));
    }
    // Each of these throws if its property is malformed.
    format.charset();
    format.headerLines();
    format.footerLines();
  }

  private void requireClass(String role, String name) {
    if (!isClass(name, getClass().getClassLoader()) && !isClass(name, code.sessionLoader())) {
      throw Syntax.invalid(
          "Cannot find class '" + name + "', the table's " + role + ". Add its jar with ADD JAR.");
    }
  }

  private static boolean isClass(String name, ClassLoader loader) {
    return loader.getResource(name.replace('.', '/') + ".class") != null;
  }

  private static void checkNames(Table table) {
    Set<String> names = new HashSet<>();
    for (TableColumn column : table.allColumns()) {
      if (!names.add(column.name())) {
        throw names.size() < table.columns().size()
            ? new SkepException(
                ErrorCode.DUPLICATE_COLUMN, "Duplicate column name: " + column.name())
            : new SkepException(
                ErrorCode.REPEATED_PARTITION_COLUMN,
                "Column repeated in partitioning columns: " + column.name());
      }
      if (column.name().isEmpty() || column.name().contains(".")) {
        throw Syntax.invalid(
            "Invalid column name '" + column.name() + "': it must not be empty or hold a dot");
      }
    }
  }

  private static void checkDeclarations(Table table) {
    Buckets buckets = table.buckets();
    if (buckets != null) {
      requireColumns(table, buckets.columns());
      requireColumns(table, buckets.sortedBy().stream().map(Buckets.SortColumn::name).toList());
    }
    Set<String> names = new HashSet<>();
    for (Constraint constraint : table.constraints()) {
      requireColumns(table, constraint.columns());
      if (!names.add(constraint.name())) {
        throw Syntax.invalid("Constraint name already exists: " + constraint.name());
      }
    }
    if (table.constraints().stream().filter(c -> c.kind() == Constraint.Kind.PRIMARY_KEY).count()
        > 1) {
      throw Syntax.invalid("Cannot exist more than one primary key definition for the same table");
    }
  }
}
