package dev.skep.engine.script;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.format.serde.FormatClasses;
import dev.skep.engine.function.Functions;
import dev.skep.engine.loader.StatementCode;
import dev.skep.engine.plan.Script;
import dev.skep.engine.syntax.StorageClauses;
import dev.skep.model.Storage;
import dev.skep.model.TableColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.serde.serdeConstants;
import org.apache.hadoop.hive.serde2.DelimitedJSONSerDe;
import org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/**
 * How rows cross one of a script's two pipes.
 *
 * @param recordClass what frames the records; null for lines of text
 * @param escaped whether {@code hive.transform.escape.input} is on
 */
record WireFormat(
    List<TypeInfo> types,
    TableFormat rows,
    FormatClasses classes,
    @Nullable String recordClass,
    boolean escaped,
    HiveConf conf) {

  /** Which way the rows go. */
  enum Side {
    TO_SCRIPT(DelimitedJSONSerDe.class, ConfVars.HIVE_SCRIPT_RECORD_WRITER),
    FROM_SCRIPT(LazySimpleSerDe.class, ConfVars.HIVE_SCRIPT_RECORD_READER);

    private final Class<?> defaultSerDe;
    private final ConfVars recordSetting;

    Side(Class<?> defaultSerDe, ConfVars recordSetting) {
      this.defaultSerDe = defaultSerDe;
      this.recordSetting = recordSetting;
    }
  }

  static WireFormat of(
      Script script,
      Side side,
      List<TypeInfo> types,
      StatementContext context,
      Functions functions,
      StatementCode code) {
    HiveConf conf = context.conf();
    Script.Format format = side == Side.TO_SCRIPT ? script.input() : script.output();
    boolean escaped = conf.getBoolVar(ConfVars.HIVE_SCRIPT_ESCAPE);
    Map<String, String> properties = new HashMap<>(format.properties());
    if (format.serde() == null) {
      // Escaping swaps this separator for a tab, once the values' own tabs are out of the way.
      properties.put(serdeConstants.FIELD_DELIM, escaped ? "\001" : "\t");
      if (side == Side.FROM_SCRIPT && script.defaultColumns()) {
        properties.put(serdeConstants.SERIALIZATION_LAST_COLUMN_TAKES_REST, "true");
      }
    }
    Storage text = StorageClauses.TEXT;
    String serde = Objects.requireNonNullElse(format.serde(), side.defaultSerDe.getName());
    TableFormat rows =
        new TableFormat(
            "the script '" + script.command() + "'",
            new Storage(serde, text.inputFormat(), text.outputFormat(), properties),
            IntStream.range(0, types.size())
                .mapToObj(i -> new TableColumn("_col" + i, types.get(i).getTypeName(), ""))
                .toList(),
            properties);
    String recordClass =
        Objects.requireNonNullElse(format.recordClass(), conf.getVar(side.recordSetting));
    return new WireFormat(
        types,
        rows,
        new FormatClasses(rows, new FileSystems(context), functions, code),
        recordClass.equals(side.recordSetting.getDefaultValue()) ? null : recordClass,
        escaped,
        conf);
  }
}
