package dev.skep.engine.ddl;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.syntax.Moments;
import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.StorageClauses;
import dev.skep.engine.syntax.Syntax;
import dev.skep.model.Constraint;
import dev.skep.model.QualifiedName;
import dev.skep.model.Storage;
import dev.skep.model.Table;
import dev.skep.model.TableDraft;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.table.Change.Snapshots.Step;
import dev.skep.protocol.table.PartitionTerm;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;

/**
 * The clauses of CREATE and ALTER that are particular to Iceberg. The daemon checks their sense.
 */
final class IcebergClauses {
  private static final Set<String> HANDLERS =
      Set.of("iceberg", "'org.apache.iceberg.mr.hive.hiveicebergstoragehandler'");

  private IcebergClauses() {}

  static boolean creates(ASTNode create) {
    return Syntax.optional(create, HiveParser.TOK_STORAGEHANDLER)
            .filter(
                by ->
                    HANDLERS.contains(
                        by.getChild(0).getText().replace('"', '\'').toLowerCase(Locale.ROOT)))
            .isPresent()
        || Syntax.optional(create, HiveParser.TOK_TABLEPROPERTIES)
            .filter(
                clause -> Table.ICEBERG.equalsIgnoreCase(Names.properties(clause).get(Table.TYPE)))
            .isPresent();
  }

  /** Makes an Iceberg table of what the other clauses have declared. */
  static void create(ASTNode tree, TableDraft draft, StatementContext context) {
    if (draft.temporary
        || draft.buckets != null
        || Syntax.find(
                tree,
                HiveParser.TOK_TABLEROWFORMAT,
                HiveParser.TOK_TABLESERIALIZER,
                HiveParser.TOK_TABLEFILEFORMAT)
            != null) {
      throw Syntax.unsupported(
          "TEMPORARY, CLUSTERED BY, ROW FORMAT and INPUTFORMAT for an Iceberg table");
    }
    ASTNode handler = Syntax.optional(tree, HiveParser.TOK_STORAGEHANDLER).orElse(tree);
    Syntax.optional(handler, HiveParser.TOK_TABLEPROPERTIES)
        .map(Names::properties)
        .ifPresent(draft.properties::putAll);
    Syntax.optional(handler, HiveParser.TOK_FILEFORMAT_GENERIC)
        .ifPresent(
            format ->
                draft.properties.put(
                    "write.format.default", Names.identifier(Syntax.child(format, 0))));
    if (!draft
        .properties
        .getOrDefault("write.format.default", "parquet")
        .equalsIgnoreCase("parquet")) {
      context.warn(
          "Skep writes an Iceberg table's files as Parquet. The format is recorded for other engines.");
    }
    List<PartitionTerm> terms = new ArrayList<>(PartitionTerm.of(draft.storage));
    draft.partitionColumns.forEach(key -> terms.add(new PartitionTerm("identity", key.name())));
    Syntax.optional(tree, HiveParser.TOK_TABLEPARTCOLSBYSPEC)
        .ifPresent(spec -> terms.addAll(terms(spec)));
    draft.columns = draft.toTable().allColumns();
    draft.partitionColumns = List.of();
    draft.storage = partitioned(StorageClauses.named("parquet", context.conf()), terms);
    for (Constraint constraint : draft.constraints) {
      if (constraint.kind() != Constraint.Kind.NOT_NULL || !constraint.enforced()) {
        throw Syntax.unsupported("constraints other than NOT NULL on an Iceberg table");
      }
    }
    boolean attaches =
        draft.properties.containsKey(Table.METADATA_LOCATION) || draft.columns.isEmpty();
    if (draft.kind == Table.Kind.MANAGED_TABLE && !attaches) {
      // As Hive 4 translates it.
      draft.properties.putIfAbsent("external.table.purge", "TRUE");
    }
    draft.kind = Table.Kind.EXTERNAL_TABLE;
    draft.properties.put(Table.TYPE, Table.ICEBERG);
  }

  static Storage partitioned(Storage storage, List<PartitionTerm> terms) {
    return StorageClauses.with(
        storage, storage.serde(), Map.of(PartitionTerm.PROPERTY, PartitionTerm.text(terms)));
  }

  static List<PartitionTerm> terms(ASTNode spec) {
    String function =
        switch (spec.getType()) {
          case HiveParser.TOK_IDENTITY -> "identity";
          case HiveParser.TOK_YEAR -> "year";
          case HiveParser.TOK_MONTH -> "month";
          case HiveParser.TOK_DAY -> "day";
          case HiveParser.TOK_HOUR -> "hour";
          case HiveParser.TOK_BUCKET -> "bucket[" + Syntax.count(Syntax.child(spec, 0)) + "]";
          case HiveParser.TOK_TRUNCATE -> "truncate[" + Syntax.count(Syntax.child(spec, 0)) + "]";
          default -> null;
        };
    return function == null
        ? Syntax.children(spec).stream().flatMap(part -> terms(part).stream()).toList()
        : List.of(new PartitionTerm(function, Names.identifier(Syntax.children(spec).getLast())));
  }

  /** ALTER TABLE EXECUTE. */
  static Change execute(QualifiedName table, ASTNode clause, HiveConf conf) {
    List<ASTNode> arguments = Syntax.childrenFrom(clause, 1);
    String first =
        arguments.isEmpty()
            ? ""
            : arguments.getFirst().getType() == HiveParser.StringLiteral
                ? Names.string(arguments.getFirst())
                : arguments.getFirst().getText();
    boolean ids = first.matches("\\d+(\\s*,\\s*\\d+)*");
    boolean plain = arguments.size() == 1 && arguments.getFirst().getChildCount() == 0;
    int procedure = clause.getChild(0).getType();
    if (procedure == HiveParser.KW_SET_CURRENT_SNAPSHOT && plain) {
      return new Change.Snapshots(table, Step.SET_CURRENT, first);
    } else if (procedure == HiveParser.KW_ROLLBACK && plain) {
      return ids
          ? new Change.Snapshots(table, Step.ROLL_BACK, first)
          : new Change.Snapshots(
              table, Step.ROLL_BACK_TO_TIME, String.valueOf(Moments.millis(first, conf)));
    } else if (procedure == HiveParser.KW_EXPIRE_SNAPSHOTS) {
      if (arguments.isEmpty()) {
        return new Change.Snapshots(table, Step.EXPIRE_OLD, "");
      } else if (arguments.getFirst().getType() == HiveParser.KW_RETAIN) {
        return new Change.Snapshots(table, Step.RETAIN_LAST, arguments.getLast().getText());
      } else if (plain) {
        return ids
            ? new Change.Snapshots(table, Step.EXPIRE, first)
            : new Change.Snapshots(
                table, Step.EXPIRE_BEFORE, String.valueOf(Moments.millis(first, conf)));
      }
    }
    throw Syntax.unsupported(
        "this form of ALTER TABLE EXECUTE "
            + clause.getChild(0).getText().toUpperCase(Locale.ROOT));
  }
}
