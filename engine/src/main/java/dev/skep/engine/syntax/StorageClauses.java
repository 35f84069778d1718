package dev.skep.engine.syntax;

import dev.skep.model.Storage;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.io.StorageFormatDescriptor;
import org.apache.hadoop.hive.ql.io.StorageFormatFactory;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;

/** Reads ROW FORMAT and STORED AS clauses. No class is loaded or checked here. */
public final class StorageClauses {
  /** Delimited text with Hive's default separators. */
  public static final Storage TEXT =
      new Storage(
          "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
          "org.apache.hadoop.mapred.TextInputFormat",
          "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat",
          Map.of());

  private StorageClauses() {}

  /**
   * What the clauses among a node's children make of {@code defaults}. The node may be a CREATE
   * TABLE, the TOK_DIR of an INSERT or the TOK_SERDE of a TRANSFORM.
   */
  public static Storage of(ASTNode parent, Storage defaults, HiveConf conf) {
    Storage storage = defaults;
    // The file format comes first, since the row format overrides the SerDe that it implies.
    for (ASTNode clause : Syntax.children(parent)) {
      storage = fileFormat(clause, storage, conf);
    }
    for (ASTNode clause : Syntax.children(parent)) {
      storage = rowFormat(clause, storage);
    }
    return storage;
  }

  /** The format of {@code STORED AS name}. */
  public static Storage named(String name, HiveConf conf) {
    String format = name.toUpperCase(Locale.ROOT);
    if (format.equals("TEXTFILE")) {
      return TEXT;
    }
    StorageFormatDescriptor descriptor = new StorageFormatFactory().get(format);
    if (descriptor == null) {
      throw Syntax.invalid("Unrecognized file format in STORED AS clause: '" + format + "'");
    }
    return new Storage(
        Objects.requireNonNullElse(
            descriptor.getSerde(),
            format.equals("RCFILE")
                ? conf.getVar(HiveConf.ConfVars.HIVE_DEFAULT_RCFILE_SERDE)
                : TEXT.serde()),
        descriptor.getInputFormat(),
        descriptor.getOutputFormat(),
        Map.of());
  }

  public static Storage with(Storage storage, String serde, Map<String, String> moreProperties) {
    Map<String, String> properties = new TreeMap<>(storage.serdeProperties());
    properties.putAll(moreProperties);
    return new Storage(serde, storage.inputFormat(), storage.outputFormat(), properties);
  }

  private static Storage fileFormat(ASTNode clause, Storage storage, HiveConf conf) {
    return switch (clause.getType()) {
      case HiveParser.TOK_FILEFORMAT_GENERIC -> {
        Storage format = named(Names.identifier(Syntax.child(clause, 0)), conf);
        yield with(format, format.serde(), storage.serdeProperties());
      }
      case HiveParser.TOK_TABLEFILEFORMAT -> {
        if (clause.getChildCount() > 3) {
          throw Syntax.unsupported("INPUTDRIVER and OUTPUTDRIVER");
        }
        yield new Storage(
            clause.getChildCount() == 3 ? Names.string(Syntax.child(clause, 2)) : storage.serde(),
            Names.string(Syntax.child(clause, 0)),
            Names.string(Syntax.child(clause, 1)),
            storage.serdeProperties());
      }
      case HiveParser.TOK_STORAGEHANDLER ->
          throw Syntax.unsupported(
              "storage handlers (STORED BY " + clause.getChild(0).getText() + ")");
      default -> storage;
    };
  }

  private static Storage rowFormat(ASTNode clause, Storage storage) {
    return switch (clause.getType()) {
      case HiveParser.TOK_TABLEROWFORMAT, HiveParser.TOK_TABLESERIALIZER ->
          rowFormat(Syntax.child(clause, 0), storage);
      case HiveParser.TOK_SERDEPROPS -> with(storage, storage.serde(), delimiters(clause));
      case HiveParser.TOK_SERDENAME -> withSerde(clause, storage);
      default -> storage;
    };
  }

  /** Applies a SerDe's name and, if they follow, its properties. */
  public static Storage withSerde(ASTNode clause, Storage storage) {
    return with(
        storage,
        Names.string(Syntax.child(clause, 0)),
        Syntax.optional(clause, HiveParser.TOK_TABLEPROPERTIES)
            .map(Names::properties)
            .orElse(Map.of()));
  }

  private static Map<String, String> delimiters(ASTNode clauses) {
    Map<String, String> properties = new TreeMap<>();
    for (ASTNode clause : Syntax.children(clauses)) {
      String value = Names.string(Syntax.child(clause, 0));
      switch (clause.getType()) {
        case HiveParser.TOK_TABLEROWFORMATFIELD -> {
          properties.put("field.delim", value);
          properties.put("serialization.format", value);
          if (clause.getChildCount() > 1) {
            properties.put("escape.delim", Names.string(Syntax.child(clause, 1)));
          }
        }
        case HiveParser.TOK_TABLEROWFORMATCOLLITEMS -> properties.put("collection.delim", value);
        case HiveParser.TOK_TABLEROWFORMATMAPKEYS -> properties.put("mapkey.delim", value);
        case HiveParser.TOK_TABLEROWFORMATNULL ->
            properties.put("serialization.null.format", value);
        case HiveParser.TOK_TABLEROWFORMATLINES -> {
          if (!value.equals("\n") && !value.equals("10")) {
            throw Syntax.invalid(
                "LINES TERMINATED BY only supports newline '\\n' right now; CRLF is read as well");
          }
          properties.put("line.delim", value);
        }
        default -> throw Syntax.unsupported(clause);
      }
    }
    return properties;
  }
}
